#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "diagnostics/graph/graph.hpp"

namespace cyclegc::detail {

/// Tarjan's algorithm, with an explicit stack so that a long cycle cannot overflow the call stack.
template <class Includes, class Found>
class CycleFinder {
 public:
  CycleFinder(const Graph& graph, const Includes& includes, const Found& found)
      : graph_(graph), includes_(includes), found_(found), indices_(graph.index.size(), unseen) {}

  void search_from(const Object& start, Graph::Id id) {
    if (indices_[id] != unseen || !includes_(start, id)) return;
    enter(start, id);
    while (!calls_.empty()) {
      Call& call = calls_.back();
      if (waiting_.size() == call.waiting_base) {
        leave();
        continue;
      }
      const auto [target, target_id] = waiting_.back();
      waiting_.pop_back();
      if (indices_[target_id] == unseen) {
        enter(*target, target_id);
      } else {
        call.low_link = std::min(call.low_link, indices_[target_id]);
      }
    }
  }

 private:
  static constexpr std::uint32_t unseen = 0;
  static constexpr std::uint32_t finished = UINT32_MAX;

  struct Call {
    std::uint32_t index;
    std::uint32_t low_link;  // The lowest index that it or a descendant has an edge to.
    std::size_t waiting_base;
  };

  void enter(const Object& object, Graph::Id id) {
    open_.push_back(&object);
    indices_[id] = static_cast<std::uint32_t>(open_.size());
    calls_.push_back({indices_[id], finished, waiting_.size()});
    graph_.for_each_edge(object, [&](const ObjectLink& link, Graph::Id target) {
      if (includes_(*link.target, target)) waiting_.emplace_back(link.target, target);
    });
  }

  void leave() {
    const Call call = calls_.back();
    calls_.pop_back();
    if (call.low_link < call.index) {
      calls_.back().low_link = std::min(calls_.back().low_link, call.low_link);
      return;
    }
    const auto members = std::span{open_}.subspan(call.index - 1);
    if (call.low_link == call.index) found_(members);
    for (const Object* const member : members) indices_[*graph_.index.find(member)] = finished;
    open_.resize(call.index - 1);
  }

  const Graph& graph_;
  const Includes& includes_;
  const Found& found_;
  std::vector<std::uint32_t> indices_;  // In `open_`, from 1.
  std::vector<const Object*> open_;
  std::vector<Call> calls_;
  std::vector<std::pair<const Object*, Graph::Id>> waiting_;
};

/// Calls `found(std::span<const Object* const>)` for each strongly connected component that has a
/// cycle, among the objects for which `includes(const Object&, Graph::Id)` is true.
void for_each_cycle(const Graph& graph, const auto& includes, const auto& found) {
  CycleFinder finder{graph, includes, found};
  graph.index.for_each([&](const Object& object, Graph::Id id) { finder.search_from(object, id); });
}

}  // namespace cyclegc::detail
