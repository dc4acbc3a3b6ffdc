#include "collect/cross_heap.hpp"

#include <algorithm>

#include "collect/edges.hpp"
#include "cyclegc/detail/saturating.hpp"

namespace cyclegc::detail {
namespace {

using ForeignScope = ObjectStore::ForeignScope;

constexpr std::size_t max_seed_count = 64;
constexpr Work min_trial_work = 256;
constexpr Work max_trial_work = 4096;
constexpr Work failure_work_per_candidate = 16;
constexpr Work reclamation_cost = 8;
constexpr std::size_t min_growth_bytes = std::size_t{4} << 20;

}  // namespace

void CrossHeapCollector::add_candidates(Batch objects, std::size_t max_count) noexcept {
  if (candidates_.empty()) {
    if (!candidates_.reserve(max_count)) return;
    failure_budget_ = 4 * max_trial_work;
  }
  store_.source.unmapper.is_suspended = true;
  for (Object* const object : objects) {
    if (!candidates_.is_full()) candidates_.push(object);
  }
  failure_budget_ += failure_work_per_candidate * objects.size();
}

bool CrossHeapCollector::advance() noexcept {
  const WorkBudget& meter = store_.meter;
  for (bool is_first = true; !candidates_.empty(); is_first = false) {
    // Uncounted roots would have to be scanned again after each finalizer.
    if (failure_budget_ == 0 || store_.releases.parks()) {
      has_unresolved_edges = true;
      break;
    }
    if (meter.is_exhausted() || (!is_first && meter.left() < meter.slice / 2)) return false;
    try_candidates();
  }
  candidates_.clear();
  return true;
}

void CrossHeapCollector::try_candidates() noexcept {
  WorkBudget& meter = store_.meter;
  const Work start = meter.done;
  const Work work = std::clamp(meter.slice / 6, min_trial_work, max_trial_work);
  if (!trial_.open(work / 2)) {
    failure_budget_ = 0;
    return;
  }
  const std::size_t end = candidates_.size();
  const std::size_t begin = end - std::min(end, seed_count_);
  for (Object* const object : candidates_.elements().subspan(begin)) {
    if (store_.contains_object(object) && trial_.can_admit(*object)) trial_.admit(*object);
  }
  meter.done += end - begin + WorkBudget::cache_miss_cost;
  store_.foreign_scope = ForeignScope::automatic;
  trial_.gather(start + work, work);
  trial_.separate();
  const bool was_truncated = trial_.was_truncated();
  if (reclaim_garbage() == 0) failure_budget_ = saturating_sub(failure_budget_, meter.done - start);

  // Fewer seeds leave each more room.
  if (was_truncated && seed_count_ != 1) {
    seed_count_ /= 2;
    return;
  }
  has_unresolved_edges |= was_truncated;
  if (!was_truncated) seed_count_ = std::min(2 * seed_count_, max_seed_count);
  candidates_.truncate(begin);
}

bool CrossHeapCollector::is_full_trial_due() noexcept {
  const std::size_t used_bytes = store_.used_bytes();
  base_bytes_ = std::min(base_bytes_, used_bytes);
  return has_unresolved_edges && store_.has_incoming_edges &&
         used_bytes - base_bytes_ >= std::max(base_bytes_ / 2, min_growth_bytes);
}

void CrossHeapCollector::collect_all(bool is_explicit) noexcept {
  has_unresolved_edges = false;
  store_.settle_claims();
  // How much of the other heaps this one reaches is known only when it has all fitted.
  std::size_t capacity = 2 * store_.usage().cell_bytes / min_cell_size + max_trial_work;
  for (; !store_.releases.parks() && trial_.open(capacity); capacity *= 8) {
    for_each_object(store_, [this](Object& object) {
      if (trial_.can_admit(object)) trial_.admit(object);
    });
    store_.foreign_scope = is_explicit ? ForeignScope::all : ForeignScope::automatic;
    trial_.prove_with_closure(0);
    const bool has_fitted = trial_.room() != 0;
    if (trial_.tried() != 0) {
      const Object& sample =
          *(trial_.dead() != 0 ? trial_.get_dead_objects() : trial_.survivors()).front();
      store_.meter.overrun = {PauseReason::doubtful_structure, header(sample).type()};
    }
    reclaim_garbage();
    if (has_fitted) break;
  }
  base_bytes_ = store_.used_bytes();
}

// Ends the trial, and takes its garbage through the order of death in one piece. `Teardown` cannot,
// because the objects belong to several heaps.
std::size_t CrossHeapCollector::reclaim_garbage() noexcept {
  const ForeignScope scope = std::exchange(store_.foreign_scope, ForeignScope::none);
  if (!take_garbage()) return 0;
  const std::size_t count = garbage_.size();
  {
    const ReleaseScope hold{store_.releases};
    bool has_finalizers = false;
    for (const Object* const object : garbage_.elements()) {
      has_finalizers |= header(*object).has(Header::finalizable);
      while (header(*object).has(Header::attached) &&
             !store_of(*object).weak_cells.clear_some(*object)) {
      }
    }
    if (has_finalizers) {
      for (Object* const object : garbage_.elements()) {
        if (header(*object).has(Header::finalizable))
          store_of(*object).finalizers.finalize(*object);
      }
      store_.foreign_scope = scope;
      prove_again();
    }
    destroy_garbage();
  }
  store_.meter.done += reclamation_cost * count;
  store_.releases.drain();
  return count;
}

// Each object is held, in the state that makes it dying to its own heap.
bool CrossHeapCollector::take_garbage() noexcept {
  const bool has_garbage = trial_.dead() != 0 && garbage_.reserve(trial_.dead());
  if (has_garbage) {
    for (Object* const object : trial_.get_dead_objects()) garbage_.push(object);
  }
  trial_.abort_trial();
  for (Object* const object : garbage_.elements()) {
    retain(*object);
    header(*object).enter(State::queued);
  }
  return has_garbage;
}

void CrossHeapCollector::prove_again() noexcept {
  // A heap that cannot be traced now keeps its objects, and so does one with no memory.
  const bool is_open = trial_.open(garbage_.size());
  for (Object* const object : garbage_.elements()) {
    header(*object).enter(State::plain);
    if (is_open && !is_immortal(*object)) {
      --header(*object).count;
      trial_.admit(*object);
    }
  }
  if (is_open) trial_.prove();
  store_.foreign_scope = ForeignScope::none;
  if (!is_open) {
    for (const Object* const object : garbage_.elements()) release(*object);
  }
  garbage_.truncate(0);
  if (is_open) static_cast<void>(take_garbage());
}

void CrossHeapCollector::destroy_garbage() noexcept {
  for (Object* const object : garbage_.elements()) {
    header(*object).bits &= ~Header::finalizable;  // Re-arming counts only for the resurrected.
    while (!store_of(*object).ephemerons.erase_some(*object)) {
    }
    for_each_edge(*object, /*takes=*/true, [](const Object& target) { release(target); });
  }
  for (Object* const object : garbage_.elements()) {
    header(*object).enter(State::plain);
    release(*object);
  }
  garbage_.clear();
}

}  // namespace cyclegc::detail
