#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "collect/reserved_stack.hpp"
#include "object/work_budget.hpp"

namespace cyclegc::detail {

/// Tarjan's algorithm for strongly connected components, with no recursion and in slices.
class ComponentFinder {
 public:
  using Index = std::uint32_t;

  explicit ComponentFinder(Space& space) noexcept
      : nodes_(space), edges_(space), open_nodes_(space), path_(space), order_(space) {}

  /// Starts a graph. False if there is no memory, or it is too large for an `Index`.
  [[nodiscard]] bool reserve(std::size_t node_count, std::size_t max_edge_count) noexcept;
  void clear() noexcept;

  /// Nodes are numbered from 0. Edges leave the newest node.
  void add_node() noexcept {
    nodes_.push({.next_edge = get_edge_count(), .end_edge = get_edge_count()});
  }
  void add_edge(Index target) noexcept {
    if (edges_.is_full()) return;  // Only a wrong `trace` reports more edges than were counted.
    edges_.push(target);
    nodes_.back().end_edge = get_edge_count();
  }

  /// Works until `meter` is spent. True when every node has its component.
  bool advance(WorkBudget& meter) noexcept;

  /// The nodes, grouped by component. Edges between components lead to earlier ones.
  [[nodiscard]] std::span<const Index> get_order() const noexcept { return order_.elements(); }
  /// A component is named by the position of its first node in that order.
  [[nodiscard]] Index get_component(Index node) const noexcept { return nodes_[node].component; }
  /// The nodes of `component`.
  [[nodiscard]] std::span<const Index> get_members(Index component) const noexcept;
  /// The number of edges to `node` from its own component.
  [[nodiscard]] Index get_internal_edge_count(Index node) const noexcept {
    return nodes_[node].internal_edge_count;
  }

 private:
  static constexpr Index none = UINT32_MAX;

  struct Node {
    Index next_edge;
    Index end_edge;
    Index position = none;  ///< In `open_nodes_`.
    Index low_link = none;
    Index component = none;
    Index internal_edge_count = 0;
  };

  [[nodiscard]] Index get_edge_count() const noexcept { return static_cast<Index>(edges_.size()); }
  void enter_node(Index index) noexcept;
  void step() noexcept;

  ReservedStack<Node> nodes_;
  ReservedStack<Index> edges_;
  ReservedStack<Index> open_nodes_;  // Visited, and in no component yet.
  ReservedStack<Index> path_;
  ReservedStack<Index> order_;
  Index next_root_ = 0;
  Index closing_component_ = none;
};

}  // namespace cyclegc::detail
