#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "cyclegc/detail/traceable.hpp"

namespace cyclegc {

/// Made by `trailing`.
template <class Element>
struct TrailingCount {
  std::size_t count;
};

/// As the first argument of `make`, asks for room for `count` elements in the object's own cell.
/// The constructor receives a `TrailingSpace<Element>` in its place.
template <class Element>
[[nodiscard]] constexpr TrailingCount<Element> trailing(std::size_t count) noexcept {
  return {count};
}

/// Uninitialised room behind an object. Hand it to one `Trailing` member.
template <class Element>
struct TrailingSpace {
  Element* data;
  std::size_t size;
};

/// A member that owns the elements behind its object: the characters of a string, the items of a
/// tuple, the captures of a closure. It is a contiguous range, and can be visited.
template <class Element>
class Trailing {
 public:
  using value_type = Element;

  /// Value-initialises the elements.
  explicit Trailing(TrailingSpace<Element> space) : Trailing(space, nullptr) {
    std::uninitialized_value_construct_n(space.data, space.size);
    size_ = space.size & size_mask;
  }

  /// Copies as much of `source` as fits, and value-initialises the rest.
  Trailing(TrailingSpace<Element> space, std::span<const Element> source)
      : Trailing(space, nullptr) {
    const std::size_t copied = std::min(source.size(), space.size);
    std::uninitialized_copy_n(source.data(), copied, space.data);
    size_ = copied & size_mask;
    std::uninitialized_value_construct_n(space.data + copied, space.size - copied);
    size_ = space.size & size_mask;
  }

  Trailing(const Trailing&) = delete;
  Trailing& operator=(const Trailing&) = delete;
  ~Trailing() { std::destroy(begin(), end()); }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] Element* data() noexcept { return elements(); }
  [[nodiscard]] const Element* data() const noexcept { return elements(); }
  [[nodiscard]] Element* begin() noexcept { return data(); }
  [[nodiscard]] const Element* begin() const noexcept { return data(); }
  [[nodiscard]] Element* end() noexcept { return data() + size(); }
  [[nodiscard]] const Element* end() const noexcept { return data() + size(); }
  [[nodiscard]] Element& operator[](std::size_t index) noexcept { return data()[index]; }
  [[nodiscard]] const Element& operator[](std::size_t index) const noexcept {
    return data()[index];
  }

  /// Destroys the last `count` elements if there are more than that, and says whether it did.
  /// An object whose `bool shed(std::size_t)` forwards here is destroyed in slices.
  bool shed(std::size_t count) noexcept {
    if (std::is_trivially_destructible_v<Element> || size() <= count) return false;
    size_ = (size() - count) & size_mask;
    std::destroy_n(end(), count);
    return true;
  }

  void trace([[maybe_unused]] auto& visit) {
    if constexpr (detail::has_references<Element>) visit.fixed(*this);
  }

 private:
  static constexpr std::uint64_t size_mask = (std::uint64_t{1} << 40) - 1;
  static constexpr std::uint64_t distance_mask = (std::uint64_t{1} << 24) - 1;

  Trailing(TrailingSpace<Element> space, std::nullptr_t) noexcept
      : size_(0), distance_((address(space.data) - address(this)) & distance_mask) {}

  template <class T>
  static std::uintptr_t address(const T* pointer) noexcept {
    return reinterpret_cast<std::uintptr_t>(pointer);
  }

  [[nodiscard]] Element* elements() const noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the elements lie outside this member
    return reinterpret_cast<Element*>(address(this) + distance_);
  }

  std::uint64_t size_ : 40;
  std::uint64_t distance_ : 24;
};

template <class Element>
struct detail::ElementOf<Trailing<Element>> {
  using Type = Element;
};

}  // namespace cyclegc
