#pragma once

#include <cstddef>
#include <cstdint>

#include "cyclegc/object.hpp"
#include "memory/space.hpp"

// From cells to the objects in them.

namespace cyclegc::detail {

[[nodiscard]] inline Object& object_in(const Page& page, std::size_t index) noexcept {
  return *reinterpret_cast<Object*>(page.cell(index) + page.header_offset);
}

/// Calls `visit(object, index)`, where `index` is the cell's in its word. It must not free a cell.
template <class Visit>
[[gnu::always_inline]] inline void for_each_cell(CellBatch batch, Visit&& visit) {
  std::byte* const first = batch.page->cell(batch.word * 64) + batch.page->header_offset;
  const std::size_t stride = batch.page->cell_size;
  if (batch.cells == ~std::uint64_t{0}) {
    std::byte* cell = first;
#pragma GCC unroll 4
    for (std::size_t index = 0; index != 64; ++index, cell += stride) {
      visit(*reinterpret_cast<Object*>(cell), index);
    }
    return;
  }
  for (std::uint64_t cells = batch.cells; cells != 0; cells &= cells - 1) {
    visit(*reinterpret_cast<Object*>(first + lowest_bit(cells) * stride), lowest_bit(cells));
  }
}

/// `visit` must not free a cell.
template <class Visit>
[[gnu::always_inline]] inline void for_each_object(CellBatch batch, Visit&& visit) {
  for_each_cell(batch, [&](Object& object, std::size_t /*index*/) { visit(object); });
}

/// Visits every object, the library's own included. `visit` must not allocate or free a cell.
template <class Visit>
void for_each_object(const Space& space, Visit&& visit) {
  for (Page* page = space.pages.front(); page != nullptr; page = space.pages.next(*page)) {
    for (std::size_t word = 0; word != page->words(); ++word) {
      for_each_object(CellBatch{page, word, page->occupied(word)}, visit);
    }
  }
}

}  // namespace cyclegc::detail
