#pragma once

#include <cstddef>
#include <utility>

#include "shapes/workload/recorder.hpp"

namespace bench::shapes {

/// What the shapes need from a memory manager. A node has the links `first()`, `second()` and
/// `third()`. A `Table` is an array of links that the host owns; an array is an object in the
/// managed heap with such `slots`. `on_stop` is called as the clock stops.
/// Memory that does not collect cycles runs only `acyclic`, and needs only plain nodes.
template <class M>
concept Memory =
    requires(M memory, typename M::Link link) {
      link = memory.make_node();
      memory.on_stop();
    } && (!M::collects_cycles || requires(M memory, typename M::Link link, typename M::Table table,
                                          typename M::WeakTable weak) {
      link = memory.make_finalized_node();
      link = table[0];
      link = memory.make_array(1)->slots[0];
      weak.set(0, link);
      link = weak.lock(0);
    });

/// Builds the structures that the shapes are made of, and counts each allocation.
template <Memory M>
class Builder {
 public:
  using Link = typename M::Link;

  Builder(M& memory, Recorder& recorder) : memory_{memory}, recorder_{recorder} {}

  Link node() {
    recorder_.count_allocation();
    return memory_.make_node();
  }

  Link finalized_node() {
    recorder_.count_allocation();
    return memory_.make_finalized_node();
  }

  /// A singly linked list through `first`.
  Link list(std::size_t length) {
    Link head{};
    for (std::size_t i = 0; i < length; ++i) {
      Link next = node();
      next->first() = std::move(head);
      head = std::move(next);
    }
    return head;
  }

  /// Two nodes that point at each other through `first`.
  Link pair() { return join(node(), node()); }
  Link finalized_pair() { return join(finalized_node(), finalized_node()); }

  /// A ring linked forward through `first` and back through `second`.
  Link ring(std::size_t length) {
    Link head = node();
    Link tail = head;
    for (std::size_t i = 1; i < length; ++i) {
      Link next = node();
      tail->first() = next;
      next->second() = std::move(tail);
      tail = std::move(next);
    }
    tail->first() = head;
    head->second() = std::move(tail);
    return head;
  }

  /// A full binary tree through `first` and `second`; `third` is the parent, if wanted.
  Link tree(int depth, bool with_parents) {
    Link root = node();
    if (depth == 0) return root;
    root->first() = tree(depth - 1, with_parents);
    root->second() = tree(depth - 1, with_parents);
    if constexpr (M::collects_cycles) {
      if (with_parents) {
        root->first()->third() = root;
        root->second()->third() = root;
      }
    }
    return root;
  }

 private:
  static Link join(Link one, Link other) {
    other->first() = one;
    one->first() = std::move(other);
    return one;
  }

  M& memory_;
  Recorder& recorder_;
};

/// The nodes along `first`, up to a null link or back to `start`.
template <class Link>
std::size_t chain_length(const Link& start) {
  std::size_t length = 0;
  for (const Link* link = &start; *link; link = &(*link)->first()) {
    if (length > 0 && *link == start) break;
    ++length;
  }
  return length;
}

/// The nodes of a tree, plus its parent links.
template <class Link>
std::size_t tree_weight(const Link& root) {
  if (!root) return 0;
  return (root->third() ? 2U : 1U) + tree_weight(root->first()) + tree_weight(root->second());
}

/// The vertices with no `third` among the next few along `second`.
template <class Link>
std::size_t retired_nearby(const Link& vertex) {
  constexpr int hops = 8;
  std::size_t retired = 0;
  const Link* link = &vertex;
  for (int hop = 0; hop < hops; ++hop) {
    link = &(*link)->second();
    if (!(*link)->third()) ++retired;
  }
  return retired;
}

}  // namespace bench::shapes
