#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <string>

#include "cyclegc/detail/member_table.hpp"

// Estimates the memory that a value owns through standard containers, in constant time.

namespace cyclegc::detail {

/// The result for a type that never owns any.
struct NoMallocSize {
  constexpr operator std::size_t() const noexcept {
    return 0;
  }  // NOLINT(google-explicit-constructor)
};

template <class T, int Depth = 4>
auto get_malloc_size(const T& value) noexcept;

template <class T, int Depth = 4>
inline constexpr bool owns_malloc_memory =
    !std::same_as<decltype(get_malloc_size<T, Depth>(std::declval<const T&>())), NoMallocSize>;

template <class... Sizes>
auto add_malloc_sizes(Sizes... sizes) noexcept {
  if constexpr ((std::same_as<Sizes, NoMallocSize> && ...)) {
    return NoMallocSize{};
  } else {
    return (std::size_t{sizes} + ...);
  }
}

/// Extrapolates from the first and last of `count` elements. An element whose destructor may be
/// running is not read.
template <int Depth, class Range>
auto get_elements_malloc_size(const Range& range, std::size_t count) noexcept {
  using Element = std::ranges::range_value_t<Range>;
  if constexpr (!owns_malloc_memory<Element, Depth> || may_run_user_code<Element>()) {
    return NoMallocSize{};
  } else {
    if (range.begin() == range.end()) return std::size_t{0};
    auto last = range.begin();
    if constexpr (std::ranges::bidirectional_range<Range>) last = std::prev(range.end());
    return count *
           (get_malloc_size<Element, Depth>(*range.begin()) +
            get_malloc_size<Element, Depth>(*last)) /
           2;
  }
}

template <int Depth, class... Fields>
auto get_fields_malloc_size([[maybe_unused]] const char* bytes,
                            TypeList<Fields...> /*fields*/) noexcept {
  return add_malloc_sizes(get_malloc_size<typename Fields::Type, Depth>(
      *reinterpret_cast<const typename Fields::Type*>(bytes + Fields::offset))...);
}

template <int Depth, class T>
std::size_t get_container_malloc_size(const T& container) noexcept {
  using Element = typename T::value_type;
  constexpr std::size_t node_overhead = 32;
  std::size_t size = container.size() * (sizeof(Element) + node_overhead);
  if constexpr (requires { container.capacity(); }) {
    size = container.capacity() * sizeof(Element);
    if (is_instance<T, std::basic_string> && size < sizeof(T)) size = 0;  // It is stored in place.
  }
  return size + get_elements_malloc_size<Depth>(container, container.size());
}

template <int Depth, class T>
auto get_pointee_malloc_size([[maybe_unused]] const T& pointer) noexcept {
  using Element = std::remove_cvref_t<decltype(*pointer)>;
  if constexpr (requires { sizeof(Element); }) {
    if constexpr (is_instance<T, std::unique_ptr>) {
      return pointer ? sizeof(Element) + get_malloc_size<Element, Depth>(*pointer) : 0;
    } else {
      using Size = decltype(get_malloc_size<Element, Depth>(*pointer));
      return pointer ? get_malloc_size<Element, Depth>(*pointer) : Size{};
    }
  } else {
    return NoMallocSize{};
  }
}

template <int Depth, class Element>
auto get_alternative_malloc_size(const Element* held) noexcept {
  using Size = decltype(get_malloc_size<Element, Depth>(*held));
  return held != nullptr ? get_malloc_size<Element, Depth>(*held) : Size{};
}

template <class T>
concept IsMallocContainer = requires(const T& container) {
  requires is_instance<typename T::allocator_type, std::allocator>;
  container.size();
};

template <class T, int Depth>
auto get_malloc_size([[maybe_unused]] const T& value) noexcept {
  constexpr Form form = Depth == 0 ? Form::opaque : form_of<T>;
  constexpr bool is_struct = form == Form::record || form == Form::custom;
  if constexpr (is_struct && requires { value.get_malloc_elements(); }) {
    return get_elements_malloc_size<Depth - 1>(value.get_malloc_elements(),
                                               value.get_malloc_elements().size());
  } else if constexpr (is_struct) {
    return get_fields_malloc_size<Depth - 1>(reinterpret_cast<const char*>(std::addressof(value)),
                                             AllFieldsOf<T>{});
  } else if constexpr (form == Form::range && IsMallocContainer<T>) {
    return get_container_malloc_size<Depth - 1>(value);
  } else if constexpr (form == Form::tuple && is_instance<T, std::pair>) {
    return add_malloc_sizes(
        get_malloc_size<std::remove_cv_t<typename T::first_type>, Depth>(value.first),
        get_malloc_size<typename T::second_type, Depth>(value.second));
  } else if constexpr (form == Form::optional ||
                       (form == Form::pointer && is_instance<T, std::unique_ptr>)) {
    return get_pointee_malloc_size<Depth - 1>(value);
  } else if constexpr (form == Form::variant && !may_run_user_code<T>()) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...> /*all*/) {
      return add_malloc_sizes(
          get_alternative_malloc_size<Depth - 1>(std::get_if<Index>(&value))...);
    }(std::make_index_sequence<std::variant_size_v<T>>{});
  } else {
    return NoMallocSize{};
  }
}

}  // namespace cyclegc::detail
