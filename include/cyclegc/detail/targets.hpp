#pragma once

#include <array>
#include <span>

#include "cyclegc/visitor.hpp"

namespace cyclegc::detail {

/// Hands each reported target to an action.
template <class Action>
class TargetSink final : public EdgeSink {
 public:
  explicit TargetSink(Action action) noexcept : action_(action) {}

  Edge* drain(Edge* cursor) noexcept override {
    for (const Edge edge : std::span{edges.data(), cursor}) action_(edge.target());
    return edges.data();
  }
  Window open_window(SlotRange range) noexcept override { return {0, range.size}; }
  void close_window() noexcept override {}

  std::array<Edge, 128> edges;

 private:
  Action action_;
};

/// Calls `action(Object&)` for each reference that `values` own.
template <class T, class Action>
[[gnu::noinline]] void for_each_target(std::span<const T> values, Action action) noexcept {
  if constexpr (has_references<T>) {
    TargetSink<Action> sink{action};
    Visitor visit{
        {sink.edges.data(), sink.edges.data() + sink.edges.size(), SIZE_MAX}, &sink, {}, false};
    visit.owned(values);
    sink.drain(visit.cursor());
  }
}

}  // namespace cyclegc::detail
