#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "collect/collector_impl.hpp"
#include "cyclegc/policy.hpp"
#include "roots/root_scanner.hpp"
#include "schedule/page_return.hpp"
#include "schedule/pause_log.hpp"

namespace cyclegc::detail {

/// Decides when the policy may pause, whichever policy it is: triggers, safe points, spare time
/// and the memory limit.
class Scheduler {
 public:
  using Clock = std::chrono::steady_clock;

  Scheduler(CollectorImpl& impl, const Config& config, std::unique_ptr<Policy> policy);

  /// Requests a safe point if allocation has passed the policy's trigger.
  void check_trigger() noexcept {
    if (pause_due() || store_.pause_requested.load(std::memory_order_relaxed)) [[unlikely]] {
      store_.request_safepoint();
    }
  }

  /// The same after a new claim of cells, which is also when a busy host's spare pages decay.
  void claimed() noexcept {
    accrue_debt();
    check_trigger();
    if (page_return_.due()) [[unlikely]] {
      store_.request_safepoint();
    }
  }

  /// Follows an allocation by a container, which is no safe point. What containers add to the heap
  /// while a pause is waiting counts as one allocation, as their owners existed before it.
  void record_container_growth() noexcept;

  /// Requests another safe point if work is left that must not wait for a trigger.
  void ask_again() noexcept;
  void adjust_external(std::ptrdiff_t bytes) noexcept;

  /// Runs what has been requested, if it is safe to. A call by the host itself also continues
  /// pending releases, whether or not it has allocated since the last.
  void safepoint(bool is_explicit = false);
  /// A safe point that is not an allocation's, but exists only where those do.
  void resume_collection() noexcept;
  void end_no_collect_scope() noexcept {
    if (no_collect_scopes != 0 && --no_collect_scopes == 0) resume_collection();
  }
  /// Collects now if it is safe to, and otherwise at a later safe point. Gives the objects freed.
  std::size_t collect(Request request);

  // These do what the functions of `Heap` say.
  bool step(Clock::time_point deadline);
  bool idle(Clock::time_point deadline);
  [[nodiscard]] std::optional<std::chrono::nanoseconds> next_idle_work();
  [[nodiscard]] double progress() const;
  bool collect_if(double fraction);
  std::size_t trim() noexcept;

  /// The two ends of a latency-critical phase. They nest.
  void begin_critical();
  void end_critical() noexcept;

  /// Finishes every release, trial and survey that is under way.
  void finish_work() noexcept;
  /// Brings the pins up to date, for a tool that reads counts. It frees nothing.
  void scan_roots() noexcept;

  /// Called when an allocation has failed for the `attempt`th time. True if it is worth another.
  bool make_room(std::size_t bytes, unsigned attempt);
  void set_limit(std::size_t bytes) noexcept;

  void cascade_began() noexcept;
  void cascade_ended() noexcept;

  /// Whether the heap's objects are all whole, and no pause is on the stack.
  [[nodiscard]] bool can_pause() const noexcept;
  /// Whether another heap may trace and destroy objects of this one now.
  [[nodiscard]] bool accepts_foreign_trial(bool is_explicit) const noexcept;
  /// For `~Heap`, which may itself be running in a destructor of another heap.
  void begin_closing() noexcept { closing_ = true; }
  /// From now on nothing pauses.
  void close() noexcept;
  /// After the last pause, so that what is still held can die by its count.
  void end_parking() noexcept;

  /// Null under `roots=counted`.
  [[nodiscard]] RootScanner* roots() const noexcept { return roots_.get(); }

  PauseLog log;
  Hook<bool(std::size_t)> limit_handler;
  /// For `verify=on`. They bracket all work that can take notes or put objects on trial.
  std::function<void()> before_pause;
  std::function<void()> after_pause;
  bool enabled = true;
  unsigned no_collect_scopes = 0;

 private:
  /// The allocation clock and the count of notes. No garbage appears while both stand still.
  using Activity = std::pair<std::uint64_t, std::uint64_t>;

