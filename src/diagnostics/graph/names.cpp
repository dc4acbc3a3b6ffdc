#include "diagnostics/graph/names.hpp"

#include <algorithm>

#include <format>

#include "cyclegc/detail/weak_cell.hpp"
#include "diagnostics/json_text.hpp"
#include "memory/segment.hpp"
#include "object/type_registry.hpp"
#include "os/fork_safe_lock.hpp"

namespace cyclegc::detail {
namespace {

constexpr std::string_view library_prefix = "cyclegc::detail::";
constexpr std::string_view pair_prefix = "Buffer<std::pair<";
constexpr std::string_view vector_prefix = "Buffer<";

// Never freed, like the names of the types.
constinit GrowableTable<const SlotNames*> slot_names;
constinit GrowableTable<const ObjectNamer*> object_namers;

template <class T>
const T* find_entry(const GrowableTable<const T*>& table, std::uint16_t type) noexcept {
  return type < table.get_capacity() ? table[type] : nullptr;
}

template <class T>
void set_entry(GrowableTable<const T*>& table, std::uint16_t type, T value) {
  const os::ForkSafeLock lock{&table};
  table.reserve_index(type);
  delete std::exchange(table[type], new T{std::move(value)});
}

void replace_all(std::string& text, std::string_view old, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos;) {
    text.replace(at, old.size(), with);
  }
}

// Where the first of a template's `arguments` says that it is const, or `npos`. A `Map` keeps pairs
// with a const key, which is spelled `const K` or, for a pointer, `K* const`.
std::size_t const_of_first(std::string_view arguments) noexcept {
  std::size_t end = 0;
  for (int depth = 0; end != arguments.size() && (depth != 0 || arguments[end] != ','); ++end) {
    if (arguments[end] == '<' || arguments[end] == '(') ++depth;
    if (arguments[end] == '>' || arguments[end] == ')') --depth;
  }
  const std::string_view first = arguments.substr(0, end);
  if (first.ends_with("* const") || first.ends_with("*const")) return first.rfind('*') + 1;
  return first.starts_with("const ") && !first.ends_with('*') ? 0 : std::string_view::npos;
}

// What follows `prefix` in the name of a buffer, less some closing brackets.
std::string arguments_of(std::uint16_t type, std::string_view prefix, std::size_t brackets) {
  std::string text{name_of_type(type).substr(library_prefix.size() + prefix.size())};
  replace_all(text, " >", ">");
  replace_all(text, "cyclegc::Ref<", "Ref<");
  text.resize(text.size() - std::min(brackets, text.size()));
  return text;
}

}  // namespace

CellRole role_of(std::uint16_t type) noexcept {
  std::string_view name = name_of_type(type);
  if (!name.starts_with(library_prefix)) return CellRole::host;
  name.remove_prefix(library_prefix.size());
  if (name.starts_with(pair_prefix) &&
      const_of_first(name.substr(pair_prefix.size())) != std::string_view::npos) {
    return CellRole::map;
  }
  if (name.starts_with(vector_prefix)) return CellRole::vector;
  if (name == "EphemeronTable") return CellRole::weak_map;
  if (name.starts_with("EphemeronOf<")) return CellRole::entry;
  if (name.starts_with("Closure<")) return CellRole::function;
  const bool weak =
      name == "WeakCell" || name.starts_with("NoticeOf<") || name.ends_with("::WeakCallback");
  return weak ? CellRole::weak : CellRole::other;
}

bool may_go_unreported(const Object& object) noexcept {
  const CellRole role = role_of(object);
  return role != CellRole::host && (role == CellRole::weak || !is_container(ops_of(object)));
}

std::string shown_name(std::uint16_t type) {
  switch (role_of(type)) {
    case CellRole::host:
      return std::string{name_of_type(type)};
    case CellRole::vector:
      return "(Vector<" + arguments_of(type, vector_prefix, 1) + ">)";
    case CellRole::map: {
      std::string arguments = arguments_of(type, pair_prefix, 2);
      const std::size_t start = const_of_first(arguments);
      const std::size_t end = arguments.find_first_of(start == 0 ? " " : ",", start);
      return "(Map<" + arguments.erase(start, end - start + (start == 0 ? 1 : 0)) + ">)";
    }
    case CellRole::weak_map:
      return "(WeakMap)";
    case CellRole::entry:
      return "(WeakMap entry)";
    case CellRole::weak:
      return "(Weak)";
    case CellRole::function:
      return "(Function)";
    case CellRole::other:
      break;
  }
  return "(library)";
}

void name_objects(std::uint32_t birth_bits, ObjectNamer name_of) {
  set_entry(object_namers, Header{.bits = birth_bits}.type(), std::move(name_of));
}

std::optional<std::string> own_name(const Object& object) {
  const ObjectNamer* const namer = find_entry(object_namers, header(object).type());
  if (namer == nullptr || is_dead(object)) return std::nullopt;
  return (*namer)(object);
}

inspect::Mention mention(const Object& object) {
  if (std::optional<std::string> name = own_name(object)) return {&object, std::move(*name)};
  return mention_type(object);
}

inspect::Mention mention_type(const Object& object) {
  const std::uint16_t type = header(object).type();
  const bool stray =
      type == 0 && Segment::find(reinterpret_cast<std::uintptr_t>(&object)) == nullptr;
  return {&object, stray ? "(not in a heap)" : shown_name(type)};
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    const auto [code, size] = decode_code_point(text);
    // The last two noncharacters of the first plane would spoil an SVG.
    const bool plain = size == 1 ? code >= ' ' && code <= '~' : code >= 0xA0 && code / 2 != 0x7FFF;
    if (plain) {
      shown += text.substr(0, size);
    } else {
      shown += std::format("\\x{:02x}", byte);
    }
    text.remove_prefix(plain ? size : 1);
  }
  return shown;
}

std::string label(const inspect::Mention& object) {
  return std::format("{} {}", printable(object.type), static_cast<const void*>(object.address));
}

std::string label(const Object& object) { return label(mention_type(object)); }

std::string counted(std::size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void name_slots(std::uint16_t type, SlotNames names) {
  set_entry(slot_names, type, std::move(names));
}

std::string_view slot_name(std::uint16_t type, std::size_t offset) noexcept {
  const SlotNames* const names = find_entry(slot_names, type);
  if (names == nullptr) return {};
  for (const auto& [at, name] : *names) {
    if (at == offset) return name;
  }
  return {};
}

}  // namespace cyclegc::detail
