#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "collect/reclaimer.hpp"
#include "collect/reserved_stack.hpp"

namespace cyclegc::detail {

/// Trial deletion: tally the references inside a set, keep whatever has others and all that it
/// reaches, and destroy the rest. It is sound on any set, provided that nothing interrupts it
/// between the first `admit` and `condemn` or `abort_trial`.
class AtomicTrial {
 public:
  explicit AtomicTrial(ObjectStore& store) noexcept : store_(store) {}

  /// Starts a set of up to `objects`. No teardown may be active. False if there is no memory.
  /// If it `reorders`, an object that is moved back also goes to the end of its list.
  [[nodiscard]] bool open(std::size_t objects, bool reorders = false) noexcept;

  /// Whether an object is free to be tried.
  [[nodiscard]] static bool can_admit(const Object& object) noexcept {
    return (header(object).bits & (Header::collectable | Header::state_mask)) ==
               Header::collectable &&
           (!TrialSet::is_white(object) || store_of(object).trial_set.permits_atomic_trial());
  }

  void admit(Object& object) noexcept {
    take(object);
    set_.push(&object);
  }

  /// Admits those that can be, and passes over nulls.
  void admit(Batch objects) noexcept;

  /// Tries the objects admitted.
  void prove() noexcept;

  /// The same, with their targets in pages allocated from since `clock` and all that those reach,
  /// while there is room.
  void prove_with_closure(std::uint64_t clock) noexcept;

  /// Admits what those admitted since the last call reach, and tallies them all, until the meter
  /// reads `stop` or the set is full. False if that cut it short. Follow the last call with
  /// `separate`. Nothing is admitted that could not be proved dead in `work` units.
  /// The dropped seeds of a search that is cut short become suspects.
  bool gather(Work stop, Work work) noexcept;
  /// The second half of `prove`.
  void separate() noexcept;

  /// Clears the notes of a batch of cells, and admits the objects that had one, as `gather` would.
  /// There must be room.
  void admit_noted(CellBatch cells, Work work) noexcept;
  [[nodiscard]] std::size_t room() const noexcept { return capacity_ - set_.size(); }

  /// After a proof: whether an edge was not followed, for lack of room or work.
  [[nodiscard]] bool was_truncated() const noexcept { return was_truncated_; }
  [[nodiscard]] std::span<Object*> get_dead_objects() const noexcept {
    return set_.elements().first(dead_);
  }
  [[nodiscard]] std::size_t tried() const noexcept { return members_; }
  [[nodiscard]] std::span<Object*> survivors() const noexcept {
    return set_.elements().subspan(dead_, members_ - dead_);
  }
  [[nodiscard]] std::size_t dead() const noexcept { return dead_; }

  /// Ends the trial and begins the teardown of its garbage.
  void condemn(bool covers_heap = false) noexcept;
  /// Ends the trial and leaves the garbage be.
  void abort_trial() noexcept;

  [[nodiscard]] bool is_reclaiming() const noexcept { return reclaimer_.is_active(); }
  /// Works on the teardown until the meter is spent.
  void advance() noexcept;

 private:
  struct Tallying;
  struct Gathering;

  [[nodiscard]] bool has_few_entries(const Object& object) const noexcept;
  [[nodiscard]] bool fits(const Object& object, Work work) const noexcept;

  static void take(Object& object) noexcept {
    // This trial may resurrect what it condemns.
    if (TrialSet::is_white(object)) [[unlikely]] {
      store_of(object).trial_set.shade(object);
    }
    header(object).enter(State::tried, Header::scratch);
  }

  void trace_closure(Tracer<Gathering>& tracer) noexcept;
  void begin_teardown(std::uint32_t ignored_flags) noexcept;
  void prove_again() noexcept;

  ObjectStore& store_;
  ObjectBuffer set_{store_};
  Reclaimer<ArrayCursor> reclaimer_{store_, store_.atomic_status};
  std::size_t capacity_ = 0;
  std::size_t gathered_ = 0;
  std::uint32_t dead_flags_ = 0;
  std::size_t members_ = 0;
  std::size_t dead_ = 0;
  bool reorders_ = false;
  bool was_truncated_ = false;
  bool skips_large_ranges_ = false;
};

}  // namespace cyclegc::detail
