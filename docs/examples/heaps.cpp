// The code of docs/heaps.md.

#include <cassert>
#include <chrono>
#include <cstdio>
#include <cyclegc/cyclegc.hpp>
#include <thread>
#include <vector>

using cyclegc::Config;
using cyclegc::Heap;
using cyclegc::Object;
using cyclegc::Ref;

namespace {

struct Node : Object {
  Ref<Node> next;
};

void run_frame(Heap& heap) {
  for (int made = 0; made != 1000; ++made) {
    const Ref<Node> node = heap.make<Node>();
    node->next = node;
  }
}

void frames() {
  Heap heap{Config::parse("safepoint=manual")};
  for (int frame = 0; frame != 60; ++frame) {
    run_frame(heap);                          // No collection runs in here.
    heap.safepoint();                         // One pause, if one is due.
    heap.idle(std::chrono::milliseconds{2});  // More, while there is time and work.
  }
  assert(heap.stats().freed_objects > 0);
}

void events() {
  Heap heap;
  heap.on_pause([](const cyclegc::PauseEvent& pause) {
    if (pause.duration < std::chrono::milliseconds{1}) return;
    const std::string_view reason = to_string(pause.reason);
    std::printf("long pause: %.*s\n", static_cast<int>(reason.size()), reason.data());
  });
  heap.collect();
  assert(heap.stats().pauses == 1);
}

struct Image : Object {
  Image(Heap& heap, std::size_t bytes) : pixels(bytes, heap) {}
  std::vector<char, cyclegc::ExternalAllocator<char>> pixels;
};

void limit() {
  Heap heap{Config::parse("memory_limit=1MiB")};
  std::vector<Ref<Image>> cache;
  heap.on_memory_limit([&cache](std::size_t /*bytes*/) {
    const bool helps = !cache.empty();
    cache.clear();
    return helps;  // True tries again.
  });
  for (int count = 0; count != 100; ++count) cache.push_back(heap.make<Image>(heap, 100'000U));
  assert(cache.size() < 12);
}

void threads() {
  Heap heap;
  cyclegc::RemoteRef<Image> image{heap.make<Image>(heap, 1000U)};
  std::thread worker{[image = std::move(image)] { image->pixels[0] = 1; }};
  worker.join();
  heap.safepoint();  // The image dies here, on the heap's thread.
  assert(heap.stats().live_objects == 0);
}

}  // namespace

int main() {
  frames();
  events();
  limit();
  threads();
}
