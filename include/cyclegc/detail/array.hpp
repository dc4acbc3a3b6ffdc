#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "cyclegc/detail/storage.hpp"
#include "cyclegc/tagged.hpp"

namespace cyclegc::detail {

/// The operations that `Vector`'s interface is made of.
///
/// Allocating, and building or dropping an element, may run code that changes this same array. So
/// an element is built aside and moved in, and nothing about the buffer is remembered across those.
template <class T>
class Array {
 public:
  static constexpr std::size_t max_size = UINT32_MAX - 1;

  constexpr Array() noexcept = default;
  explicit Array(HeapState* heap) noexcept : storage(heap) {}

  [[nodiscard]] std::size_t size() const noexcept { return storage.head().size; }
  [[nodiscard]] std::size_t capacity() const noexcept { return storage.head().capacity(); }
  [[nodiscard]] T* data() const noexcept { return Buffer<T>::slots(storage.head()); }

  void reserve(std::size_t count) {
    if (count > max_size) throw_too_long(name, max_size);
    while (capacity() < count && !grow_buffer_in_place(count)) reallocate(count, {});
  }

  void shrink_to_fit() {
    if (size() == 0) {
      storage.clear();
    } else if (Buffer<T>::fill_cell(size()) < capacity()) {
      reallocate(size(), {});
    }
  }

  T& push(const T& value) {
    if (is_relocatable<T> && storage.head().has_room()) [[likely]] {
      return buffer().append(value);
    }
    return push_aside(value);
  }
  T& push(T&& value) {
    if (storage.head().has_room()) [[likely]] {
      return buffer().append(std::move(value));
    }
    return push_slow(value);
  }
  template <class... Args>
  T& emplace(Args&&... args) {
    if constexpr (sizeof...(Args) == 1 && (std::same_as<std::remove_cvref_t<Args>, T> && ...)) {
      return push(std::forward<Args>(args)...);
    } else {
      static_assert(std::is_constructible_v<T, Args...>,
                    "cyclegc: an element cannot be constructed from these arguments.");
      if (builds_quietly<T, Args...> && storage.head().has_room()) {
        return buffer().append(std::forward<Args>(args)...);
      }
      return push(std::make_from_tuple<T>(std::forward_as_tuple(std::forward<Args>(args)...)));
    }
  }

  /// Appends `count` copies of `value`, all of them or none.
  void append_copies(std::size_t count, const T& value) {
    if (count == 0) return;
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it may be one of the elements
    const T original(value);
    make_room(count, {std::addressof(original), 1});
    if constexpr (is_relocatable<T>) {
      std::uninitialized_fill_n(data() + size(), count, original);
      buffer().size += static_cast<std::uint32_t>(count);
    } else {
      repeat(count, [&] { push(original); });
    }
  }

  /// Appends `count` value-initialised elements, all of them or none.
  void append_defaults(std::size_t count) {
    if constexpr (builds_quietly<T> && std::is_copy_constructible_v<T>) {
      append_copies(count, T());
    } else {
      make_room(count, {});
      repeat(count, [&] { emplace(); });
    }
  }

  /// Appends a range, all of it or none, and returns its length.
  template <class Iterator>
  std::size_t append(Iterator first, Iterator last) {
    if constexpr (std::contiguous_iterator<Iterator> &&
                  std::same_as<std::iter_value_t<Iterator>, T>) {
      const std::span<const T> values{std::to_address(first), std::to_address(last)};
      if (values.empty()) return 0;
      // A range of this array's own elements would not survive its growth.
      if (owns(values.front()) && values.size() > capacity() - size()) {
        Array copy{storage.heap()};
        copy.append(first, last);
        return append(copy.data(), copy.data() + copy.size());
      }
      make_room(values.size(), values);
      if constexpr (is_relocatable<T>) {
        std::uninitialized_copy(first, last, data() + size());
        buffer().size += static_cast<std::uint32_t>(values.size());
        return values.size();
      }
    } else if constexpr (std::forward_iterator<Iterator>) {
      if (storage.home() != nullptr) {
        make_room(static_cast<std::size_t>(std::ranges::distance(first, last)), {});
      }
    }
    Rollback rollback{this};
    for (; first != last; ++first, ++rollback.count) emplace(*first);
    return std::exchange(rollback.count, 0);
  }

