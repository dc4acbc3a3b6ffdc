#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cyclegc/detail/size_class.hpp"

namespace cyclegc::detail {

struct Ephemeron;

/// The start of every segment: what inline code needs to get from a key's address to its newest
/// `WeakMap` entry, and to rule out that an object is white. A page's row is written whenever one
/// of its cells gains an entry, so a row that is out of date leads only to empty slots.
struct EntryDirectory {
  struct Row {
    Ephemeron** slots;  ///< One for each cell; null if the page never had an entry.
    std::uint32_t reciprocal;
  };
  /// The segment's pages that are in the sliced trial's set. Without any, no object here is white.
  std::uint32_t trial_page_count;
  std::array<Row, pages_per_segment> rows;

  /// `cell` must be in a heap.
  [[nodiscard]] static Row& row_of(const void* cell) noexcept {
    auto* const directory = static_cast<EntryDirectory*>(segment_start(cell));
    return directory->rows[reinterpret_cast<std::uintptr_t>(cell) / page_size % pages_per_segment];
  }

  [[nodiscard]] static Ephemeron* first_entry(const void* cell) noexcept {
    const Row& row = row_of(cell);
    return row.slots == nullptr ? nullptr : row.slots[cell_index(cell, row.reciprocal)];
  }
};

}  // namespace cyclegc::detail
