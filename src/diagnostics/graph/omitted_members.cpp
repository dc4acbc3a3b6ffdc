#include "diagnostics/graph/omitted_members.hpp"

#include <algorithm>

#include "cyclegc/detail/weak_cell.hpp"
#include "diagnostics/graph/links.hpp"
#include "object/type_registry.hpp"

namespace cyclegc::detail {
namespace {

// Looks for the slots of one member among those that were reported. A copy is known by its target.
class MemberInspector final : public SlotInspector {
 public:
  explicit MemberInspector(const std::vector<std::uintptr_t>& reported) noexcept
      : reported_(reported) {}

  const Object* unreported_target = nullptr;
  bool has_reported_slot = false;

 private:
  void inspect(Edge edge, const void* slot) noexcept override {
    if (std::ranges::binary_search(reported_, address_of(slot)) ||
        std::ranges::binary_search(reported_, address_of(&edge.target()))) {
      has_reported_slot = true;
    } else if (header(edge.target()).has(Header::collectable) &&
               !may_go_unreported(edge.target())) {
      unreported_target = &edge.target();
    }
  }
  void enter_field(std::string_view /*name*/) noexcept override {}
  void leave_field() noexcept override {}
  Window open_window(SlotRange range) noexcept override { return {0, range.size}; }
  void close_window() noexcept override {}

  const std::vector<std::uintptr_t>& reported_;
};

}  // namespace

std::vector<OmittedMember> find_omitted_members(const Object& owner) {
  const TypeOps& ops = ops_of(owner);
  // The members of a dying object may have been destroyed.
  if (!ops.has_user_trace || ops.members.empty() || is_dead(owner)) return {};
  std::vector<std::uintptr_t> reported;
  for_each_link(owner, [&](const ObjectLink& link) {
    reported.push_back(link.slot != 0 ? link.slot : address_of(link.target));
  });
  std::ranges::sort(reported);
  const Extent value = get_value_extent(owner, ops);
  std::vector<OmittedMember> omitted;
  for (const MemberInfo& member : ops.members) {
    if (!member.is_traced()) continue;
    MemberInspector inspector{reported};
    Visitor visit{SlotInspector::no_room, &inspector, value, /*takes=*/false};
    trace_member(member, const_cast<char*>(value.start), visit);
    if (!inspector.has_reported_slot && inspector.unreported_target != nullptr)
      omitted.push_back({&member, inspector.unreported_target});
  }
  return omitted;
}

}  // namespace cyclegc::detail
