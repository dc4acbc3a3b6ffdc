// The default collector. A slice shares a fixed budget among reclamation, atomic trials of the
// notes and the sliced trial. Only debt that is overdue makes it longer; see `Pacer`.

#include <algorithm>
#include <array>

#include "cyclegc/detail/saturating.hpp"
#include "cyclegc/policy.hpp"
#include "policy/candidate_queue.hpp"
#include "policy/pacer.hpp"

namespace cyclegc {
namespace {

using detail::CandidateQueue;
using detail::Pacer;
using detail::saturating_sub;
using Scope = Pacer::Scope;

// What a unit of work takes when every step misses the cache. Most take a twentieth of this.
constexpr std::chrono::nanoseconds slowest_unit{12};
constexpr Work min_slice = 32;
// Programs rely on a small structure being destroyed by the drop that frees it.
constexpr Work min_release_budget = 512;

// Slices are this many bytes apart for each unit of their budget, times a power of two.
constexpr std::uint64_t usual_bytes_per_unit = 2;
constexpr int min_interval_shift = -3;
constexpr int max_interval_shift = 2;

// The minimum rates of optional work, in bytes allocated for each token.
constexpr std::uint64_t bytes_per_atomic_unit = 256;
constexpr std::uint64_t bytes_per_overflow_byte = 16;
constexpr std::uint64_t min_overflow_interval = std::uint64_t{128} << 10;
constexpr std::uint64_t overflow_bytes_per_unit = 8;
// Following references costs more for each byte than a walk of whole pages.
constexpr std::uint64_t live_byte_cost = 4;

// Far below the usual limit of 1,024 descriptors. These objects get at least a shallow trial.
constexpr std::uint64_t resources_per_slice = 256;
constexpr Caps min_resource_caps{.seeds = 64, .work = 512};

// Atomic trials and reclamation are cheaper than a search of the heap, but cannot put it off for
// ever.
constexpr unsigned max_search_delay = 64;

class Bounded final : public Policy {
 public:
  explicit Bounded(const Config& config)
      : slice_(config.stress
                   ? min_slice
                   : std::max(min_slice, static_cast<Work>(config.pause_target / slowest_unit))),
        stress_(config.stress),
        pacer_(config.memory_overhead, usual_bytes_per_unit * slice_ << max_interval_shift) {}

  [[nodiscard]] Needs needs() const override {
    return {.notes = true,

            .release_budget = std::max(slice_, min_release_budget),
            .slices = true,
            .resource_notes = true};
  }

  [[nodiscard]] Trigger next_trigger(const Collector& collector) const override {
    const Counters now = collector.counters();
    const std::uint64_t min_interval = usual_bytes_per_unit * slice_ >> -min_interval_shift;
    std::uint64_t interval = min_interval << (interval_shift_ - min_interval_shift);
    if (const double ratio = pacer_.get_work_ratio();
        ratio * static_cast<double>(interval) > static_cast<double>(slice_)) {
      interval = static_cast<std::uint64_t>(static_cast<double>(slice_) / ratio);
    }
    if (was_idle_ && !collector.has_teardown()) {
      // More idle time is likely. Trials must still get the first look before a sliced one starts.
      const std::uint64_t growth = pacer_.get_headroom() / 16 * 7;
      interval =
          std::max(interval, saturating_sub(pacer_.get_surviving_bytes() + growth, now.used_bytes));
    }
    return {.bytes = std::max(interval, min_interval),
            .resource_count = resources_per_slice,
            .is_immediate = pacer_.get_debt() > slice_ || now.release_debt > slice_};
  }

  [[nodiscard]] bool has_work(const Collector& collector) const override {
    return collector.has_teardown() || has_notes(collector) || collector.surveying();
  }

  [[nodiscard]] bool may_find_more(const Collector& collector) const override {
    const Counters now = collector.counters();
    return now.clock != searched_.clock || now.notes != searched_.notes;
  }

  [[nodiscard]] std::optional<double> progress(const Collector& collector) const override {
    return collector.surveying() ? 1 : pacer_.get_progress(collector.counters().used_bytes);
  }

  Outcome pause(Collector& collector, Request request) override {
    const Counters now = collector.counters();
    const std::uint64_t allocated = saturating_sub(now.clock, std::exchange(clock_, now.clock));
    for (CandidateQueue& queue : queues_)
      queue.limiter.add_tokens(allocated / bytes_per_atomic_unit, 4 * slice_);
    overflow_limiter_.add_tokens(allocated / bytes_per_overflow_byte, now.used_bytes / 2);
    // The heap may have finished it, for a full collection or to freeze.
    if (pacer_.get_running_scope() && !collector.surveying()) end_trial(collector);
    pacer_.update(now, /*is_reachable=*/collector.is_quiescent());
    was_idle_ = request.reason == PauseReason::idle;
    if (request.is_explicit()) return {.kind = collect(collector, request.generation)};

    run_slice(collector, stress_ || request.reason != PauseReason::trigger,
              stress_ ? Initiative::search_all : request.initiative);
    // Debt that is left over would be paid by the next pause, which has allocated nothing for it.
    const Work slice_work = collector.counters().work;
    if (now.largest_allocation >= min_large_allocation) {
      for (const NoteKind kind : {NoteKind::fresh, NoteKind::dropped})
        collector.skip_notes(kind, now.largest_allocation / bytes_per_atomic_unit);
    }
    pay_overdue_debt(collector);
    const Work overdue_work = collector.counters().work - slice_work;
    return {.kind = PauseKind::slice,
            .budget = static_cast<std::int64_t>(slice_ + overdue_work),
            .lengthened = overdue_work > slice_ / 2};
  }

