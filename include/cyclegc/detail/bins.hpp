#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "cyclegc/detail/platform.hpp"
#include "cyclegc/detail/size_class.hpp"

#ifdef CYCLEGC_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace cyclegc::detail {

#ifdef CYCLEGC_ASAN
inline constexpr bool poisons_cells = true;
#else
inline constexpr bool poisons_cells = false;
#endif

/// Makes AddressSanitizer report any use of these bytes.
inline void poison([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) noexcept {
#ifdef CYCLEGC_ASAN
  __asan_poison_memory_region(memory, size);
#endif
}

inline void unpoison([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) noexcept {
#ifdef CYCLEGC_ASAN
  __asan_unpoison_memory_region(memory, size);
#endif
}

/// What the cells of one page have in common, apart from their size.
struct CellKind {
  /// Where the `Object` base is, so that a page can be walked.
  std::uint32_t header_offset = 0;
  bool traced = false;
  /// The library's own cells are left out of the counts of objects.
  bool internal = false;
  /// Traced objects with a user-provided destructor, which may hold a descriptor or the like.
  bool owns_resources = false;
  /// The type that is asking owns `malloc` memory. It shares its pages with types that do not.
  bool owns_malloc_memory = false;

  static constexpr std::size_t kinds_per_offset = 5;
  static constexpr std::size_t common_kinds = 2 * kinds_per_offset;

  /// Whether it has a row of bins that inline code can reach: the base is first or behind a vptr.
  [[nodiscard]] constexpr bool is_common() const noexcept { return header_offset <= 8; }
  [[nodiscard]] constexpr std::size_t bin_index(std::size_t size_class) const noexcept {
    const std::size_t kind = owns_resources ? 4 : (internal ? 2U : 0U) + (traced ? 1U : 0U);
    return (header_offset / 8 * kinds_per_offset + kind) * class_count + size_class;
  }

  friend bool operator==(const CellKind& left, const CellKind& right) noexcept {
    return left.header_offset == right.header_offset && left.bin_index(0) == right.bin_index(0);
  }
};

/// Up to 64 neighbouring cells, claimed from a page and handed out by inline code.
struct Bin {
  std::uint64_t free = 0;
  std::byte* base = nullptr;

  /// `free` must not be 0.
  [[gnu::always_inline]] void* take(std::size_t cell_size, std::size_t used_size) noexcept {
    std::byte* const cell = base + static_cast<unsigned>(std::countr_zero(free)) * cell_size;
    free &= free - 1;
    unpoison(cell, used_size);
    return cell;
  }
};

using Bins = std::array<Bin, CellKind::common_kinds * class_count>;

}  // namespace cyclegc::detail
