#pragma once

#include <array>
#include <coroutine>
#include <functional>
#include <memory>
#include <vector>

#include "cyclegc/detail/member_info.hpp"
#include "cyclegc/detail/traceable.hpp"

// Describes a type's fields as data, for tracing with no code of the type's own and for the tools.

namespace cyclegc::detail {

/// Specialized by each of the library's types that is one slot.
template <class T>
inline constexpr MemberInfo::Kind slot_kind = MemberInfo::Kind::other;
template <class T>
inline constexpr MemberInfo::Kind slot_kind<Ref<T>> = MemberInfo::Kind::ref;
template <class T, std::size_t Count>
inline constexpr MemberInfo::Kind slot_kind<Ref<T>[Count]> = MemberInfo::Kind::ref_array;
template <class T, std::size_t Count>
inline constexpr MemberInfo::Kind slot_kind<std::array<Ref<T>, Count>> =
    Count == 0 ? MemberInfo::Kind::other : MemberInfo::Kind::ref_array;
// A debugging build of the standard library has another layout.
template <class T>
inline constexpr MemberInfo::Kind slot_kind<std::vector<Ref<T>>> =
    sizeof(std::vector<char>) == 3 * sizeof(void*) ? MemberInfo::Kind::ref_vector
                                                   : MemberInfo::Kind::other;

/// Matches the opaque types that a leak report names with `Kind`, wherever they are in a field.
template <class Node, MemberInfo::Kind Kind>
struct OpaqueSearch {
  template <class... Next>
  static TypeList<OpaqueSearch<Next, Kind>...> get_parts(TypeList<Next...>);

  template <class T, bool IsNamed>
  static consteval bool is_match(const Ownership<T, IsNamed>* /*node*/) {
    if constexpr ((form_of<T, IsNamed> != Form::opaque && form_of<T, IsNamed> != Form::record) ||
                  !requires { sizeof(T); } || std::is_reference_v<T>) {
      return false;
    } else if constexpr (Kind == MemberInfo::Kind::shared_ptr) {
      return is_instance<T, std::shared_ptr>;
    } else if constexpr (Kind == MemberInfo::Kind::any) {
      return is_standard<T>&&
        requires(T & value)
      {
        value.has_value();
        value.reset();
      };
    } else if constexpr (Kind == MemberInfo::Kind::coroutine) {
      return is_instance<T, std::coroutine_handle> || requires { typename T::promise_type; };
    } else {
      return is_standard<T> && !std::is_trivially_destructible_v<T> &&
             requires { typename T::result_type; };
    }
  }
  static consteval bool is_match(const void* /*node*/) { return false; }

  static constexpr bool matches = is_match(static_cast<const Node*>(nullptr));
  using Successors = decltype(get_parts(typename Node::Successors{}));
};

template <class T, MemberInfo::Kind Kind>
inline constexpr bool contains_opaque = reaches_match<OpaqueSearch<Ownership<T, false>, Kind>>;

template <class Field>
void trace_field(void* member, Visitor& visit) noexcept;

/// The kind of a field, if it has a place in the table.
template <class T>
consteval std::optional<MemberInfo::Kind> get_member_kind() {
  using enum MemberInfo::Kind;
  if constexpr (is_instance<T, Ref> || has_references<T, false>) {
    return slot_kind<T>;
  } else if constexpr (std::is_trivially_destructible_v<T>) {
    return is_instance<T, std::coroutine_handle> ? std::optional{coroutine} : std::nullopt;
  } else if constexpr (contains_opaque<T, function>) {
    return function;
  } else if constexpr (contains_opaque<T, any>) {
    return any;
  } else if constexpr (contains_opaque<T, shared_ptr>) {
    return shared_ptr;
  } else if constexpr (contains_opaque<T, coroutine>) {
    return coroutine;
  } else {
    return form_of<T> == Form::opaque || form_of<T> == Form::pointer ? std::optional{opaque}
                                                                     : std::nullopt;
  }
}

template <class T>
inline constexpr std::optional<MemberInfo::Kind> member_kind = get_member_kind<T>();

template <class Field>
consteval MemberInfo get_member_info() {
  using T = typename Field::Type;
  MemberInfo member{Field::name, nullptr, Field::offset, sizeof(T), *member_kind<T>};
  if constexpr (member_kind<T> == MemberInfo::Kind::other) member.trace = &trace_field<Field>;
  return member;
}

/// Those of `Fields` that own references or are opaque.
template <class... Fields>
consteval auto make_member_table(TypeList<Fields...> /*fields*/) {
  std::array<MemberInfo, (std::size_t{member_kind<typename Fields::Type>.has_value()} + ... + 0)>
      table{};
  [[maybe_unused]] std::size_t size = 0;
  (
      [&] {
        if constexpr (member_kind<typename Fields::Type>.has_value())
          table[size++] = get_member_info<Fields>();
      }(),
      ...);
  return table;
}

/// The tools also look inside the bases that have a `trace`, to see what it omits.
template <class T, bool IsBase>
struct IsFlattenedForTools : std::bool_constant<IsFlattenedForTracing<T, IsBase>::value ||
                                                (IsBase && form_of<T> == Form::custom &&
                                                 slot_kind<T> == MemberInfo::Kind::other)> {};

template <class T>
using AllFieldsOf = typename FieldsOf<T, IsFlattenedForTools>::Type;

}  // namespace cyclegc::detail
