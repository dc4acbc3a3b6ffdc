#include "collect/sliced_trial.hpp"

#include <array>

namespace cyclegc::detail {
namespace {

// Surveys that defer roots from their start, after one that saw a weak fetch.
constexpr unsigned polling_trial_count = 8;

constexpr std::array stage_names{
    "survey_idle", "survey_select", "survey_enrol",    "survey_count", "survey_gather",
    "survey_mark", "survey_doubt",  "survey_teardown", "survey_retry", "survey_validate"};
static_assert(stage_names.size() == static_cast<std::size_t>(SlicedTrial::Phase::validate) + 1);

}  // namespace

void SlicedTrial::start(std::uint64_t clock, bool sliced) noexcept {
  since_ = clock;
  sliced_ = sliced;
  is_second_proof_ = false;
  enrolled_count_ = marked_count_ = 0;
  flags_ = set_.gained_flags = 0;
  has_unbarriered_edges_ = false;
  reclaimer_.found = {.covers_heap = clock != UINT64_MAX};

  start_clock_ = store_.clock();
  // A structure that reaches into older pages looks held, whatever is deferred.
  defers_all_ = (clock == 0 && store_.used_bytes() > min_deferring_bytes_) ||
                (has_found_polled_garbage_ && (clock == 0 || clock == UINT64_MAX));
  set_.deferral_on_fetch = !sliced       ? RootDeferral::none
                           : defers_all_ ? RootDeferral::all
                                         : RootDeferral::drops;
  if (sliced && polling_trials_left_ != 0) set_.root_deferral = set_.deferral_on_fetch;
  set_.has_deferred_drop = validation_set.has_found_polled_garbage = false;
  set_.fetch_count = set_.repeated_fetch_count = handled_fetch_count_ = 0;
  set_.shaded_count = 0;
  store_.pages.cursor = store_.pages.front();
  phase_ = Phase::select;
}

void SlicedTrial::start_from_suspects() noexcept {
  start(UINT64_MAX, /*sliced=*/true);
  suspects_left_ = std::exchange(store_.candidates.suspicions, 0);
  max_enrolled_count_ = store_.used_bytes() / min_cell_size;
  enter(Phase::gather);
}

void SlicedTrial::advance() noexcept {
  while (phase_ != Phase::idle && !store_.meter.is_exhausted() && step()) {
  }
}

void SlicedTrial::enter(Phase phase) noexcept {
  phase_ = phase;
  set_.is_growing = phase == Phase::enrol || phase == Phase::gather;
  cursor_.rewind();
  whitened_page_ = nullptr;
}

// False if the slice should end early.
bool SlicedTrial::step() noexcept {
  const StageTimer stage{store_.profile, stage_names[static_cast<std::size_t>(phase_)]};
  switch (phase_) {
    case Phase::select:
      if (select()) enter(Phase::enrol);
      break;
    case Phase::enrol:
      if (is_second_proof_ ? enrol_again() : enrol()) enter(Phase::count);
      break;
    case Phase::count:
      if (count()) enter(Phase::mark);
      break;
    case Phase::gather:
      if (gather()) enter(Phase::mark);
      break;
    case Phase::mark:
      if (mark()) end_marking();
      break;
    case Phase::doubt:
      if (separate_regions()) begin_reclamation();
      break;
    case Phase::teardown:
      reclaim();
      break;
    case Phase::retry:
      if (validation_set.advance(reclaimer_.found, start_clock_))
        return cross_heap_.advance() && finish();
      if (!validation_set.needs_validation()) return false;
      validator_.start(validation_set.get_last_region(), validation_set.record_last_region());
      phase_ = Phase::validate;
      break;
    case Phase::validate:
      validate();
      break;
    case Phase::idle:
      break;
  }
  return true;
}

// Lookups in a large cache seldom repeat, but polling does.
bool SlicedTrial::has_repeated_fetches() const noexcept {
  return set_.repeated_fetch_count > set_.fetch_count / 4;
}

void SlicedTrial::end_marking() noexcept {
  enter(Phase::doubt);
  handled_fetch_count_ = set_.fetch_count;
  marked_before_late_fetches_ = marked_count_;
  if (set_.fetch_count == 0 && !set_.has_deferred_drop) end_deferral();
  seeds_ = set_.root_deferral == RootDeferral::all     ? Seeds::changed
           : set_.root_deferral == RootDeferral::drops ? Seeds::fetched
                                                       : Seeds::unbarriered;
  if (seeds_ == Seeds::unbarriered) {
    end_deferral();
    if (!sliced_ || !has_unbarriered_edges_) begin_reclamation();
  }
}

void SlicedTrial::validate() noexcept {
  const RegionValidator::Result result = validator_.advance();
  if (result == RegionValidator::Result::paused) return;
  const bool is_dead = result == RegionValidator::Result::dead;
  validation_set.end_validation(is_dead);
  phase_ = is_dead ? Phase::teardown : Phase::retry;
  if (is_dead) reclaimer_.begin(validator_.get_flags() | set_.gained_flags);
}

void SlicedTrial::end_deferral() noexcept {
  set_.root_deferral = set_.deferral_on_fetch = RootDeferral::none;
}

void SlicedTrial::begin_reclamation() noexcept {
  phase_ = Phase::teardown;
  reclaimer_.covers_heap = reclaimer_.found.covers_heap;
  const std::uint32_t flags = flags_ | set_.gained_flags;
  reclaimer_.begin(is_second_proof_ ? flags & ~Header::finalizable : flags);
}

void SlicedTrial::reclaim() noexcept {
  using Progress = decltype(reclaimer_)::Progress;
  const Progress progress = reclaimer_.advance();
  if (progress == Progress::finished) phase_ = Phase::retry;
  if (progress == Progress::needs_proof) {
    is_second_proof_ = true;
    enter(Phase::enrol);
  }
}

bool SlicedTrial::finish() noexcept {
  if (!cursor_.clear()) return false;
  store_.source.unmapper.is_suspended = false;
  const bool was_polled = set_.fetch_count != 0;
  if (was_polled && since_ == 0) had_repeated_fetches_ = has_repeated_fetches();
  if (was_polled && defers_all_) {
    has_found_polled_garbage_ = validation_set.has_found_polled_garbage;
    if (since_ == 0)
      min_deferring_bytes_ = has_found_polled_garbage_ ? 0 : store_.used_bytes() / 4 * 5;
  }
  // Roots made before the first fetch, or by a late one, may have kept garbage. The result is then
  // no measure of the live heap.
  if (was_polled && (polling_trials_left_ == 0 ||
                     (set_.fetch_count != handled_fetch_count_ &&
                      marked_count_ - marked_before_late_fetches_ > enrolled_count_ / 16))) {
    reclaimer_.found.covers_heap = false;
  }
  // A survey that fits between two polls does not show that they have stopped.
  polling_trials_left_ =
      was_polled ? polling_trial_count : polling_trials_left_ - std::min(polling_trials_left_, 1U);
  ++finished;
  if (since_ == 0) ++finished_full;
  phase_ = Phase::idle;
  return true;
}

}  // namespace cyclegc::detail
