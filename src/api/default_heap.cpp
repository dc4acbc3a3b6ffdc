#include "cyclegc/default_heap.hpp"

#include "os/thread_exit.hpp"

namespace cyclegc {
namespace detail {

constinit thread_local HeapState* default_state = nullptr;

HeapState& get_home(const void* member) {
  HeapState* const owner = heap_containing(reinterpret_cast<std::uintptr_t>(member));
  return owner != nullptr ? *owner : get_default_heap().state();
}

}  // namespace detail

namespace {

constinit thread_local Heap* thread_heap = nullptr;
constinit thread_local Heap* scoped_heap = nullptr;

void update_default_state() noexcept {
  const Heap* const heap = scoped_heap != nullptr ? scoped_heap : thread_heap;
  detail::default_state = heap != nullptr ? &heap->state() : nullptr;
}

// This runs on the main thread too, while the static variables that destructors may use still
// exist.
struct ExitCollection {
  ~ExitCollection() {
    if (thread_heap != nullptr) thread_heap->collect();
  }
};

// Destructors of its objects may still allocate in it.
void destroy_thread_heap(void* heap) {
  delete static_cast<Heap*>(heap);
  thread_heap = nullptr;
  update_default_state();
}

}  // namespace

Heap& get_default_heap() {
  if (scoped_heap != nullptr) return *scoped_heap;
  if (thread_heap == nullptr) {
    auto heap = std::make_unique<Heap>();
    // What a thread leaves behind may have been handed to another.
    heap->on_held_at_exit([](std::span<const HeldType> /*held*/) {});
    thread_heap = heap.release();
    thread_local const ExitCollection exit_collection;
    detail::os::call_at_thread_exit<destroy_thread_heap>(thread_heap);
    update_default_state();
  }
  return *thread_heap;
}

HeapScope::HeapScope(Heap& heap) noexcept : outer_heap_(std::exchange(scoped_heap, &heap)) {
  update_default_state();
}

HeapScope::~HeapScope() {
  scoped_heap = outer_heap_;
  update_default_state();
}

}  // namespace cyclegc
