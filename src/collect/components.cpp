#include "collect/components.hpp"

#include <algorithm>

namespace cyclegc::detail {

bool ComponentFinder::reserve(std::size_t node_count, std::size_t max_edge_count) noexcept {
  return std::max(node_count, max_edge_count) < none / 2 && nodes_.reserve(node_count) &&
         edges_.reserve(max_edge_count) && open_nodes_.reserve(node_count) &&
         path_.reserve(node_count) && order_.reserve(node_count);
}

void ComponentFinder::clear() noexcept {
  nodes_.clear();
  for (auto* const stack : {&edges_, &open_nodes_, &path_, &order_}) stack->clear();
  next_root_ = 0;
}

bool ComponentFinder::advance(WorkBudget& meter) noexcept {
  for (; order_.size() != nodes_.size(); ++meter.done) {
    if (meter.is_exhausted()) return false;
    if (!path_.empty()) {
      step();
    } else if (const Index root = next_root_++; nodes_[root].position == none) {
      enter_node(root);
    }
  }
  return true;
}

void ComponentFinder::enter_node(Index index) noexcept {
  nodes_[index].position = nodes_[index].low_link = static_cast<Index>(open_nodes_.size());
  open_nodes_.push(index);
  path_.push(index);
}

// Follows one edge of the deepest node, or moves one node into its component. A tree edge is seen
// twice, the second time on the way back.
void ComponentFinder::step() noexcept {
  Node& node = nodes_[path_.back()];
  if (node.next_edge != node.end_edge) {
    const Index target_index = edges_[node.next_edge];
    Node& target = nodes_[target_index];
    if (target.position == none) return enter_node(target_index);
    ++node.next_edge;
    if (target.component != none) return;
    node.low_link = std::min(node.low_link, target.low_link);
    ++target.internal_edge_count;
    return;
  }
  if (node.low_link == node.position) {
    if (closing_component_ == none) closing_component_ = static_cast<Index>(order_.size());
    order_.push(open_nodes_.pop());
    nodes_[order_.back()].component = closing_component_;
    if (node.component == none) return;
    closing_component_ = none;
  }
  path_.pop();
}

std::span<const ComponentFinder::Index> ComponentFinder::get_members(
    Index component) const noexcept {
  const std::span<const Index> rest = get_order().subspan(component);
  return {rest.begin(), std::ranges::partition_point(
                            rest, [&](Index node) { return get_component(node) == component; })};
}

}  // namespace cyclegc::detail
