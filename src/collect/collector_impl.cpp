#include "collect/collector_impl.hpp"

#include "collect/hidden_chains.hpp"

namespace cyclegc::detail {
namespace {

// Rounds of a full collection before it looks for chains, which takes as long as several.
constexpr unsigned plain_round_count = 3;
// Finalizers that make new garbage every time must not keep a collection from ending.
constexpr unsigned max_allocating_rounds = plain_round_count + 2;

}  // namespace

void CollectorImpl::condemn(std::uint64_t serial) noexcept {
  if (serial == 0 || serial != awaiting_) return;
  awaiting_ = 0;
  collected_all_ |= trial_covers_all;
  trial.condemn(trial_covers_all);
}

void CollectorImpl::drop_proof() noexcept {
  if (std::exchange(awaiting_, 0) != 0) trial.abort_trial();
}

void CollectorImpl::finish_trial() noexcept {
  drop_proof();
  store.meter.allow(unlimited);
  trial.advance();
}

void CollectorImpl::finish_all() noexcept {
  finish_trial();
  sliced_trial.advance();
  store.releases.drain();
}

void CollectorImpl::collect_all() noexcept {
  finish_all();
  store.settle_claims();
  sliced_trial.start(0, /*sliced=*/false);
  sliced_trial.advance();
  collected_all_ = true;
}

CollectorImpl::Progress CollectorImpl::get_progress() noexcept {
  store.settle_claims();
  return {store.candidates.notes_made, store.foreign_edge_count, store.clock(),
          store.clock() - store.used_bytes()};
}

void CollectorImpl::begin_full_collection() noexcept {
  store.is_collecting_all = true;
  // Whatever is dying still holds others, which would survive the collection.
  store.meter.allow(unlimited);
  while (!store.inbox.empty()) store.inbox.drop_one();
  finish_all();
  collected_all_ = false;
  round_start_ = get_progress();
}

void CollectorImpl::finish_full_collection() noexcept {
  for (unsigned round = 1, allocating_rounds = 0;; ++round) {
    if (!collected_all_) collect_all();
    store.meter.allow(unlimited);
    teardown();
    const std::uint64_t freed_bytes = get_progress().freed_bytes;
    if (store.foreign_edge_count != round_start_.foreign_edge_count) {
      cross_heap.collect_all(/*is_explicit=*/true);
      teardown();
    }
    const Progress now = get_progress();
    const bool has_released =
        now.note_count != round_start_.note_count || now.freed_bytes != freed_bytes;
    if (now.clock != round_start_.clock) ++allocating_rounds;
    if (!has_released || now.freed_bytes == round_start_.freed_bytes ||
        allocating_rounds == max_allocating_rounds) {
      break;
    }
    if (round >= plain_round_count) collect_hidden_chains(store, trial);
    collected_all_ = false;
    round_start_ = get_progress();
  }
  store.is_collecting_all = false;
}

void CollectorImpl::teardown() noexcept {
  WorkBudget& meter = store.meter;
  do {
    if (!store.releases.empty() || !store.parked.empty()) {
      const StageTimer stage{store.profile, "release"};
      store.releases.drain();
    }
    trial.advance();
    serve_host();
    store.pins.refresh();
  } while (!store.parked.empty() && !meter.is_exhausted());
  if (!store.source.unmapper.idle() && !meter.is_exhausted()) {
    const StageTimer stage{store.profile, "unmap"};
    const std::size_t granules = meter.left() / WorkBudget::unmap_cost + 1;
    meter.done += WorkBudget::unmap_cost * store.source.unmapper.advance(granules);
  }
}

bool CollectorImpl::has_teardown() const noexcept {
  return trial.is_reclaiming() || !store.releases.empty() || has_host_work() ||
         !store.parked.empty() || !store.source.unmapper.idle();
}

void CollectorImpl::serve_host() noexcept {
  while (!store.meter.is_exhausted() && has_host_work()) {
    const StageTimer stage{store.profile, "callbacks"};
    if (can_deliver_notice()) {
      store.weak_cells.deliver_one();
    } else {
      store.meter.done += WorkBudget::host_call_cost;
      store.inbox.drop_one();
    }
  }
}

bool CollectorImpl::has_host_work() const noexcept {
  return can_deliver_notice() || !store.inbox.empty();
}

// A callback may use its owner, so it waits while any owner could be half destroyed. It also
// comes after its target's finalizer, which may be deferred.
// The owner may also be garbage that the callback revives through a raw pointer, which a survey
// would miss once it has begun to read counts.
bool CollectorImpl::can_deliver_notice() const noexcept {
  if (sliced_trial.phase() == SlicedTrial::Phase::mark ||
      sliced_trial.phase() == SlicedTrial::Phase::doubt ||
      sliced_trial.phase() == SlicedTrial::Phase::validate)
    return false;
  return store.weak_cells.has_notices() && store.releases.empty() &&
         store.awaiting_finalizer.empty() && !store.finalizers.running() &&
         store.atomic_status == TrialStatus::open && store.trial_set.status == TrialStatus::open;
}

}  // namespace cyclegc::detail
