#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "cyclegc/detail/malloc_size.hpp"
#include "cyclegc/detail/slot_layout.hpp"
#include "cyclegc/object.hpp"
#include "cyclegc/visitor.hpp"

namespace cyclegc::detail {

/// All that the library calls on an object.
struct TypeOps {
  SlotLayout layout{};
  /// Lists the references of one object of any size, and moves them out of their slots if it
  /// `takes`.
  Edge* (*trace)(Object& object, EdgeRoom room, EdgeSink& sink, bool takes) noexcept = nullptr;
  /// Runs the destructor; or sheds `shed_step` elements and returns false, to be called again.
  bool (*destroy)(Object& object) noexcept = nullptr;

  void (*finalize)(Object& object) = nullptr;
  /// Optional. Estimates the memory that the object owns outside the heap.
  std::size_t (*get_malloc_size)(const Object& object) noexcept = nullptr;

  /// The fields that reflection found, at offsets from the value.
  std::span<const MemberInfo> members{};
  std::ptrdiff_t value_offset = 0;  ///< From the header.
  std::size_t value_size = 0;
  /// The library supplies `trace`, which reads `members`.
  bool is_traced_by_table = false;
  /// See `Header::opaque`.
  bool is_opaque = true;
  bool has_user_destructor = false;
  /// A `trace` of the user's decides what is reported, and so may omit a member.
  bool has_user_trace = false;
  const void* context = nullptr;  ///< The description of a C type.
};

inline constexpr std::size_t shed_step = 64;

/// Gives a type its index, stores in `birth_bits` the header bits of its new objects, and returns
/// them. Null functions do nothing. Throws `std::length_error` when no index is left.
CYCLEGC_API std::uint32_t register_type(const TypeOps& ops, std::string_view signature,
                                        std::atomic<std::uint32_t>& birth_bits);
/// The same, but gives 0 if there is no memory.
CYCLEGC_API std::uint32_t try_register_type(const TypeOps& ops, std::string_view signature,
                                            std::atomic<std::uint32_t>& birth_bits);

// Only an `Object` opts into these, since any other type may use the names for something else.
template <class T>
concept HasFinalize = IsObject<T> && requires(T& object) { object.finalize(); };

template <class T>
concept Sheds = IsObject<T> && requires(T& object) {
  { object.shed(shed_step) } -> std::same_as<bool>;
};

// A name that two bases have is ambiguous whatever its access or signature, which reveals a
// `trace` or `finalize` that the library could not call.
struct MemberNames {
  int trace;
  int finalize;
};
template <class T>
struct NameProbe : T, MemberNames {};

template <class T, bool Refused = true>
struct TraceCheck : std::false_type {
  static_assert(!Refused,
                "cyclegc: this type has a trace that cannot be called, and would be taken for a "
                "leaf. Make it a public `void trace(auto& visit)`.");
};

// A final class can be no base. But overload resolution comes before access is checked, so even a
// private `trace` makes the compiler consider this conversion, and that is an error.
template <class T>
struct Tripwire {
#ifdef __clang__
  // Clang would try the other form even for a `trace` whose constraints turn it off.
  operator Visitor&() const noexcept(TraceCheck<T>::value);
#else
  template <class Parameter, bool = TraceCheck<T(Parameter&)>::value>
  operator Parameter&() const;
#endif
};

template <class T>
concept TripsFunction = requires(T& object) { object.trace(Tripwire<T>{}); };
template <class T>
concept TripsTemplate = requires(T& object) { object.template trace<Visitor>(Tripwire<T>{}); };
template <class T>
concept NamesTrace = !std::is_final_v<T> && !requires { &NameProbe<T>::trace; };
template <class T>
concept HidesTrace = IsObject<T> && !HasTrace<T> && declares_trace<T> &&
                     (NamesTrace<T> || TripsFunction<T> || TripsTemplate<T>);

template <class T>
concept NamesFinalize =
    IsObject<T> && !std::is_final_v<T> && !requires { &NameProbe<T>::finalize; };

template <class T>
concept IsLibraryCell = requires { typename T::IsLibraryCell; };

template <class T>
concept DeclaresSlotLayout = requires { T::cyclegc_slot_layout; };

/// A type with the same layout and behavior, whose code `T` can share.
template <class T>
struct SharedCode {
  using Type = T;
};

/// Where the header is in a cell. A type that is not an `Object` lies straight after it.
template <class T>
[[gnu::always_inline]] inline std::size_t get_header_offset() noexcept {
  if constexpr (IsObject<T>) {
    // This folds to a constant: a cast to a base that is not virtual reads no memory.
    // NOLINTNEXTLINE(performance-no-int-to-ptr): any aligned address serves
    const Object* const base = reinterpret_cast<const T*>(max_alignment);
    return reinterpret_cast<std::uintptr_t>(base) - max_alignment;
  } else {
    return std::max(alignof(T), sizeof(Object)) - sizeof(Object);
  }
}

/// Where the value is in a cell.
template <class T>
inline constexpr std::size_t value_start = IsObject<T> ? 0 : std::max(alignof(T), sizeof(Object));

/// Binds one type to the library. Each shared object has its own binding: one that a module made
/// for its host would point into code that can be unloaded.
template <class T>
class CYCLEGC_LOCAL TypeBinding {
  static_assert(
      std::is_object_v<T> && !std::is_array_v<T>,
      "cyclegc: a heap cannot make an array or a reference. Use std::array or cyclegc::Vector.");
  static_assert(
      !std::is_base_of_v<Object, T> || requires(Object* base) { static_cast<T*>(base); },
      "cyclegc: derive from cyclegc::Object once, publicly and not virtually.");
  static_assert(sizeof(TraceCheck<T, HidesTrace<T>>) != 0);
  static_assert(HasFinalize<T> || !NamesFinalize<T>,
                "cyclegc: this type has a finalize that cannot be called. Make it a public "
                "`void finalize()`.");
  static_assert(std::is_nothrow_destructible_v<T>,
                "cyclegc: an object's destructor must be public and must not throw.");

