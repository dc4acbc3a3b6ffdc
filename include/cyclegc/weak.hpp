#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include "cyclegc/detail/heap_state.hpp"
#include "cyclegc/detail/weak_cell.hpp"
#include "cyclegc/ref.hpp"

namespace cyclegc {

/// A reference that does not keep its target alive. It stays safe after the heap is destroyed.
/// Making one allocates in the target's heap; copying one does not.
template <class T>
class Weak {
 public:
  constexpr Weak() noexcept = default;
  constexpr Weak(std::nullptr_t) noexcept {}

  /// Null if `target` is null or dying.
  template <class U>
    requires detail::RefConvertible<U, T>
  Weak(const Ref<U>& target) {
    detail::check_conversion<U, T>();
    if (target) cell_ = detail::shared_weak_cell(*target.object());
  }

  /// Also calls `callback()` once, at a safe point after the target has been destroyed, unless
  /// every copy of this `Weak` has gone by then. A callback with a `trace` is traced.
  template <class U, std::invocable Callback>
    requires detail::RefConvertible<U, T>
  Weak(const Ref<U>& target, Callback callback) {
    detail::check_conversion<U, T>();
    if (!target || !detail::accepts_weak(*target.object())) return;
    auto notice =
        detail::state_of(*target.object())
            .template make<detail::NoticeOf<Callback>, detail::Maker::library>(std::move(callback));
    notice->watch(*target.object());
    cell_ = std::move(notice);
  }

  template <class U>
    requires(!std::same_as<U, T> && detail::RefConvertible<U, T>)
  Weak(const Weak<U>& other) noexcept : cell_(other.cell_) {
    detail::check_conversion<U, T>();
  }

  /// The target, or null once it has begun to die.
  [[nodiscard]] Ref<T> lock() const noexcept {
    Object* const target = cell_ ? cell_->fetch() : nullptr;

    return Ref<T>::from_object(target);
  }

  /// Whether `lock` would give null. Unlike `lock`, asking never delays the target's collection.
  [[nodiscard]] bool expired() const noexcept { return !cell_ || cell_->expired(); }

  void reset() noexcept { cell_.reset(); }

  /// The number of references to the target, or 0 once it has expired.
  [[nodiscard]] long use_count() const noexcept {
    return expired() ? 0 : static_cast<long>(cyclegc::use_count(*cell_->target));
  }

  /// Whether both were made for the same object, even if that has died. One with a callback equals
  /// only its own copies.
  template <class U>
  [[nodiscard]] bool operator==(const Weak<U>& other) const noexcept {
    return cell_ == other.cell_;
  }
  template <class U>
  [[nodiscard]] std::strong_ordering operator<=>(const Weak<U>& other) const noexcept {
    return cell_ <=> other.cell_;
  }
  /// Whether `lock` would give `ref`.
  template <class U>
  [[nodiscard]] bool operator==(const Ref<U>& ref) const noexcept {
    return ref.object() == (expired() ? nullptr : cell_->target);
  }
  [[nodiscard]] bool operator==(std::nullptr_t) const noexcept { return expired(); }

  /// Visiting a `Weak` matters only if its callback is traced.
  void trace(auto& visit) { visit(cell_); }

 private:
  template <class U>
  friend class Weak;

  friend struct std::hash<Weak>;

  Ref<detail::WeakCell> cell_;
};

template <class T>
Weak(const Ref<T>&) -> Weak<T>;
template <class T, class Callback>
Weak(const Ref<T>&, Callback) -> Weak<T>;

template <class T>
inline constexpr detail::MemberInfo::Kind detail::slot_kind<Weak<T>> =
    detail::MemberInfo::Kind::ref;

}  // namespace cyclegc

/// Agrees with `==`, and so does not change when the target dies.
template <class T>
struct std::hash<cyclegc::Weak<T>> {
  std::size_t operator()(const cyclegc::Weak<T>& weak) const noexcept {
    return std::hash<const cyclegc::Object*>{}(weak.cell_.object());
  }
};
