#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "collect/atomic_trial.hpp"
#include "collect/reserved_stack.hpp"

namespace cyclegc::detail {

/// The objects that the survey could neither mark nor condemn, in regions.
///
/// A region is a seed and all that it reaches and no earlier region has. So no region points into a
/// later one, and trying them last to first finds all their garbage, each in a trial no larger than
/// one structure. The objects may die while they wait, so each address is checked before it is
/// used.
class ValidationSet {
 public:
  ValidationSet(ObjectStore& store, AtomicTrial& trial) noexcept : store_(store), trial_(trial) {}

  /// Starts a region, unless there is no memory for `max_object_count` objects in all. An optional
  /// region is probably alive.
  [[nodiscard]] bool begin_region(std::size_t max_object_count, bool is_optional) noexcept;
  /// Discards the region if it is optional and not polled, which leaves its objects marked.
  void end_region() noexcept;

  /// Takes an unmarked object from the survey, into the newest region.
  void add(Object& object) noexcept {
    const TrialCell cell{&object};
    regions_.back().is_polled |= cell.get_tally().get_flag() == SideTally::Flag::fetched;
    cell.clear_white();
    objects_.push(&object);
    const Page& page = page_of(&object);
    ++added_count_;
    added_bytes_ += page.cell_size;
    oldest_stamp_ = std::min(oldest_stamp_, page.stamp);
  }

  /// Up to `max_count` of the objects whose targets have yet to be added. Empty if the next one has
  /// been freed, which this passes over.
  [[nodiscard]] Batch get_untraced(std::size_t max_count) noexcept;
  [[nodiscard]] bool has_untraced() const noexcept { return traced_count_ != objects_.size(); }
  void count_traced(std::size_t object_count) noexcept { traced_count_ += object_count; }

  /// Tries and tears down regions until the meter is spent. True when none is left, and an estimate
  /// of their garbage has been added to `report`. The survey began at `start_clock`.
  bool advance(SurveyReport& report, std::uint64_t start_clock) noexcept;

  /// Whether `advance` has stopped at a region that is too large to try before it has been
  /// validated.
  [[nodiscard]] bool needs_validation() const noexcept;
  [[nodiscard]] Batch get_last_region() const noexcept {
    return objects_.elements().subspan(regions_.back().begin);
  }
  /// Updates `largest`, and gives the region's commonest type.
  std::uint16_t record_last_region() noexcept;
  void end_validation(bool is_dead) noexcept;

  std::size_t largest = 0;
  std::uint16_t largest_type = 0;
  /// A polled region was dead. The survey clears this.
  bool has_found_polled_garbage = false;

 private:
  struct Region {
    std::size_t begin;
    bool is_optional;
    bool is_polled;  ///< A weak reference handed out one of its objects.
    bool has_failed_validation = false;
  };

  [[nodiscard]] std::size_t get_last_region_size() const noexcept {
    return objects_.size() - regions_.back().begin;
  }
  [[nodiscard]] bool is_last_region_worth_trying() const noexcept;
  void try_regions(std::size_t max_object_count, std::uint64_t start_clock) noexcept;
  [[nodiscard]] std::uint16_t find_commonest_type(std::size_t begin,
                                                  std::size_t end) const noexcept;

  ObjectStore& store_;
  AtomicTrial& trial_;
  ObjectBuffer objects_{store_};
  ReservedStack<Region> regions_{store_};
  std::size_t traced_count_ = 0;
  // Since the last report.
  std::array<std::uint8_t, 64> polled_counts_{};  // Of optional regions, by the log of their size.
  std::size_t added_count_ = 0;
  std::size_t dead_count_ = 0;
  std::uint64_t added_bytes_ = 0;
  std::uint64_t oldest_stamp_ = UINT64_MAX;
};

}  // namespace cyclegc::detail
