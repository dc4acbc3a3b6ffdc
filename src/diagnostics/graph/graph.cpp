#include "diagnostics/graph/graph.hpp"

#include <algorithm>
#include <deque>

#include "diagnostics/graph/names.hpp"

namespace cyclegc::detail {
namespace {

bool is_frozen(const Object& object) noexcept {
  return !header(object).has(Header::collectable) && is_container(ops_of(object)) &&
         !is_immortal(object) && !is_dead(object);
}

// Asks the page first, so that an edge to a host's object does not fetch its header.
bool leads_inside(const ObjectLink& link) noexcept {
  return page_of(link.target).object_weight == 0 && is_inside(role_of(*link.target));
}

}  // namespace

Graph::Graph(const ObjectStore& objects) : store(objects), index(objects), tallies_(index.size()) {
  index.for_each([this](const Object& owner, Id /*id*/) {
    for_each_edge(owner, [this](const ObjectLink& link, Id target) {
      ++edge_count_;
      if (link.kind != ObjectLink::Kind::from_table && ++tallies_[target] == 0) {
        carries_[target] += 256;
      }
    });
  });
}

std::uint32_t Graph::count_external_references(const Object& object, Id id) const noexcept {
  if (is_immortal(object)) return 0;
  const std::uint32_t count = counted_references(store, object);
  std::uint64_t tally = tallies_[id];
  if (tally < count) {
    if (const auto carry = carries_.find(id); carry != carries_.end()) tally += carry->second;
  }
  return tally < count ? count - static_cast<std::uint32_t>(tally) : 0;
}

inspect::Hold Graph::hold_on(const Object& object, Id id) const noexcept {
  if (is_immortal(object)) return inspect::Hold::immortal;
  const std::uint32_t references = count_external_references(object, id);
  if (references == 0) {
    return store.pins.contains(object) ? inspect::Hold::pinned : inspect::Hold::none;
  }
  if (references == 1 && CellQueue<finalizer_queue>::contains(&object))
    return inspect::Hold::finalizer;
  return inspect::Hold::outside;
}

inspect::Standing Graph::standing_of(const Object& object) const {
  const Id id = *index.find(&object);
  return {mention(object), use_count(object), count_external_references(object, id),
          hold_on(object, id), is_frozen(object)};
}

bool Graph::may_refer_to(const Object& owner, Id id,
                         const std::unordered_set<const Object*>& targets) const {
  if (is_inside(role_of(owner)) && hold_on(owner, id) == inspect::Hold::none) return false;
  bool found = false;
  for_each_edge(owner, [&](const ObjectLink& link, Id /*id*/) {
    found |= targets.contains(link.target) || leads_inside(link);
  });
  return found;
}

template <class Starts>
void Reach::spread(const Starts& starts) {
  constexpr std::size_t prefetch_distance = 8;
  std::deque<const Object*> waiting;
  graph_.index.for_each([&](const Object& object, Graph::Id id) {
    if (before_[id] == nullptr && starts(object, id)) waiting.push_back(before_[id] = &object);
  });
  while (!waiting.empty()) {
    const Object& owner = *waiting.front();
    waiting.pop_front();
    if (waiting.size() > prefetch_distance) __builtin_prefetch(waiting[prefetch_distance]);
    graph_.for_each_edge(owner, [&](const ObjectLink& link, Graph::Id target) {
      if (before_[target] != nullptr) return;
      if (link.kind != ObjectLink::Kind::slot) {
        const Object& other = static_cast<const Ephemeron*>(link.target)->other_than(owner);
        if (before_[*graph_.index.find(&other)] == nullptr) return;
      }
      before_[target] = &owner;
      if (leads_inside(link)) {
        waiting.push_front(link.target);
      } else {
        waiting.push_back(link.target);
      }
    });
  }
}

Reach::Reach(const Graph& graph, const Object* left_out)
    : graph_(graph), before_(graph.index.size()) {
  spread([&](const Object& object, Graph::Id id) {
    return &object != left_out && graph.hold_on(object, id) != inspect::Hold::none;
  });
  const auto id = graph.index.find(left_out);
  if (id && before_[*id] == nullptr && graph.hold_on(*left_out, *id) != inspect::Hold::none) {
    // What it reaches is not alive just for being frozen.
    spread([&](const Object& object, Graph::Id /*id*/) { return &object == left_out; });
    before_[*id] = nullptr;
  }
  spread([&](const Object& object, Graph::Id /*id*/) {
    return is_frozen(object) && &object != left_out;
  });
}

}  // namespace cyclegc::detail
