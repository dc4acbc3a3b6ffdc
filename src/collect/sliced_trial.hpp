#pragma once

#include <cstdint>

#include "collect/cross_heap.hpp"
#include "collect/reclaimer.hpp"
#include "collect/region_validator.hpp"
#include "collect/validation_set.hpp"
#include "collect/worklist_tracer.hpp"

namespace cyclegc::detail {

/// Trial deletion (Bacon and Rajan, "Concurrent Cycle Collection in Reference Counted Systems",
/// 2001) on side metadata, in slices between which the mutator runs. The public API calls it the
/// survey. An object in the set is white; one that has left it and has yet to be traced is gray.
///
///  select    Chooses the pages.
///  enrol     Copies their allocation bitmaps to the white ones, and clears the objects' notes.
///  count     Tallies the edges among white objects. Gray ones are marked from first.
///  gather    In place of those three: whitens and counts the suspects and all that they reach.
///  mark      Only now are counts read. One that differs from its tally makes a root, and all that
///            the roots reach leaves the set.
///  doubt     White objects with a `SideTally::Flag`, and those they reach, go to `ValidationSet`.
///  teardown  Once nothing is gray, the white objects are dead in one instant. If finalizers run,
///            the same objects are enrolled and proved once more.
///  retry     The validation set goes to atomic trials.
///  validate  A large region first goes to `RegionValidator`, and if that succeeds to teardown.
///
/// **The invariant**, from an object's first tally to the proof: each tallied edge to a white
/// object is still in the slot where it was seen, or the object is flagged. The hazards:
///
///  - A reference is dropped or moved. A white object is not noted, so the inline barrier calls
///    `ObjectStore::note`, which tests the white bit and shades it. `Candidates` says why `enrol`
///    finds every note. An unbarriered edge flags its target instead.
///  - A reference is copied. That needs no barrier, because counts are read after all tallying. A
///    copy made after that came through a path from outside, which marking follows unless one of
///    its edges is dropped or moved first.
///  - The last reference is dropped, which makes no note. If the object is destroyed before the
///    next slice, its own drops shade its targets. Otherwise it is shaded as it enters the backlog
///    or is parked, or as it is resurrected.
///  - A cell is reused. Claiming it clears its white and gray bits, so new objects are never white.
///  - A header is not read before whitening. `count` traces only plain, collectable objects and
///    takes the others out, so that their edges are external. One with ephemerons turns gray.
///  - An atomic trial takes a white object, and may resurrect it. That shades it.
///  - `gather` takes an object twice, and so tallies its edges twice. It left the set in between,
///    so it is still gray and a root.
///  - A weak reference hands out a white object. That shades it, or else flags it; see
///    `RootDeferral`, without which a dead structure that is polled would never be freed. `doubt`
///    traces every flagged object as a root or into a region, before the proof.
///
/// Suppose then that the mutator can reach a white object at the proof, and take the first white
/// object on a path to it from outside. By the invariant its tallied references are all in place,
/// and its count equalled their number. So the path's edge is one of them or a later copy of one.
/// The holder of a tallied edge was white, and has been traced since it left the set; and a copy
/// implies an earlier such path. Either way the object would have left the set.
class SlicedTrial {
 public:
  enum class Phase : std::uint8_t {
    idle,
    select,
    enrol,
    count,
    gather,
    mark,
    doubt,
    teardown,
    retry,
    validate
  };

  SlicedTrial(ObjectStore& store, AtomicTrial& trial, CrossHeapCollector& cross_heap) noexcept
      : validation_set(store, trial), store_(store), cross_heap_(cross_heap) {}

  /// Tries the pages allocated from since `clock`. Unless `sliced`, the mutator must not run
  /// before the proof, and nothing needs validation.
  void start(std::uint64_t clock, bool sliced) noexcept;
  /// Tries the present suspects and what they reach, in slices.
  void start_from_suspects() noexcept;
  /// Works until the budget is exhausted.
  void advance() noexcept;

  [[nodiscard]] Phase phase() const noexcept { return phase_; }
  [[nodiscard]] SurveyReport report() const noexcept { return reclaimer_.found; }

  std::uint64_t finished = 0;
  std::uint64_t finished_full = 0;
  ValidationSet validation_set;

 private:
  struct Counting;
  struct Gathering;
  struct Marking;
  struct Separating;
  using Marker = WorklistTracer<Marking, gray_queue>;

  /// The passes of `doubt`, in order.
  enum class Seeds : std::uint8_t {
    changed,      ///< Deferred roots that have external references: optional regions.
    fetched,      ///< Objects that weak references handed out: regions.
    deferred,     ///< The other deferred roots: marked.
    unbarriered,  ///< The targets of unbarriered edges: regions.
  };

  void enter(Phase phase) noexcept;
  bool step() noexcept;
  bool select() noexcept;
  bool enrol() noexcept;
  void whiten_cells(CellBatch cells) noexcept;
  bool enrol_again() noexcept;
  bool count() noexcept;
  bool gather() noexcept;
  bool mark_gray() noexcept;
  bool mark() noexcept;
  [[nodiscard]] std::uint64_t find_roots(CellBatch cells) noexcept;
  bool separate_regions() noexcept;
  bool close_region() noexcept;
  [[nodiscard]] bool is_seed(const Object& object) const noexcept;
  [[nodiscard]] bool has_repeated_fetches() const noexcept;
  void end_marking() noexcept;
  void validate() noexcept;
  void end_deferral() noexcept;
  void begin_reclamation() noexcept;
  void reclaim() noexcept;
  bool finish() noexcept;

  ObjectStore& store_;
  TrialSet& set_ = store_.trial_set;
  CrossHeapCollector& cross_heap_;
  Reclaimer<PageCursor> reclaimer_{store_, set_.status};
  PageCursor& cursor_ = reclaimer_.cursor;
  TraceContinuation continuation_{set_.half_traced};
  RegionValidator validator_{store_, cursor_, continuation_};

  Phase phase_ = Phase::idle;
  std::uint64_t since_ = 0;
  std::uint64_t start_clock_ = 0;
  Seeds seeds_ = Seeds::unbarriered;
  // Deferring all roots traces live objects slowly. So once it has found nothing, it waits for a
  // trial of all pages in a heap that has outgrown `min_deferring_bytes_`.
  bool defers_all_ = false;
  bool has_found_polled_garbage_ = false;
  bool had_repeated_fetches_ = false;  // In the last polled trial of all pages.
  std::size_t min_deferring_bytes_ = 0;
  unsigned polling_trials_left_ = 0;
  std::size_t handled_fetch_count_ = 0;  // Those that came in time for `Seeds::fetched`.
  std::size_t marked_before_late_fetches_ = 0;
  bool sliced_ = true;
  bool is_second_proof_ = false;
  bool is_marking_early_ = false;  // In `count`; if so, the continuation is a marker's.
  bool is_region_open_ = false;
  bool has_unbarriered_edges_ = false;
  // How far `enrol` has got.
  const Page* whitened_page_ = nullptr;
  std::size_t whitened_word_count_ = 0;
  bool clears_all_notes_ = false;
  std::size_t enrolled_count_ = 0;
  std::size_t marked_count_ = 0;
  // What `gather` may still take.
  std::size_t suspects_left_ = 0;
  std::size_t max_enrolled_count_ = 0;
  std::uint32_t flags_ = 0;  // The header flags of all that was white when its count was read.
};

}  // namespace cyclegc::detail
