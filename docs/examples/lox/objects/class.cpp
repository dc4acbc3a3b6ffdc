#include "objects/class.hpp"

#include <atomic>
#include <bit>

namespace lox {

std::uint64_t Class::new_layout() {
  static std::atomic<std::uint64_t> layouts = 0;
  return ++layouts;
}

void Class::inherit(Class& superclass) {
  superclass_ = Ref{&superclass};
  members_ = superclass.members_;
  slots_ = superclass.slots_;
  initializer_ = superclass.initializer_;
}

void Class::add_method(Closure& method) {
  const Ref<String>& name = method.function->name;
  members_[name].method = Ref{&method};
  if (name->text() == "init") initializer_ = &method;
}

void Class::add_field(const Ref<String>& name) {
  Member& member = members_[name];
  if (member.slot != Site::no_slot) return;
  member.slot = slots_++;
  layout = new_layout();
}

std::string_view slot_name(const Class* klass, std::size_t slot) {
  if (klass == nullptr) return "?";
  for (const auto& [name, member] : klass->members_) {
    if (member.slot == slot && name) return name->text();
  }
  return "?";
}

void Class::resolve_slow(Site& site) const {
  const Member* const member = members_.get(site.name);
  site.layout = layout;
  site.slot = member != nullptr ? member->slot : Site::no_slot;
  site.method = member != nullptr ? member->method.get() : nullptr;
}

Value* Instance::place_slow(Site& site) {
  klass()->resolve(site);
  if (site.slot < fields_.size()) return &fields_[site.slot];
  AddedFields* const more = added();
  if (more == nullptr || site.slot - more->first >= more->fields.size()) return nullptr;
  return &more->fields[site.slot - more->first];
}

Value& Instance::field_slow(Site& site) {
  if (Value* const place = place_slow(site)) return *place;
  Class& owner = *klass();
  owner.add_field(site.name);
  owner.resolve(site);
  const std::size_t index = site.slot - fields_.size();
  if (added() == nullptr || index >= added()->fields.size()) {
    const auto room = cyclegc::trailing<Value>(std::bit_ceil(index + 1));
    auto larger = cyclegc::Heap::of(*this)->make<AddedFields>(room, owner, fields_.size());
    if (added() != nullptr) std::ranges::move(added()->fields, larger->fields.begin());
    shape_ = std::move(larger);
  }
  return added()->fields[index];
}

}  // namespace lox
