#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cyclegc/collector.hpp"
#include "cyclegc/config.hpp"
#include "cyclegc/stats.hpp"

namespace cyclegc {

/// The bookkeeping that a policy wants. The heap pays for nothing else.
struct Needs {
  /// Keep containers in object lists, and count them. New ones join `young_list`.
  bool lists = false;
  /// Queue new containers, and those that lose a reference, for `Collector::trial_of_notes`.
  bool notes = false;

  /// The work that dropping one reference may do; `Collector::teardown` does the rest.
  Work release_budget = unlimited;
  /// Its pauses are slices, and leave reclamation for later ones. Otherwise the heap finishes all
  /// reclamation before a pause ends.
  bool slices = release_budget != unlimited;
  /// With lists: where `Heap::unfreeze` puts objects. Only `young_list` adds to the young count.
  List unfrozen_list = young_list;
  /// Queue new containers with a user-provided destructor apart, as `NoteKind::resource`.
  bool resource_notes = false;
};

/// What a pause in the host's spare time should start, beyond the work that is under way or due.
enum class Initiative : std::uint8_t {
  none,
  collect_early,  ///< The next collection, though it is not due.
  search_all,     ///< Whatever it takes to find all garbage.
};

/// Why a policy is asked to pause.
struct Request {
  static constexpr int oldest_generation = 2;

  PauseReason reason = PauseReason::trigger;
  /// For `manual` and `limit`: how much to collect, from 0 to `oldest_generation`.
  int generation = oldest_generation;
  Initiative initiative = Initiative::none;

  /// Whether the host or the memory limit wants a generation collected, not just some progress.
  [[nodiscard]] bool is_explicit() const noexcept {
    return reason == PauseReason::manual || reason == PauseReason::limit;
  }
};

/// What a policy says of a pause. The heap fills in the rest of the `PauseEvent`.
struct Outcome {
  PauseKind kind = PauseKind::nothing;
  std::int64_t budget = 0;
  /// It ran longer than usual, to pay for what had just been allocated.
  bool lengthened = false;
};

/// Decides what runs and when. It acts only through `Collector`, so a bad policy can be slow or
/// leak, but cannot free a live object. If it leaves part of the heap out of a full collection,
/// the heap completes it.
class CYCLEGC_API Policy {
 public:
  Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  virtual ~Policy() = default;

  [[nodiscard]] virtual Needs needs() const = 0;
  /// When the next pause is due. Asked when the heap is made and after each pause.
  [[nodiscard]] virtual Trigger next_trigger(const Collector& collector) const = 0;
  /// Runs one pause.
  virtual Outcome pause(Collector& collector, Request request) = 0;
  /// Whether work is under way for `step` and `idle`, though no trigger has been reached.
  [[nodiscard]] virtual bool has_work(const Collector& /*collector*/) const { return false; }
  /// Whether `Initiative::search_all` could find garbage that the work under way will not.
  [[nodiscard]] virtual bool may_find_more(const Collector& /*collector*/) const { return false; }
  /// How close the next collection is: 0 just after one, 1 when it is due. With no answer, the heap
  /// measures the way to the trigger.
  [[nodiscard]] virtual std::optional<double> progress(const Collector& /*collector*/) const {
    return std::nullopt;
  }
};

/// CPython 3.13's collector.
[[nodiscard]] CYCLEGC_API std::unique_ptr<Policy> make_generational_policy(const Config& config);
/// CPython 3.14.4's collector, faults included.
[[nodiscard]] CYCLEGC_API std::unique_ptr<Policy> make_incremental_policy(const Config& config);
/// The default: pauses that depend on neither the size nor the shape of the heap.
[[nodiscard]] CYCLEGC_API std::unique_ptr<Policy> make_bounded_policy(const Config& config);

}  // namespace cyclegc
