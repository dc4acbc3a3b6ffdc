#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <format>
#include <functional>
#include <iosfwd>
#include <memory>
#include <utility>

#include "cyclegc/detail/reflection.hpp"
#include "cyclegc/object.hpp"

namespace cyclegc {

/// Specialise this to let `trace` visit a value type of your own that may own a reference:
///
///     static Object* target(const Value& value);  // the object that it owns, or null
///     static void forget(Value& value);           // make it own nothing; release nothing
///     static constexpr bool notes_moves = true;   // optional: every move calls `note_move`
///     static constexpr bool relocatable = true;   // optional: containers may move its bytes
template <class Value>
struct ValueTraits {};

namespace detail {

/// Whether a `Ref<From>` converts to a `Ref<To>`. Every one does to a `Ref<Object>`.
template <class From, class To>
concept RefConvertible =
    std::convertible_to<From*, To*> || (std::same_as<std::remove_const_t<To>, Object> &&
                                        (std::is_const_v<To> || !std::is_const_v<From>) &&
                                        requires { sizeof(From); } && !IsObject<From>);

/// A `Ref` is one pointer, so it must be able to find a `To` from the header alone.
template <class From, class To>
constexpr void check_conversion() noexcept {
  if constexpr (!std::same_as<std::remove_cv_t<From>, std::remove_cv_t<To>>) {
    if constexpr (!IsObject<To>) {
      static_assert(
          !IsObject<From> && base_offset<std::remove_cv_t<From>, std::remove_cv_t<To>> == 0,
          "cyclegc: a Ref can point to a base that is not an Object only if that base starts "
          "the derived class, and the compiler has reflection. Derive the base from "
          "cyclegc::Object.");
    }
  }
}

}  // namespace detail

/// A counted reference to an object, or null. `T` may be incomplete where a `Ref` is only held,
/// copied, moved or traced.
template <class T>
class Ref {
 public:
  using element_type = T;

  constexpr Ref() noexcept = default;
  constexpr Ref(std::nullptr_t) noexcept {}

  /// Retains an object known to be alive, such as `this`. Use `try_ref` when it may be dying.
  /// Unless it is an `Object`, this throws `std::invalid_argument` if no heap made it.
  template <class U>
    requires std::convertible_to<U*, T*>
  explicit Ref(U* object) noexcept(detail::IsObject<U>) : object_(detail::get_object(object)) {
    detail::check_conversion<U, T>();
    if constexpr (!detail::IsObject<U>) {
      if (object != nullptr) detail::require_header(object_);
    }
    retained(object_);
  }

  Ref(const Ref& other) noexcept : object_(retained(other.object_)) {}
  Ref(Ref&& other) noexcept : object_(other.take()) {}

  template <class U>
    requires(!std::same_as<U, T> && detail::RefConvertible<U, T>)
  Ref(const Ref<U>& other) noexcept : object_(retained(other.object_)) {
    detail::check_conversion<U, T>();
  }

  template <class U>
    requires(!std::same_as<U, T> && detail::RefConvertible<U, T>)
  Ref(Ref<U>&& other) noexcept : object_(other.take()) {
    detail::check_conversion<U, T>();
  }

  [[gnu::always_inline]] ~Ref() {
    if (object_ != nullptr) release(*object_);
  }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp): retains before it releases
  [[gnu::always_inline]] Ref& operator=(const Ref& other) noexcept {
    replace(retained(other.object_));
    return *this;
  }
  [[gnu::always_inline]] Ref& operator=(Ref&& other) noexcept {
    replace(other.take());
    return *this;
  }
  Ref& operator=(std::nullptr_t) noexcept {
    reset();
    return *this;
  }

  /// Takes over a reference that came from `detach` or `retain`.
  [[nodiscard]] static Ref adopt(T* object) noexcept {
    Ref adopted;
    adopted.object_ = detail::get_object(object);
    if (object != nullptr) note_move(*adopted.object_);
    return adopted;
  }

  /// Gives up the reference without dropping it; the caller must `release` or `adopt` it.
  [[nodiscard]] T* detach() noexcept { return get_pointer(take()); }

  void reset() noexcept { replace(nullptr); }
  /// Refers to `object` instead, as `Ref{object}` would.
  template <class U>
    requires std::convertible_to<U*, T*>
  void reset(U* object) noexcept(detail::IsObject<U>) {
    *this = Ref{object};
  }

  /// The number of references to the target, or 0 if this is null.
  [[nodiscard]] long use_count() const noexcept {
    return object_ != nullptr ? static_cast<long>(detail::header(*object_).count) : 0;
  }

  void swap(Ref& other) noexcept {
    Object* const mine = take();
    object_ = other.take();
    other.object_ = mine;
  }
  friend void swap(Ref& left, Ref& right) noexcept { left.swap(right); }

  [[nodiscard]] T* get() const noexcept { return get_pointer(object_); }
  [[nodiscard]] T& operator*() const noexcept { return detail::get_value<T>(*object_); }
  [[nodiscard]] T* operator->() const noexcept { return std::addressof(**this); }
  [[nodiscard]] explicit operator bool() const noexcept { return object_ != nullptr; }

  /// The target as an `Object`, which needs no complete `T`.
  [[nodiscard]] const Object* object() const noexcept { return object_; }

