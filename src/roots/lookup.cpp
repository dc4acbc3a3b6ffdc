#include "roots/lookup.hpp"

#include "object/cells.hpp"
#include "object/type_registry.hpp"

namespace cyclegc::detail {
namespace {

std::size_t offset_in(const Page& page, std::uintptr_t address) noexcept {
  return address - reinterpret_cast<std::uintptr_t>(page.cells);
}

// The page or large object that covers an address, or null.
const Page* page_covering(const Space& space, const Segment& segment,
                          std::uintptr_t address) noexcept {
  const std::size_t index =
      (address - reinterpret_cast<std::uintptr_t>(&segment)) / page_size - head_pages;
  if (index < body_pages) {
    if ((segment.free_pages >> index & 1) != 0) return nullptr;
    if (space.pages.contains(segment.pages[index])) return &segment.pages[index];
  }
  // Only the page with its header describes a large object.
  for (const Page& page : segment.pages) {
    if (space.pages.contains(page) && page.pool == nullptr &&
        offset_in(page, address) < page.cell_size) {
      return &page;
    }
  }
  return nullptr;
}

}  // namespace

Object* object_held_by(const Space& space, Segment& segment, std::uintptr_t address,
                       InteriorRule interior) noexcept {
  const Page* const page = page_covering(space, segment, address);
  if (page == nullptr) return nullptr;
  const std::size_t index = page->index_of(bytes_at(address));
  if (index >= page->capacity || (page->occupied(index / 64) >> (index % 64) & 1) == 0) {
    return nullptr;
  }
  const std::size_t offset = offset_in(*page, address) - index * page->cell_size;
  const auto is_value_start = [&] {
    return offset == page->header_offset + sizeof(Object) &&
           ops_of(object_in(*page, index)).value_offset > 0;
  };
  // A pointer into a container's buffer is always an interior one.
  const bool holds =
      offset == 0 || offset == page->header_offset || is_value_start() ||
      page->object_weight == 0 ||
      (interior.allowed && (offset < page_size || page->cell_size <= interior.limit));
  return holds && offset < page->cell_size ? &object_in(*page, index) : nullptr;
}

}  // namespace cyclegc::detail
