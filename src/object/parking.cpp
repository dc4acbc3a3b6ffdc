#include "object/parking.hpp"

#include "object/cells.hpp"
#include "object/object_store.hpp"

namespace cyclegc::detail {

void Parking::open() {
  finalizable_.reserve(4096);  // More than a slice usually runs, so that they share one scan.
  store_.releases.set_parking(true);
}

void Parking::drain() noexcept {
  store_.pins.refresh();
  const ReleaseScope hold{store_.releases};
  do {
    store_.releases.drain_queued();
    if (!store_.meter.is_exhausted()) take_parked();
    store_.releases.drain_queued();
  } while ((!store_.parked.empty() && !store_.meter.is_exhausted()) || run_finalizers());
}

void Parking::take_parked() noexcept {
  if (store_.parked.empty()) return;
  const CellBatch batch = store_.parked.take(store_.meter.left());
  store_.meter.done += 1 + count_bits(batch.cells) / 2;
  for_each_object(batch, [this](Object& object) {
    Header& state = header(object);
    if (state.count != 0) {
      // It has been stored since, perhaps only in itself, and no drop will say so.
      if (state.is(State::plain)) note_move(object);
      return;
    }
    if (TrialSet::is_white(object)) [[unlikely]] {
      if (store_.trial_set.status != TrialStatus::open) return;  // The reclaimer owns it.
      store_.trial_set.shade(object);
    }
    // A header of zeroes is that of a new object in the same cell, being value-initialised.
    if (state.is(State::plain) && state.bits != 0) store_.releases.dispose(object);
  });
}

void Parking::await_finalizer(Object& object) noexcept {
  if (finalizable_.size() == finalizable_.capacity()) run_finalizers();
  retain(object);
  finalizable_.push_back(&object);
  store_.meter.done += WorkBudget::host_call_cost;
}

// False if none was waiting.
bool Parking::run_finalizers() noexcept {
  if (finalizable_.empty()) return false;
  for (Object* const object : finalizable_) store_.finalizers.finalize(*object);
  store_.pins.refresh();
  for (Object* const object : finalizable_) {
    Header& state = header(*object);
    if (state.is_immortal() || --state.count != 0) {
      store_.resurrect_object(*object);
    } else {
      state.bits &= ~Header::finalizable;  // Re-arming counts only for the resurrected.
      store_.releases.dispose(*object);
    }
  }
  finalizable_.clear();
  return true;
}

}  // namespace cyclegc::detail
