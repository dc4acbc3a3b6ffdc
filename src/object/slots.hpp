#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "cyclegc/detail/slot_layout.hpp"
#include "cyclegc/detail/storage.hpp"

// Access to the slots that a `SlotLayout` describes.

namespace cyclegc::detail {

/// A `Ref`, a pointer to a C object, or a `Storage`, which points to its head instead.
using RefSlot [[gnu::may_alias]] = Object*;

[[nodiscard, gnu::always_inline]] inline RefSlot* get_slot(Object& object,
                                                           std::size_t position) noexcept {
  return reinterpret_cast<RefSlot*>(&object) + position;
}

/// Not a `std::span`, whose argument would lose the attribute.
struct RefSlots {
  RefSlot* first = nullptr;
  std::size_t count = 0;
};

[[nodiscard, gnu::always_inline]] inline RefSlots get_range_slots(
    Object& object, const SlotLayout& layout) noexcept {
  if (layout.range_kind == RangeKind::none) return {};
  RefSlot* const start = get_slot(object, layout.range_position);
  if (layout.range_kind == RangeKind::buffer)
    return {start + 1, reinterpret_cast<BufferHead*>(start)->size};
  if (layout.range_kind == RangeKind::array) return {start, layout.array_size};
  auto& vector = *reinterpret_cast<std::vector<Ref<Object>>*>(start);
  return {reinterpret_cast<RefSlot*>(vector.data()), vector.size()};
}

/// What an empty `Storage` holds, unless it knows its heap.
[[nodiscard]] inline Object* get_unbound_head() noexcept {
  return reinterpret_cast<Object*>(const_cast<Anchor*>(&no_heap));
}

/// `contents` must not be null or the unbound head. No memory is read.
[[nodiscard]] inline Edge make_edge(const Object* contents, SlotKind kind) noexcept {
  return Edge{reinterpret_cast<std::uintptr_t>(contents) + static_cast<std::uintptr_t>(kind)};
}

[[nodiscard]] inline BufferHead& get_head(Object& buffer) noexcept {
  return *reinterpret_cast<BufferHead*>(reinterpret_cast<std::byte*>(&buffer) + sizeof(Object));
}

/// Releases a target that was taken from a slot. That of a `Storage` may be an anchor.
inline void release_edge(Edge edge) noexcept {
  edge.may_be_anchor() ? Storage::drop(get_head(edge.target())) : release(edge.target());
}

}  // namespace cyclegc::detail