 private:
  [[nodiscard]] bool has_notes(const Collector& collector) const {
    return std::ranges::any_of(
        queues_, [&](const CandidateQueue& queue) { return collector.has_notes(queue.kind); });
  }

  static Work get_work_left(const Collector& collector, Work stop) {
    return saturating_sub(stop, collector.counters().work);
  }

  // A slice `is_eager` when the embedder has time to give, and then tries every note.
  void run_slice(Collector& collector, bool is_eager, Initiative initiative) {
    const Counters start = collector.counters();
    const Work stop = start.work + slice_;
    const bool was_running = collector.surveying();
    if (collector.has_teardown()) {
      reclaim(collector,
              std::clamp(start.release_debt, slice_ / 8 * (was_running ? 4 : 5), slice_));
    }

    // Resources go first and the other queues take turns. A sliced trial keeps half or more of what
    // is left.
    const Work left = get_work_left(collector, stop);
    const Work atomic_stop =
        stop - (was_running ? std::clamp(pacer_.get_debt(), left / 2, left - left / 4) : 0);
    std::swap(queues_[1], queues_[2]);
    bool is_behind = false;
    for (CandidateQueue& queue : queues_)
      is_behind |= try_notes(collector, queue, atomic_stop, stop, is_eager);
    is_behind |= collector.has_teardown();

    if (!was_running) begin_due_trial(collector, initiative);
    if (collector.surveying())
      advance_trial(collector, std::max(get_work_left(collector, stop), slice_ / 16));
    // The headroom is too coarse a measure for these, which are soon over.
    is_behind |= collector.surveying() && (pacer_.is_tiny() || followed_candidates_);

    // A slice with little to do is mostly overhead.
    const bool is_light = get_work_left(collector, stop) > slice_ / 4 * 3 && !pacer_.is_tiny();
    interval_shift_ = is_behind ? std::max(std::min(interval_shift_, 0) - 1, min_interval_shift)
                                : std::min(interval_shift_ + 1, is_light ? max_interval_shift : 0);
  }

  void pay_overdue_debt(Collector& collector) {
    if (const Work debt = collector.counters().overdue_release_debt; debt != 0)
      reclaim(collector, debt);
    while (const Work debt = pacer_.get_overdue_debt()) {
      if (!collector.surveying()) begin_trial(collector, {Scope::all});
      advance_trial(collector, debt);
    }
  }

  // True if it left notes that would probably free memory.
  bool try_notes(Collector& collector, CandidateQueue& queue, Work atomic_stop, Work stop,
                 bool is_eager) {
    while (collector.has_notes(queue.kind)) {
      const Work left = get_work_left(collector, stop);
      const bool is_limited = !is_eager && !queue.limiter.has_tokens();
      const bool is_required = queue.kind == NoteKind::resource;
      if (is_limited && !is_required) {
        skip_notes(collector, queue.kind, std::max(left / 2, slice_ / 16));
        return false;
      }
      const Work usual_work = get_work_left(collector, is_required ? stop : atomic_stop);
      if (usual_work == 0 || left < slice_ / 3 || collector.has_condemned())
        return queue.has_high_yield || is_required;

      Caps caps = queue.get_caps(usual_work, left);
      if (is_limited) caps = {min_resource_caps.seeds, std::min(caps.work, min_resource_caps.work)};
      const Work work_before = collector.counters().work;
      Garbage garbage = collector.trial_of_notes(queue.kind, caps);
      const Work work = collector.counters().work - work_before;
      // About what a sliced trial would spend to find as much.
      const Work reward = garbage.dead * std::min<Work>(40, 8 + 16 * pacer_.get_surviving_bytes() /
                                                                    pacer_.get_headroom());
      // Notes that were out of date say nothing about the yield of the next ones.
      if (!is_limited && garbage.dead != garbage.tried) queue.limiter.spend_tokens(work);
      queue.limiter.add_tokens(reward, 4 * slice_);
      queue.record_trial(garbage.capped, reward > work);
      collector.condemn(std::move(garbage));
      collector.teardown(get_work_left(collector, stop));
      if (work == 0) break;  // There was no memory for a trial.
    }
    return false;
  }

  // Old notes become overflow candidates, and new objects stop being noted, so that the drop that
  // kills them is seen. While that does not pay they wait, which spares the mutator from making
  // notes again.
  void skip_notes(Collector& collector, NoteKind kind, std::size_t max_count) {
    if (!overflow_limiter_.has_tokens()) return;
    if (kind == NoteKind::fresh) return collector.skip_notes(kind, max_count);
    const Work before = collector.counters().work;
    collector.skip_notes(kind, max_count / 8);
    overflow_limiter_.spend_tokens((collector.counters().work - before) * overflow_bytes_per_unit);
  }

