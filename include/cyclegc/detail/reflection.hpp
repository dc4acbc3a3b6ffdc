#pragma once

#include <cstddef>
#include <type_traits>

#ifdef __cpp_impl_reflection
#include <meta>
#endif

// All that the library learns by reflection. Without it, every class has no fields.

namespace cyclegc::detail {

template <class... Types>
struct TypeList {};

template <class... Left, class... Right>
constexpr TypeList<Left..., Right...> operator+(TypeList<Left...> /*left*/,
                                                TypeList<Right...> /*right*/) {
  return {};
}

/// A member or base, at any depth of plain structs. `Name` is the path to it; empty for a base.
template <class T, std::size_t Offset, const char* Name, bool IsBase>
struct Field {
  using Type = T;
  static constexpr std::size_t offset = Offset;
  static constexpr const char* name = Name;
  static constexpr bool is_base = IsBase;
};

/// What the destructor of a type may do, beyond freeing memory and dropping references.
enum class DestructorEffect : unsigned char {
  none,
  unknown,   ///< It destroys a type-erased value, such as the target of a `std::function`.
  resource,  ///< It is user-provided, or closes a file or the like.
};

#ifdef __cpp_impl_reflection

inline constexpr bool has_reflection = true;

namespace reflection {

using std::meta::info;

inline constexpr auto all_members = std::meta::access_context::unchecked();

consteval info get_plain_type(info type) { return dealias(remove_cv(type)); }

consteval info get_declaration(info type) {
  return has_template_arguments(type) ? template_of(type) : type;
}

consteval bool has_name(info entity, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (has_identifier(entity) && identifier_of(entity) == name) return true;
  }
  return false;
}

consteval bool is_in_std(info type) {
  info scope = get_declaration(type);
  while (has_parent(scope) && scope != ^^std) scope = parent_of(scope);
  return scope == ^^std;
}

consteval bool declares_trace(info type) {
  for (const info member : members_of(type, all_members)) {
    if (has_name(member, {"trace"})) return true;
  }
  return false;
}

consteval bool declares_destructor(info type) {
  for (const info member : members_of(type, all_members)) {
    if (is_destructor(member)) return is_user_provided(member);
  }
  return false;
}

// Virtual bases have no fixed offset, and are left out.
consteval void add_fields(std::vector<info>& fields, info type, std::size_t offset,
                          const std::string& path, info is_flattened) {
  for (const info part : subobjects_of(type, all_members)) {
    const bool is_base_class = is_base(part);
    if (is_base_class ? is_virtual(part) : is_bit_field(part)) continue;
    const info part_type = get_plain_type(type_of(part));
    if (!is_class_type(remove_all_extents(part_type)) && !is_union_type(part_type)) continue;
    std::string name = path;
    if (!is_base_class && has_identifier(part))
      (name += name.empty() ? "" : ".") += identifier_of(part);
    const std::size_t part_offset = offset + static_cast<std::size_t>(offset_of(part).bytes);
    const info is_outermost_base = std::meta::reflect_constant(is_base_class && path.empty());
    if (extract<bool>(substitute(is_flattened, {part_type, is_outermost_base}))) {
      add_fields(fields, part_type, part_offset, name, is_flattened);
    } else {
      fields.push_back(
          substitute(^^Field, {
                                  part_type, std::meta::reflect_constant(part_offset),
                                  std::meta::reflect_constant(std::define_static_string(name)),
                                  std::meta::reflect_constant(is_base_class)}));
    }
  }
}

consteval info get_fields(info type, info is_flattened) {
  std::vector<info> fields;
  if (is_class_type(type) && !is_in_std(type)) add_fields(fields, type, 0, {}, is_flattened);
  return substitute(^^TypeList, fields);
}

consteval void add_once(std::vector<info>& types, info type) {
  for (const info known : types) {
    if (known == type) return;
  }
  types.push_back(type);
}

template <class Node>
inline constexpr bool matches = Node::matches;
template <class Node>
using SuccessorsOf = typename Node::Successors;

// A worklist, because types may contain each other.
consteval bool reaches_match(info root) {
  std::vector<info> nodes{root};
  for (std::size_t index = 0; index != nodes.size(); ++index) {
    const info node = nodes[index];
    if (extract<bool>(substitute(^^matches, {
                                                node})))
      return true;
    for (const info next : template_arguments_of(dealias(substitute(^^SuccessorsOf, {
                                                                                        node})))) {
      add_once(nodes, dealias(next));
    }
  }
  return false;
}

consteval DestructorEffect get_destructor_effect(info root) {
  DestructorEffect effect = DestructorEffect::none;
  std::vector<info> types{root};
  const auto add_type = [&](info type) consteval {
    add_once(types, get_plain_type(remove_all_extents(type)));
  };
  for (std::size_t index = 0; index != types.size(); ++index) {
    const info type = types[index];
    if (!is_class_type(type) || !is_complete_type(type) || !is_destructible_type(type) ||
        is_trivially_destructible_type(type)) {
      continue;
    }
    const info declaration = get_declaration(type);
    const bool is_library =
        has_parent(declaration) &&
        (parent_of(declaration) == ^^::cyclegc || parent_of(declaration) == ^^::cyclegc::detail);
    if (!is_library && !is_in_std(type)) {
      if (declares_destructor(type)) return DestructorEffect::resource;
      for (const info part : subobjects_of(type, all_members)) add_type(type_of(part));
      continue;
    }
    if (has_name(declaration, {"basic_fstream", "basic_ifstream", "basic_ofstream", "basic_filebuf",
                               "jthread", "unique_lock", "promise", "shared_ptr"})) {
      return DestructorEffect::resource;
    }
    if (has_name(declaration, {"function", "move_only_function", "copyable_function", "any"})) {
      effect = DestructorEffect::unknown;
    }
    if (!has_template_arguments(type) ||
        has_name(declaration, {"Ref", "Weak", "WeakMap", "RemoteRef"})) {
      continue;
    }
    const std::vector<info> arguments = template_arguments_of(type);
    if (has_name(declaration, {"unique_ptr"})) {
      if (!has_name(get_declaration(dealias(arguments[1])), {"default_delete"}))
        return DestructorEffect::resource;
      if (is_complete_type(arguments[0]) && is_polymorphic_type(arguments[0]))
        effect = DestructorEffect::unknown;
    }
    for (const info argument : arguments) {
      if (is_type(argument)) add_type(argument);
    }
  }
  return effect;
}

consteval std::ptrdiff_t count_released_slots(info qualified_type) {
  const info type = get_plain_type(remove_all_extents(qualified_type));
  if (is_trivially_destructible_type(type)) return 0;
  const info declaration = get_declaration(type);
  const bool is_library =
      has_parent(declaration) &&
      (parent_of(declaration) == ^^::cyclegc || parent_of(declaration) == ^^::cyclegc::detail);
  std::ptrdiff_t count = 0;
  if (is_library && has_name(declaration, {"Ref", "Storage"})) {
    count = 1;
  } else if (is_library && has_name(declaration, {"Trailing"})) {
    return is_trivially_destructible_type(template_arguments_of(type)[0]) ? 0 : -1;
  } else if ((is_in_std(type) && !has_name(declaration, {"array"})) || declares_destructor(type)) {
    return -1;
  } else {
    for (const info part : subobjects_of(type, all_members)) {
      const std::ptrdiff_t part_count =
          is_base(part) && is_virtual(part) ? -1 : count_released_slots(type_of(part));
      if (part_count < 0) return -1;
      count += part_count;
    }
  }
  return count * static_cast<std::ptrdiff_t>(size_of(qualified_type) / size_of(type));
}

consteval std::ptrdiff_t get_base_offset(info derived, info base) {
  if (derived == base) return 0;
  for (const info each : bases_of(derived, all_members)) {
    const std::ptrdiff_t offset =
        is_virtual(each) ? -1 : get_base_offset(get_plain_type(type_of(each)), base);
    if (offset >= 0) return offset_of(each).bytes + offset;
  }
  return -1;
}

template <template <class, bool> class IsFlattened>
struct Flattening {
  template <class T, bool IsBase>
  static constexpr bool value = IsFlattened<T, IsBase>::value;
};

}  // namespace reflection

