#include "object/pins.hpp"

#include "object/cells.hpp"
#include "object/object_store.hpp"

namespace cyclegc::detail {

// The program cannot have a pointer to what is refused here for being dead, so the word is stale.
bool Pins::can_pin(const Object& object) const noexcept {
  const Header& state = header(object);
  // `make` holds an object of no type, whose constructor may yet reset its count.
  if (state.type() == 0 || state.is_immortal()) return false;

  // One that is queued has a count while its finalizer may be resurrecting it.
  if (state.is(State::queued)) return state.count != 0;
  return store_.get_trial_status(object) != TrialStatus::dead;
}

void Pins::pin(Object& object) noexcept {
  if (found_.contains(&object)) return;
  if (!pinned_.contains(&object)) {
    if (!can_pin(object)) return;
    retain(object);
    // The survey may have read the count already.
    store_.trial_set.shade_if_unproven(object);
    store_.meter.done += 1 + WorkBudget::cache_miss_cost;
  }
  found_.add(&object);
  // That drop cannot have made garbage yet, so the search for it waits until the pin goes.
  if (header(object).has(Header::dropped)) {
    header(object).bits &= ~Header::dropped;
    withheld_.add(&object);
  }
}

// Most pins are of objects that counted references hold too, and their end is worth no search.
void Pins::unpin(const Object& object) noexcept {
  Header& state = header(object);
  if (withheld_.remove(&object) || state.count == 1 || state.is_immortal()) {
    release(object);
  } else {
    --state.count;
    note_move(object);
  }
}

// A pin that is found again is left alone, since dropping it would make a note.
void Pins::rescan() noexcept {
  const StageTimer stage{store_.profile, "roots"};
  current_ = true;
  source->find_roots();
  while (!pinned_.empty()) {
    CellBatch lost = pinned_.take(64);
    lost.cells &= ~found_.cells_of(*lost.page, lost.word);
    for_each_object(lost, [this](const Object& object) { unpin(object); });
    store_.meter.done += 1 + count_bits(lost.cells);
  }
  std::size_t count = 0;
  while (!found_.empty()) {
    const CellBatch found = found_.take(64);
    pinned_.add(found);
    count += count_bits(found.cells);
  }
  store_.root_counters.pinned_objects = count;
}

}  // namespace cyclegc::detail
