#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "cyclegc/detail/edge_sink.hpp"
#include "cyclegc/detail/member_table.hpp"

#include "cyclegc/detail/range_cursor.hpp"
#include "cyclegc/detail/traceable.hpp"
#include "cyclegc/ref.hpp"

namespace cyclegc {

/// What `trace` reports an object's references to.
///
/// The contract: report each slot that the object owns once; keep reporting it until its reference
/// is dropped or moved; do not follow a reference, copy one or allocate.
class Visitor {
 public:
  /// Reports `Ref`s, types with `ValueTraits`, structs, and any nesting of those in the standard
  /// types that own their contents. A view must be made on the spot, of the object's own storage.
  template <class... Fields>
  [[gnu::always_inline]] void operator()(Fields&&... fields) noexcept {
    (report(std::forward<Fields>(fields)), ...);
  }

  /// Reports a field under a name, which only the tools of inspect.hpp read. They copy it, so it
  /// may be the program's own text, such as the key of a property.
  template <class Field>
  [[gnu::always_inline]] void named(std::string_view name, Field&& field) noexcept {
    enter_field(name);
    report(std::forward<Field>(field));
    leave_field();
  }
  /// The same under the name that `name_of()` gives. Only the tools call it, so it may follow
  /// references, but those of a dying object may be null.
  template <class NameOf, class Field>
    requires std::is_invocable_v<const NameOf&>
  [[gnu::always_inline]] void named(const NameOf& name_of, Field&& field) noexcept {
    if (inspector() != nullptr) [[unlikely]] {
      enter_field(name_of());
    }
    report(std::forward<Field>(field));
    leave_field();
  }

  /// Reports a view or a range of the user's, with a promise that its elements belong to this
  /// object.
  template <std::ranges::range Range>
  [[gnu::always_inline]] void owned(Range&& range) noexcept {
    report_range<false>(range);
  }

  /// The same with a further promise: it is never moved or swapped whole, nor are its nodes
  /// spliced, unless `note_move` is called on each target. Its references are then as good as
  /// fields, and large dead structures held through it are collected in slices.
  template <std::ranges::range Range>
  [[gnu::always_inline]] void fixed(Range&& range) noexcept {
    report_range<true>(range);
  }
  /// The same under a name, as with `named`.
  template <std::ranges::range Range>
  [[gnu::always_inline]] void fixed(std::string_view name, Range&& range) noexcept {
    enter_field(name);
    report_range<true>(range);
    leave_field();
  }
  /// The same with each element under the name that `name_of(index)` gives, as with `named`.
  template <class NameOf, std::ranges::range Range>
    requires std::is_invocable_v<const NameOf&, std::size_t>
  [[gnu::always_inline]] void fixed(const NameOf& name_of, Range&& range) noexcept {
    if (inspector() == nullptr || shield_ != nullptr) [[likely]] {
      return report_range<true>(range);
    }
    std::size_t index = 0;
    for (auto& value : range) {
      enter_field(name_of(index++));
      element<true, true>(value);
      leave_field();
    }
  }

