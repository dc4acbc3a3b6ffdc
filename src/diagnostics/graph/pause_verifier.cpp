#include "diagnostics/graph/pause_verifier.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "diagnostics/graph/links.hpp"
#include "diagnostics/graph/names.hpp"

namespace cyclegc::detail {

// A pause may be the answer to a lack of memory, so without any the check is left out.
void PauseVerifier::before_pause() noexcept {
  try {
    verify_and_report();
  } catch (const std::exception&) {
  }
  end_watch();
}

void PauseVerifier::after_pause() noexcept {
  try {
    if (verify_and_report()) watch();
  } catch (const std::exception&) {
  }
}

bool PauseVerifier::verify_and_report() {
  FaultList faults;
  const bool traceable = verify_heap(store_, faults);
  if (traceable) check_watched(faults);
  for (const inspect::Fault& fault : faults.take()) {
    if (reported_.insert(FaultList::cause_of(fault)).second) store_.report(fault.message, {}, {});
  }
  return traceable;
}

// Leaves and frozen objects are never noted, and nothing depends on it.
bool PauseVerifier::can_watch(const Object& target) const noexcept {
  const Header& state = header(target);
  return state.has(Header::collectable) && state.count != 0 &&
         (state.is(State::plain) || state.is(State::claimed)) && !is_dead(target) &&
         store_of(target).get_trial_status(target) == TrialStatus::open;
}

void PauseVerifier::watch() {
  const ObjectIndex index{store_};
  std::vector<Watched> watched;
  std::vector<const Object*> noted;
  index.for_each([&](const Object& owner, ObjectIndex::Id /*id*/) {
    if (can_watch(owner) && header(owner).has(Header::noted)) noted.push_back(&owner);
    for_each_link(owner, [&](const ObjectLink& link) {
      if (link.kind != ObjectLink::Kind::slot || link.guess) return;
      if (!index.find(link.target) || !can_watch(*link.target)) return;
      watched.push_back({{link.target, &owner, link.slot},
                         header(owner).type(),
                         field_text(link, Indexes::hidden)});
    });
  });
  std::ranges::sort(watched, {}, &Watched::slot);
  for (const Object* const object : noted) header(*object).bits &= ~Header::noted;
  watched_ = std::move(watched);
  notes_borrowed_ = std::move(noted);
}

// A cell that has been used again holds a new object, which is noted anyway.
void PauseVerifier::end_watch() noexcept {
  for_each_object(store_, [this](const Object& object) {
    if (std::ranges::binary_search(notes_borrowed_, &object)) header(object).bits |= Header::noted;
  });
  watched_.clear();
  notes_borrowed_.clear();
}

void PauseVerifier::check_watched(FaultList& faults) {
  if (watched_.empty()) return;
  const ObjectIndex index{store_};
  std::vector<Slot> present;
  index.for_each([&](const Object& owner, ObjectIndex::Id /*id*/) {
    for_each_link(owner, [&](const ObjectLink& link) {
      present.push_back({link.target, &owner, link.slot});
    });
  });
  std::ranges::sort(present);
  std::vector<const Object*> hidden;
  for (const auto& [slot, type, field] : watched_) {
    if (std::ranges::binary_search(present, slot) || !index.find(slot.target)) continue;
    if (!can_watch(*slot.target) || header(*slot.target).has(Header::noted)) continue;
    // The survey may be deferring the root that a drop makes.
    if (store_.trial_set.is_unproven(*slot.target) &&
        TrialCell{slot.target}.get_tally().get_flag() >= SideTally::Flag::deferred)
      continue;
    // A drop to zero parks an object in place of a note, and it may have been stored again since.
    if (store_.releases.parks() && CellQueue<parked_queue>::contains(slot.target)) continue;
    if (role_of(type) != CellRole::host) {
      // A container moves its elements about without notes, so only their number tells.
      const auto before = std::ranges::equal_range(
          watched_, slot.target, {}, [](const Watched& each) { return each.slot.target; });
      const auto now = std::ranges::equal_range(present, slot.target, {}, &Slot::target);
      if (now.size() >= before.size()) continue;
    }
    faults.blame(
        inspect::FaultKind::stopped_reporting, type, field, "stopped reporting",
        ", though its reference to " + label(*slot.target) + " was neither dropped nor moved",
        slot.owner);
    hidden.push_back(slot.target);
  }
  for (const Object* const target : hidden) note_move(*target);
}

}  // namespace cyclegc::detail
