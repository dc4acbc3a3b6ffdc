#include "diagnostics/graph/links.hpp"

#include <string>

#include "diagnostics/graph/names.hpp"
#include "object/type_registry.hpp"

namespace cyclegc::detail {
namespace {

// These run for every edge of a snapshot, where `std::format` is measurably slower.

// What reflection calls the member of `owner` at `address`; empty if there is none.
std::string_view get_member_name(const Object& owner, std::uintptr_t address) noexcept {
  const MemberInfo* const member =
      find_member(header(owner).type(), static_cast<std::ptrdiff_t>(address - address_of(&owner)));
  return member != nullptr ? member->name : "";
}

// For a slot that `trace` gave no name.
std::string position_text(const ObjectLink& link, CellRole role) {
  if (role == CellRole::entry) return "";
  if (role == CellRole::function || role == CellRole::weak) return "(captured)";
  const Extent cell = cell_of(*link.owner);
  if (!lies_in(cell, link.slot)) return '#' + std::to_string(link.ordinal);
  const std::size_t offset = link.slot - address_of(cell.start);
  std::string_view name = slot_name(header(*link.owner).type(), offset);
  if (name.empty()) name = get_member_name(*link.owner, link.slot);
  return name.empty() ? '+' + std::to_string(offset) : std::string{name};
}

std::string element_text(const ObjectLink& link, CellRole role, Indexes indexes) {
  const std::size_t index = link.index();
  const bool numbered = indexes == Indexes::shown && index != ObjectLink::none;
  std::string text{link.names.substr(0, link.range_at)};
  if (link.range_at == 0) text = get_member_name(*link.owner, link.range.container);
  if (link.range_at == 0 && text.empty()) text = get_member_name(*link.owner, link.range.address);
  text += numbered ? '[' + std::to_string(index) + ']' : "[*]";
  const bool starts_element = link.slot == link.range.address + index * link.range.stride;
  if (role == CellRole::map && index != ObjectLink::none && starts_element) text += ".key";
  if (link.range_at == 0 && !link.names.empty()) text += '.';
  return text += link.names.substr(link.range_at);
}

}  // namespace

std::string field_text(const ObjectLink& link, Indexes indexes) {
  if (link.kind == ObjectLink::Kind::from_key) return "(its value in a WeakMap)";
  if (link.kind == ObjectLink::Kind::from_table) {
    const Object& key = *static_cast<const Ephemeron*>(link.target)->key.object;
    return indexes == Indexes::shown ? '[' + label(key) + ']' : "[*]";
  }
  const CellRole role = role_of(*link.owner);
  if (link.range_at != ObjectLink::none) return element_text(link, role, indexes);
  if (link.names.empty()) return position_text(link, role);
  return std::string{role == CellRole::entry ? "." : ""}.append(link.names);
}

SlotRange LinkReader::read(const Object& owner) {
  link_.owner = &owner;
  caller_frame_ = address_of(__builtin_frame_address(0));
  ops_of(owner).trace(const_cast<Object&>(owner), no_room, *this, /*takes=*/false);
  if (failure_) std::rethrow_exception(failure_);
  link_.slot = 0;
  for (Ephemeron* entry = first_ephemeron(owner); entry != nullptr;
       entry = entry->end_at(owner).next, ++link_.ordinal) {
    link_.target = entry;
    link_.kind =
        entry->key.object == &owner ? ObjectLink::Kind::from_key : ObjectLink::Kind::from_table;
    found(link_);
  }
  return link_.range;
}

void LinkReader::inspect(Edge edge, const void* slot) noexcept {
  if (failure_) return;
  const std::uintptr_t address = address_of(slot);
  const bool local = address > address_of(__builtin_frame_address(0)) && address < caller_frame_;
  link_.target = &edge.target();
  link_.guess = edge.is_guess();
  link_.slot = local ? 0 : address;
  try {
    found(link_);
  } catch (...) {
    failure_ = std::current_exception();
  }
  ++link_.ordinal;
}

void LinkReader::enter_field(std::string_view name) noexcept {
  if (depth_++ >= outer_lengths_.size()) return;
  std::size_t length = outer_lengths_[depth_ - 1] = link_.names.size();
  if (length != 0 && length != names_.size()) names_[length++] = '.';
  length += name.copy(names_.data() + length, names_.size() - length);
  link_.names = {names_.data(), length};
}

void LinkReader::leave_field() noexcept {
  if (--depth_ < outer_lengths_.size()) link_.names = {names_.data(), outer_lengths_[depth_]};
}

Window LinkReader::open_window(SlotRange range) noexcept {
  link_.range = range;
  link_.range_at = link_.names.size();
  return {0, range.size};
}

void LinkReader::close_window() noexcept { link_.range_at = ObjectLink::none; }

void extend_field(std::string& field, const ObjectLink& link, Indexes indexes) {
  constexpr std::size_t max_field_size = 512;
  if (field.size() < max_field_size) field += field_text(link, indexes);
}

}  // namespace cyclegc::detail