  /// Internal. `owner` is the memory in which a reference cannot move without a note.
  Visitor(detail::EdgeRoom room, detail::EdgeSink* sink, detail::Extent owner, bool takes) noexcept
      : room_(room),
        sink_(sink),
        owner_(owner),
        holder_(owner),
        root_(owner.start),
        takes_(takes),
        is_selective_(sink->is_selective) {}
  /// Internal. Reports one reference, or null. If true, it has been taken and must be forgotten.
  /// `slot` is where it is kept, or null if that is not known.
  [[nodiscard, gnu::always_inline]] bool edge(const Object* target, bool guess,
                                              const void* slot) noexcept {
    if (target == nullptr) return false;
    if (is_selective_ && !sink_->selects(*target)) [[unlikely]] {
      return false;
    }
    if (room_.cursor == room_.end) [[unlikely]] {
      if (detail::SlotInspector* const tool = inspector()) {
        tool->inspect({target, guess}, slot);
        return false;
      }
      room_.cursor = sink_->drain(room_.cursor);
    }
    *room_.cursor++ = detail::Edge{target, guess};
    return takes_;
  }
  /// Internal. Reports an array whose element type is known only to `visit_element`.
  template <class VisitElement>
  void strided(std::byte* data, std::size_t size, std::size_t stride,
               const VisitElement& visit_element) noexcept {
    const auto visit_window = [&](detail::Window window) {
      const bool nested = std::exchange(in_range_, true);
      for (; window.first != window.last; ++window.first)
        visit_element(data + window.first * stride);
      in_range_ = nested;
    };
    if (in_range_ || size <= room_.range_limit) {
      visit_window({0, size});
    } else {
      in_window({reinterpret_cast<std::uintptr_t>(data), stride, size}, visit_window);
    }
  }
  /// Internal. Reports all that a value of exactly this type owns, as a heap object or as `Field`.
  template <class T>
  [[gnu::always_inline]] void trace_value(T& value) noexcept {
    if constexpr (detail::form_of<T> == detail::Form::custom) {
      value.trace(*this);
    } else {
      visit<true>(value);
    }
  }
  template <class Field>
  [[gnu::always_inline]] void trace_field(typename Field::Type& value) noexcept {
    using Type = typename Field::Type;
    if constexpr (Field::is_base && detail::form_of<Type> == detail::Form::custom) {
      value.Type::trace(*this);
    } else {
      visit<false>(value);
    }
  }
  /// Internal. Where the next edge would be written.
  [[nodiscard]] detail::Edge* cursor() const noexcept { return room_.cursor; }
  /// Internal. Other code may write edges here, and must then call `advance_to`.
  [[nodiscard]] detail::EdgeRoom room() const noexcept { return room_; }
  void advance_to(detail::Edge* cursor) noexcept { room_.cursor = cursor; }
  /// Internal. Whether references are moved out of their slots.
  [[nodiscard]] bool takes() const noexcept { return takes_; }
  /// Internal. The sink, if it is a debugging tool.
  [[nodiscard, gnu::always_inline]] detail::SlotInspector* inspector() const noexcept {
    return room_.end == nullptr ? static_cast<detail::SlotInspector*>(sink_) : nullptr;
  }

  Visitor(const Visitor&) = delete;
  Visitor& operator=(const Visitor&) = delete;

 private:
  [[gnu::always_inline]] void enter_field(std::string_view name) const noexcept {
    if (detail::SlotInspector* const tool = inspector()) [[unlikely]] {
      tool->enter_field(name);
    }
  }
  [[gnu::always_inline]] void leave_field() const noexcept {
    if (detail::SlotInspector* const tool = inspector()) [[unlikely]] {
      tool->leave_field();
    }
  }

  /// While an inherited `trace` runs: the members that the derived class has added, which are
  /// traced automatically. That `trace` may reach them too, through a cast or a virtual call.
  struct Shield {
    detail::Extent object;
    std::span<const detail::MemberInfo> members;
    /// It reported something outside the object, which may belong to one of those.
    bool has_left_object = false;
  };

  template <class Field>
  [[gnu::always_inline]] void report(Field&& field) noexcept {
    using Type = std::remove_cvref_t<Field>;
    constexpr bool is_traced = detail::has_references<Type>;
    if constexpr (!is_traced && std::ranges::range<Type> && !std::is_lvalue_reference_v<Field>) {
      static_assert(std::ranges::view<Type>,
                    "cyclegc: this type holds no Ref, so trace() must not visit it.");
      report_range<false>(field);
    } else {
      if constexpr (!is_traced) refuse<Type>();
      static_assert(!is_traced || std::is_lvalue_reference_v<Field>,
                    "cyclegc: trace() must visit the field itself, not a temporary copy of it.");
      static_assert(!is_traced || !std::is_base_of_v<Object, Type>,
                    "cyclegc: visit the Ref, not the object that it points to. To trace a base "
                    "class, call Base::trace(visit).");
      if (is_shielded(std::addressof(field))) return;
      Shield* const shield = std::exchange(shield_, nullptr);
      visit<true>(field);
      shield_ = shield;
    }
  }

