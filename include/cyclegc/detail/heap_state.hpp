#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "cyclegc/detail/anchor.hpp"
#include "cyclegc/detail/bins.hpp"
#include "cyclegc/detail/exclusive_use.hpp"

#include "cyclegc/detail/type_info.hpp"
#include "cyclegc/ref.hpp"
#include "cyclegc/trailing.hpp"

namespace cyclegc::detail {

/// Who is asking for an object, which decides what may happen on the way.
enum class Maker : std::uint8_t {
  host,         ///< `make`: a safe point; throws when memory runs out.
  host_trying,  ///< `try_make`: a safe point; gives null.
  library,      ///< A container or weak cell: collects only at the memory limit; throws.
};

/// The part of a heap that inline code uses: allocation, and the test for a safe point.
struct HeapState {
  /// A pause, a weak callback or a reference from another thread is waiting for a safe point.
  std::atomic<bool> pause_requested = false;
  /// `make` must call `finish_slow`, to list the object or to serve the request.
  bool finish_slowly = false;
  Anchor anchor{{}, this};
  Bins bins{};

  template <class T, Maker Who, class... Args>
  [[gnu::always_inline]] Ref<T> make(Args&&... args) {
    return construct<T, Who>(
        round_up(value_start<T> + sizeof(T), alignof(Object)),
        [&](void* cell) { return ::new (cell) T(std::forward<Args>(args)...); });
  }

  template <class T, Maker Who, class Element, class... Args>
  [[gnu::always_inline]] Ref<T> make(TrailingCount<Element> room, Args&&... args) {
    constexpr std::size_t alignment = std::max({alignof(T), alignof(Element), alignof(Object)});
    constexpr std::size_t start = round_up(value_start<T> + sizeof(T), alignof(Element));
    static_assert(alignment <= max_alignment, "cyclegc: alignment above 64 KiB is not supported.");
    static_assert(start < (std::size_t{1} << 24),
                  "cyclegc: a type with trailing elements must be smaller than 16 MiB.");
    const bool overflows = room.count > (SIZE_MAX / 2 - start) / sizeof(Element);
    const std::size_t size =
        overflows ? SIZE_MAX : round_up(start + room.count * sizeof(Element), alignment);
    return construct<T, Who>(size, [&](void* cell) {
      auto* const elements =
          reinterpret_cast<Element*>(static_cast<std::byte*>(cell) - value_start<T> + start);
      return ::new (cell)
          T(TrailingSpace<Element>{elements, room.count}, std::forward<Args>(args)...);
    });
  }

  CYCLEGC_API void safepoint_slow();

 private:
  // Gives the cell back if the constructor throws. The constructor may have stored `Ref(this)`,
  // so the cell goes by its count, as an object of no type.
  struct Unbuilt {
    Header* header;
    ~Unbuilt() {
      if (header != nullptr) abandon_slow(*header);
    }
  };

  static constexpr std::size_t round_up(std::size_t size, std::size_t alignment) noexcept {
    return (size + alignment - 1) & ~(alignment - 1);
  }

  [[gnu::always_inline]] void* allocate(std::size_t size, CellKind kind, Maker who) {
    if (size <= max_cell_size && kind.is_common()) [[likely]] {
      [[maybe_unused]] const ExclusiveUse guard{this};
      const std::size_t index = size_class(size);
      Bin& bin = bins[kind.bin_index(index)];
      if (bin.free != 0) [[likely]] {
        return bin.take(class_size(index), size);
      }
    }
    return allocate_slow(size, kind, who);
  }

  template <class T, Maker Who, class Build>
  [[gnu::always_inline]] Ref<T> construct(std::size_t size, const Build& build) {
    static_assert(alignof(T) <= max_alignment, "cyclegc: alignment above 64 KiB is not supported.");
    using Binding = TypeBinding<std::remove_cv_t<T>>;
    Ref<T> made;
    if constexpr (Who == Maker::host_trying) {
      if (!Binding::try_register()) return made;
    }
    const std::uint32_t birth_bits = Binding::birth_bits();
    constexpr bool is_internal = Who == Maker::library;
    constexpr bool owns_resources =
        Binding::is_traced && !is_internal &&
        destructor_effect<std::remove_cv_t<T>> == DestructorEffect::resource;
    const CellKind kind{
        static_cast<std::uint32_t>(std::min<std::size_t>(get_header_offset<T>(), UINT32_MAX)),
        Binding::is_traced, is_internal, owns_resources, owns_malloc_memory<std::remove_cv_t<T>>};
    void* const cell = allocate(size, kind, Who);
    if (Who == Maker::host_trying && cell == nullptr) return made;

    // Code that runs before `Object()` may collect or throw, so the header must be valid already.
    // The compiler would drop a plain store, as one to an object whose life has not begun.
    std::byte* const header_bytes = static_cast<std::byte*>(cell) + kind.header_offset;
    *reinterpret_cast<volatile AliasedWord*>(header_bytes) = std::bit_cast<std::uint64_t>(Header{});
    Unbuilt unbuilt{reinterpret_cast<Header*>(header_bytes)};
    made.object_ = get_object(build(static_cast<std::byte*>(cell) + value_start<T>));
    unbuilt.header = nullptr;

    header(*made.object_).bits |= birth_bits;
    if (finish_slowly) [[unlikely]] {
      if (!finish_slow(*made.object_, Who)) made.reset();
    }
    return made;
  }

  using AliasedWord [[gnu::may_alias]] = std::uint64_t;

  CYCLEGC_API void* allocate_slow(std::size_t size, CellKind kind, Maker who);
  CYCLEGC_API bool finish_slow(Object& object, Maker who);
  CYCLEGC_API static void abandon_slow(Header& header) noexcept;
};

/// The heap that has a cell at this address, or null. Lets a member find its owner's heap.
[[nodiscard]] CYCLEGC_API HeapState* heap_containing(std::uintptr_t address) noexcept;

/// The same, or else this thread's default heap.
[[nodiscard]] CYCLEGC_API HeapState& get_home(const void* member);

}  // namespace cyclegc::detail
