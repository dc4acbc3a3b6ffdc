#pragma once

#include <cstdint>
#include <optional>

#include "cyclegc/collector.hpp"
#include "cyclegc/detail/member_info.hpp"
#include "cyclegc/stats.hpp"

namespace cyclegc::detail {

/// Counts the collector's work, and says when the present budget is spent.
struct WorkBudget {
  /// Added for a step that lands in another page, which is likely to miss the cache.
  static constexpr Work cache_miss_cost = 7;
  /// For running a destructor, which often frees memory of its own.
  static constexpr Work destructor_cost = 3;
  /// For running a finalizer or a callback, whose real cost is unknown.
  static constexpr Work host_call_cost = 24;
  /// For giving the system 64 KiB, which takes it about 6 microseconds.
  static constexpr Work unmap_cost = 512;

  struct Overrun {
    PauseReason reason;
    std::uint16_t type;
    const MemberInfo* member = nullptr;  ///< If null, the first standard container is blamed.
  };

  Work done = 0;
  Work stop = unlimited;
  /// The most that one step should take; a longer one is an overrun.
  Work slice = unlimited;
  std::uint64_t examined = 0;
  TrialCounters trial;
  std::optional<Overrun> overrun;

  [[nodiscard]] bool is_exhausted() const noexcept { return done >= stop; }
  [[nodiscard]] Work left() const noexcept { return is_exhausted() ? 0 : stop - done; }
  void allow(Work budget) noexcept { stop = done + (budget < unlimited ? budget : unlimited); }
};

}  // namespace cyclegc::detail
