#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "cyclegc/detail/reflection.hpp"
#include "cyclegc/ref.hpp"

// Decides how a type is traced, and whether it owns any reference.

namespace cyclegc {
class Visitor;
}

namespace cyclegc::detail {

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Args>
inline constexpr bool is_instance<Template<Args...>, Template> = true;

template <class T>
concept Slot = requires(T& value) {
  { ValueTraits<T>::target(value) } -> std::convertible_to<const Object*>;
  ValueTraits<T>::forget(value);
};

template <class T>
concept NotesMoves = requires { requires ValueTraits<T>::notes_moves; };

template <class T>
concept HasTrace = requires(T& value, Visitor& visit) { value.trace(visit); };

/// Specialized by each of the library's containers, whose `trace` matters only if `Type` owns
/// references. That is asked here, so that an element may contain a container of its own type.
template <class Container>
struct ElementOf {};

template <class T>
concept IsView =
    std::ranges::view<T> || std::ranges::borrowed_range<T> || is_instance<T, std::initializer_list>;

/// How a type is taken apart.
enum class Form : std::uint8_t {
  opaque,     ///< It is not.
  slot,       ///< It has `ValueTraits`.
  custom,     ///< By its own `trace`.
  container,  ///< The same, for one of the library's.
  record,     ///< By its fields.
  optional,
  pointer,  ///< `unique_ptr` or `indirect`.
  tuple,
  variant,
  expected,
  adaptor,
  flat_map,
  range,
  user_range,  ///< By its fields if they own references, and otherwise as a range.
};

// Those that are not included here are known by their members.
template <class T, bool IsNamed>
consteval Form get_standard_form() {
  if constexpr (requires(T& value) {
                  value.valueless_after_move();
                  *value;
                }) {
    return Form::pointer;
  } else if constexpr (requires { typename T::unexpected_type; }) {
    return Form::expected;
  } else if constexpr (requires { typename T::key_container_type; }) {
    return Form::flat_map;
  } else if constexpr (std::ranges::forward_range<T>) {
    return IsView<T> ? Form::opaque : Form::range;
  } else {
    return requires {
      typename T::container_type;
      typename T::value_type;
    }&&
      requires(T & value)
    {
      value.pop();
    }
    ? Form::adaptor : Form::opaque;
  }
}

// For a class or union with no `trace`.
template <class T, bool IsNamed>
consteval Form get_class_form() {
  if constexpr (is_instance<T, std::optional>) {
    return Form::optional;
  } else if constexpr (is_instance<T, std::unique_ptr>) {
    using Element = typename T::element_type;
    constexpr bool is_owner =
        IsNamed || std::same_as<typename T::deleter_type, std::default_delete<Element>>;
    return is_owner && !std::is_void_v<Element>&&
                         requires(T & value)
    {
      value.operator->();
    }
    ? Form::pointer : Form::opaque;
  } else if constexpr (is_instance<T, std::pair> || is_instance<T, std::tuple>) {
    return Form::tuple;
  } else if constexpr (is_instance<T, std::variant>) {
    return Form::variant;
  } else if constexpr (is_standard<T> || !has_reflection) {
    return get_standard_form<T, IsNamed>();
  } else if constexpr (std::ranges::forward_range<T> && !std::is_union_v<T>) {
    constexpr bool is_owner =
        requires { typename T::allocator_type; } || (IsNamed && declares_destructor<T>);
    return is_owner && !IsView<T> ? Form::user_range : Form::record;
  } else {
    return std::is_union_v<T> ? Form::opaque : Form::record;
  }
}

/// `IsNamed` says that a `trace` names the value, which vouches that a custom deleter, or a user's
/// range with a destructor, owns what it leads to.
template <class T, bool IsNamed>
consteval Form get_form() {
  if constexpr (!requires { sizeof(T); } || std::is_reference_v<T>) {
    return Form::opaque;
  } else if constexpr (Slot<T>) {
    return Form::slot;
  } else if constexpr (std::is_array_v<T> || std::is_scalar_v<T>) {
    return std::is_array_v<T> ? Form::range : Form::opaque;
  } else if constexpr (requires { typename ElementOf<T>::Type; }) {
    return Form::container;
  } else if constexpr (HasTrace<T>) {
    return declares_trace<T> ? Form::custom : Form::record;
  } else {
    return get_class_form<T, IsNamed>();
  }
}

template <class T, bool IsNamed = false>
inline constexpr Form form_of = get_form<std::remove_cv_t<T>, IsNamed>();

/// A struct is replaced by its fields unless it has a `trace`, and a base unless it declares one.
template <class T, bool IsBase>
struct IsFlattenedForTracing
    : std::bool_constant<form_of<T> == Form::record && (IsBase || !HasTrace<T>)> {};

template <class T>
using TracedFieldsOf = typename FieldsOf<T, IsFlattenedForTracing>::Type;

/// A type as a node of the graph of what owns what.
template <class T, bool IsNamed>
struct Ownership;

template <class T>
struct FieldOwnership {
  template <class... Fields>
  static TypeList<Ownership<typename Fields::Type, false>...> get_parts(TypeList<Fields...>);

