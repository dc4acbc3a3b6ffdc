#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// A document whose nodes know their parent and siblings. Scripts replace, move, change and search
/// random parts of it. A part that is cut out keeps its inner links, as in a browser.
template <class M>
class Dom {
 public:
  explicit Dom(Stage<M>& stage) : stage_{stage}, sections_(stage.scaled(2'000)) {}

  void run() {
    body_ = stage_.template make<Node>();
    for (Link& section : sections_) {
      section = make_fragment(section_height);
      insert(body_, section, nullptr);
    }
    for (std::size_t i = stage_.scaled(180'000); i > 0; --i) edit();
  }

  void digest() { add_tree(*body_); }

 private:
  /// Text nodes have height 0.
  static constexpr std::size_t section_height = 4;

  struct Node;
  using Link = Ptr<M, Node>;

  struct Attribute : M::Object {
    typename M::Text value{};
  };

  struct Listener : M::Object {
    Link target{};
  };

  struct Node : M::Object {
    Link parent{}, first_child{}, last_child{}, previous{}, next{};
    Vector<M, Ptr<M, Attribute>> attributes;
    Ptr<M, Listener> listener{};
    typename M::Text text{};
    std::uint32_t tag = 0;
    std::uint32_t child_count = 0;
  };

  /// Puts `child` before `next`, or last if that is null.
  static void insert(const Link& parent, const Link& child, const Link& next) {
    Link& before = next ? next->previous : parent->last_child;
    child->parent = parent;
    child->previous = before;
    child->next = next;
    (before ? before->next : parent->first_child) = child;
    before = child;
    ++parent->child_count;
  }

  static void remove(const Link& child) {
    Node& parent = *child->parent;
    (child->previous ? child->previous->next : parent.first_child) = child->next;
    (child->next ? child->next->previous : parent.last_child) = child->previous;
    --parent.child_count;
    child->parent = nullptr;
    child->previous = nullptr;
    child->next = nullptr;
  }

  typename M::Text make_words() { return stage_.make_text(stage_.letters(8 + stage_.below(56))); }

  Link make_fragment(std::size_t height) {
    Link node = stage_.template make<Node>();
    if (height == 0) {
      node->text = make_words();
      return node;
    }
    node->tag = static_cast<std::uint32_t>(1 + stage_.below(16));
    for (std::size_t i = stage_.below(3); i > 0; --i) {
      node->attributes.push_back(stage_.template make<Attribute>());
      node->attributes.back()->value = make_words();
    }
    if (stage_.below(8) == 0) {
      node->listener = stage_.template make<Listener>();
      node->listener->target = node;
    }
    for (std::size_t i = 2 + stage_.below(4); i > 0; --i) {
      insert(node, make_fragment(height - 1), nullptr);
    }
    return node;
  }

  Link pick(std::size_t height) {
    Node* node = &*sections_[stage_.below(sections_.size())];
    for (std::size_t level = section_height; level > height; --level) {
      stage_.step();
      const std::size_t position = stage_.below(node->child_count);
      node = &*node->first_child;
      for (std::size_t i = 0; i < position; ++i) node = &*node->next;
    }
    return Link{node};
  }

  std::size_t count_tags(const Node& node, std::size_t tag) {
    stage_.step();
    std::size_t count = node.tag == tag ? 1 : 0;
    for (const Link* child = &node.first_child; *child; child = &(*child)->next) {
      count += count_tags(**child, tag);
    }
    return count;
  }

  void edit() {
    const std::size_t height = stage_.below(section_height);
    const Link node = pick(height);
    const std::size_t action = stage_.below(8);
    if (action < 4) {
      insert(node->parent, make_fragment(height), node);
      remove(node);
    } else if (action == 4) {
      if (node->parent->child_count == 1) return;
      remove(node);
      insert(pick(height + 1), node, nullptr);
    } else if (action == 5) {
      stage_.add(count_tags(*node, 1 + stage_.below(16)));
    } else if (height == 0) {
      node->text = make_words();
    } else if (!node->attributes.empty()) {
      node->attributes.front()->value = make_words();
    }
  }

  void add_tree(const Node& node) {
    stage_.add(node.listener ? node.listener->target->tag : node.child_count);
    for (const auto& attribute : node.attributes) stage_.add_text(attribute->value);
    if (!node.first_child) stage_.add_text(node.text);
    for (const Link* child = &node.last_child; *child; child = &(*child)->previous) {
      add_tree(**child);
    }
  }

  Stage<M>& stage_;
  Link body_{};
  Roots<M, Link> sections_;
};

}  // namespace bench::shapes
