#include "schedule/scheduler.hpp"

#include <algorithm>

#include "cyclegc/detail/saturating.hpp"
#include "roots/stack_snapshot.hpp"
#include "schedule/raised.hpp"

namespace cyclegc::detail {
namespace {

// Parked objects wait for this much allocation, which leaves their cells still in the cache.
constexpr std::uint64_t least_bytes_per_scan = std::uint64_t{128} << 10;
// What keeps scans to a small share of the time.
constexpr std::uint64_t bytes_per_scan_work = 32;
constexpr Work slice_work_per_scan_work = 4;
constexpr std::uint64_t min_bytes_per_scan_work = 4;

constexpr std::size_t entry_frames = 1024;

}  // namespace

Scheduler::Scheduler(CollectorImpl& impl, const Config& config, std::unique_ptr<Policy> policy)
    : log(impl.store),
      impl_(impl),
      store_(impl.store),
      config_(config),
      policy_(std::move(policy)) {
  if (config.roots != RootMode::counted) roots_ = std::make_unique<RootScanner>(store_, config);
  store_.finish_slowly = store_.keeps_lists = needs_.lists;
  store_.measures_malloc_memory = store_.candidates.queues_fresh_cells = needs_.notes;
  store_.candidates.queues_resources_separately = needs_.resource_notes;
  store_.unfrozen_list = static_cast<std::size_t>(needs_.unfrozen_list) < list_count
                             ? needs_.unfrozen_list
                             : young_list;
  store_.meter.slice = store_.releases.budget =
      std::clamp<Work>(needs_.release_budget, 1, unlimited);
  set_limit(config.memory_limit);
  arm();
  check_trigger();
}

bool Scheduler::can_pause() const noexcept {
  return !pausing_ && no_collect_scopes == 0 && !store_.orphaned && !store_.releases.held() &&
         (closing_ || !ReleaseQueue::held_on_thread()) && (!roots_ || roots_->can_scan());
}

bool Scheduler::accepts_foreign_trial(bool is_explicit) const noexcept {
  const bool is_automatic =
      store_.orphaned || (enabled && config_.safepoint == SafepointMode::allocation);
  return (is_explicit || is_automatic) && !pausing_ && no_collect_scopes == 0 &&
         !store_.releases.held() && !store_.releases.parks() &&
         store_.atomic_status == TrialStatus::open;
}

void Scheduler::adjust_external(std::ptrdiff_t bytes) noexcept {
  store_.adjust_external(bytes);
  accrue_debt();
  if (bytes <= 0 || !pause_due() || store_.pause_requested.load(std::memory_order_relaxed)) return;
  // The objects that own these bytes may be too few to have used up a claim, and been queued.
  store_.settle_claims();
  if (roots_) scan_trigger_ = std::min(scan_trigger_, store_.clock());
  if (enabled && needs_.slices) clock_trigger_ = std::min(clock_trigger_, store_.clock());
  first_trigger_ = std::min(clock_trigger_, scan_trigger_);
  store_.request_safepoint();
}

void Scheduler::record_container_growth() noexcept {
  if (!store_.pause_requested.load(std::memory_order_relaxed) || !enabled ||
      config_.safepoint != SafepointMode::allocation || !can_pause()) {
    return;
  }
  // The growth may have begun a slice's interval before the pause was requested.
  bytes_before_container_growth_ = std::min<std::size_t>(
      bytes_before_container_growth_,
      saturating_sub<std::size_t>(store_.used_bytes(), 2 * debt_window_bytes));
  store_.largest_allocation =
      std::max(store_.largest_allocation, store_.used_bytes() - bytes_before_container_growth_);
}

void Scheduler::accrue_debt() noexcept {
  const std::uint64_t clock = store_.clock();
  const std::uint64_t bytes = saturating_sub(clock, std::exchange(debt_clock_, clock));
  if (holding()) {
    store_.critical_bytes += bytes;
  } else {
    store_.releases.accrue_debt(bytes);
  }
}

// With uncounted roots, the host may store a new object in a root only after the guarded region.
void Scheduler::resume_collection() noexcept {
  if (roots_ || config_.safepoint != SafepointMode::allocation ||
      !store_.pause_requested.load(std::memory_order_relaxed)) {
    return;
  }
  store_.call_host("the policy", {}, [this] { safepoint(); });
}

// The program may be in the middle of an operation on a standard container.
void Scheduler::safepoint(bool is_explicit) {
  if (can_pause()) StackSnapshot::run([&] { serve_requests(is_explicit); });
}

void Scheduler::serve_requests(bool is_explicit) {
  store_.pause_requested.store(false, std::memory_order_relaxed);
  store_.finish_slowly = store_.keeps_lists;
  bytes_before_container_growth_ = SIZE_MAX;
  const std::uint64_t pauses = log.totals().pauses;
  if (postponed_) {
    pause(*postponed_);
  } else if (enabled && store_.used_bytes() > limit_trigger_) {
    pause({PauseReason::limit});
  } else if (triggered()) {
    if (config_.stress || store_.largest_allocation >= min_large_allocation) store_.settle_claims();
    pause({PauseReason::trigger});
  } else if (scan_due()) {
    const Raised pausing{pausing_};
    release_slice();
    ask_again();
  } else if (!holding()) {
    serve_host(is_explicit);
  }
  if (trim_postponed_) trim();
  // Two pauses in a row would feel like one long one.
  const bool free_turn = log.totals().pauses == pauses || page_return_.overdue();
  if (free_turn && !holding() && page_return_.due()) return_pages(PauseReason::trigger);
}

std::size_t Scheduler::collect(Request request) {
  // The frames from here to the pause are scanned, and lie where the host's last call was.
  if (roots_ && config_.clear_stack) os::clear_stack(entry_frames);
  return collect_or_postpone(request);
}

[[gnu::noinline]] std::size_t Scheduler::collect_or_postpone(Request request) {
  if (!can_pause()) {
    if (!postponed_ || postponed_->generation < request.generation) postponed_ = request;
    store_.request_safepoint();
    return 0;
  }
  const std::uint64_t before = store_.freed_objects();
  store_.settle_claims();
  pause(request);
  return store_.freed_objects() - before;
}

void Scheduler::pause(Request request) {
  with_roots([this, request] { run_pause(request); });
}

[[gnu::noinline]] void Scheduler::run_pause(Request request) {
  const bool full = request.is_explicit() && request.generation == Request::oldest_generation;
  if (postponed_ && request.is_explicit() && request.generation >= postponed_->generation) {
    postponed_.reset();
  }
  const Raised pausing{pausing_};
  if (before_pause) before_pause();
  const std::uint64_t surveys = impl_.sliced_trial.finished;
  if (!collector_.surveying()) survey_began_ = store_.clock();
  log.begin();
  store_.pins.refresh();
  if (full) {
    impl_.begin_full_collection();
  } else if (!needs_.slices && !store_.parked.empty()) {
    collector_.teardown();  // Cheaper than the trial that would find them.
  }
  Outcome outcome;
  store_.call_host("the policy", {}, [&] { outcome = ask_policy(request); });
  impl_.drop_proof();
  if (full) {
    impl_.finish_full_collection();
    arm_limit();
  } else {
    if (!needs_.slices) collector_.teardown();
    collect_across_heaps();
  }
  store_.critical_bytes = store_.largest_allocation = 0;
  log.end(request.reason, outcome);
  arm();
  settle_after_pause(impl_.sliced_trial.finished != surveys);
  if (config_.stress) check_trigger();
  ask_again();
  if (after_pause) after_pause();
}

// Only when nothing else is under way does the heap's size say that such cycles may be the cause.
void Scheduler::collect_across_heaps() noexcept {
  if (!impl_.cross_heap.has_unresolved_edges || collector_.surveying() ||
      impl_.trial.is_reclaiming() || !impl_.cross_heap.is_full_trial_due()) {
    return;
  }
  const StageTimer stage{store_.profile, "trial"};
  store_.meter.allow(unlimited);
  impl_.cross_heap.collect_all(/*is_explicit=*/false);
}

Outcome Scheduler::ask_policy(Request request) {
  const Work start = store_.meter.done;
  Outcome outcome = policy_->pause(collector_, request);
  if (extra_slices_ == 0 || request.reason != PauseReason::trigger) return outcome;
  outcome.budget *= static_cast<std::int64_t>(1 + extra_slices_);
  const auto affordable = [&] {
    return static_cast<std::int64_t>(store_.meter.done - start) < outcome.budget;
  };
  for (auto left = extra_slices_; left != 0 && affordable(); --left) {
    impl_.drop_proof();
    policy_->pause(collector_, request);
  }
  return outcome;
}

void Scheduler::finish_work() noexcept {
  const Raised pausing{pausing_};
  if (before_pause) before_pause();
  with_roots([this] {
    store_.pins.refresh();
    impl_.finish_all();
  });
  if (after_pause) after_pause();
}

void Scheduler::scan_roots() noexcept {
  const Raised pausing{pausing_};
  with_roots([this] { store_.pins.refresh(); });
}

void Scheduler::serve_host(bool is_explicit) noexcept {
  const Raised pausing{pausing_};
  store_.meter.allow(store_.releases.budget);
  if (!needs_.slices && !roots_) {
    impl_.teardown();
  } else if (owes_teardown() || (is_explicit && !store_.releases.empty())) {
    release_slice();
  } else {
    impl_.serve_host();
  }
  ask_again();
}

void Scheduler::release_slice() noexcept {
  with_roots([this] {
    log.begin();
    store_.pins.refresh();
    release_payment_ = store_.releases.get_payment();
    store_.meter.allow(saturating_mul(release_payment_, 1 + extra_slices_));
    impl_.teardown();
    end_release();
  });
  arm_scan();
}

bool Scheduler::owes_teardown() const noexcept {
  return (!enabled || store_.weak_cells.has_notices()) &&
         (!store_.releases.empty() || impl_.trial.is_reclaiming());
}

// `make` hears this only at its next claim, so that the slices do not run back to back.
void Scheduler::ask_again() noexcept {
  if (!impl_.has_host_work() && !owes_teardown() && store_.releases.empty()) return;
  store_.pause_requested.store(true, std::memory_order_relaxed);
  if (config_.stress) store_.request_safepoint();
}

void Scheduler::arm() {
  Trigger trigger = config_.stress ? Trigger{.bytes = 0} : policy_->next_trigger(collector_);
  if (roots_ && !config_.stress) trigger = spaced_for_scans(trigger);
  armed_at_ = store_.clock();
  young_trigger_ = trigger.young_count;
  // A pause that was due with nothing allocated would keep `idle` busy for ever.
  const std::uint64_t bytes = std::max<std::uint64_t>(trigger.bytes, 1);
  clock_trigger_ =
      config_.stress || trigger.is_immediate ? 0 : saturating_add(store_.clock(), bytes);
  resource_trigger_ =
      saturating_add(store_.resource_count, std::max<std::uint64_t>(trigger.resource_count, 1));
  arm_scan();
  if (trigger.is_immediate) check_trigger();
}

// Every pause scans all the roots, so where there are many, pauses are fewer and each does more.
Trigger Scheduler::spaced_for_scans(Trigger trigger) noexcept {
  const Work scan = roots_->last_scan_work();
  const Work slice = store_.releases.budget;
  extra_slices_ = (slice_work_per_scan_work * scan + slice / 4 * 3) / slice;
  trigger.bytes =
      std::max(saturating_mul(trigger.bytes, 1 + extra_slices_), min_bytes_per_scan_work * scan);
  trigger.resource_count = saturating_mul(trigger.resource_count, 1 + extra_slices_);
  trigger.young_count = std::max<std::uint64_t>(trigger.young_count, scan);
  return trigger;
}

void Scheduler::arm_scan() noexcept {
  if (roots_) {
    // Where no trigger will come back for what a slice has left, the next claim does.
    const bool behind = !enabled && !store_.parked.empty();
    const std::uint64_t usual =
        least_bytes_per_scan + bytes_per_scan_work * roots_->last_scan_work();
    scan_trigger_ = store_.clock() + (behind ? 1 : usual);
  }
  first_trigger_ = std::min(clock_trigger_, scan_trigger_);
}

void Scheduler::cascade_began() noexcept {
  if (pausing_ || log.measuring() || !needs_.slices) return;
  release_payment_ = store_.releases.get_payment();
  log.begin();
}

void Scheduler::cascade_ended() noexcept {
  if (pausing_ || !log.measuring()) return;
  const Raised pausing{pausing_};
  end_release();
  if (!store_.releases.empty() && !roots_) {
    // The backlog is owed work from now on, however far off the policy's trigger is.
    clock_trigger_ =
        std::min(clock_trigger_, store_.clock() + store_.releases.budget / release_work_per_byte);
    first_trigger_ = std::min(first_trigger_, clock_trigger_);
  }
  ask_again();
}

void Scheduler::end_release() noexcept {
  log.end(PauseReason::trigger, {.kind = PauseKind::release,
                                 .budget = static_cast<std::int64_t>(release_payment_),
                                 .lengthened = release_payment_ > store_.releases.budget});
}

void Scheduler::close() noexcept {
  store_.meter.slice = store_.releases.budget = unlimited;
  needs_.slices = false;
  store_.limit = SIZE_MAX;
  enabled = false;
  log.observer = nullptr;
  limit_handler = nullptr;
  if (roots_) roots_->close();
}

void Scheduler::end_parking() noexcept {
  if (!roots_ || pausing_ || store_.releases.held()) return;
  const Raised pausing{pausing_};
  with_roots([this] {
    store_.meter.allow(unlimited);
    store_.releases.drain();
  });
  store_.releases.set_parking(false);
}

}  // namespace cyclegc::detail
