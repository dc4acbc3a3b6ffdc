#pragma once

#include <utility>

#include "cyclegc/detail/traceable.hpp"
#include "cyclegc/ref.hpp"

namespace cyclegc::detail {

/// Whether `object` has been proved dead or has no references.
[[nodiscard]] CYCLEGC_API bool is_dead(const Object& object) noexcept;
/// Whether a weak reference made now would be anything but null. See also `require_cell`.
[[nodiscard]] CYCLEGC_API bool accepts_weak(const Object& object);
/// Whether a weak reference may hand out `object`, which some trial may be considering.
[[nodiscard]] CYCLEGC_API bool lock_slow(const Object& object) noexcept;

/// What the copies of a `Weak` share. It is linked to its target while that lives.
struct CYCLEGC_API WeakCell : Object {
  using IsLibraryCell = void;

  Object* target = nullptr;
  WeakCell* next = nullptr;
  WeakCell** link = nullptr;  ///< The pointer that points here; null when it is in no list.

  WeakCell() noexcept = default;
  WeakCell(const WeakCell&) = delete;
  WeakCell& operator=(const WeakCell&) = delete;
  ~WeakCell();

  /// Throws `std::bad_alloc`.
  void watch(const Object& object);

  /// The target, which the caller must retain at once, or null if it has begun to die.
  [[nodiscard]] Object* fetch() const noexcept {
    if (target != nullptr && !is_uncontested(*target)) [[unlikely]] {
      if (!lock_slow(*target)) return nullptr;
    }
    return target;
  }
  [[nodiscard]] bool expired() const noexcept { return target == nullptr || is_dead(*target); }
};

/// A weak cell with a callback. Once its target dies it waits in the heap's queue of notices.
struct Notice : WeakCell {
  void (*deliver)(Notice&) = nullptr;
};

template <class Callback>
struct NoticeOf final : Notice {
  Callback callback;

  explicit NoticeOf(Callback function) : callback(std::move(function)) {
    deliver = [](Notice& notice) { static_cast<NoticeOf&>(notice).callback(); };
  }
  void trace(auto& visit)
    requires has_references<Callback>
  {
    visit(callback);
  }
};

/// The one cell that all weak references to `object` without a callback share.
[[nodiscard]] CYCLEGC_API Ref<WeakCell> shared_weak_cell(const Object& object);

}  // namespace cyclegc::detail