  template <class Type>
  static constexpr void refuse() noexcept {
    if constexpr (detail::is_instance<Type, std::shared_ptr>) {
      static_assert(false,
                    "cyclegc: trace() cannot visit a shared_ptr, because each owner would report "
                    "the same Refs. Make the shared thing with cyclegc::make.");
    } else if constexpr (requires {
                           requires detail::has_references<std::ranges::range_value_t<Type>>;
                         }) {
      static_assert(false,
                    "cyclegc: this range may not own its elements, and collecting through it could "
                    "clear references that are still in use. Do not visit it; or, if they are the "
                    "object's own, call visit.owned(range).");
    } else if constexpr (std::is_trivially_destructible_v<Type> || std::ranges::range<Type>) {
      static_assert(false,
                    "cyclegc: this type holds no Ref, so trace() must not visit it. A raw pointer "
                    "owns nothing; for a value type of your own, specialise cyclegc::ValueTraits.");
    } else {
      static_assert(
          false,
          "cyclegc: trace() cannot visit this type. Replace a std::function with "
          "cyclegc::Function. Give a type of your own a public `void trace(auto& visit)`, or "
          "specialise cyclegc::ValueTraits.");
    }
  }

  template <bool Fixed, class Range>
  [[gnu::always_inline]] void report_range(Range& range) noexcept {
    static_assert(std::ranges::forward_range<Range>,
                  "cyclegc: this range can be read only once, as a std::generator can, and tracing "
                  "would consume it. Keep the Refs in a container, and visit that.");
    const void* address = std::addressof(range);
    if constexpr (std::ranges::contiguous_range<Range> && std::ranges::view<Range>) {
      if (std::ranges::empty(range)) return;
      address = std::ranges::data(range);
    }
    if (is_shielded(address)) return;
    Shield* const shield = std::exchange(shield_, nullptr);
    each<Fixed, true>(range);
    shield_ = shield;
  }

  [[gnu::always_inline]] bool is_shielded(const void* address) noexcept {
    if (shield_ == nullptr) [[likely]] {
      return false;
    }
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) -
                               reinterpret_cast<std::uintptr_t>(shield_->object.start);
    shield_->has_left_object |= offset >= shield_->object.size;
    for (const detail::MemberInfo& member : shield_->members) {
      if (member.is_traced() && member.contains(offset)) return true;
    }
    return false;
  }

  template <bool IsNamed, class Field>
  [[gnu::always_inline]] void visit(Field& constant_or_not) noexcept {
    using Type = std::remove_cv_t<Field>;
    using enum detail::Form;
    [[maybe_unused]] auto& field = const_cast<Type&>(constant_or_not);
    constexpr detail::Form form =
        detail::has_references<Type, IsNamed> ? detail::form_of<Type, IsNamed> : opaque;
    if constexpr (form == slot) {
      visit_slot(field);
    } else if constexpr (form == custom || form == container) {
      field.trace(*this);
    } else if constexpr (form == record) {
      visit_fields(field, detail::TracedFieldsOf<Type>{});
    } else if constexpr (form == optional) {
      if (field) visit<IsNamed>(*field);
    } else if constexpr (form == pointer) {
      visit_pointee<IsNamed>(field);
    } else if constexpr (form == tuple) {
      visit_parts<IsNamed>(field, std::make_index_sequence<std::tuple_size_v<Type>>{});
    } else if constexpr (form == variant || form == expected) {
      visit_alternative<IsNamed>(field);
    } else if constexpr (form == adaptor) {
      struct Access : Type {
        static auto& get_container(Type& adapted) noexcept { return adapted.*&Access::c; }
      };
      visit<IsNamed>(Access::get_container(field));
    } else if constexpr (form == flat_map) {
      visit<IsNamed>(field.keys());
      visit<IsNamed>(field.values());
    } else if constexpr (form == range || form == user_range) {
      if constexpr (form == user_range && detail::reaches_match<detail::FieldOwnership<Type>>) {
        visit_fields(field, detail::TracedFieldsOf<Type>{});
      } else if constexpr (is_shallow<std::ranges::range_value_t<Type>>) {
        each<false, IsNamed>(field);
      } else {
        each_nested<IsNamed>(field);
      }
    }
  }

