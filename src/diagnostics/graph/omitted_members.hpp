#pragma once

#include <vector>

#include "cyclegc/detail/member_info.hpp"

namespace cyclegc::detail {

struct OmittedMember {
  const MemberInfo* member;
  const Object* target;  ///< One that it refers to.
};

/// The members of `owner` that hold references, none of which its hand-written `trace` reports.
[[nodiscard]] std::vector<OmittedMember> find_omitted_members(const Object& owner);

}  // namespace cyclegc::detail
