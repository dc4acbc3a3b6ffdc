#pragma once

#include "cyclegc/detail/targets.hpp"
#include "object/type_registry.hpp"

namespace cyclegc::detail {

/// Calls `action(Object&)` for each reference that `object` reports, in one piece. If `takes`, the
/// references leave their slots and belong to `action`.
template <class Action>
void for_each_edge(Object& object, bool takes, Action action) noexcept {
  TargetSink<Action> sink{action};
  const EdgeRoom room{sink.edges.data(), sink.edges.data() + sink.edges.size(), SIZE_MAX};
  sink.drain(ops_of(object).trace(object, room, sink, takes));
}

}  // namespace cyclegc::detail
