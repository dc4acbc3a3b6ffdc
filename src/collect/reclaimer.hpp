#pragma once

#include <array>
#include <cstdint>

#include "collect/cursors.hpp"
#include "collect/ordered_destruction.hpp"
#include "collect/tracer.hpp"

namespace cyclegc::detail {

/// Destroys the set of proven garbage that `Cursor` visits, in slices and in this order:
///
///  1. forget    Weak references are cleared. They have read null since the proof.
///  2. finalize  Finalizers run with the whole set intact. The owner must then prove it again.
///  3. clear     Ephemerons are erased, and every traced reference is taken from its slot. Those
///               that leave the set are released.
///  4. destroy   Destructors run, unless they would do nothing, and the cells are freed.
///
/// If a destructor of the embedder's could tell, `OrderedDestruction` goes before 3, which with 4
/// then sees only what that has left.
///
/// No cell is freed unless step 3 has accounted for all its references, so a wrong `trace` leaves
/// null fields and not dangling pointers. See `Accounting`.
template <class Cursor>
class Reclaimer {
 public:
  enum class Progress : std::uint8_t { paused, needs_proof, finished };

  Reclaimer(ObjectStore& store, TrialStatus& status) noexcept
      : cursor(store.trial_set, store.meter), store_(store), status_(status) {}

  /// `flags` has every header flag that any of the set may have.
  void begin(std::uint32_t flags) noexcept;
  [[nodiscard]] bool is_active() const noexcept { return status_ != TrialStatus::open; }
  /// Works until the budget is exhausted.
  Progress advance() noexcept;

  Cursor cursor;
  /// What has been destroyed since the owner last reset this.
  SurveyReport found;
  /// The set was proved dead together with all else, so what it refers to is alive without it, and
  /// need not become a candidate.
  bool covers_heap = false;

 private:
  enum class Stage : std::uint8_t {
    forget,
    finalize,
    inspect,
    list,
    destroy_in_order,
    clear,
    destroy,
    free
  };
  enum class Accounting : std::uint8_t {
    by_object,  ///< Each count is decremented, and must reach zero.
    by_total,   ///< The sum of the counts must equal the number of references within the set.
    failed,     ///< It did not, so nothing is freed.
  };
  struct Clearing;

  void enter(Stage stage) noexcept;
  void begin_destruction() noexcept;
  Progress step() noexcept;
  Visited forget(Batch batch) noexcept;
  Visited finalize(Batch batch) noexcept;
  Visited inspect(Batch batch) noexcept;
  void end_inspection() noexcept;
  Visited list(Batch batch) noexcept;
  bool clear() noexcept;
  void end_clearing() noexcept;
  Visited destroy(Batch batch) noexcept;
  DestroyResult destroy_object(Object& object) noexcept;
  bool free_all() noexcept;
  void free_objects(Batch objects) noexcept;
  void free_cells(CellBatch cells) noexcept;

  ObjectStore& store_;
  TrialStatus& status_;
  Stage stage_ = Stage::forget;
  Accounting accounting_ = Accounting::by_object;
  std::uint32_t flags_ = 0;
  bool has_finalizers_ = false;
  bool has_user_destructor_ = false;
  bool needs_destructors_ = false;
  bool has_reported_ = false;
  std::size_t object_count_ = 0;
  /// In `inspect`, the sum of the counts. In `clear`, that less the references within the set.
  std::size_t reference_count_ = 0;
  OrderedDestruction ordered_{store_, Cursor::dead_state};
  Object* half_cleared_ = nullptr;
  TraceContinuation continuation_{half_cleared_};
};

}  // namespace cyclegc::detail
