#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cyclegc/inspect.hpp"

// What the tools call objects, types and slots.

namespace cyclegc::detail {

/// What the objects of a type are for: the host's, or one of the library's own kinds of cell.
enum class CellRole : std::uint8_t { host, vector, map, weak_map, entry, weak, function, other };

[[nodiscard]] CellRole role_of(std::uint16_t type) noexcept;
[[nodiscard]] inline CellRole role_of(const Object& object) noexcept {
  return role_of(header(object).type());
}

/// Whether a cell is just the inside of a container, so that its references are shown as those of
/// the container's owner.
[[nodiscard]] inline bool is_inside(CellRole role) noexcept {
  return role == CellRole::vector || role == CellRole::map || role == CellRole::weak_map ||
         role == CellRole::entry;
}

/// Whether it is a cell of the library's that no `trace` need report, such as the buffer of a
/// `Vector<int>`.
[[nodiscard]] bool may_go_unreported(const Object& object) noexcept;

/// The type's own name, or for a library cell what a user knows it as, in parentheses.
[[nodiscard]] std::string shown_name(std::uint16_t type);
/// What the host calls `object`, if it has given its type to `name_objects`.
[[nodiscard]] std::optional<std::string> own_name(const Object& object);
/// By its type alone, which runs none of the host's code and so is safe in a broken heap.
[[nodiscard]] inspect::Mention mention_type(const Object& object);
/// By its own name, or else by its type.
[[nodiscard]] inspect::Mention mention(const Object& object);

/// `text` on one line of valid UTF-8: other bytes become `\xNN`.
[[nodiscard]] std::string printable(std::string_view text);
/// Such as "Node 0x7f3a00100010", and printable.
[[nodiscard]] std::string label(const inspect::Mention& object);
[[nodiscard]] std::string label(const Object& object);
/// Such as "1 reference" or "2 references".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// Offsets and names, for a type whose slots are listed and not traced.
using SlotNames = std::vector<std::pair<std::size_t, std::string>>;
/// Call before any object of the type exists.
void name_slots(std::uint16_t type, SlotNames names);
/// Empty if it has none.
[[nodiscard]] std::string_view slot_name(std::uint16_t type, std::size_t offset) noexcept;

}  // namespace cyclegc::detail
