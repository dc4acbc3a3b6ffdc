#pragma once

#include <chrono>

#include "cyclegc/policy.hpp"
#include "cyclegc/stats.hpp"
#include "object/object_store.hpp"
#include "schedule/pause_histogram.hpp"
#include "schedule/pause_listener.hpp"

namespace cyclegc::detail {

/// Measures pauses, adds them up and tells the host.
class PauseLog {
 public:
  explicit PauseLog(ObjectStore& store) noexcept : store_(store) {}
  PauseLog(const PauseLog&) = delete;
  PauseLog& operator=(const PauseLog&) = delete;

  void begin() noexcept;
  void end(PauseReason reason, Outcome outcome) noexcept;
  [[nodiscard]] bool measuring() const noexcept { return measuring_; }

  /// The figures about pauses; the others are left at zero.
  [[nodiscard]] const Stats& totals() const noexcept { return totals_; }
  /// The same with the percentiles, which take a little work.
  [[nodiscard]] Stats summary() const noexcept;

  /// Null unless there is a log or a timeline.
  PauseListener* listener = nullptr;
  Hook<void(const PauseEvent&)> observer;

 private:
  ObjectStore& store_;
  bool measuring_ = false;
  std::chrono::steady_clock::time_point start_;
  Work work_before_ = 0;
  std::uint64_t freed_before_ = 0;
  Stats totals_;
  PauseHistogram histogram_;
};

}  // namespace cyclegc::detail
