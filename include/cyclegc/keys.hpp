#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "cyclegc/ref.hpp"

namespace cyclegc {

namespace detail {
inline const Object* identity(std::nullptr_t) noexcept { return nullptr; }
template <class T>
const Object* identity(const T* value) noexcept {
  return get_object(value);
}
template <class T>
const Object* identity(const Ref<T>& ref) noexcept {
  return ref.object();
}
}  // namespace detail

/// A `Map`'s default hash: `std::hash`, except that a raw pointer may stand for a `Ref`.
template <class Key>
struct KeyHash : std::hash<Key> {};

template <class T>
struct KeyHash<Ref<T>> {
  using is_transparent = void;
  std::size_t operator()(const auto& key) const noexcept {
    return reinterpret_cast<std::uintptr_t>(detail::identity(key));
  }
};

/// A `Map`'s default equality: `==`, except that a raw pointer may stand for a `Ref`.
template <class Key>
struct KeyEqual : std::equal_to<Key> {};

template <class T>
struct KeyEqual<Ref<T>> {
  using is_transparent = void;
  bool operator()(const auto& left, const auto& right) const noexcept {
    return detail::identity(left) == detail::identity(right);
  }
};

}  // namespace cyclegc
