#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "cyclegc/detail/member_info.hpp"

namespace cyclegc::detail {

enum class SlotKind : std::int8_t {
  // Each value is what makes an `Edge` of the slot's contents.
  ref = 0,
  unbarriered_ref = 1,  ///< A pointer that may move with no call of `note_move`.
  storage = 2 - 8,      ///< A `Vector` or a `Map`, which points behind its buffer's header.
};

/// A sequence of `Ref`s.
enum class RangeKind : std::uint8_t {
  none,
  array,
  buffer,  ///< They lie behind a `BufferHead`.
  vector,  ///< A `std::vector`.
};

/// Where a type's references are, so that the library can trace and destroy it with no call.
/// Positions are in words from the header.
struct alignas(32) SlotLayout {
  static constexpr std::size_t max_slot_count = 12;
  static constexpr std::size_t max_array_size = 64;

  /// These two give false if it does not fit.
  constexpr bool add_slot(SlotKind kind, std::size_t offset) noexcept {
    if (!is_position(offset) || slot_count == max_slot_count) return false;
    const bool is_adjacent = slot_count == 0 || offset / 8 == positions[slot_count - 1U] + 1U;
    is_simple = (slot_count == 0 || is_simple) && is_adjacent && kind == SlotKind::ref &&
                range_kind == RangeKind::none;
    positions[slot_count] = static_cast<std::uint8_t>(offset / 8);
    kinds[slot_count++] = kind;
    return true;
  }
  constexpr bool add_range(RangeKind kind, std::size_t offset, std::size_t size = 0) noexcept {
    if (!is_position(offset) || range_kind != RangeKind::none || size > max_array_size)
      return false;
    is_simple = false;
    range_kind = kind;
    range_position = static_cast<std::uint8_t>(offset / 8);
    array_size = static_cast<std::uint8_t>(size);
    return true;
  }

  [[nodiscard]] constexpr bool is_empty() const noexcept {
    return slot_count == 0 && range_kind == RangeKind::none;
  }
  static constexpr bool is_position(std::size_t offset) noexcept {
    return offset != 0 && offset % 8 == 0 && offset / 8 <= UINT8_MAX;
  }

  std::uint8_t slot_count = 0;
  RangeKind range_kind = RangeKind::none;
  /// The work of tracing an object, apart from its edges. The library sets it.
  std::uint8_t cost = 1;
  /// This is all that tracing reports.
  bool describes_trace = false;
  /// The destructor does nothing but release this.
  bool describes_destructor = false;
  /// It has some `Ref`s, which are adjacent, and nothing else.
  bool is_simple = false;
  std::uint8_t range_position = 0;
  std::uint8_t array_size = 0;
  std::array<std::uint8_t, max_slot_count> positions{};
  std::array<SlotKind, max_slot_count> kinds{};
};

/// The layout of the traced `members` of a value that is `value_offset` bytes from its header.
constexpr std::optional<SlotLayout> make_slot_layout(std::span<const MemberInfo> members,
                                                     std::ptrdiff_t value_offset) noexcept {
  using enum MemberInfo::Kind;
  SlotLayout layout;
  bool fits = true;
  for (const MemberInfo& member : members) {
    // One that is before the header wraps around, and is refused.
    const std::size_t offset = static_cast<std::size_t>(value_offset) + member.offset;
    if (member.kind == storage) {
      fits &= layout.add_slot(SlotKind::storage, offset);
    } else if (member.kind == ref_vector) {
      fits &= layout.add_range(RangeKind::vector, offset);
    } else if (member.get_ref_count() > SlotLayout::max_slot_count * 2 / 3) {
      fits &= layout.add_range(RangeKind::array, offset, member.get_ref_count());
    } else {
      fits &= member.kind != other;
      for (std::size_t index = 0; index != member.get_ref_count(); ++index)
        fits &= layout.add_slot(SlotKind::ref, offset + index * sizeof(void*));
    }
  }
  return fits ? std::optional{layout} : std::nullopt;
}

}  // namespace cyclegc::detail
