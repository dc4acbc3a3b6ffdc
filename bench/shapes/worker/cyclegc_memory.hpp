#pragma once

#include <cstddef>
#include <cstdint>
#include <cyclegc/cyclegc.hpp>
#include <vector>

namespace bench::shapes {

/// A node whose links are fields.
class FieldNode : public cyclegc::Object {
 public:
  using Link = cyclegc::Ref<FieldNode>;
  /// What holds the links of a large array.
  using Slots = cyclegc::Vector<Link>;

  Link& first() { return first_; }
  Link& second() { return second_; }
  Link& third() { return third_; }

 private:
  Link first_;
  Link second_;
  Link third_;
};

/// A node whose links are in a standard container.
class VectorNode : public cyclegc::Object {
 public:
  using Link = cyclegc::Ref<VectorNode>;
  /// What holds the links of a large array.
  using Slots = std::vector<Link>;

  Link& first() { return links_[0]; }
  Link& second() { return links_[1]; }
  Link& third() { return links_[2]; }

 private:
  Slots links_ = Slots(3);
};

/// A node with a finalizer. The counts are static so that it is no larger than `Node`.
template <class Node>
struct Finalized : Node {
  static inline std::uint64_t made = 0;
  static inline std::uint64_t finalized = 0;

  Finalized() { ++made; }
  void finalize() { ++finalized; }
};

template <class Node>
struct Array : cyclegc::Object {
  typename Node::Slots slots;
};

/// The shapes' `Memory`, as a cyclegc heap of `Node`s.
template <class Node>
class CyclegcMemory {
 public:
  using Link = cyclegc::Ref<Node>;
  using Table = std::vector<Link>;
  static constexpr bool collects_cycles = true;

  class WeakTable {
   public:
    explicit WeakTable(std::size_t size) : links_(size) {}
    void set(std::size_t slot, const Link& target) { links_[slot] = target; }
    [[nodiscard]] Link lock(std::size_t slot) const { return links_[slot].lock(); }

   private:
    std::vector<cyclegc::Weak<Node>> links_;
  };

  Link make_node() { return heap_.make<Node>(); }
  Link make_finalized_node() { return heap_.make<Finalized<Node>>(); }

  cyclegc::Ref<Array<Node>> make_array(std::size_t size) {
    ++arrays_;
    auto array = heap_.make<Array<Node>>();
    array->slots.resize(size);
    return array;
  }

  void disable() { heap_.disable(); }
  void collect() { heap_.collect(); }

  void on_stop() {
    stats_at_stop_ = heap_.stats();
    heap_.on_pause(nullptr);
  }

  cyclegc::Heap& heap() { return heap_; }
  [[nodiscard]] const cyclegc::Stats& stats_at_stop() const { return stats_at_stop_; }
  [[nodiscard]] std::uint64_t arrays() const { return arrays_; }

 private:
  cyclegc::Heap heap_;
  cyclegc::Stats stats_at_stop_;
  std::uint64_t arrays_ = 0;
};

}  // namespace bench::shapes
