#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// After V8's splay benchmark: a splay tree of constant size whose nodes carry large payloads.
/// Each step inserts a random key and removes the one before it.
template <class M, bool with_parents>
class Splay {
 public:
  explicit Splay(Stage<M>& stage) : stage_{stage} {}

  void run() {
    for (std::size_t i = stage_.scaled(8'000); i > 0; --i) insert_new_key();
    for (std::size_t i = stage_.scaled(70'000); i > 0; --i) {
      insert_new_key();
      const Node* before = root_->children[left] ? &greatest(*root_->children[left]) : &*root_;
      remove(before->key);
    }
  }

  void digest() { add_tree(root_); }

 private:
  template <class T>
  using Back = std::conditional_t<with_parents, Ptr<M, T>, NoPointer>;
  static constexpr std::size_t left = 0;
  static constexpr std::size_t right = 1;
  static constexpr int payload_depth = 5;

  struct Numbers : M::Object {
    using IsPointerFree = void;

    std::array<std::int32_t, 10> values{};
  };

  struct Node;

  /// A branch has two halves, and a leaf has numbers and a text.
  struct Payload : M::Object {
    std::array<Ptr<M, Payload>, 2> halves{};
    Ptr<M, Numbers> numbers{};
    typename M::Text text{};
    [[no_unique_address]] Back<Node> owner{};
  };

  struct Node : M::Object {
    std::array<Ptr<M, Node>, 2> children{};
    Ptr<M, Payload> payload{};
    [[no_unique_address]] Back<Node> parent{};
    std::uint64_t key = 0;
  };
  using Link = Ptr<M, Node>;

  static void attach(Node& parent, std::size_t side, Link child) {
    if constexpr (with_parents) {
      if (child) child->parent = Link{&parent};
    }
    parent.children[side] = std::move(child);
  }

  static Link detach(Node& parent, std::size_t side) {
    return std::exchange(parent.children[side], nullptr);
  }

  static const Node& greatest(const Node& tree) {
    const Node* node = &tree;
    while (node->children[right]) node = &*node->children[right];
    return *node;
  }

  /// Sleator and Tarjan's top-down splay: returns `top` with `key`, or a neighbour, at its root.
  static Link splay(Link top, std::uint64_t key) {
    std::array<Link, 2> passed{};  // The trees of lesser and of greater keys.
    std::array<Node*, 2> ends{};   // Where each of them grows.
    const auto pass = [&](std::size_t side, Link tree) {
      if (ends[side] == nullptr) {
        passed[side] = std::move(tree);
      } else {
        attach(*ends[side], 1 - side, std::move(tree));
      }
    };
    const auto side_of = [&](const Node& node) { return key < node.key ? left : right; };
    while (top->key != key && top->children[side_of(*top)]) {
      const std::size_t side = side_of(*top);
      Link next = detach(*top, side);
      if (next->key != key && side_of(*next) == side && next->children[side]) {
        attach(*top, side, detach(*next, 1 - side));
        attach(*next, 1 - side, std::move(top));
        top = std::move(next);
        next = detach(*top, side);
      }
      Node* const end = &*top;
      pass(1 - side, std::exchange(top, std::move(next)));
      ends[1 - side] = end;
    }
    for (const std::size_t side : {left, right}) {
      pass(side, detach(*top, side));
      attach(*top, side, std::move(passed[side]));
    }
    if constexpr (with_parents) top->parent = nullptr;
    return top;
  }

  Ptr<M, Payload> make_payload(int depth, const Link& owner) {
    auto payload = stage_.template make<Payload>();
    if constexpr (with_parents) payload->owner = owner;
    if (depth == 0) {
      payload->numbers = stage_.template make<Numbers>();
      std::iota(payload->numbers->values.begin(), payload->numbers->values.end(), 0);
      payload->text = stage_.make_text(stage_.letters(40));
    } else {
      for (auto& half : payload->halves) half = make_payload(depth - 1, owner);
    }
    return payload;
  }

  void insert_new_key() {
    Link node = stage_.template make<Node>();
    do {
      node->key = stage_.below(std::size_t{1} << 32);
      if (root_) root_ = splay(std::move(root_), node->key);
    } while (root_ && root_->key == node->key);
    node->payload = make_payload(payload_depth, node);
    if (root_) {
      const std::size_t side = node->key < root_->key ? left : right;
      attach(*node, side, detach(*root_, side));
      attach(*node, 1 - side, std::move(root_));
    }
    root_ = std::move(node);
  }

  void remove(std::uint64_t key) {
    const Link removed = splay(std::move(root_), key);
    if (removed->children[left]) {
      root_ = splay(detach(*removed, left), key);
      attach(*root_, right, detach(*removed, right));
    } else {
      root_ = splay(detach(*removed, right), key);
    }
  }

  void add_tree(const Link& node) {
    if (!node) return;
    stage_.add(node->key);
    const Payload* leaf = &*node->payload;
    while (leaf->halves[right]) leaf = &*leaf->halves[right];
    stage_.add_text(leaf->text);
    stage_.add(static_cast<std::uint64_t>(leaf->numbers->values.back()));
    if constexpr (with_parents) stage_.add(node->parent ? node->parent->key : leaf->owner->key);
    for (const Link& child : node->children) add_tree(child);
  }

  Stage<M>& stage_;
  Link root_{};
};

}  // namespace bench::shapes
