#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// After Ellis, Kovac and Boehm's GCBench: short-lived binary trees of many sizes, built from the
/// top and from the bottom, beside a long-lived tree and an array of numbers.
template <class M, bool with_parents>
class GcBench {
 public:
  explicit GcBench(Stage<M>& stage) : stage_{stage} {}

  void run() {
    const int stretch_depth = static_cast<int>(std::bit_width(stage_.scaled(1 << 18))) - 1;
    const int kept_depth = stretch_depth - 2;
    stage_.add(bottom_up(stretch_depth)->height);

    kept_tree_ = top_down(kept_depth);
    kept_numbers_ = stage_.template make<Numbers>();
    const std::size_t count = stage_.scaled(500'000);
    kept_numbers_->values.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      stage_.step();
      kept_numbers_->values.push_back(1 / static_cast<double>(i + 1));
    }

    for (int depth = 4; depth <= kept_depth; depth += 2) {
      const std::size_t trees = 4 * nodes_in(stretch_depth) / nodes_in(depth);
      for (std::size_t i = 0; i < trees; ++i) stage_.add(top_down(depth)->height);
      for (std::size_t i = 0; i < trees; ++i) stage_.add(bottom_up(depth)->height);
    }
  }

  void digest() {
    add_tree(*kept_tree_);
    stage_.add(std::bit_cast<std::uint64_t>(kept_numbers_->values.back()));
  }

 private:
  struct Node : M::Object {
    Ptr<M, Node> left{}, right{};
    [[no_unique_address]] std::conditional_t<with_parents, Ptr<M, Node>, NoPointer> parent{};
    std::uint64_t height = 0;
  };
  using Link = Ptr<M, Node>;

  struct Numbers : M::Object {
    Vector<M, double> values;
  };

  static std::size_t nodes_in(int depth) { return (std::size_t{2} << depth) - 1; }

  static void adopt(const Link& node, Link left, Link right, int depth) {
    if constexpr (with_parents) {
      left->parent = node;
      right->parent = node;
    }
    node->left = std::move(left);
    node->right = std::move(right);
    node->height = static_cast<std::uint64_t>(depth);
  }

  void populate(const Link& node, int depth) {
    if (depth == 0) return;
    Link left = stage_.template make<Node>();
    Link right = stage_.template make<Node>();
    adopt(node, std::move(left), std::move(right), depth);
    populate(node->left, depth - 1);
    populate(node->right, depth - 1);
  }

  Link top_down(int depth) {
    Link root = stage_.template make<Node>();
    populate(root, depth);
    return root;
  }

  Link bottom_up(int depth) {
    if (depth == 0) return stage_.template make<Node>();
    Link left = bottom_up(depth - 1);
    Link right = bottom_up(depth - 1);
    Link node = stage_.template make<Node>();
    adopt(node, std::move(left), std::move(right), depth);
    return node;
  }

  void add_tree(const Node& node) {
    stage_.add(node.height);
    if (!node.left) return;
    if constexpr (with_parents) stage_.add(node.left->parent->height);
    add_tree(*node.left);
    add_tree(*node.right);
  }

  Stage<M>& stage_;
  Link kept_tree_{};
  Ptr<M, Numbers> kept_numbers_{};
};

}  // namespace bench::shapes