  void begin_due_trial(Collector& collector, Initiative initiative) {
    pacer_.set_used_bytes(collector.counters().used_bytes);
    const bool is_calm = initiative == Initiative::none && !collector.has_suspects();
    std::optional<Pacer::Plan> plan = pacer_.get_due_plan(/*may_sample=*/is_calm);
    // The heap is about to shrink, and the dying would make roots of what they hold.
    if (plan && plan->scope != Scope::all && collector.has_teardown()) plan.reset();
    if (!plan && initiative == Initiative::collect_early) plan = pacer_.get_recent_plan();
    if (!plan && initiative == Initiative::search_all && may_find_more(collector) &&
        (!has_work(collector) || ++search_delay_ > max_search_delay)) {
      plan = {Scope::all};
    }
    // Overflow candidates and pages take turns when both are due.
    const bool has_tokens =
        overflow_limiter_.has_tokens() && clock_ >= overflow_clock_ + min_overflow_interval;
    if (collector.has_suspects() && (stress_ || has_tokens) &&
        !(plan && (followed_candidates_ || pacer_.is_near_goal()))) {
      plan = {Scope::candidates, clock_};
    }
    if (plan) begin_trial(collector, *plan);
  }

  void begin_trial(Collector& collector, Pacer::Plan plan) {
    followed_candidates_ = plan.scope == Scope::candidates;
    if (!followed_candidates_) search_delay_ = 0;
    if (plan.scope == Scope::all) searched_ = collector.counters();
    pacer_.begin_trial(plan);
    followed_candidates_ ? collector.start_survey_of_suspects()
                         : collector.start_survey(plan.since);
  }

  // Runs `step`, and credits the running trial with its work and with what it frees.
  void run_and_pay(Collector& collector, bool is_trial_work, const auto& step) {
    const Counters before = collector.counters();
    step();
    const Counters after = collector.counters();
    if (!pacer_.get_running_scope()) return;
    pacer_.pay_debt(is_trial_work ? after.work - before.work : 0,
                    saturating_sub(before.used_bytes, after.used_bytes), collector.survey_report());
    if (!collector.surveying()) end_trial(collector);
  }

  void reclaim(Collector& collector, Work budget) {
    run_and_pay(collector, false, [&] { collector.teardown(budget); });
  }

  void advance_trial(Collector& collector, Work budget) {
    run_and_pay(collector, true, [&] { collector.advance_survey(budget); });
  }

  void end_trial(const Collector& collector) {
    const SurveyReport report = collector.survey_report();
    if (pacer_.get_running_scope() == Scope::candidates) {
      overflow_clock_ = clock_;
      overflow_limiter_.spend_tokens(live_byte_cost *
                                     saturating_sub(report.enrolled_bytes, report.dead_bytes));
      overflow_limiter_.add_tokens(2 * report.dead_bytes, collector.counters().used_bytes / 2);
    }
    pacer_.end_trial(report);
  }

  PauseKind collect(Collector& collector, int generation) {
    if (generation == Request::oldest_generation) {
      searched_ = collector.counters();
      pacer_.begin_trial({Scope::all});
      run_and_pay(collector, true, [&] { collector.collect_all(); });
      // An embedder collects between phases, and the yield in one says little of the next.
      for (CandidateQueue& queue : queues_) queue = CandidateQueue{queue.kind};
      interval_shift_ = 0;
    } else if (generation == 1) {
      if (collector.surveying()) advance_trial(collector, unlimited);
      begin_trial(collector, pacer_.get_recent_plan());
      advance_trial(collector, unlimited);
    } else {
      for (const NoteKind kind : {NoteKind::resource, NoteKind::fresh, NoteKind::dropped}) {
        const Work all = collector.counters().used_bytes;
        collector.condemn(collector.trial_of_notes(kind, {.seeds = all, .work = all}));
      }
    }
    collector.teardown();
    return std::array{PauseKind::young, PauseKind::middle, PauseKind::full}.at(
        static_cast<std::size_t>(generation));
  }

  Work slice_;
  bool stress_;
  Pacer pacer_;
  std::array<CandidateQueue, 3> queues_{CandidateQueue{NoteKind::resource},
                                        CandidateQueue{NoteKind::dropped},
                                        CandidateQueue{NoteKind::fresh}};
  detail::RateLimiter overflow_limiter_;
  std::uint64_t clock_ = 0;
  std::uint64_t overflow_clock_ = 0;  // When the last trial of overflow candidates ended.
  Counters searched_;                 // When the last trial of all pages began.
  unsigned search_delay_ = 0;
  int interval_shift_ = 0;
  bool followed_candidates_ = false;
  bool was_idle_ = false;
};

}  // namespace

std::unique_ptr<Policy> make_bounded_policy(const Config& config) {
  return std::make_unique<Bounded>(config);
}

}  // namespace cyclegc
