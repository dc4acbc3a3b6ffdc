#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "cyclegc/detail/anchor.hpp"
#include "cyclegc/detail/heap_state.hpp"
#include "cyclegc/detail/targets.hpp"

// The heap object that holds a container's elements.
//
// The invariant, whenever a collection can run: the first `size` slots are constructed, and are
// all that `trace` reports. A reference that leaves its slot, or stops being reported, is noted.

namespace cyclegc::detail {

/// Whether a `T` may be moved by copying its bytes, and copied without running the host's code.
template <class T>
inline constexpr bool is_relocatable =
    std::is_trivially_copyable_v<T> || requires { requires ValueTraits<T>::relocatable; };
template <class T>
inline constexpr bool is_relocatable<Ref<T>> = true;
template <class First, class Second>
inline constexpr bool is_relocatable<std::pair<First, Second>> =
    (is_relocatable<std::remove_const_t<First>> && is_relocatable<std::remove_const_t<Second>>);

/// Whether building a `T` from `Args` runs none of the host's code, and so may be done in its slot.
template <class T, class... Args>
inline constexpr bool builds_quietly =
    is_relocatable<T> && std::is_nothrow_constructible_v<T, Args...> &&
    (Slot<T> || (std::is_trivially_default_constructible_v<T> && sizeof...(Args) == 0) ||
     std::is_scalar_v<T> ||
     (sizeof...(Args) == 1 && (std::is_same_v<std::remove_cvref_t<Args>, T> && ...)));

/// Whether the heap of `object` is part way through a survey.
[[nodiscard]] CYCLEGC_API bool is_surveying(const Object& object) noexcept;

/// The part of a buffer that does not depend on its elements.
struct BufferCell : Object, BufferHead {
  using IsLibraryCell = void;
};

/// Grows the cell of `buffer` in place, to `size` bytes. False if it has to be copied instead.
[[nodiscard]] CYCLEGC_API bool grow_in_place(BufferCell& buffer, std::size_t size) noexcept;

/// A cell with room for `T`s behind it.
template <class T>
class Buffer final : public BufferCell {
 public:
  static constexpr SlotLayout cyclegc_slot_layout = [] {
    constexpr bool is_described =
        is_instance<T, Ref> || (std::is_trivially_destructible_v<T> && !has_references<T>);
    SlotLayout layout{.describes_trace = is_described, .describes_destructor = is_described};
    if (is_instance<T, Ref>) layout.add_range(RangeKind::buffer, sizeof(Object));
    return layout;
  }();

  Buffer(TrailingSpace<T> /*space*/, std::size_t room) noexcept {
    bound = static_cast<std::uint32_t>(room + 1);
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { std::destroy_n(data(), std::exchange(size, 0)); }

  /// An empty buffer for `room` elements, and behind them the space of `extra` more. At the memory
  /// limit this runs finalizers, which may change the container that asked.
  [[nodiscard]] static Ref<Buffer> make(HeapState& heap, std::size_t room, std::size_t extra = 0) {
    return heap.make<Buffer, Maker::library>(trailing<T>(room + extra), room);
  }

  /// The most elements that fit the cell which `room` of them need.
  [[nodiscard]] static constexpr std::size_t fill_cell(std::size_t room) noexcept {
    if (room > (max_cell_size - std::min(start(), max_cell_size)) / sizeof(T)) return room;
    return (class_size(size_class(start() + room * sizeof(T))) - start()) / sizeof(T);
  }

  /// The size of a cell for `room` elements.
  [[nodiscard]] static constexpr std::size_t get_cell_size(std::size_t room) noexcept {
    return start() + room * sizeof(T);
  }

  /// The first slot behind `head`. That of an anchor serves only as an empty range.
  [[nodiscard]] static T* slots(const BufferHead& head) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the slots lie outside the head
    return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(&head) + start() - sizeof(Object));
  }
  [[nodiscard]] T* data() const noexcept { return slots(*this); }

  /// There must be room, and the constructor must not change the container.
  template <class... Args>
  T& append(Args&&... args) {
    const std::uint32_t index = size;
    T* const slot = std::construct_at(data() + index, std::forward<Args>(args)...);
    size = index + 1;
    return *slot;
  }

  /// Call before elements are moved by their bytes, or stop being reported. Only a survey cares
  /// where in one container a reference is.
  void note_if_surveyed(std::size_t first, std::size_t last) const noexcept {
    if constexpr (has_references<T>) {
      if (first == last || !is_surveying(*this)) return;
      for_each_target<T>({data() + first, last - first}, [](Object& held) { note_move(held); });
    }
  }

  /// Fills this empty buffer with `move(element)` for each of `old`, which is left empty. If that
  /// throws, `old` keeps its elements.
  template <class Move>
  void take_all(Buffer& old, Move move) {
    if constexpr (is_relocatable<T>) {
      old.note_if_surveyed(0, old.size);
      std::memmove(reinterpret_cast<std::byte*>(data()),
                   reinterpret_cast<const std::byte*>(old.data()), old.size * sizeof(T));
      size = std::exchange(old.size, 0);
    } else {
      for (T& element : std::span{old.data(), old.size}) append(move(element));
      std::destroy_n(old.data(), std::exchange(old.size, 0));
    }
  }

  /// Destroys the elements from `first` on. Their destructors find the buffer cut and full, so
  /// whatever they do to the container cannot touch the dying slots.
  void truncate(std::size_t first) noexcept {
    const std::size_t last = size;
    note_if_surveyed(first, last);
    size = static_cast<std::uint32_t>(first);
    if constexpr (!std::is_trivially_destructible_v<T>) {
      const Ref<Buffer> keep{this};
      const std::uint32_t full_bound = std::exchange(bound, size + 1);
      std::destroy(data() + first, data() + last);
      bound = full_bound;
    }
  }

  bool shed(std::size_t count) noexcept {
    // Each call is charged as `count` words, and must free as much for releases to keep up.
    count *= std::max<std::size_t>(1, sizeof(void*) / sizeof(T));
    if (std::is_trivially_destructible_v<T> || size <= count) return false;
    size -= static_cast<std::uint32_t>(count);
    // Both go backwards, so that successive calls make one stream for the processor's prefetcher.
    if constexpr (Slot<T>) {
      // The next call's targets may be scattered.
      for (std::size_t index = size; index != size - std::min<std::size_t>(size, count);) {
        __builtin_prefetch(ValueTraits<T>::target(data()[--index]), 1);
      }
    }
    std::destroy_n(std::reverse_iterator{data() + size + count}, count);
    return true;
  }

  void trace(auto& visit)
    requires(has_references<T>)
  {
    visit.fixed(std::span{data(), size});
  }

  [[nodiscard]] std::span<const T> get_malloc_elements() const noexcept { return {data(), size}; }

 private:
  static constexpr std::size_t start() noexcept { return std::max(sizeof(BufferCell), alignof(T)); }
};

template <class T>
struct SharedCode<Buffer<Ref<T>>> {
  using Type = Buffer<Ref<Object>>;
};

}  // namespace cyclegc::detail
