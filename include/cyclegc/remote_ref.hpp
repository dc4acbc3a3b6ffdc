#pragma once

#include <memory>
#include <utility>

#include "cyclegc/ref.hpp"

namespace cyclegc {

namespace detail {

/// One reference on its way back to its heap.
struct Parcel {
  Ref<const Object> ref;
  Parcel* next = nullptr;
};

/// Posts a parcel to its heap, from any thread.
struct CYCLEGC_API PostParcel {
  void operator()(Parcel* parcel) const noexcept;
};

/// Tells the heap that other threads may change the plain data of `object`.
CYCLEGC_API void share_object(const Object& object) noexcept;

}  // namespace detail

/// A reference that any thread may move, read through and destroy. Destroying it hands the
/// reference back to the heap, which drops it at a later safe point on its own thread.
template <class T>
class RemoteRef {
 public:
  RemoteRef() noexcept = default;

  /// Call on the heap's thread.
  explicit RemoteRef(Ref<T> ref) : object_(ref.get()) {
    if (!ref) return;
    detail::require_cell(*ref.object());
    detail::share_object(*ref.object());
    parcel_.reset(new detail::Parcel{std::move(ref)});
  }

  /// Other threads may use the object's data, but none of its `Ref`s.
  [[nodiscard]] T* get() const noexcept { return parcel_ ? object_ : nullptr; }
  [[nodiscard]] T& operator*() const noexcept { return *object_; }
  [[nodiscard]] T* operator->() const noexcept { return object_; }
  [[nodiscard]] explicit operator bool() const noexcept { return parcel_ != nullptr; }

  void reset() noexcept { parcel_.reset(); }

  /// Turns back into a `Ref`. Call on the heap's thread.
  [[nodiscard]] Ref<T> take() noexcept {
    Ref<T> ref = Ref<T>::from_object(detail::get_object(get()));
    const std::unique_ptr<detail::Parcel> unposted{parcel_.release()};
    return ref;
  }

 private:
  T* object_ = nullptr;
  std::unique_ptr<detail::Parcel, detail::PostParcel> parcel_;
};

}  // namespace cyclegc
