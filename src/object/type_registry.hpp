#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "cyclegc/detail/type_info.hpp"
#include "object/growable_table.hpp"

namespace cyclegc::detail {

inline constexpr std::size_t type_capacity = std::size_t{1} << 16;

/// Shared by all heaps. An entry is written once, before any object of its type exists. Entry 0
/// serves objects that are not constructed: it traces nothing and destroys nothing.
CYCLEGC_LOCAL extern GrowableTable<TypeOps> type_table;
/// Each type's `TypeOps::layout`, kept together so that they share cache lines.
CYCLEGC_LOCAL extern GrowableTable<SlotLayout> layout_table;
/// The same, for a pause that is being profiled.
CYCLEGC_LOCAL extern GrowableTable<TypeOps> profiled_type_table;

[[nodiscard]] inline const TypeOps& ops_of(const Object& object) noexcept {
  return type_table[header(object).type()];
}

/// The member of an object of `type` that is `offset` bytes from its header, or null.
[[nodiscard]] const MemberInfo* find_member(std::uint16_t type, std::ptrdiff_t offset) noexcept;

/// Whether the type has references to trace.
[[nodiscard]] bool is_container(const TypeOps& ops) noexcept;

/// The bytes of the value that has this header.
[[nodiscard]] inline Extent get_value_extent(const Object& object, const TypeOps& ops) noexcept {
  return {reinterpret_cast<const char*>(&object) + ops.value_offset, ops.value_size};
}

/// Valid for the life of the process.
[[nodiscard]] std::string_view name_of_type(std::uint16_t type) noexcept;

}  // namespace cyclegc::detail
