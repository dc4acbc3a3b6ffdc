#pragma once

#include <cstdint>

#include "collect/reserved_stack.hpp"
#include "collect/tracer.hpp"

namespace cyclegc::detail {

/// Tries to prove that all of a large doubtful region is dead, with only a small atomic step.
///
/// A `std::vector` moves whole with no barrier, but its elements do not. So the region is put on
/// trial and tallied again, in slices, while the buffer of each vector is recorded. One atomic step
/// finds every buffer still in place, so at that instant every tallied edge is inside the region.
/// If each count that is read afterwards equals its tally, and the program has dropped, moved or
/// fetched no reference to a member since the start, then there was no other reference at that
/// instant. Anything else makes the attempt fail as a whole.
class RegionValidator final : TracerBase::Hooks {
 public:
  enum class Result : std::uint8_t { paused, failed, dead };

  /// It shares the survey's cursor and continuation, which must be idle.
  RegionValidator(ObjectStore& store, PageCursor& cursor, TraceContinuation& continuation) noexcept
      : store_(store), cursor_(cursor), continuation_(continuation) {}

  /// Some of `region` may have been freed. `type` is blamed for an overrun.
  void start(Batch region, std::uint16_t type) noexcept;

  /// Works until the meter is spent. A dead region is left on trial, for the survey's teardown.
  Result advance() noexcept;
  /// The header flags that any member had.
  [[nodiscard]] std::uint32_t get_flags() const noexcept { return flags_; }

 private:
  enum class Stage : std::uint8_t { idle, reset, enrol, count, compare, check, restore };
  struct Counting;
  struct VectorRecord {
    const void* vector;
    std::uintptr_t buffer;
  };

  bool record_vector(const void* vector) noexcept override;
  void enter(Stage stage) noexcept;
  void step() noexcept;
  bool enrol() noexcept;
  bool count() noexcept;
  bool compare() noexcept;

  ObjectStore& store_;
  PageCursor& cursor_;
  TraceContinuation& continuation_;
  ReservedStack<VectorRecord> vectors_{store_};
  Batch unenrolled_;
  Stage stage_ = Stage::idle;
  std::uint16_t type_ = 0;
  std::uint32_t flags_ = 0;
  std::size_t shaded_at_start_ = 0;
  bool has_failed_ = false;
};

}  // namespace cyclegc::detail
