#include "object/type_registry.hpp"

#include <algorithm>
#include <new>
#include <stdexcept>
#include <string>

#include "object/member_tracing.hpp"
#include "object/pause_profile.hpp"
#include "os/fork_safe_lock.hpp"

namespace cyclegc::detail {

constinit GrowableTable<TypeOps> type_table;
constinit GrowableTable<TypeOps> profiled_type_table;
constinit GrowableTable<SlotLayout> layout_table;

/// Copied, and never freed, because a module may be unloaded while its names are still in reports.
struct TypeName {
  const char* text;
  std::size_t size;
};
// The printers for gdb read this, by its symbol.
CYCLEGC_LOCAL constinit GrowableTable<TypeName> type_names;

namespace {

constinit std::size_t type_count = 0;

// One unit for the object, and one for each 32 of its bytes, up to a few cache lines.
std::uint8_t get_trace_cost(std::size_t size) noexcept {
  return static_cast<std::uint8_t>(1 + std::min<std::size_t>(8, (size + 31) / 32));
}

Edge* trace_nothing(Object& /*object*/, EdgeRoom room, EdgeSink& /*sink*/,
                    bool /*takes*/) noexcept {
  return room.cursor;
}

// GCC writes "... [with T = name; other = ...]" and Clang "... [T = name]".
std::string_view name_in(std::string_view signature) noexcept {
  constexpr std::string_view opening = "T = ";
  const std::size_t start = signature.find(opening);
  if (start == std::string_view::npos) return signature;
  signature = signature.substr(0, signature.rfind(']')).substr(start + opening.size());
  return signature.substr(0, signature.find("; "));
}

std::uint32_t add_type(TypeOps ops, std::string_view name) {
  if (type_count == type_capacity) {
    throw std::length_error{"cyclegc: cannot make a " + std::string{name} +
                            ": a process can have at most 65,535 object types"};
  }
  type_names.reserve_index(type_count);
  profiled_type_table.reserve_index(type_count);
  type_table.reserve_index(type_count);
  layout_table.reserve_index(type_count);
  if (ops.is_traced_by_table) ops.trace = &trace_by_table;
  ops.layout.cost = get_trace_cost(ops.value_size);
  auto bits = static_cast<std::uint32_t>(type_count << Header::type_shift);
  if (ops.finalize != nullptr) bits |= Header::finalizable;
  if (ops.is_opaque) bits |= Header::opaque;
  if (ops.trace != nullptr) {
    bits |= Header::collectable;
  } else {
    ops.trace = &trace_nothing;
  }
  char* const text = new char[name.size() + 1]{};
  type_names[type_count] = {text, name.copy(text, name.size())};
  profiled_type_table[type_count] = make_profiled_ops();
  layout_table[type_count] = ops.layout;
  type_table[type_count++] = ops;
  return bits;
}

}  // namespace

std::uint32_t register_type(const TypeOps& ops, std::string_view signature,
                            std::atomic<std::uint32_t>& birth_bits) {
  const os::ForkSafeLock lock{&type_table};
  if (type_count == 0) {
    add_type({.destroy = [](Object&) noexcept { return true; }}, "(unconstructed)");
  }
  if (birth_bits.load() == 0) birth_bits.store(add_type(ops, name_in(signature)));
  return birth_bits.load();
}

std::uint32_t try_register_type(const TypeOps& ops, std::string_view signature,
                                std::atomic<std::uint32_t>& birth_bits) {
  try {
    return register_type(ops, signature, birth_bits);
  } catch (const std::bad_alloc&) {
    return 0;
  }
}

const MemberInfo* find_member(std::uint16_t type, std::ptrdiff_t offset) noexcept {
  const TypeOps& ops = type_table[type];
  const auto found = std::ranges::find_if(ops.members, [&](const MemberInfo& member) {
    return member.contains(static_cast<std::size_t>(offset - ops.value_offset));
  });
  return found != ops.members.end() ? &*found : nullptr;
}

bool is_container(const TypeOps& ops) noexcept { return ops.trace != &trace_nothing; }

std::string_view name_of_type(std::uint16_t type) noexcept {
  if (type >= type_names.get_capacity()) return {};  // The verifier asks about corrupt headers.
  return {type_names[type].text, type_names[type].size};
}

}  // namespace cyclegc::detail
