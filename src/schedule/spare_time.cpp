// The part of the scheduler that uses the time a host offers, and spares the time it cannot.

#include <algorithm>

#include "schedule/idle_rules.hpp"
#include "schedule/raised.hpp"
#include "schedule/scheduler.hpp"

namespace cyclegc::detail {

// The collection near the memory limit is left to a safe point: no pause offered here would end it.
bool Scheduler::work_under_way() const {
  return postponed_ || impl_.has_teardown() || policy_->has_work(collector_) ||
         (enabled && policy_wants_pause(clock_trigger_) && !config_.stress && !needs_.slices);
}

bool Scheduler::has_work() const { return work_under_way() || policy_->may_find_more(collector_); }

void Scheduler::offer_pause(PauseReason reason, Initiative initiative) {
  pause(postponed_.value_or(Request{.reason = reason, .initiative = initiative}));
  store_.settle_claims();
}

bool Scheduler::step(Clock::time_point deadline) {
  store_.settle_claims();
  if (!can_pause()) return false;
  do {
    offer_pause(PauseReason::step, Initiative::search_all);
  } while (can_pause() && has_work() && Clock::now() < deadline);
  return can_pause() && has_work();
}

bool Scheduler::idle(Clock::time_point deadline) {
  store_.settle_claims();
  const bool quiet = activity() == activity_after_idle_;
  // Once in a call, in case the policy's progress does not fall.
  bool collected_early = false;
  while (can_pause()) {
    const Clock::time_point now = Clock::now();
    page_return_.observe_idle(now);

    const IdleAction action = choose_idle_action(
        {.time_left = std::max(deadline, now) - now,
         .work_under_way = work_under_way(),
         .collection_near = !collected_early && collection_near(),
         .collection_time = needs_.slices ? Clock::duration{} : mean_collection(log.totals()),
         .worth_searching = quiet && policy_->may_find_more(collector_),
         .pages_to_return = page_return_.has_work()});
    switch (action) {
      case IdleAction::carry_on:
        // One search can be far cheaper than trying each note of a large structure.
        offer_pause(PauseReason::idle, quiet ? Initiative::search_all : Initiative::none);
        break;
      case IdleAction::collect_early:
        collected_early = true;
        offer_pause(PauseReason::idle, Initiative::collect_early);
        break;
      case IdleAction::search_all:
        offer_pause(PauseReason::idle, Initiative::search_all);
        break;
      case IdleAction::return_pages:
        return_pages(PauseReason::idle);
        break;
      case IdleAction::stop:
        activity_after_idle_ = activity();
        return has_work() || page_return_.has_work();
    }
  }
  return false;
}

std::optional<std::chrono::nanoseconds> Scheduler::next_idle_work() {
  store_.settle_claims();
  if (has_work() || page_return_.has_work()) return std::chrono::nanoseconds{};
  return page_return_.wait(Clock::now());
}

double Scheduler::progress() const {
  if (const std::optional<double> own = policy_->progress(collector_)) return *own;
  const auto share = [](std::uint64_t done, std::uint64_t whole) {
    return static_cast<double>(done) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
  };
  const std::uint64_t allocated = store_.clock() - std::min(store_.clock(), armed_at_);
  return std::max(
      young_trigger_ == UINT64_MAX ? 0 : share(store_.lists.young_count, young_trigger_),
      clock_trigger_ == UINT64_MAX
          ? 0
          : share(allocated, clock_trigger_ - std::min(clock_trigger_, armed_at_)));
}

bool Scheduler::collection_near() const { return 100 * progress() >= config_.idle_threshold; }

bool Scheduler::collect_if(double fraction) {
  store_.settle_claims();
  if (!can_pause()) return false;
  if (const double done = progress(); done == 0 || done < fraction) return false;
  const std::uint64_t surveys = impl_.sliced_trial.finished;
  offer_pause(PauseReason::idle, Initiative::collect_early);
  while (can_pause() && collector_.surveying() && impl_.sliced_trial.finished == surveys &&
         policy_->has_work(collector_)) {
    offer_pause(PauseReason::idle, Initiative::none);
  }
  return true;
}

void Scheduler::return_pages(PauseReason reason) noexcept {
  const Raised pausing{pausing_};
  log.begin();
  const Work budget = page_return_.slice();
  log.end(reason, {.kind = PauseKind::page_return, .budget = static_cast<std::int64_t>(budget)});
}

std::size_t Scheduler::trim() noexcept {
  trim_postponed_ = !can_pause();
  if (trim_postponed_) {
    store_.request_safepoint();
    return 0;
  }
  store_.close_empty_pages();
  const std::size_t retained = store_.source.retained_bytes();
  if (retained == 0) return 0;
  const Raised pausing{pausing_};
  log.begin();
  page_return_.trim();
  log.end(PauseReason::manual, {.kind = PauseKind::page_return});
  return retained;
}

void Scheduler::begin_critical() {
  if (critical_phases_++ != 0) return;
  const bool up_to_date = !past_trigger() && !work_under_way();
  settle_at(up_to_date ? store_.used_bytes() : std::min(settled_bytes_, store_.used_bytes()));
}

void Scheduler::end_critical() noexcept {
  if (--critical_phases_ != 0) return;
  settle_at(settled_bytes_);
  ask_again();
  check_trigger();
}

void Scheduler::settle_after_pause(bool survey_ended) {
  const std::size_t used = store_.used_bytes();
  if (!work_under_way()) {
    settle_at(used);
  } else if (survey_ended) {
    // What was allocated meanwhile may all be garbage, and must not earn another allowance.
    const std::size_t surveyed = used - std::min(used, store_.clock() - survey_began_);
    settle_at(std::clamp(settled_bytes_, surveyed, used));
  }
}

void Scheduler::settle_at(std::size_t bytes) noexcept {
  settled_bytes_ = bytes;
  hold_below_ =
      critical_phases_ == 0 ? 0 : critical_ceiling(bytes, config_.critical_allowance, store_.limit);
}

}  // namespace cyclegc::detail