  /// Whether visiting a `T` cannot lead to a value of the same type without a call.
  template <class T>
  static constexpr bool is_shallow =
      detail::form_of<T> == detail::Form::slot || detail::form_of<T> == detail::Form::custom ||
      detail::form_of<T> == detail::Form::container;

  template <class Field>
  static constexpr bool is_traced_base =
      Field::is_base && detail::form_of<typename Field::Type> == detail::Form::custom &&
      detail::slot_kind<typename Field::Type> == detail::MemberInfo::Kind::other;

  template <class Field>
  [[gnu::always_inline]] static auto& get_field(void* object) noexcept {
    return *reinterpret_cast<typename Field::Type*>(static_cast<char*>(object) + Field::offset);
  }

  template <class T, class... Fields>
  [[gnu::always_inline]] void visit_fields(T& value,
                                           detail::TypeList<Fields...> /*fields*/) noexcept {
    if constexpr (!detail::HasTrace<T> && !(is_traced_base<Fields> || ...)) {
      (visit_field<Fields>(std::addressof(value)), ...);
    } else if constexpr (!((!is_traced_base<Fields> &&
                            detail::has_references<typename Fields::Type, false>) ||
                           ...) &&
                         detail::HasTrace<T>) {
      value.trace(*this);
    } else {
      visit_derived<T, Fields...>(value);
    }
  }

  template <class Field>
  [[gnu::always_inline]] void visit_field(void* object) noexcept {
    if constexpr (detail::has_references<typename Field::Type, false>) {
      enter_field(Field::name);
      trace_field<Field>(get_field<Field>(object));
      leave_field();
    }
  }

  // A class that inherits a `trace`, and adds members of its own.
  template <class T, class... Fields>
  void visit_derived(T& value) noexcept {
    static constexpr auto added = detail::make_member_table(
        (detail::TypeList<>{} + ... + std::conditional_t < is_traced_base<Fields> ||
             (detail::HasTrace<T> && Fields::is_base && detail::HasTrace<typename Fields::Type>),
         detail::TypeList<>, detail::TypeList < Fields >> {}));
    Shield shield{detail::Extent::of(value), added};
    Shield* const outer_shield = std::exchange(shield_, &shield);
    if constexpr (detail::HasTrace<T>) {
      value.trace(*this);
    } else {
      ((is_traced_base<Fields> ? trace_field<Fields>(get_field<Fields>(std::addressof(value)))
                               : void()),
       ...);
    }
    shield_ = nullptr;
    for (const detail::MemberInfo& member : added) {
      using enum detail::MemberInfo::Kind;
      // What lies outside the object is reported only at times, and so needs validation.
      const bool is_inline =
          member.kind == ref || member.kind == storage || member.kind == ref_array;
      if (!member.is_traced() || (!is_inline && shield.has_left_object)) continue;
      const bool was_unstable = std::exchange(is_unstable_, is_unstable_ || !is_inline);
      detail::trace_member(member, std::addressof(value), *this);
      is_unstable_ = was_unstable;
    }
    shield_ = outer_shield;
  }

  // Not forced inline, because the pointee's type may contain the pointer's.
  template <bool IsNamed, class Pointer>
  void visit_pointee(Pointer& pointer) noexcept {
    if constexpr (requires { pointer.valueless_after_move(); }) {
      if (pointer.valueless_after_move()) return;
    } else if (!pointer) {
      return;
    }
    auto& pointee = const_cast<std::remove_cvref_t<decltype(*pointer)>&>(*pointer);
    using Pointee = std::remove_reference_t<decltype(pointee)>;
    // A list of such nodes may be too long for the stack. The rest of it then looks held.
    if (pointer_depth_ == max_pointer_depth) return;
    ++pointer_depth_;
    const detail::Extent holder = std::exchange(holder_, detail::Extent::of(pointee));
    if constexpr (std::is_polymorphic_v<Pointee> && detail::HasTrace<Pointee>) {
      pointee.trace(*this);  // Its dynamic type may override that, and report the added members.
    } else {
      visit<IsNamed>(pointee);
    }
    holder_ = holder;
    --pointer_depth_;
  }

