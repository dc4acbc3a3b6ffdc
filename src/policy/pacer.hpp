#pragma once

#include <cstdint>
#include <optional>

#include "cyclegc/collector.hpp"

namespace cyclegc::detail {

/// Decides when `bounded` starts a sliced trial, and how much work allocation owes it. It is
/// arithmetic on counters, after the pacers of Baker's collector and of Go's:
///
///     heap goal  = live bytes + 2 * headroom
///     work ratio = estimated remaining work / bytes left to the goal
///     debt      += work ratio * bytes allocated
///
/// A trial of the whole heap has to end before the goal. Trials of less come earlier, and usually
/// keep the heap within one headroom.
class Pacer {
 public:
  enum class Scope : std::uint8_t { all, recent, sample, candidates };
  struct Plan {
    Scope scope;
    std::uint64_t since = 0;  ///< It covers the pages allocated from since this clock.
  };

  /// The largest work ratio at `memory_overhead=50%`, and so the constant of the pause bound.
  static constexpr double max_work_ratio = 32;

  /// A trigger may be noticed `max_interval` bytes late.
  Pacer(std::uint32_t overhead_percent, std::uint64_t max_interval) noexcept
      : overhead_percent_(overhead_percent), max_interval_(max_interval) {}

  /// Charges the allocation since the last call, unless it `is_reachable` for certain.
  void update(const Counters& now, bool is_reachable = false) noexcept;
  /// Records what the present pause has freed.
  void set_used_bytes(std::uint64_t bytes) noexcept;
  void begin_trial(Plan plan) noexcept;
  /// Records the running trial's work, and the bytes that it freed.
  void pay_debt(Work work, std::uint64_t freed_bytes, const SurveyReport& report) noexcept;
  void end_trial(const SurveyReport& report) noexcept;

  /// The trial that growth or age calls for. If `may_sample`, one of recent pages starts with a
  /// sample, when the last found nothing.
  [[nodiscard]] std::optional<Plan> get_due_plan(bool may_sample) const noexcept;
  [[nodiscard]] Plan get_recent_plan() const noexcept;
  [[nodiscard]] Work get_debt() const noexcept { return debt_; }
  /// The part of the debt that the present pause has to pay, however long that makes it.
  [[nodiscard]] Work get_overdue_debt() const noexcept;
  /// The work for each allocated byte at which the running trial ends in time.
  [[nodiscard]] double get_work_ratio() const noexcept;
  [[nodiscard]] std::uint64_t get_headroom() const noexcept;
  /// The growth since the last trial of pages, as a share of that which starts the next.
  [[nodiscard]] double get_progress(std::uint64_t used_bytes) const noexcept;
  [[nodiscard]] std::uint64_t get_surviving_bytes() const noexcept { return surviving_bytes_; }
  [[nodiscard]] std::optional<Scope> get_running_scope() const noexcept { return scope_; }
  [[nodiscard]] bool is_tiny() const noexcept;
  [[nodiscard]] bool is_near_goal() const noexcept { return now_.used_bytes >= get_full_trigger(); }

 private:
  [[nodiscard]] std::uint64_t get_full_trigger() const noexcept;
  [[nodiscard]] std::uint64_t get_goal() const noexcept;
  [[nodiscard]] std::uint64_t get_recent_interval() const noexcept;
  [[nodiscard]] double get_remaining_work() const noexcept;
  [[nodiscard]] double get_goal_ratio(std::uint64_t allocated_bytes) const noexcept;
  [[nodiscard]] double get_ratio_limit() const noexcept;
  void charge_bytes(std::uint64_t bytes) noexcept;

  std::uint64_t overhead_percent_;
  std::uint64_t max_interval_;
  Counters now_{.limit = UINT64_MAX};
  Work debt_ = 0;
  Work carried_debt_ = 0;  // The most that may be left for later pauses.
  // Growth that moves the goal instead of being charged, until a trial of all pages has seen it.
  std::uint64_t exempt_bytes_ = 0;
  std::uint64_t largest_allocation_ = 0;
  std::uint64_t last_allocated_ = 0;

  std::uint64_t live_bytes_ = 0;       // What the last trial of all pages left, or any less since.
  std::uint64_t surviving_bytes_ = 0;  // The same for the last trial of any pages.
  std::uint64_t traced_bytes_ = 0;     // The live bytes in the last trial that found garbage.
  std::uint64_t full_clock_ = 0;       // When those two trials began.
  std::uint64_t recent_clock_ = 0;
  std::uint64_t age_window_ = 0;  // How far before that the next one's pages begin.
  double work_per_byte_ = 0.5;
  bool has_high_yield_ = true;
  std::uint64_t empty_trial_count_ = 0;

  // The running trial.
  std::optional<Scope> scope_;
  std::uint64_t start_clock_ = 0;
  std::uint64_t start_bytes_ = 0;
  std::uint64_t freed_bytes_ = 0;      // Unlike its report, with the leaves that its garbage held.
  std::uint64_t estimated_bytes_ = 0;  // Of the containers that it covers.
  std::uint64_t enrolled_bytes_ = 0;
  std::uint64_t start_exempt_bytes_ = 0;
  Work work_ = 0;
};

}  // namespace cyclegc::detail
