#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "cyclegc/inspect.hpp"
#include "diagnostics/graph/links.hpp"
#include "object/object_store.hpp"

namespace cyclegc::detail {

/// The count of one of the objects of `store`, without its pin.
[[nodiscard]] inline std::uint32_t counted_references(const ObjectStore& store,
                                                      const Object& object) noexcept {
  return use_count(object) - (store.pins.contains(object) ? 1 : 0);
}

/// A heap's objects, with how many references to each the `trace`s report. That takes a byte an
/// object; the edges stay in the heap. It is valid until the heap changes.
class Graph {
 public:
  using Id = ObjectIndex::Id;

  explicit Graph(const ObjectStore& objects);

  [[nodiscard]] std::uint32_t count_external_references(const Object& object, Id id) const noexcept;
  /// Never `Hold::frozen`, which depends on what reaches it.
  [[nodiscard]] inspect::Hold hold_on(const Object& object, Id id) const noexcept;
  /// `object` must be of this heap.
  [[nodiscard]] inspect::Standing standing_of(const Object& object) const;
  /// How many calls `for_each_edge` makes over all objects.
  [[nodiscard]] std::size_t edge_count() const noexcept { return edge_count_; }

  /// Calls `visit(const ObjectLink&, Id target)` for each link that stays in this heap.
  template <class Visit>
  void for_each_edge(const Object& owner, const Visit& visit) const {
    for_each_link(owner, [&](const ObjectLink& link) {
      if (const auto target = index.find(link.target)) visit(link, *target);
    });
  }

  /// Calls `visit(owner, target, field)` for each reference to one of `targets`, as
  /// `for_each_referent` shows it. A container that no object owns is an owner itself.
  void for_each_referrer(const std::unordered_set<const Object*>& targets,
                         const auto& visit) const {
    index.for_each([&](const Object& owner, Id id) {
      if (!may_refer_to(owner, id, targets)) return;
      for_each_referent(owner, Indexes::shown, [&](const Object& target, std::string&& field) {
        if (targets.contains(&target)) visit(owner, target, std::move(field));
      });
    });
  }

  const ObjectStore& store;
  const ObjectIndex index;

 private:
  /// A filter that is much cheaper than naming every field.
  [[nodiscard]] bool may_refer_to(const Object& owner, Id id,
                                  const std::unordered_set<const Object*>& targets) const;

  // Modulo 256; the rest is in `carries_`.
  std::vector<std::uint8_t> tallies_;
  std::unordered_map<Id, std::uint64_t> carries_;
  std::size_t edge_count_ = 0;
};

/// What is alive, and by which shortest retaining path: all that held objects reach, and then all
/// that the frozen ones among the rest do. The inside of a container adds nothing to a path's
/// length.
class Reach {
 public:
  /// It does not start from `left_out`.
  explicit Reach(const Graph& graph, const Object* left_out = nullptr);

  /// The object before this one on its path; itself for a start, and null if it was not reached.
  [[nodiscard]] const Object* before(Graph::Id id) const noexcept { return before_[id]; }

 private:
  template <class Starts>
  void spread(const Starts& starts);

  const Graph& graph_;
  std::vector<const Object*> before_;
};

}  // namespace cyclegc::detail
