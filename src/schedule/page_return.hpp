#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "object/object_store.hpp"
#include "schedule/retention.hpp"

namespace cyclegc::detail {

/// Gives the system the free pages that `Retention` does not keep, a slice at a time.
class PageReturn {
 public:
  /// If `unmaps`, it also ends retired mappings, which is otherwise part of sliced reclamation.
  PageReturn(ObjectStore& store, const Config& config, bool unmaps) noexcept;

  /// Whether allocation has earned a slice, and there is memory for one to return.
  [[nodiscard]] bool due() noexcept { return store_.clock() >= next_review_ && due_slow(); }
  /// Whether a slice has waited so long for a safe point of its own that it must share one.
  [[nodiscard]] bool overdue() const noexcept;

  /// Lets the reserve decay by the time of an idle call.
  void observe_idle(Retention::Time now) noexcept { retention_.observe(demand(), now); }
  [[nodiscard]] bool has_work() const noexcept;
  /// Until the decay next moves on; nothing if it has no page left to return.
  [[nodiscard]] std::optional<std::chrono::nanoseconds> wait(Retention::Time now) const noexcept;

  /// Returns its budget, in units of work.
  Work slice() noexcept;
  /// Returns every free page.
  void trim() noexcept;

 private:
  bool due_slow() noexcept;
  [[nodiscard]] Demand demand() noexcept;
  [[nodiscard]] std::size_t live() const noexcept;
  [[nodiscard]] std::size_t pages_beyond(std::size_t keep) const noexcept;
  void give_back(std::size_t keep, std::size_t granules) noexcept;

  ObjectStore& store_;
  const Config& config_;
  Retention retention_{config_};
  bool unmaps_;
  std::size_t slice_granules_;
  std::uint64_t next_review_ = 0;
};

}  // namespace cyclegc::detail
