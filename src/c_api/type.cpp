// Checks and registers C types.

#include "c_api/type.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <memory>
#include <string>

#include "diagnostics/graph/names.hpp"
#include "memory/space.hpp"

namespace cyclegc::detail::c {

namespace {

template <class... Args>
[[noreturn]] void reject(const cyclegc_type_spec& spec, std::format_string<Args...> problem,
                         Args&&... args) {
  throw std::invalid_argument{std::format("cyclegc: cannot register {}: {}", spec.name,
                                          std::format(problem, std::forward<Args>(args)...))};
}

std::size_t checked_alignment(const cyclegc_type_spec& spec) {
  if (spec.alignment == 0) {
    // A struct's size is a multiple of its alignment.
    return spec.size % 16 == 0 ? 16 : alignof(Header);
  }
  if (!std::has_single_bit(spec.alignment) || spec.alignment > max_alignment) {
    reject(spec, "its alignment, {}, must be a power of two up to 65536", spec.alignment);
  }
  return std::max(spec.alignment, alignof(Header));
}

std::vector<std::size_t> checked_slots(const cyclegc_type_spec& spec) {
  if ((spec.slots == nullptr) != (spec.slot_count == 0)) {
    reject(spec, "give both slots and slot_count, or neither");
  }
  if (spec.slot_count >= spec.size / sizeof(Object*)) {
    reject(spec,
           "its slot_count, {}, is more pointers than fit its size; count offsets, not their bytes",
           spec.slot_count);
  }
  std::vector<std::size_t> slots(spec.slots, spec.slots + spec.slot_count);
  std::ranges::sort(slots);
  std::size_t previous = 0;
  for (const std::size_t offset : slots) {
    const auto require_slot = [&](bool condition, std::string_view problem) {
      if (!condition) reject(spec, "the slot at offset {} {}", offset, problem);
    };
    require_slot(offset >= sizeof(Header), "overlaps the cyclegc_object at the start");
    require_slot(offset <= spec.size - sizeof(Object*), "is past the end of its size");
    require_slot(offset % alignof(Object*) == 0, "is not aligned for a pointer");
    require_slot(offset != std::exchange(previous, offset), "is listed twice");
  }
  return slots;
}

SlotNames slot_names_in(const cyclegc_type_spec& spec) {
  SlotNames names;
  for (std::size_t slot = 0; slot != spec.slot_count; ++slot) {
    if (spec.slot_names[slot] != nullptr)
      names.emplace_back(spec.slots[slot], spec.slot_names[slot]);
  }
  return names;
}

const cyclegc_type* register_spec(const cyclegc_type_spec& spec) {
  require(spec.name != nullptr && *spec.name != '\0', "cyclegc: a type needs a name");
  if (spec.size < sizeof(Header) || spec.size > max_object_size) {
    reject(spec,
           "its size, {}, must be from 8 bytes, for the cyclegc_object at its start, to 512 GiB",
           spec.size);
  }
  const std::size_t alignment = checked_alignment(spec);
  auto type = std::make_unique<cyclegc_type>(
      cyclegc_type{.make = nullptr,
                   .size = (spec.size + alignment - 1) / alignment * alignment,
                   .element_size = spec.element_size,
                   .alignment = alignment,
                   .birth_bits = 0,
                   .notes_moves = spec.notes_moves,
                   .slots = checked_slots(spec),
                   .trace = spec.trace,
                   .finalize = spec.finalize,
                   .destroy = spec.destroy});
  std::atomic<std::uint32_t> unregistered{0};
  type->birth_bits = register_type(ops_for(*type), spec.name, unregistered);
  type->make = maker_for(*type, type->size);
  const std::uint16_t index = Header{.bits = type->birth_bits}.type();
  if (spec.slot_names != nullptr) name_slots(index, slot_names_in(spec));
  return type.release();
}

}  // namespace
}  // namespace cyclegc::detail::c

namespace c = cyclegc::detail::c;

const cyclegc_type* cyclegc_register_type(const cyclegc_type_spec* spec, cyclegc_error* error) {
  return c::guarded(error, [&] {
    c::require(spec != nullptr, "cyclegc: a type's spec must not be null");
    return c::register_spec(*spec);
  });
}

const cyclegc_type* cyclegc_type_of(const void* object) {
  if (object == nullptr) return nullptr;
  return static_cast<const cyclegc_type*>(cyclegc::detail::ops_of(*c::object_at(object)).context);
}

const char* cyclegc_type_name(const cyclegc_type* type) {
  using cyclegc::detail::Header;
  if (type == nullptr) return "";
  return cyclegc::detail::name_of_type(Header{.bits = type->birth_bits}.type()).data();
}
