#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cyclegc/detail/buffer.hpp"
#include "cyclegc/detail/hash_index.hpp"

namespace cyclegc::detail {

/// Where the parts of a `Table` lie in its cell, as offsets from the first entry.
///
/// A large table doubles in place. Its entries stay where they are, and the insertions that fill
/// its last sixteenth build the next index behind the present one. Lookups only ever read one
/// index.
struct TableLayout {
  /// The progress of that work, stored behind the index of a large table.
  struct Growth {
    std::uint32_t step_count = 0;
    std::uint32_t indexed_count = 0;  ///< The entries that the next index covers.
  };

  std::size_t entry_size;
  std::size_t entries_offset;  ///< From the start of the cell.

  [[nodiscard]] constexpr bool is_large(std::size_t capacity) const noexcept {
    return capacity * (entry_size + HashIndex::bytes_per_entry) >= min_growable_size;
  }

  /// In a large table, short entries are followed by a gap, so that two indexes never overlap.
  [[nodiscard]] constexpr std::size_t get_index_offset(std::size_t capacity) const noexcept {
    constexpr std::size_t min_stride = 16;
    return capacity * (entry_size < min_stride && is_large(capacity) ? min_stride : entry_size);
  }
  [[nodiscard]] constexpr std::size_t get_growth_offset(std::size_t capacity) const noexcept {
    return get_index_offset(capacity) + capacity * HashIndex::bytes_per_entry;
  }
  [[nodiscard]] constexpr std::size_t get_size(std::size_t capacity) const noexcept {
    return get_growth_offset(capacity) + (is_large(capacity) ? sizeof(Growth) : 0);
  }
};

// These take the buffer of a large table.

/// Does one insertion's share of the work of doubling.
CYCLEGC_API void advance_table_growth(BufferCell& buffer, TableLayout layout) noexcept;
/// Does the rest, and switches to the new index. False if the table has to be copied instead.
[[nodiscard]] CYCLEGC_API bool finish_table_growth(BufferCell& buffer, TableLayout layout) noexcept;
/// `HashIndex::remove` for the next index. Call it first.
CYCLEGC_API void remove_from_next_index(BufferCell& buffer, TableLayout layout,
                                        std::uint32_t position) noexcept;

}  // namespace cyclegc::detail
