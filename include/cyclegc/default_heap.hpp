#pragma once

#include <utility>

#include "cyclegc/heap.hpp"

namespace cyclegc {

/// The heap of the innermost `HeapScope` on this thread, or else the thread's own, which the first
/// call makes with the default config. That one collects when its thread exits. Its objects stay
/// valid afterwards, so static and thread-local variables may hold and make them.
[[nodiscard]] CYCLEGC_API Heap& get_default_heap();

/// Makes a heap this thread's default until the scope ends. The heap must outlive it.
class CYCLEGC_API HeapScope {
 public:
  explicit HeapScope(Heap& heap) noexcept;
  HeapScope(const HeapScope&) = delete;
  HeapScope& operator=(const HeapScope&) = delete;
  ~HeapScope();

 private:
  Heap* outer_heap_;
};

namespace detail {

#ifdef _WIN32
// A DLL cannot export a thread-local variable.
inline HeapState& get_default_state() { return get_default_heap().state(); }
#else
/// That of `get_default_heap()`, or null if it has yet to be made.
CYCLEGC_API extern constinit thread_local HeapState* default_state;

[[gnu::always_inline]] inline HeapState& get_default_state() {
  return default_state != nullptr ? *default_state : get_default_heap().state();
}
#endif

}  // namespace detail

/// `Heap::make`, in the default heap.
template <class T, class... Args>
[[gnu::always_inline]] inline Ref<T> make(Args&&... args) {
  return detail::get_default_state().make<T, detail::Maker::host>(std::forward<Args>(args)...);
}

}  // namespace cyclegc