/// The fields of `T` that are of class type. A part for which `IsFlattened<Part, is_base>` holds is
/// replaced by its own fields.
template <class T, template <class, bool> class IsFlattened>
struct FieldsOf {
  using Type = [:reflection::get_fields(^^T,
                                        ^^reflection::Flattening<IsFlattened>::template value):];
};

/// Whether `Node::matches` holds for `Node` or for any that its `Successors` lead to.
template <class Node>
inline constexpr bool reaches_match = reflection::reaches_match(^^Node);

template <class T>
inline constexpr bool is_standard = reflection::is_in_std(^^T);
/// Whether the class `T` has a `trace` that is not inherited.
template <class T>
inline constexpr bool declares_trace = reflection::declares_trace(^^T);
template <class T>
inline constexpr bool declares_destructor = reflection::declares_destructor(^^T);
template <class T>
inline constexpr DestructorEffect destructor_effect = reflection::get_destructor_effect(^^T);
/// The `Ref`s and container buffers that the destructor releases; negative if it does more.
template <class T>
inline constexpr std::ptrdiff_t released_slot_count = reflection::count_released_slots(^^T);
/// Negative if it is unknown or not fixed.
template <class Derived, class Base>
inline constexpr std::ptrdiff_t base_offset = reflection::get_base_offset(^^Derived, ^^Base);

#else

inline constexpr bool has_reflection = false;

template <class T, template <class, bool> class IsFlattened>
struct FieldsOf {
  using Type = TypeList<>;
};

template <class Node, class Successors = typename Node::Successors>
inline constexpr bool reaches_match = false;
template <class Node, class... Next>
inline constexpr bool reaches_match<Node, TypeList<Next...>> =
    Node::matches || (reaches_match<Next> || ...);

template <class T>
inline constexpr bool is_standard = false;
template <class T>
inline constexpr bool declares_trace = true;
template <class T>
inline constexpr bool declares_destructor = !std::is_trivially_destructible_v<T>;
template <class T>
inline constexpr DestructorEffect destructor_effect = DestructorEffect::none;
template <class T>
inline constexpr std::ptrdiff_t released_slot_count = std::is_trivially_destructible_v<T> ? 0 : -1;
template <class Derived, class Base>
inline constexpr std::ptrdiff_t base_offset = std::is_same_v<Derived, Base> ? 0 : -1;

#endif

}  // namespace cyclegc::detail
