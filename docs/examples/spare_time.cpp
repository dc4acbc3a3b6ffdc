// The code of docs/idle.md and docs/memory-return.md, apart from the event loop.

#include <cassert>
#include <cyclegc/cyclegc.hpp>

using cyclegc::Config;
using cyclegc::Heap;
using cyclegc::Latency;
using cyclegc::PhaseScope;
using Clock = std::chrono::steady_clock;

struct Node : cyclegc::Object {
  cyclegc::Ref<Node> next;
};

void make_cycles(Heap& heap) {
  for (int made = 0; made != 1000; ++made) {
    const auto node = heap.make<Node>();
    node->next = node;
  }
}

void frames(Heap& heap) {
  for (int frame = 0; frame != 120; ++frame) {
    const auto vsync = Clock::now() + std::chrono::microseconds{8333};
    {
      const PhaseScope phase{heap, "frame", Latency::critical};
      make_cycles(heap);
    }
    heap.idle(vsync - heap.config().pause_target);
  }
  assert(heap.phases().at(0).with_one == 0);
}

void opportunistic(Heap& heap, std::chrono::nanoseconds time_since_input) {
  if (time_since_input > heap.idle_delay()) heap.collect_if(1.0 / 3);
}

void give_back(Heap& heap) {
  heap.collect();
  heap.trim();
  assert(heap.stats().retained_bytes == 0);
}

void rule() {
  constexpr std::size_t mib = 1 << 20;
  const Config config = Config::parse("retain_factor=120%");
  // With 100 MiB live, two half-lives after needing 1,000: 120 and a quarter of the other 880.
  assert(cyclegc::bytes_to_keep(config, 100 * mib, 1000 * mib, 2) == 340 * mib);
}

int main() {
  Heap heap;
  frames(heap);
  give_back(heap);
  rule();

  Heap generational{Config::parse("collector=generational")};
  make_cycles(generational);
  opportunistic(generational, std::chrono::seconds{2});
  assert(generational.stats().live_objects == 0);
}
