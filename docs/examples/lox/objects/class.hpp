#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "objects/function.hpp"

namespace lox {

/// What an instance points to: its class, or the `AddedFields` that stands in for that.
struct Shape : cyclegc::Object {
  explicit Shape(std::uint64_t number) : layout(number) {}

  std::uint64_t layout;  ///< Never reused, unlike an address; changes when a class gains a slot.
};

/// A class's methods, and the layout that its instances share: each name that any of them has used
/// for a field has a slot, which is absent in those that have not set it.
class Class : public Shape {
 public:
  static constexpr Tag tag = Tag::klass;

  explicit Class(String& name) : Shape(new_layout()), name_(&name) {}
  void trace(auto& visit) {
    visit.named("(name)", name_);
    visit.named("(superclass)", superclass_);
    visit.named("(members)", members_);
  }

  void inherit(Class& superclass);
  void add_method(Closure& method);
  /// Gives `name` a slot unless it has one.
  void add_field(const Ref<String>& name);

  [[nodiscard]] std::string name() const { return name_->copy(); }
  /// The field that has this slot; or "?" if the class is null, or is being torn down.
  friend std::string_view slot_name(const Class* klass, std::size_t slot);
  /// The `init` method, or null.
  [[nodiscard]] Closure* initializer() const { return initializer_; }
  /// How many fields a new instance keeps in its own cell.
  [[nodiscard]] std::size_t inline_slots() const { return std::min(slots_, most_inline_slots); }

  /// Makes `site` say what its name means in this class.
  [[gnu::always_inline]] void resolve(Site& site) const {
    if (site.layout != layout) [[unlikely]] {
      resolve_slow(site);
    }
  }

 private:
  static constexpr std::size_t most_inline_slots = 32;

  struct Member {
    void trace(auto& visit) { visit.named("method", method); }

    Ref<Closure> method;
    std::size_t slot = Site::no_slot;
  };

  static std::uint64_t new_layout();
  void resolve_slow(Site& site) const;

  std::size_t slots_ = 0;
  Closure* initializer_ = nullptr;
  Ref<String> name_;
  Ref<Class> superclass_;  // So that `this` keeps alive whichever method is running.
  cyclegc::Map<Ref<String>, Member> members_;
};

/// The fields that one instance has no room for. Few need any, so this takes the place of the
/// class in the instance, and costs the others nothing.
struct AddedFields : Shape {
  /// No site has it, so each access takes the slow way.
  static constexpr std::uint64_t no_layout = UINT64_MAX;

  AddedFields(cyclegc::TrailingSpace<Value> space, Class& of, std::size_t first_slot)
      : Shape(no_layout), klass(&of), first(first_slot), fields(space) {}
  void trace(auto& visit) {
    visit.named("(class)", klass);
    visit.fixed([this](std::size_t index) { return slot_name(klass.get(), first + index); },
                fields);
  }

  Ref<Class> klass;
  std::size_t first;
  cyclegc::Trailing<Value> fields;
};

/// An object with fields. Those that its class knew of when it was made lie in its own cell.
class Instance : public cyclegc::Object {
 public:
  static constexpr Tag tag = Tag::instance;

  Instance(cyclegc::TrailingSpace<Value> space, Class& klass) : shape_(&klass), fields_(space) {}
  void trace(auto& visit) {
    visit.named([this] { return added() != nullptr ? "(added)" : "(class)"; }, shape_);
    visit.fixed([this](std::size_t slot) { return slot_name(klass(), slot); }, fields_);
  }

  /// Null only while it is torn down.
  [[nodiscard]] Class* klass() const {
    return added() != nullptr ? added()->klass.get() : static_cast<Class*>(shape_.get());
  }

  /// The field that `site` names, or null. Either way the site is left resolved.
  [[gnu::always_inline]] const Value* find(Site& site) {
    if (site.layout != shape_->layout) [[unlikely]] {
      const Value* const field = place_slow(site);
      return field != nullptr && !field->is_null() ? field : nullptr;
    }
    return site.slot < fields_.size() && !fields_[site.slot].is_null() ? &fields_[site.slot]
                                                                       : nullptr;
  }

  /// The field that `site` names, added if need be.
  [[gnu::always_inline]] Value& field(Site& site) {
    if (site.layout == shape_->layout && site.slot < fields_.size()) [[likely]] {
      return fields_[site.slot];
    }
    return field_slow(site);
  }

 private:
  [[nodiscard]] AddedFields* added() const {
    const bool is_added = shape_ && shape_->layout == AddedFields::no_layout;
    return is_added ? static_cast<AddedFields*>(shape_.get()) : nullptr;
  }
  // Resolves `site`, and gives the room for its field, or null if there is none yet.
  [[gnu::noinline]] Value* place_slow(Site& site);
  [[gnu::noinline]] Value& field_slow(Site& site);

  Ref<Shape> shape_;
  cyclegc::Trailing<Value> fields_;
};

/// A method that was read from an instance without being called.
struct BoundMethod : cyclegc::Object {
  static constexpr Tag tag = Tag::bound_method;

  BoundMethod(Value self, Closure& closure) : receiver(std::move(self)), method(&closure) {}
  void trace(auto& visit) {
    visit.named("this", receiver);
    visit.named("method", method);
  }

  Value receiver;
  Ref<Closure> method;
};

}  // namespace lox
