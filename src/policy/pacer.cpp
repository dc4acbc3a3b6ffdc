#include "policy/pacer.hpp"

#include <algorithm>
#include <utility>

#include "cyclegc/detail/saturating.hpp"

namespace cyclegc::detail {
namespace {

constexpr std::uint64_t min_headroom = std::uint64_t{4} << 20;
// An embedder may have thousands of heaps this small, and cannot give each `min_headroom`.
constexpr std::uint64_t tiny_heap_bytes = std::uint64_t{256} << 10;
constexpr std::uint64_t min_tiny_growth = std::uint64_t{16} << 10;

// In sixteenths of the headroom. The goal leaves a margin for an estimate that is too low.
constexpr std::uint64_t goal_share = 30;
constexpr std::uint64_t min_runway_share = 4;
constexpr std::uint64_t max_runway_share = 12;
constexpr std::uint64_t min_recent_interval_share = 8;
constexpr std::uint64_t max_recent_interval_share = 14;
constexpr std::uint64_t preferred_duration_share = 2;
constexpr std::uint64_t age_margin_share = 4;

// A trial of all pages starts early enough to need no more, so that its slices stay apart.
constexpr double preferred_work_ratio = 3;

// A heap that does not grow gets a trial of all pages after allocating this many times its size.
constexpr std::uint64_t max_turnover = 8;
constexpr std::uint64_t sample_divisor = 8;
// A trial that traces this fraction of the live bytes, leaves included, gets the longest interval.
constexpr std::uint64_t costly_divisor = 3;
// A trial has a high yield if more than this fraction of what it covers is garbage.
constexpr std::uint64_t yield_divisor = 16;
// After this many trials in a row with next to no garbage, suspects do not rule out a sample.
constexpr std::uint64_t max_empty_trials = 3;
constexpr std::uint64_t empty_divisor = 256;

double to_real(std::uint64_t count) noexcept { return static_cast<double>(count); }

std::uint64_t extend_empty_streak(std::uint64_t count, const SurveyReport& report) noexcept {
  return report.dead_bytes > report.enrolled_bytes / empty_divisor ? 0 : count + 1;
}

}  // namespace

// Near the memory limit, the goal is the limit.
std::uint64_t Pacer::get_headroom() const noexcept {
  const std::uint64_t available =
      std::max(saturating_sub(now_.limit, surviving_bytes_), now_.limit / 32);
  const std::uint64_t usual =
      std::max(min_headroom, saturating_mul(live_bytes_ / 100, overhead_percent_));
  return std::max<std::uint64_t>(1024, std::min({usual, available / 2, unlimited / 8}));
}

bool Pacer::is_tiny() const noexcept { return 2 * surviving_bytes_ <= tiny_heap_bytes; }

std::uint64_t Pacer::get_full_trigger() const noexcept {
  const std::uint64_t share = get_headroom() / 16;
  const std::uint64_t goal = live_bytes_ + share * goal_share;
  const auto runway =
      static_cast<std::uint64_t>(to_real(goal) * work_per_byte_ / preferred_work_ratio);
  return goal - std::clamp(runway, share * min_runway_share, share * max_runway_share);
}

std::uint64_t Pacer::get_goal() const noexcept {
  return live_bytes_ + get_headroom() / 16 * goal_share + exempt_bytes_;
}

// Trials that must trace much of the live heap come later.
std::uint64_t Pacer::get_recent_interval() const noexcept {
  const double traced_share = to_real(std::min(costly_divisor * traced_bytes_, surviving_bytes_)) /
                              to_real(surviving_bytes_ + 1);
  return static_cast<std::uint64_t>(
      to_real(get_headroom() / 16) *
      (min_recent_interval_share +
       (max_recent_interval_share - min_recent_interval_share) * traced_share));
}

double Pacer::get_progress(std::uint64_t used_bytes) const noexcept {
  return to_real(saturating_sub(used_bytes, surviving_bytes_)) / to_real(get_recent_interval());
}

Pacer::Plan Pacer::get_recent_plan() const noexcept {
  const std::uint64_t since = saturating_sub(recent_clock_, age_window_);
  return {since == 0 ? Scope::all : Scope::recent, since};
}

std::optional<Pacer::Plan> Pacer::get_due_plan(bool may_sample) const noexcept {
  const std::uint64_t used = now_.used_bytes;
  if (is_near_goal() || (is_tiny() && used >= 2 * live_bytes_ + min_tiny_growth) ||
      saturating_sub(now_.clock, full_clock_) / max_turnover >= std::max(used, get_headroom())) {
    return Plan{Scope::all};
  }
  if (get_progress(used) < 1) return std::nullopt;
  const Plan plan = get_recent_plan();
  if (has_high_yield_ || (!may_sample && empty_trial_count_ < max_empty_trials)) return plan;
  return Plan{Scope::sample, std::max(plan.since, saturating_sub(now_.clock, get_recent_interval() /
                                                                                 sample_divisor))};
}

// Once a trial has exceeded its estimate, a fixed share of its work is assumed to remain.
double Pacer::get_remaining_work() const noexcept {
  if (!scope_) return 0;
  return std::max(to_real(estimated_bytes_) * work_per_byte_ - to_real(work_), to_real(work_) / 2);
}

double Pacer::get_ratio_limit() const noexcept {
  return max_work_ratio *
         std::max(1.0, 50 / to_real(std::max<std::uint64_t>(overhead_percent_, 1)));
}

// The ratio as it was before the last `allocated_bytes`.
double Pacer::get_goal_ratio(std::uint64_t allocated_bytes) const noexcept {
  const double full_work = scope_ == Scope::all ? 0 : to_real(now_.used_bytes) * work_per_byte_;
  const std::uint64_t left = saturating_sub(get_goal(), now_.used_bytes);
  if (left == 0) return get_ratio_limit();
  // What the trial frees must not prolong it, because garbage made meanwhile waits for the next.
  const std::uint64_t window =
      std::max(saturating_sub(left, scope_ ? freed_bytes_ : 0),
               std::min(left, get_headroom() / 16 * preferred_duration_share));
  return std::min(get_ratio_limit(),
                  (get_remaining_work() + full_work) / to_real(window + allocated_bytes));
}

// Garbage that is freed sooner takes less memory, and more of it is still in the cache.
double Pacer::get_work_ratio() const noexcept {
  if (!scope_) return 0;
  const double work = std::max(to_real(estimated_bytes_) * work_per_byte_, to_real(work_));
  return std::max(get_goal_ratio(0),
                  work / to_real(get_headroom() / 16 * preferred_duration_share));
}

Work Pacer::get_overdue_debt() const noexcept { return saturating_sub(debt_, carried_debt_); }

void Pacer::update(const Counters& now, bool is_reachable) noexcept {
  last_allocated_ = saturating_sub(now.clock, now_.clock);
  // An allocation that sets a record was reachable too, and so raises the bound itself.
  const std::uint64_t record_bytes = saturating_sub(now.largest_allocation, largest_allocation_);
  largest_allocation_ += record_bytes;
  const std::uint64_t exempt_bytes =
      is_reachable ? last_allocated_ : record_bytes + now.critical_bytes;
  std::uint64_t allocated = saturating_sub(last_allocated_, exempt_bytes);
  const std::uint64_t growth = saturating_sub(now.used_bytes, now_.used_bytes);
  // Growth with no allocation is `malloc` memory that the running trial has found its objects to
  // own.
  const std::uint64_t found_bytes = saturating_sub(growth, last_allocated_);
  start_bytes_ += found_bytes;
  start_exempt_bytes_ += found_bytes;
  exempt_bytes_ += std::min(exempt_bytes + found_bytes, growth);
  // What has been freed by count already is no reason for a long pause.
  allocated =
      std::min(allocated, std::max(debt_window_bytes, saturating_sub(growth, exempt_bytes)));
  set_used_bytes(now.used_bytes);
  now_ = now;
  if (!scope_) {
    const std::uint64_t delay = std::min(max_interval_, get_headroom() / 4);
    allocated = std::min(allocated, saturating_sub(now.used_bytes, get_full_trigger() + delay));
  }
  charge_bytes(allocated);
}

void Pacer::set_used_bytes(std::uint64_t bytes) noexcept {
  exempt_bytes_ = saturating_sub(exempt_bytes_, saturating_sub(now_.used_bytes, bytes));
  now_.used_bytes = bytes;
  live_bytes_ = std::min(live_bytes_, bytes);
  surviving_bytes_ = std::min(surviving_bytes_, bytes);
}

void Pacer::charge_bytes(std::uint64_t bytes) noexcept {
  const double ratio = get_goal_ratio(bytes);
  debt_ =
      static_cast<Work>(std::min(to_real(debt_) + ratio * to_real(bytes), to_real(unlimited / 2)));
  // One large allocation may wait for slices too, if there is room for another.
  const std::uint64_t window =
      std::max(debt_window_bytes, std::min(bytes, saturating_sub(get_goal(), now_.used_bytes)));
  carried_debt_ =
      std::max(static_cast<Work>(ratio * to_real(window)), std::min(carried_debt_, debt_));
}

void Pacer::begin_trial(Plan plan) noexcept {
  scope_ = plan.scope;
  start_clock_ = now_.clock;
  start_bytes_ = now_.used_bytes;
  freed_bytes_ = 0;
  estimated_bytes_ = std::min(now_.used_bytes, saturating_sub(now_.clock, plan.since));
  work_ = 0;
  start_exempt_bytes_ = exempt_bytes_;
  enrolled_bytes_ = 0;
}

void Pacer::pay_debt(Work work, std::uint64_t freed_bytes, const SurveyReport& report) noexcept {
  debt_ = saturating_sub(debt_, work);
  work_ += work;
  freed_bytes_ += freed_bytes;
  set_used_bytes(saturating_sub(now_.used_bytes, freed_bytes));
  // The report's figure is final once it has stopped growing.
  if (std::exchange(enrolled_bytes_, report.enrolled_bytes) == report.enrolled_bytes ||
      report.enrolled_bytes > estimated_bytes_) {
    estimated_bytes_ = report.enrolled_bytes;
  }
}

void Pacer::end_trial(const SurveyReport& report) noexcept {
  const Scope scope = *std::exchange(scope_, std::nullopt);
  const bool has_high_yield = report.dead_bytes > report.enrolled_bytes / yield_divisor;
  if (scope != Scope::candidates) {
    has_high_yield_ = has_high_yield;
    empty_trial_count_ = extend_empty_streak(empty_trial_count_, report);
  }
  // A sample with garbage settles nothing, so the trial that it stood for follows.
  if (scope != Scope::candidates && (scope != Scope::sample || !has_high_yield)) {
    surviving_bytes_ = std::min(
        saturating_sub(start_bytes_, std::max(freed_bytes_, report.dead_bytes)), now_.used_bytes);
    if (has_high_yield) traced_bytes_ = saturating_sub(report.enrolled_bytes, report.dead_bytes);
    // The margin is for structures that reached further back, and so could not be seen to be dead.
    const std::uint64_t age =
        saturating_sub(std::exchange(recent_clock_, start_clock_), report.oldest_garbage);
    const std::uint64_t margin =
        report.dead_bytes == 0 ? 0 : get_headroom() / 16 * age_margin_share;
    age_window_ = std::max(scope == Scope::all ? 0 : age_window_ - age_window_ / 4, age + margin);
    if (report.covers_heap) {
      // Where there was garbage, much may have been freed outside the trial's own steps. So all
      // that went meanwhile is taken for it, as too high an estimate would break the bound.
      const std::uint64_t old_bytes =
          saturating_sub(now_.used_bytes, saturating_sub(now_.clock, start_clock_));
      live_bytes_ =
          empty_trial_count_ == 0 ? std::min(surviving_bytes_, old_bytes) : surviving_bytes_;
      full_clock_ = start_clock_;
      debt_ = 0;
      exempt_bytes_ = saturating_sub(exempt_bytes_, start_exempt_bytes_);
    }
  }
  if (report.enrolled_bytes > tiny_heap_bytes && work_ != 0) {
    // A large partial trial may show that the heap now costs more to trace.
    const double cost = to_real(work_) / to_real(report.enrolled_bytes);
    if (report.covers_heap) work_per_byte_ = cost;
    if (report.enrolled_bytes > get_headroom() / 8) work_per_byte_ = std::max(work_per_byte_, cost);
  }
  if (!is_near_goal()) debt_ = 0;
  // What was allocated during the trial may already have passed the new goal.
  if (debt_ == 0 && now_.used_bytes >= get_goal() && start_clock_ != now_.clock)
    charge_bytes(last_allocated_);
}

}  // namespace cyclegc::detail
