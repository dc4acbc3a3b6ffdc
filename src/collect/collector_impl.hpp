#pragma once

#include <cstdint>

#include "collect/atomic_trial.hpp"
#include "collect/list_work.hpp"
#include "collect/sliced_trial.hpp"

namespace cyclegc::detail {

/// The parts that find and destroy garbage, behind the `Collector` that a policy sees.
class CollectorImpl {
 public:
  explicit CollectorImpl(ObjectStore& objects) noexcept : store(objects) {}

  /// Gives the serial number of the trial that has just been proved.
  std::uint64_t await_verdict() noexcept { return awaiting_ = ++trials_; }
  /// Condemns that trial's garbage, if its proof still stands.
  void condemn(std::uint64_t serial) noexcept;
  /// Lets a proof lapse. Comes before anything that could change the heap.
  void drop_proof() noexcept;

  /// Leaves the trial free for another set.
  void finish_trial() noexcept;
  /// Finishes all that is under way, apart from weak callbacks.
  void finish_all() noexcept;
  void collect_all() noexcept;

  /// The two ends of a full collection, between which the policy does what it likes. The end
  /// collects what the policy has left out, and then all that the garbage held in untraced ways.
  void begin_full_collection() noexcept;
  void finish_full_collection() noexcept;

  /// Works on what is dying until the meter is spent.
  void teardown() noexcept;
  [[nodiscard]] bool has_teardown() const noexcept;
  /// Drops references from other threads, and runs weak callbacks if nothing is dying.
  void serve_host() noexcept;
  [[nodiscard]] bool has_host_work() const noexcept;

  ObjectStore& store;
  AtomicTrial trial{store};
  CrossHeapCollector cross_heap{store, trial};
  SlicedTrial sliced_trial{store, trial, cross_heap};
  ListWork list_work{store, trial};

  /// Whether the trial awaiting a verdict covers the whole heap.
  bool trial_covers_all = false;

 private:
  [[nodiscard]] bool can_deliver_notice() const noexcept;

  /// What shows whether a round of a full collection may have left more garbage.
  struct Progress {
    std::uint64_t note_count = 0;
    std::uint64_t foreign_edge_count = 0;
    std::uint64_t clock = 0;
    std::uint64_t freed_bytes = 0;
  };
  [[nodiscard]] Progress get_progress() noexcept;

  Progress round_start_;
  /// Set when garbage has been proved and condemned over the whole heap at once.
  bool collected_all_ = false;
  std::uint64_t trials_ = 0;
  std::uint64_t awaiting_ = 0;
};

}  // namespace cyclegc::detail
