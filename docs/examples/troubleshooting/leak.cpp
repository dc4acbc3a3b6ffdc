// The planted leak of docs/troubleshooting.md. It exits with 1 while the leak is there.

#include <cyclegc/cyclegc.hpp>
#include <iostream>
#include <string_view>

using cyclegc::Ref;
namespace inspect = cyclegc::inspect;

struct Session;

struct Timer : cyclegc::Object {
  Ref<Timer> next;
  Ref<Session> owner;
  void trace(auto& visit) { visit.named("next", next); }
};

struct Session : cyclegc::Object {
  Ref<Timer> timeout;
};

void serve(cyclegc::Heap& heap, int requests) {
  for (int request = 0; request != requests; ++request) {
    const Ref<Session> session = heap.make<Session>();
    session->timeout = heap.make<Timer>();
    session->timeout->owner = session;
  }
}

void show_growth(cyclegc::Heap& heap) {
  heap.collect();
  const inspect::Census before = inspect::census(heap);
  serve(heap, 1000);
  heap.collect();
  std::cout << to_string(inspect::census(heap) - before);
}

void explain_a_timer(cyclegc::Heap& heap) {
  Ref<cyclegc::Object> suspect;
  inspect::walk(heap, [&](cyclegc::Object& object) {
    if (type_name(object) == "Timer") suspect = Ref{&object};
  });
  if (suspect) std::cout << to_string(inspect::why_alive(*suspect));
}

int main(int argc, char** argv) {
  const std::string_view tool = argc > 1 ? argv[1] : "";
  cyclegc::Heap heap;
  for (int round = 0; round != 3; ++round) {
    serve(heap, 1000);
    heap.collect();
    if (tool.empty()) std::cout << heap.stats().live_objects << " objects are alive\n";
  }
  if (tool == "growth") show_growth(heap);
  if (tool == "why") explain_a_timer(heap);
  if (!tool.empty()) heap.abandon();  // Leaves out the report at exit.
  std::cout.flush();
  return heap.stats().live_objects == 0 ? 0 : 1;
}
