// Drives `idle` from a libuv loop. A timer stands in for the keyboard.

#include <uv.h>

#include <cassert>
#include <cyclegc/cyclegc.hpp>

using cyclegc::Heap;
using namespace std::chrono_literals;

struct Node : cyclegc::Object {
  cyclegc::Ref<Node> next;
};

struct Editor {
  // Short times, so that the example ends soon.
  Heap heap{cyclegc::Config::parse("retain_half_life=10ms, retain_floor=1MiB")};
  std::chrono::milliseconds typing_pause = 20ms;
  uv_timer_t keyboard{};
  uv_timer_t housekeeping{};
  int keys_left = 20;
};

void keep_house(uv_timer_t* timer);

void keep_house_in(Editor& editor, std::chrono::nanoseconds wait) {
  // Never 0, which would run again before the loop has looked for input.
  const auto ms = std::chrono::floor<std::chrono::milliseconds>(wait).count() + 1;
  uv_timer_start(&editor.housekeeping, keep_house, static_cast<std::uint64_t>(ms), 0);
}

void keep_house(uv_timer_t* timer) {
  Editor& editor = *static_cast<Editor*>(timer->data);
  editor.heap.idle(2ms);
  if (const auto wait = editor.heap.next_idle_work()) keep_house_in(editor, *wait);
}

void run_command(Heap& heap) {
  for (int made = 0; made != 10'000; ++made) {
    const auto node = heap.make<Node>();
    node->next = node;
  }
}

void on_key(uv_timer_t* timer) {
  Editor& editor = *static_cast<Editor*>(timer->data);
  {
    const cyclegc::PhaseScope phase{editor.heap, "command", cyclegc::Latency::critical};
    run_command(editor.heap);
  }
  editor.heap.idle(1ms);                       // What this command left behind.
  keep_house_in(editor, editor.typing_pause);  // The rest, once the typing stops.
  if (--editor.keys_left == 0) uv_timer_stop(timer);
}

int main() {
  Editor editor;
  uv_loop_t* const loop = uv_default_loop();
  for (uv_timer_t* timer : {&editor.keyboard, &editor.housekeeping}) {
    uv_timer_init(loop, timer);
    timer->data = &editor;
  }
  uv_timer_start(&editor.keyboard, on_key, 0, 5);

  // It returns when no timer is left: a heap with nothing to do does not wake the loop.
  uv_run(loop, UV_RUN_DEFAULT);
  assert(editor.heap.stats().live_objects == 0);
  assert(editor.heap.stats().committed_bytes <= editor.heap.config().retain_floor);
  assert(editor.heap.phases().at(0).work == 0);

  uv_walk(loop, [](uv_handle_t* handle, void* /*unused*/) { uv_close(handle, nullptr); }, nullptr);
  uv_run(loop, UV_RUN_DEFAULT);
  return uv_loop_close(loop);
}
