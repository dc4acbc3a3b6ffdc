// The planted long pause of docs/troubleshooting.md. It exits with 1 while its cause is there.

#include <algorithm>
#include <chrono>
#include <cyclegc/cyclegc.hpp>
#include <deque>
#include <iomanip>
#include <iostream>

using cyclegc::Ref;

struct Widget : cyclegc::Object {
  Ref<Widget> parent;
  std::deque<Ref<Widget>> children;
};

Ref<Widget> build(cyclegc::Heap& heap, int depth) {
  Ref<Widget> widget = heap.make<Widget>();
  for (int child = 0; depth != 0 && child != 8; ++child) {
    widget->children.push_back(build(heap, depth - 1));
    widget->children.back()->parent = widget;
  }
  return widget;
}

int main() {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const auto start = std::chrono::steady_clock::now();
  cyclegc::Heap heap;
  std::size_t peak = 0;
  heap.on_pause(
      [&](const auto& /*event*/) { peak = std::max(peak, heap.stats().committed_bytes); });
  for (int window = 0; window != 6; ++window) build(heap, 6);

  const cyclegc::Stats stats = heap.stats();
  std::cout << std::fixed << std::setprecision(2) << "median pause "
            << Milliseconds{stats.p50_pause}.count() << " ms, worst "
            << Milliseconds{stats.max_pause}.count() << " ms, in a run of "
            << Milliseconds{std::chrono::steady_clock::now() - start}.count()
            << " ms with a heap of " << static_cast<double>(peak) / (1 << 20) << " MiB\n";
  return stats.largest_doubtful < 10'000 ? 0 : 1;
}