  void pop() noexcept {
    if constexpr (std::is_trivially_destructible_v<T> || is_instance<T, Ref> ||
                  is_instance<T, Tagged>) {
      // These are done with their slot before they release.
      std::destroy_at(data() + --buffer().size);
    } else {
      truncate(size() - 1);
    }
  }

  void truncate(std::size_t count) noexcept {
    if (count < size()) buffer().truncate(count);
  }

  void erase(std::size_t first, std::size_t last) {
    if (first == last) return;
    const std::size_t kept = size() - (last - first);
    if (last != size()) rotate(first, last);
    kept + 1 == size() ? pop() : truncate(kept);
  }

  /// Moves the elements from `middle` on to `first`, and those in between behind them.
  void rotate(std::size_t first, std::size_t middle) {
    const std::size_t last = size();
    if constexpr (is_relocatable<T>) {
      buffer().note_if_surveyed(first, last);
      auto* const slots = reinterpret_cast<Bytes*>(data());
      std::rotate(slots + first, slots + middle, slots + last);
    } else {
      std::rotate(data() + first, data() + middle, data() + last);
    }
  }

  Storage storage;

 private:
  static constexpr const char* name = "Vector";
  static constexpr std::size_t in_place_step = std::size_t{16} << 10;

  // An element as plain bytes, which may alias it.
  struct Bytes {
    alignas(T) std::byte bytes[sizeof(T)];
  };

  // Removes the last `count` elements.
  struct Rollback {
    Array* array;
    std::size_t count = 0;
    ~Rollback() { array->truncate(array->size() - std::min(count, array->size())); }
  };

  template <class Push>
  void repeat(std::size_t count, Push push_one) {
    Rollback rollback{this};
    for (; rollback.count != count; ++rollback.count) push_one();
    rollback.count = 0;
  }

  [[nodiscard]] Buffer<T>& buffer() const noexcept { return storage.buffer<T>(); }

  [[nodiscard]] bool owns(const T& value) const noexcept {
    return Extent{reinterpret_cast<const char*>(data()), size() * sizeof(T)}.contains(value);
  }

  [[gnu::noinline]] T& push_aside(const T& value) {
    T copy(value);
    return push(std::move(copy));
  }

  // A value from elsewhere is moved only once there is room, so that a failure leaves it alone.
  [[gnu::noinline]] T& push_slow(T& value) {
    if (owns(value)) [[unlikely]] {
      T moved(std::move(value));
      return push_slow(moved);
    }
    make_room(1, {std::addressof(value), 1});
    return buffer().append(std::move(value));
  }

  void make_room(std::size_t more, std::span<const T> arriving) {
    while (more > capacity() - size()) {
      if (more > max_size - size()) throw_too_long(name, max_size);
      // Growth in place needs no amortizing, and small steps keep the collector's debt small.
      const std::size_t step = std::max<std::size_t>(more, in_place_step / sizeof(T));
      if (grow_buffer_in_place(std::min(size() + step, max_size))) return;
      const std::size_t least = std::max<std::size_t>(32 / sizeof(T), 2 * size());
      reallocate(size() == 0 && more > 1 ? more : std::clamp(least, size() + more, max_size),
                 arriving);
    }
  }

  bool grow_buffer_in_place(std::size_t count) noexcept {
    if (Buffer<T>::get_cell_size(capacity()) < min_growable_size || capacity() == 0 ||
        !grow_in_place(buffer(), Buffer<T>::get_cell_size(count))) {
      return false;
    }
    buffer().bound = static_cast<std::uint32_t>(count + 1);
    return true;
  }

  // Does nothing if the array outgrew `count` while the buffer was being made.
  [[gnu::noinline]] void reallocate(std::size_t count, std::span<const T> arriving) {
    Ref<Buffer<T>> fresh = Buffer<T>::make(storage.heap_for(arriving), Buffer<T>::fill_cell(count));
    if (size() > fresh->capacity()) return;
    if (size() != 0) {
      fresh->take_all(buffer(),
                      [](T& element) -> auto&& { return std::move_if_noexcept(element); });
    }
    storage.reset(std::move(fresh));
  }
};

}  // namespace cyclegc::detail