  [[nodiscard]] bool policy_wants_pause(std::uint64_t clock) const noexcept {
    return store_.lists.young_count > young_trigger_ || store_.clock() >= clock ||
           store_.resource_count >= resource_trigger_;
  }
  [[nodiscard]] bool past(std::uint64_t clock) const noexcept {
    return policy_wants_pause(clock) || store_.used_bytes() > limit_trigger_;
  }
  [[nodiscard]] bool past_trigger() const noexcept { return past(clock_trigger_); }
  /// Whether a latency-critical phase is holding pauses back.
  [[nodiscard]] bool holding() const noexcept {
    return store_.used_bytes() < hold_below_ && store_.used_bytes() <= limit_trigger_;
  }
  [[nodiscard]] bool triggered() const noexcept { return enabled && past_trigger() && !holding(); }
  /// Whether allocation calls for a scan of the roots, whatever the policy and `enabled` say.
  [[nodiscard]] bool scan_due() const noexcept {
    return store_.clock() >= scan_trigger_ && !holding();
  }
  /// The first test is all that most calls make, and is no longer for having two triggers in it.
  [[nodiscard]] bool pause_due() const noexcept {
    return past(first_trigger_) && (triggered() || scan_due());
  }
  [[nodiscard]] Activity activity() const noexcept {
    return {store_.clock(), store_.candidates.notes_made};
  }
  [[nodiscard]] bool work_under_way() const;
  [[nodiscard]] bool has_work() const;
  [[nodiscard]] bool collection_near() const;
  void offer_pause(PauseReason reason, Initiative initiative);
  void return_pages(PauseReason reason) noexcept;
  void settle_after_pause(bool survey_ended);
  void settle_at(std::size_t bytes) noexcept;
  /// Runs work that may free objects, which `Pins::refresh` must begin.
  template <class Work>
  void with_roots(Work work) {
    roots_ ? roots_->run(work) : work();
  }
  std::size_t collect_or_postpone(Request request);
  void serve_requests(bool is_explicit);
  void pause(Request request);
  void run_pause(Request request);
  Outcome ask_policy(Request request);
  void accrue_debt() noexcept;
  void serve_host(bool is_explicit) noexcept;
  void collect_across_heaps() noexcept;
  void release_slice() noexcept;
  /// Whether objects are dying that no trigger will finish off, or that hold up a weak callback.
  [[nodiscard]] bool owes_teardown() const noexcept;
  void end_release() noexcept;
  void arm();
  [[nodiscard]] Trigger spaced_for_scans(Trigger trigger) noexcept;
  void arm_scan() noexcept;
  void arm_limit() noexcept;

  CollectorImpl& impl_;
  ObjectStore& store_;
  const Config& config_;
  std::unique_ptr<Policy> policy_;
  Collector collector_{impl_};
  Needs needs_ = policy_->needs();
  PageReturn page_return_{store_, config_, /*unmaps=*/!needs_.slices};
  std::unique_ptr<RootScanner> roots_;

  std::uint64_t young_trigger_ = UINT64_MAX;
  std::uint64_t clock_trigger_ = UINT64_MAX;
  std::uint64_t resource_trigger_ = UINT64_MAX;
  std::uint64_t scan_trigger_ = UINT64_MAX;
  std::uint64_t first_trigger_ = UINT64_MAX;  // The earlier of those two.
  std::uint64_t extra_slices_ = 0;            // For the triggers that were put off to spare a scan.
  std::size_t limit_trigger_ = SIZE_MAX;
  std::uint64_t armed_at_ = 0;
  std::uint64_t debt_clock_ = 0;  // Allocation up to here has been charged to pending releases.
  Work release_payment_ = 0;      // The budget of the present release pause.
  std::uint64_t survey_began_ = 0;
  // The bytes in use when the collector was last up to date, and the ceiling that follows from it.
  std::size_t settled_bytes_ = 0;
  std::size_t hold_below_ = 0;
  unsigned critical_phases_ = 0;
  Activity activity_after_idle_;
  std::size_t room_at_handler_ = 0;
  std::size_t bytes_before_container_growth_ = SIZE_MAX;  // Since the last pause.
  std::optional<Request> postponed_;
  bool trim_postponed_ = false;
  bool pausing_ = false;
  bool in_limit_handler_ = false;
  bool closing_ = false;
};

}  // namespace cyclegc::detail
