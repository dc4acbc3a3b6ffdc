#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

// Cells are 16 to 128 bytes in steps of 8, then four sizes for each doubling. A size that is a
// multiple of an alignment has a class that is one too, so over-aligned types need no padding.

namespace cyclegc::detail {

inline constexpr std::size_t min_cell_size = 16;
inline constexpr std::size_t max_cell_size = std::size_t{32} << 10;
inline constexpr std::size_t page_size = std::size_t{64} << 10;
inline constexpr std::size_t pages_per_segment = 64;
inline constexpr std::size_t segment_size = pages_per_segment * page_size;
inline constexpr std::size_t max_alignment = page_size;
/// A cell of this size has a mapping of its own, which can usually grow in place.
inline constexpr std::size_t min_growable_size = 48 * page_size;
inline constexpr std::size_t fine_classes = 15;
inline constexpr std::size_t max_fine_size = 128;

/// Segments are aligned to their size.
[[nodiscard]] inline void* segment_start(const void* address) noexcept {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): masking is the point
  return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) & ~(segment_size - 1));
}

/// Which cell of its page holds an address, given 2^32 / the cell size, rounded up.
[[nodiscard]] inline std::size_t cell_index(const void* address,
                                            std::uint32_t reciprocal) noexcept {
  return (reinterpret_cast<std::uintptr_t>(address) % page_size * reciprocal) >> 32;
}

/// The class of a size up to `max_cell_size`.
constexpr std::size_t size_class(std::size_t size) noexcept {
  if (size <= min_cell_size) return 0;
  if (size <= max_fine_size) return (size - min_cell_size + 7) / 8;
  const auto width = static_cast<std::size_t>(std::bit_width(size - 1));
  return fine_classes + (width - 8) * 4 + (((size - 1) >> (width - 3)) - 4);
}

constexpr std::size_t class_size(std::size_t index) noexcept {
  if (index < fine_classes) return min_cell_size + index * 8;
  const std::size_t coarse = index - fine_classes;
  return (5 + coarse % 4) << (5 + coarse / 4);
}

inline constexpr std::size_t class_count = size_class(max_cell_size) + 1;

}  // namespace cyclegc::detail
