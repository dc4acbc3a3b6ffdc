// A strongly connected component is dead once no reference enters it from outside. So each gets a
// count of those, which the notes of its members keep up to date, and is tried when that is zero.

#include "collect/hidden_chains.hpp"

#include "collect/components.hpp"
#include "collect/edges.hpp"
#include "collect/tally.hpp"

namespace cyclegc::detail {
namespace {

class HiddenChainCollector {
 public:
  HiddenChainCollector(ObjectStore& store, AtomicTrial& trial) noexcept
      : store_(store), trial_(trial) {}

  void run() noexcept {
    store_.meter.allow(unlimited);
    if (!find_components()) return;
    hold_cycles();
    for (Index index = 0; index != members_.size(); ++index) {
      if (members_[index].object != nullptr) try_if_unreferenced(finder_.get_component(index));
      while (!store_.candidates.noted.empty()) update_next_noted();
    }
    for (const Member& member : members_.elements()) {
      if (member.object != nullptr) release(*member.object);
    }
    store_.releases.drain();
  }

 private:
  using Index = ComponentFinder::Index;

  struct Member {
    Object* object;  ///< Held. Null if it is on no cycle, or its component has been tried.
    std::uint32_t count;
  };

  // No trial is using the tallies' side table, which so holds each object's index.
  [[nodiscard]] bool is_member(const Object& object) const noexcept {
    return header(object).has(Header::collectable) && store_.owns(&object) &&
           carry_of(object) < members_.size() && members_[carry_of(object)].object == &object;
  }

  bool find_components() noexcept {
    if (!members_.reserve(store_.usage().cell_bytes / min_cell_size + 1)) return false;
    std::size_t max_edge_count = 0;
    for_each_object(store_, [&](Object& object) {
      if (!trial_.can_admit(object) || is_immortal(object)) return;
      carry_of(object) = static_cast<Index>(members_.size());
      members_.push({&object, 0});
      max_edge_count += use_count(object);
    });
    if (!finder_.reserve(members_.size(), max_edge_count) ||
        !external_counts_.reserve(members_.size())) {
      return false;
    }
    const auto add_edge = [this](const Object& target) {
      if (is_member(target)) finder_.add_edge(carry_of(target));
    };
    for (const Member& member : members_.elements()) {
      finder_.add_node();
      for_each_edge(*member.object, /*takes=*/false, add_edge);
      for (const Ephemeron* entry = first_ephemeron(*member.object);
           entry != nullptr && entry->key.object == member.object; entry = entry->key.next) {
        add_edge(*entry);
      }
      external_counts_.push(0);
    }
    return finder_.advance(store_.meter);
  }

  void hold_cycles() noexcept {
    for (Index index = 0; index != members_.size(); ++index) {
      Member& member = members_[index];
      const Index internal_count = finder_.get_internal_edge_count(index);
      if (internal_count == 0) {
        member.object = nullptr;
        continue;
      }
      external_counts_[finder_.get_component(index)] +=
          std::int64_t{use_count(*member.object)} - internal_count;
      retain(*member.object);
      member.count = use_count(*member.object);
      header(*member.object).bits &= ~Header::note_bits;
    }
  }

  // One at a time, because a trial may free the others.
  void update_next_noted() noexcept {
    Object* object = nullptr;
    for_each_object(store_.candidates.noted.take(1), [&object](Object& noted) { object = &noted; });
    if (object == nullptr || !take_note(*object) || !is_member(*object)) return;
    const Index component = finder_.get_component(carry_of(*object));
    const std::uint32_t count = use_count(*object);
    external_counts_[component] +=
        std::int64_t{count} - std::exchange(members_[carry_of(*object)].count, count);
    try_if_unreferenced(component);
  }

  // The trial is the proof, so a count that destructors have made wrong only wastes it.
  void try_if_unreferenced(Index component) noexcept {
    if (external_counts_[component] > 0) return;
    store_.pins.refresh();
    const std::span<const Index> indexes = finder_.get_members(component);
    if (!trial_.open(indexes.size())) return;
    for (const Index index : indexes) {
      Object& object = *std::exchange(members_[index].object, nullptr);
      if (is_immortal(object)) continue;
      --header(object).count;
      trial_.admit(object);
    }
    trial_.prove();
    trial_.condemn();
    trial_.advance();
  }

  ObjectStore& store_;
  AtomicTrial& trial_;
  ComponentFinder finder_{store_};
  ReservedStack<Member> members_{store_};
  ReservedStack<std::int64_t> external_counts_{store_};  // By component.
};

}  // namespace

void collect_hidden_chains(ObjectStore& store, AtomicTrial& trial) noexcept {
  const StageTimer stage{store.profile, "trial"};
  HiddenChainCollector{store, trial}.run();
}

}  // namespace cyclegc::detail