  // Compilers leave `std::apply` and `std::visit` as calls, which would keep the visitor in memory.
  template <bool IsNamed, class Tuple, std::size_t... Index>
  [[gnu::always_inline]] void visit_parts(Tuple& tuple,
                                          std::index_sequence<Index...> /*all*/) noexcept {
    ((std::is_reference_v<std::tuple_element_t<Index, Tuple>>
          ? void()
          : visit<IsNamed>(std::get<Index>(tuple))),
     ...);
  }

  template <bool IsNamed, class Sum>
  [[gnu::always_inline]] void visit_alternative(Sum& sum) noexcept {
    if constexpr (detail::is_instance<Sum, std::variant>) {
      visit_held<IsNamed>(sum, std::make_index_sequence<std::variant_size_v<Sum>>{});
    } else if (!sum.has_value()) {
      visit_replaceable<IsNamed>(sum.error());
    } else if constexpr (!std::is_void_v<typename Sum::value_type>) {
      visit_replaceable<IsNamed>(*sum);
    }
  }
  template <bool IsNamed, class Variant, std::size_t... Index>
  [[gnu::always_inline]] void visit_held(Variant& variant,
                                         std::index_sequence<Index...> /*all*/) noexcept {
    const std::size_t held = variant.index();
    ((held == Index ? visit_replaceable<IsNamed>(*std::get_if<Index>(&variant)) : void()), ...);
  }

  // A variant still holds its old alternative while that is being destroyed.
  template <bool IsNamed, class Value>
  [[gnu::always_inline]] void visit_replaceable(Value& value) noexcept {
    if constexpr (detail::has_references<Value, IsNamed> && detail::has_reflection &&
                  detail::may_run_user_code<std::remove_cv_t<Value>>()) {
      visit_unless_in_use([&] { visit<IsNamed>(value); });
    } else {
      visit<IsNamed>(value);
    }
  }

  // What is skipped looks held from outside, which is safe. As it is reported only at times, its
  // edges need validation.
  template <class Visit>
  void visit_unless_in_use(const Visit& visit_value) noexcept {
    if (!takes_ && detail::is_in_use(holder_, root_)) return;
    const bool was_unstable = std::exchange(is_unstable_, true);
    visit_value();
    is_unstable_ = was_unstable;
  }

  // Not forced inline, because the range's type may contain itself.
  template <bool IsNamed, class Range>
  void each_nested(Range& range) noexcept {
    each<false, IsNamed>(range);
  }

  template <class Value>
  [[gnu::always_inline]] void visit_slot(Value& value) noexcept {
    const bool guess = !detail::NotesMoves<Value> || is_unstable_ || !owner_.contains(value);
    if (edge(ValueTraits<Value>::target(value), guess, std::addressof(value))) {
      ValueTraits<Value>::forget(value);
    }
  }

  template <bool Fixed, bool IsNamed, class Range>
  [[gnu::always_inline]] void each(Range& range) noexcept {
    static_assert(std::is_lvalue_reference_v<std::ranges::range_reference_t<Range>>,
                  "cyclegc: this range yields copies; trace() must visit the slots themselves.");
    // A container is inconsistent while its elements' destructors run, and a `forward_list` also
    // while it is sorted.
    constexpr bool is_resizable = requires { range.clear(); };
    constexpr bool may_be_inconsistent =
        (is_resizable && (detail::has_reflection || !Fixed) &&
         detail::may_run_user_code<std::ranges::range_value_t<Range>>()) ||
        requires { range.before_begin(); };
    if constexpr (may_be_inconsistent) {
      visit_unless_in_use([&] { each_consistent<false, IsNamed>(range); });
    } else {
      // An allocator with state would come before the pointer to the buffer.
      if constexpr (!Fixed && detail::is_instance<std::remove_cv_t<Range>, std::vector> &&
                    sizeof(Range) == 3 * sizeof(void*)) {
        if (sink_->is_recording && !range.empty() && owner_.contains(range) &&
            sink_->record_vector(std::addressof(range))) [[unlikely]] {
          return each_recorded<IsNamed>(range);
        }
      }
      each_consistent<Fixed, IsNamed>(range);
    }
  }

