// The code of docs/timeline.md.

#include <cassert>
#include <cstdio>
#include <cyclegc/cyclegc.hpp>
#include <string>
#include <thread>

struct Node : cyclegc::Object {
  cyclegc::Ref<Node> next;
};

struct Connection : Node {
  void finalize() { std::this_thread::sleep_for(std::chrono::milliseconds{5}); }
};

void serve(cyclegc::Heap& heap, int request) {
  const cyclegc::PhaseScope phase{heap, "request"};
  for (int made = 0; made != 5000; ++made) {
    const auto node = heap.make<Node>();
    node->next = node;
  }
  if (request == 3) {
    const auto connection = heap.make<Connection>();
    connection->next = connection;
  }
}

int main() {
  cyclegc::Heap heap{cyclegc::Config::parse("log=on, log_threshold=2ms")};
  for (int request = 0; request != 20; ++request) serve(heap, request);

  const cyclegc::Stats stats = heap.stats();
  assert(stats.p50_pause <= stats.p99_pause && stats.p99_pause <= stats.max_pause);
  std::fputs(to_string(stats).c_str(), stdout);
  std::puts(to_json(stats).c_str());
}
