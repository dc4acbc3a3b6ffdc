#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// A versioned key-value store: a path-copying treap, with snapshots that readers query. Versions
/// share nodes, and nothing is cyclic.
template <class M>
class Persistent {
 public:
  explicit Persistent(Stage<M>& stage)
      : stage_{stage}, key_count_{stage.scaled(200'000)}, snapshots_(stage.scaled(200)) {}

  void run() {
    for (std::size_t i = stage_.scaled(400'000); i > 0; --i) {
      const std::uint64_t key = stage_.below(key_count_);
      root_ = stage_.below(8) == 0 ? erase_key(root_, key) : insert_entry(root_, make_entry(key));
      if (i % 256 == 0) snapshots_[stage_.below(snapshots_.size())] = root_;
      if (i % 4 == 0) read_value(snapshots_[stage_.below(snapshots_.size())], key);
    }
  }

  void digest() {
    add_tree(root_);
    for (const Tree& snapshot : snapshots_) stage_.add(snapshot ? snapshot->key : 0);
  }

 private:
  struct Entry : M::Object {
    std::uint64_t key = 0;
    typename M::Text value{};
  };

  struct Node : M::Object {
    Ptr<M, Node> left{}, right{};
    Ptr<M, Entry> entry{};
    std::uint64_t key = 0;
    std::uint64_t priority = 0;
  };
  using Tree = Ptr<M, Node>;

  Ptr<M, Entry> make_entry(std::uint64_t key) {
    auto entry = stage_.template make<Entry>();
    entry->key = key;
    entry->value = stage_.make_text(stage_.letters(8 + stage_.below(56)));
    return entry;
  }

  Tree copy_node(const Node& original, Tree left, Tree right) {
    Tree node = stage_.template make<Node>();
    node->left = std::move(left);
    node->right = std::move(right);
    node->entry = original.entry;
    node->key = original.key;
    node->priority = original.priority;
    return node;
  }

  /// The returned node is not shared yet, so the caller may rotate it in place.
  Tree insert_entry(const Tree& tree, const Ptr<M, Entry>& entry) {
    if (!tree) {
      Tree leaf = stage_.template make<Node>();
      leaf->entry = entry;
      leaf->key = entry->key;
      leaf->priority = stage_.below(std::size_t{1} << 30);
      return leaf;
    }
    if (entry->key == tree->key) {
      Tree node = copy_node(*tree, tree->left, tree->right);
      node->entry = entry;
      return node;
    }
    if (entry->key < tree->key) {
      Tree left = insert_entry(tree->left, entry);
      if (left->priority <= tree->priority) return copy_node(*tree, std::move(left), tree->right);
      left->right = copy_node(*tree, left->right, tree->right);
      return left;
    }
    Tree right = insert_entry(tree->right, entry);
    if (right->priority <= tree->priority) return copy_node(*tree, tree->left, std::move(right));
    right->left = copy_node(*tree, tree->left, right->left);
    return right;
  }

  Tree merge_trees(const Tree& left, const Tree& right) {
    if (!left || !right) return left ? left : right;
    return left->priority > right->priority
               ? copy_node(*left, left->left, merge_trees(left->right, right))
               : copy_node(*right, merge_trees(left, right->left), right->right);
  }

  Tree erase_key(const Tree& tree, std::uint64_t key) {
    if (!tree) return tree;
    if (key == tree->key) return merge_trees(tree->left, tree->right);
    return key < tree->key ? copy_node(*tree, erase_key(tree->left, key), tree->right)
                           : copy_node(*tree, tree->left, erase_key(tree->right, key));
  }

  void read_value(const Tree& tree, std::uint64_t key) {
    stage_.step();
    if (!tree) return;
    if (key == tree->key) return stage_.add_text(tree->entry->value);
    read_value(key < tree->key ? tree->left : tree->right, key);
  }

  void add_tree(const Tree& tree) {
    if (!tree) return;
    add_tree(tree->left);
    stage_.add_text(tree->entry->value);
    add_tree(tree->right);
  }

  Stage<M>& stage_;
  std::size_t key_count_;
  Roots<M, Tree> snapshots_;
  Tree root_{};
};

}  // namespace bench::shapes