  template <bool IsNamed, class Range>
  void each_recorded(Range& range) noexcept {
    each_consistent<true, IsNamed>(range);
  }

  // The size only chooses the method, since some operations leave it stale.
  template <bool Fixed, bool IsNamed, class Range>
  [[gnu::always_inline]] void each_consistent(Range& range) noexcept {
    if constexpr (std::ranges::sized_range<Range>) {
      const std::size_t size = std::ranges::size(range);
      if (size > (in_range_ ? max_nested_range_size : room_.range_limit)) [[unlikely]] {
        return each_long<Fixed, IsNamed>(range);
      }
      if constexpr (!std::ranges::random_access_range<Range>) sink_->node_count += size;
    }
    for (auto& value : range) element<Fixed, IsNamed>(value);
  }

  template <bool Fixed, bool IsNamed, class Range>
  void each_long(Range& range) noexcept {
    const std::size_t size = std::ranges::size(range);
    detail::SlotRange slots{0, sizeof(std::ranges::range_value_t<Range>), size,
                            reinterpret_cast<std::uintptr_t>(std::addressof(range))};
    if constexpr (std::ranges::contiguous_range<Range>) {
      slots.address = reinterpret_cast<std::uintptr_t>(std::ranges::data(range));
    } else {
      // A view is somewhere else in each call.
      slots.is_resumable =
          !Fixed && !std::ranges::view<Range> && detail::is_resumable<Range>(takes_);
    }
    const auto visit_window = [&](detail::Window window) {
      const auto visit_element = [&](auto& value) { element<Fixed, IsNamed>(value); };
      if (window.first == window.last) return;
      if constexpr (std::ranges::contiguous_range<Range>) {
        for (auto& value : std::span{range}.subspan(window.first, window.last - window.first))
          visit_element(value);
      } else if (window.first == 0 && window.last >= size) {
        for (auto& value : range) visit_element(value);
      } else if constexpr (!std::ranges::view<Range>) {
        sink_->set_cursor(detail::resume_walk(range, window.first, window.last - window.first,
                                              takes_, visit_element));
      }
    };
    if (!in_range_) return in_window(slots, visit_window);
    sink_->count_elements(slots);
    visit_window({0, size});
  }

  template <class VisitWindow>
  void in_window(detail::SlotRange slots, const VisitWindow& visit_window) noexcept {
    room_.cursor = sink_->drain(room_.cursor);
    visit_window(sink_->open_window(slots));
    room_.cursor = sink_->drain(room_.cursor);
    sink_->close_window();
  }

  // The promise covers an element's own bytes, not a container that the element owns.
  template <bool Fixed, bool IsNamed, class Value>
  [[gnu::always_inline]] void element(Value& value) noexcept {
    const detail::Extent owner = owner_;
    if constexpr (Fixed) owner_ = detail::Extent::of(value);
    const detail::Extent holder = std::exchange(holder_, detail::Extent::of(value));
    const bool nested = std::exchange(in_range_, true);
    visit<IsNamed>(value);
    in_range_ = nested;
    holder_ = holder;
    owner_ = owner;
  }

  static constexpr std::size_t max_nested_range_size = 128;
  static constexpr unsigned max_pointer_depth = 1000;

  detail::EdgeRoom room_;
  detail::EdgeSink* sink_;

  detail::Extent owner_;
  detail::Extent holder_;  // The object, element or pointee that is being visited.
  const void* root_;
  Shield* shield_ = nullptr;
  unsigned pointer_depth_ = 0;
  bool takes_;  // Teardown moves each reference out of its slot and into the sink.
  bool is_selective_;
  bool is_unstable_ = false;  // What is being visited is not reported in every call.
  bool in_range_ = false;  // Only outermost ranges are sliced: a later slice could miss the others.
};

template <class Field>
void detail::trace_field(void* member, Visitor& visit) noexcept {
  visit.trace_field<Field>(*static_cast<typename Field::Type*>(member));
}

}  // namespace cyclegc
