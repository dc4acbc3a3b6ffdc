#pragma once

#include <cstddef>

#include "collect/atomic_trial.hpp"
#include "collect/reserved_stack.hpp"

namespace cyclegc::detail {

/// Collects cycles that pass through other heaps of this thread, by atomic trials that follow
/// references into them. The survey supplies the candidates, and most cycles fit a capped trial.
class CrossHeapCollector {
 public:
  CrossHeapCollector(ObjectStore& store, AtomicTrial& trial) noexcept
      : store_(store), trial_(trial) {}

  /// Takes objects that may refer to another heap, of at most `max_count` in this survey.
  void add_candidates(Batch objects, std::size_t max_count) noexcept;
  /// Tries the candidates until the meter is spent. True when none is left.
  bool advance() noexcept;

  /// Whether cycles that were too large for `advance` may have doubled the heap.
  [[nodiscard]] bool is_full_trial_due() noexcept;
  /// Tries this whole heap and all that it reaches. The trial must be free.
  void collect_all(bool is_explicit) noexcept;

  /// Some reference to another heap has not been followed to its end.
  bool has_unresolved_edges = false;

 private:
  void try_candidates() noexcept;
  std::size_t reclaim_garbage() noexcept;
  [[nodiscard]] bool take_garbage() noexcept;
  void prove_again() noexcept;
  void destroy_garbage() noexcept;

  ObjectStore& store_;
  AtomicTrial& trial_;
  ObjectBuffer candidates_{store_};  // They may have been freed.
  ObjectBuffer garbage_{store_};
  // The work that trials which find nothing may still do in this survey.
  Work failure_budget_ = 0;
  std::size_t seed_count_ = 1;
  std::size_t base_bytes_ = 0;  // The least in use since the last `collect_all`.
};

}  // namespace cyclegc::detail