  static constexpr bool matches = false;
  using Successors = decltype(get_parts(TracedFieldsOf<T>{}));
};

template <class T, bool IsNamed>
struct Ownership {
  static constexpr Form form = form_of<T, IsNamed>;

  template <class... Parts>
  using List = TypeList<Ownership<std::remove_cv_t<Parts>, IsNamed>...>;
  template <template <class...> class Template, class... Parts>
  static List<Parts...> get_arguments(const Template<Parts...>*);

  static consteval auto get_parts() {
    if constexpr (form == Form::container) {
      return TypeList<Ownership<typename ElementOf<T>::Type, true>>{};
    } else if constexpr (form == Form::record) {
      return TypeList<FieldOwnership<T>>{};
    } else if constexpr (form == Form::optional || form == Form::pointer) {
      return List<std::remove_reference_t<decltype(*std::declval<T&>())>>{};
    } else if constexpr (form == Form::tuple || form == Form::variant || form == Form::expected) {
      return decltype(get_arguments(static_cast<T*>(nullptr))){};
    } else if constexpr (form == Form::adaptor) {
      return List<typename T::container_type>{};
    } else if constexpr (form == Form::flat_map) {
      return List<typename T::key_container_type, typename T::mapped_container_type>{};
    } else if constexpr (form == Form::range) {
      // A range of itself, such as a path, has no slots to find.
      using Element = std::ranges::range_value_t<T>;
      return std::conditional_t<std::same_as<Element, T>, TypeList<>, List<Element>>{};
    } else if constexpr (form == Form::user_range) {
      return TypeList<FieldOwnership<T>, Ownership<std::ranges::range_value_t<T>, IsNamed>>{};
    } else {
      return TypeList<>{};
    }
  }

  static consteval bool is_source() {
    if constexpr (form == Form::record) {
      return HasTrace<T>;
    } else {
      return form == Form::slot || form == Form::custom;
    }
  }

  static constexpr bool matches = is_source();
  using Successors = decltype(get_parts());
};

/// Whether tracing a `T` can report a reference.
template <class T, bool IsNamed = true>
inline constexpr bool has_references = reaches_match<Ownership<std::remove_cv_t<T>, IsNamed>>;

/// Whether destroying a `T` may run the embedder's code, which may reach a safe point. Without
/// reflection, that is assumed of any struct with a `trace`.
template <class T>
consteval bool may_run_user_code() {
  if constexpr (has_reflection) {
    return destructor_effect<T> != DestructorEffect::none;
  } else if constexpr (is_instance<T, std::pair>) {
    return may_run_user_code<std::remove_cv_t<typename T::first_type>>() ||
           may_run_user_code<typename T::second_type>();
  } else {
    return form_of<T> == Form::custom && !std::is_trivially_destructible_v<T>;
  }
}

}  // namespace cyclegc::detail
