// Reports a type's references from its table of members, for the tools and for large objects.

#include "object/member_tracing.hpp"

#include <vector>

#include "cyclegc/detail/storage.hpp"
#include "object/type_registry.hpp"

namespace cyclegc::detail {

Edge* trace_by_table(Object& object, EdgeRoom room, EdgeSink& sink, bool takes) noexcept {
  const TypeOps& ops = ops_of(object);
  const Extent value = get_value_extent(object, ops);
  Visitor visit{room, &sink, value, takes};
  for (const MemberInfo& member : ops.members) {
    if (member.is_traced()) trace_member(member, const_cast<char*>(value.start), visit);
  }
  return visit.cursor();
}

void trace_member(const MemberInfo& member, void* object, Visitor& visit) noexcept {
  using Kind = MemberInfo::Kind;
  using AnyRef = Ref<Object>;
  SlotInspector* const tool = visit.inspector();
  if (tool != nullptr) tool->enter_field(member.name);
  void* const address = static_cast<char*>(object) + member.offset;
  if (member.kind == Kind::other) {
    member.trace(address, visit);
  } else if (member.kind == Kind::storage) {
    visit(*static_cast<Storage*>(address));
  } else if (member.kind == Kind::ref_vector) {
    visit(*static_cast<std::vector<AnyRef>*>(address));
  } else if (member.kind == Kind::ref_array) {
    visit.owned(std::span{static_cast<AnyRef*>(address), member.get_ref_count()});
  } else {
    visit(*static_cast<AnyRef*>(address));
  }
  if (tool != nullptr) tool->leave_field();
}

}  // namespace cyclegc::detail