  template <class U>
  [[nodiscard]] bool operator==(const Ref<U>& other) const noexcept {
    return object() == other.object();
  }
  [[nodiscard]] bool operator==(std::nullptr_t) const noexcept { return object_ == nullptr; }
  template <class U>
  [[nodiscard]] std::strong_ordering operator<=>(const Ref<U>& other) const noexcept {
    return std::compare_three_way{}(object(), other.object());
  }
  [[nodiscard]] std::strong_ordering operator<=>(std::nullptr_t) const noexcept {
    return std::compare_three_way{}(object(), static_cast<const Object*>(nullptr));
  }
  template <class U>
    requires std::equality_comparable_with<T*, U*>
  [[nodiscard]] bool operator==(U* pointer) const noexcept {
    return get() == pointer;
  }
  template <class U>
    requires std::equality_comparable_with<T*, U*>
  [[nodiscard]] std::strong_ordering operator<=>(U* pointer) const noexcept {
    return std::compare_three_way{}(object(), detail::get_object(pointer));
  }

  /// Writes the target's address, as for a pointer.
  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& stream,
                                                      const Ref& ref) {
    return stream << ref.get_address();
  }

  /// Internal. Retains an object that is known to be a live `T`.
  [[nodiscard]] static Ref from_object(const Object* object) noexcept {
    Ref ref;
    ref.object_ = retained(const_cast<Object*>(object));
    return ref;
  }

 private:
  template <class U>
  friend class Ref;
  template <class U>
  friend struct ValueTraits;
  friend struct detail::HeapState;

  friend struct std::formatter<Ref>;

  [[nodiscard]] const void* get_address() const noexcept {
    if constexpr (requires { sizeof(T); }) {
      return get();
    } else {
      return object_;
    }
  }

  static T* get_pointer(Object* object) noexcept {
    if constexpr (detail::IsObject<T>) {
      return static_cast<T*>(object);
    } else {
      return object != nullptr ? std::addressof(detail::get_value<T>(*object)) : nullptr;
    }
  }

  static Object* retained(Object* object) noexcept {
    if (object != nullptr) retain(*object);
    return object;
  }

  Object* take() noexcept {
    Object* const object = std::exchange(object_, nullptr);
    if (object != nullptr) note_move(*object);
    return object;
  }

  // The slot is updated first because the release may run code that reads it.
  [[gnu::always_inline]] void replace(Object* object) noexcept {
    if (Object* const old = std::exchange(object_, object)) release(*old);
  }

  // Mutable because the collector clears dead slots even where they are keys of a set or map.
  mutable Object* object_ = nullptr;
};

template <class T>
Ref(T*) -> Ref<T>;

template <class T>
struct ValueTraits<Ref<T>> {
  static constexpr bool notes_moves = true;
  static Object* target(const Ref<T>& ref) noexcept { return ref.object_; }
  static void forget(Ref<T>& ref) noexcept { ref.object_ = nullptr; }
};

/// A reference to `object`, or null if it is null or dying. This is how an intern table or cache
/// of raw pointers, whose entries are removed by destructors, hands one out.
template <class T>
[[nodiscard]] Ref<T> try_ref(T* object) noexcept {
  if (object == nullptr) return nullptr;
  const Object& target = *detail::get_object(object);
  if (!detail::is_uncontested(target) && !detail::fetch_slow(target)) return nullptr;
  return Ref<T>::from_object(&target);
}

/// Like `static_cast`. The rvalue form moves the reference.
template <class To, class From>
[[nodiscard]] Ref<To> static_ref_cast(const Ref<From>& from) noexcept {
  static_assert(detail::RefConvertible<To, From> || detail::RefConvertible<From, To>,
                "cyclegc: these types are not related.");
  return Ref<To>::from_object(from.object());
}
template <class To, class From>
[[nodiscard]] Ref<To> static_ref_cast(Ref<From>&& from) noexcept {
  static_assert(detail::RefConvertible<To, From> || detail::RefConvertible<From, To>,
                "cyclegc: these types are not related.");
  Object* const object = detail::get_object(from.detach());
  return Ref<To>::adopt(object != nullptr ? std::addressof(detail::get_value<To>(*object))
                                          : nullptr);
}

/// Like `dynamic_cast`: null if the object is not a `To`.
template <class To, class From>
[[nodiscard]] Ref<To> dynamic_ref_cast(const Ref<From>& from) noexcept(detail::IsObject<To>) {
  return Ref<To>{dynamic_cast<To*>(from.get())};
}

/// Like `const_cast`.
template <class To, class From>
[[nodiscard]] Ref<To> const_ref_cast(const Ref<From>& from) noexcept {
  return Ref<To>::from_object(detail::get_object(const_cast<To*>(from.get())));
}

}  // namespace cyclegc

/// Formats the target's address, as for a pointer.
template <class T>
struct std::formatter<cyclegc::Ref<T>> : std::formatter<const void*> {
  auto format(const cyclegc::Ref<T>& ref, auto& context) const {
    return std::formatter<const void*>::format(ref.get_address(), context);
  }
};

/// Hashes a `Ref` by identity.
template <class T>
struct std::hash<cyclegc::Ref<T>> {
  std::size_t operator()(const cyclegc::Ref<T>& ref) const noexcept {
    return std::hash<const cyclegc::Object*>{}(ref.object());
  }
};