 public:
  static constexpr bool is_traced = has_references<T>;

  /// 0 until the first `T` is made.
  [[gnu::always_inline]] static std::uint32_t registered_bits() noexcept {
    return birth_bits_.load(std::memory_order_acquire);
  }

  [[gnu::always_inline]] static std::uint32_t birth_bits() {
    const std::uint32_t bits = registered_bits();
    if (bits != 0) [[likely]] {
      return bits;
    }
    return birth_bits_slow();
  }

  /// False if there is no memory.
  [[gnu::always_inline]] static bool try_register() {
    return registered_bits() != 0 || birth_bits_slow(/*trying=*/true) != 0;
  }

  static TypeOps ops() noexcept {
    using Shared = typename SharedCode<T>::Type;
    if constexpr (!std::same_as<Shared, T>) {
      return TypeBinding<Shared>::ops();
    } else {
      TypeOps ops{
          .layout = layout_,
          .destroy = &destroy,
          .members = members_,
          .value_offset = static_cast<std::ptrdiff_t>(value_start<T> - get_header_offset<T>()),
          .value_size = sizeof(T),
          .is_traced_by_table = is_traced_by_table_,
          .is_opaque = (HasTrace<T> && !DeclaresSlotLayout<T>) ||
                       (!layout_.describes_destructor &&
                        (!has_reflection || destructor_effect<T> != DestructorEffect::none)),
          .has_user_destructor = destructor_effect<T> == DestructorEffect::resource,
          .has_user_trace = HasTrace<T>};
      if constexpr (is_traced && !is_traced_by_table_) ops.trace = &trace;
      if constexpr (HasFinalize<T>) ops.finalize = [](Object& object) { self(object).finalize(); };
      if constexpr (owns_malloc_memory<T>) {
        ops.get_malloc_size = [](const Object& object) noexcept -> std::size_t {
          return get_malloc_size(self(const_cast<Object&>(object)));
        };
      }
      return ops;
    }
  }

 private:
  [[gnu::noinline, gnu::cold]] static std::uint32_t birth_bits_slow(bool trying = false) {
    // The signature spells `T`, and needs no RTTI.
    return (trying ? try_register_type : register_type)(
        ops(), static_cast<const char*>(__PRETTY_FUNCTION__), birth_bits_);
  }

  static T& self(Object& object) noexcept { return get_value<T>(object); }

  // The library's own cells have no fields that a user could recognize.
  static constexpr auto members_ =
      make_member_table(std::conditional_t<IsLibraryCell<T>, TypeList<>, AllFieldsOf<T>>{});

  static consteval SlotLayout get_slot_layout() {
    if constexpr (DeclaresSlotLayout<T>) {
      return T::cyclegc_slot_layout;
    } else {
      // Without reflection the offset is unknown, but then the table is empty.
      std::ptrdiff_t value_offset = sizeof(Object);
      if constexpr (IsObject<T>) value_offset = -base_offset<T, Object>;
      const std::optional<SlotLayout> found = make_slot_layout(members_, value_offset);
      SlotLayout layout = found.value_or(SlotLayout{});
      layout.describes_destructor =
          found && !Sheds<T> &&
          std::cmp_equal(released_slot_count<T>, layout.slot_count + layout.array_size);
      layout.describes_trace = is_traced ? found && form_of<T> == Form::record && !HasTrace<T> &&
                                               !IsLibraryCell<T> &&
                                               std::same_as<AllFieldsOf<T>, TracedFieldsOf<T>>
                                         : layout.is_empty();
      return layout;
    }
  }

  static constexpr SlotLayout layout_ = get_slot_layout();
  static constexpr bool is_traced_by_table_ =
      is_traced && layout_.describes_trace && !DeclaresSlotLayout<T>;

  static Edge* trace(Object& object, EdgeRoom room, EdgeSink& sink, bool takes) noexcept {
    Visitor visit{room, &sink, Extent::of(self(object)), takes};
    visit.trace_value(self(object));
    return visit.cursor();
  }

  static bool destroy(Object& object) noexcept {
    if constexpr (Sheds<T>) {
      if (self(object).shed(shed_step)) return false;
    }
    if constexpr (std::is_class_v<T> || std::is_union_v<T>) self(object).T::~T();
    return true;
  }

  static inline constinit std::atomic<std::uint32_t> birth_bits_{0};
};

}  // namespace cyclegc::detail
