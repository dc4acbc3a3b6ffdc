#pragma once

#include <cstdint>
#include <exception>
#include <string_view>

#include "memory/space.hpp"
#include "object/attachments.hpp"
#include "object/candidates.hpp"
#include "object/ephemerons.hpp"
#include "object/finalizers.hpp"
#include "object/hook.hpp"
#include "object/inbox.hpp"
#include "object/malloc_charges.hpp"
#include "object/object_lists.hpp"
#include "object/parking.hpp"
#include "object/pause_profile.hpp"
#include "object/pins.hpp"
#include "object/release_queue.hpp"
#include "object/trial_set.hpp"
#include "object/type_registry.hpp"
#include "object/weak_cells.hpp"
#include "object/work_budget.hpp"

namespace cyclegc::detail {

/// One heap's objects: all that happens to them apart from finding cycles.
class ObjectStore : public Space {
 public:
  /// Records that a reference to `object` was dropped or moved. Its `noted` bit must be clear.
  void note(Object& object, bool is_drop = false) noexcept {
    if (!TrialSet::is_white(object) || trial_set.record_access(object, is_drop && !releases.held()))
      candidates.add(object);
  }

  /// What being in a trial's set means for `object`, which must not be queued.
  [[nodiscard]] TrialStatus get_trial_status(const Object& object) const noexcept {
    if (header(object).is(State::tried) || header(object).is(State::dead)) return atomic_status;
    return TrialSet::is_white(object) ? trial_set.status : TrialStatus::open;
  }

  /// Whether a trial of another heap of this thread may include this heap's objects now.
  [[nodiscard]] virtual bool accepts_foreign_trial(bool is_explicit) const noexcept = 0;

  /// Returns a dying object, which has references after all, to the program.
  void resurrect_object(Object& object) noexcept;

  /// `type_table` and `ops_of`, for the calls that a profile should see. A pause that has none pays
  /// for no test.
  [[nodiscard]] const TypeOps* types_to_call() const noexcept { return types_->data(); }
  [[nodiscard]] const TypeOps& ops_to_call(const Object& object) const noexcept {
    return (*types_)[header(object).type()];
  }

  void set_profile(PauseProfile* next) noexcept {
    profile = next;
    types_ = next != nullptr ? &profiled_type_table : &type_table;
  }

  /// Runs the destructor of an object at count zero.
  [[gnu::always_inline]] DestroyResult destruct(Object& object) noexcept {
    return remains_of(object, ops_to_call(object).destroy(object));
  }

  /// Follows `TypeOps::destroy`, and takes its result.
  [[gnu::always_inline]] DestroyResult remains_of(Object& object, bool destroyed) noexcept {
    if (!destroyed) [[unlikely]] {
      meter.done += shed_step * (1 + WorkBudget::cache_miss_cost);
      return DestroyResult::object;
    }
    if (header(object).has(Header::listed)) lists.remove(object);
    if (header(object).has(Header::watched) || header(object).count != 0) [[unlikely]] {
      return destruct_slow(object);
    }
    return DestroyResult::cell;
  }

  /// Puts a leaf or a frozen object under cycle collection. False if there is no memory.
  [[nodiscard]] bool make_collectable(const Object& object, List list = young_list) noexcept;
  /// Takes an object that nobody is deciding about out of cycle collection.
  void make_uncollectable(const Object& object) noexcept;

  /// Records that `object` has a weak cell or an entry.
  void attach(const Object& object) noexcept {
    header(object).bits |= Header::attached;
    trial_set.gained_flags |= Header::attached;
  }

  void request_safepoint() noexcept {
    pause_requested.store(true, std::memory_order_relaxed);
    finish_slowly = true;
  }

  /// Tells the host of a fault that cannot be thrown.
  void report(std::string_view subject, std::string_view name, std::string_view problem,
              std::string_view detail = {}) const noexcept;

  /// Calls the host's code where an exception has nowhere to go.
  template <class Function>
  void call_host(std::string_view subject, std::string_view name, Function function) noexcept {
    try {
      function();
    } catch (const std::exception& error) {
      report(subject, name, " threw: ", error.what());
    } catch (...) {
      report(subject, name, " threw");
    }
  }

  /// A release cascade has become long enough to count as a pause. May be said more than once.
  virtual void cascade_began() noexcept = 0;
  virtual void cascade_ended() noexcept = 0;
  /// A release has finished in a store whose `Heap` is gone. May destroy the store.
  virtual void orphan_released() noexcept = 0;

  bool orphaned = false;
  /// It has made an object whose destructor may read its references.
  bool has_user_destructors = false;
  /// Identifies the thread that last claimed cells; see `get_thread_tag`.
  std::atomic<const void*> last_thread = nullptr;
  bool keeps_lists = false;
  List unfrozen_list = young_list;

  /// In a full collection, survivors lose their notes and get none from the garbage's traced
  /// references. So any note shows that code let go of something that the collection could not see.
  bool is_collecting_all = false;
  /// References to collectable objects of other heaps, ever traced.
  std::uint64_t foreign_edge_count = 0;
  /// Another heap has traced a reference into this one.
  bool has_incoming_edges = false;
  /// The heaps that the present trial extends into: none, those that could pause by themselves, or
  /// also those that wait for an explicit call.
  enum class ForeignScope : std::uint8_t {
    none,
    automatic,
    all
  } foreign_scope = ForeignScope::none;

  TrialStatus atomic_status = TrialStatus::open;

  /// Allocated in latency-critical phases since the last pause.
  std::uint64_t critical_bytes = 0;

  WorkBudget meter;
  /// Null except in a pause that is being recorded; see `set_profile`.
  PauseProfile* profile = nullptr;

  Candidates candidates;
  TrialSet trial_set;
  CellQueue<dying_queue> dying;
  CellQueue<finalizer_queue> awaiting_finalizer;
  CellQueue<parked_queue> parked;
  ReleaseQueue releases{*this};
  WeakCells weak_cells{*this};
  Ephemerons ephemerons{*this};
  Finalizers finalizers{*this};
  ObjectLists lists{source};
  Inbox inbox;
  Pins pins{*this};
  Parking parking{*this};
  RootCounters root_counters;
  Hook<void(std::string_view)> error_handler;

 protected:
  ObjectStore() noexcept = default;
  virtual ~ObjectStore() = default;

 private:
  void on_cells_claimed(CellBatch cells) noexcept final { trial_set.reset_cells(cells); }
  void on_cells_allocated(CellBatch cells) noexcept final;
  void on_page_closed(Page& page) noexcept final;
  DestroyResult destruct_slow(Object& object) noexcept;

  const GrowableTable<TypeOps>* types_ = &type_table;
};

/// An address that no other running thread gets.
[[nodiscard]] inline const void* get_thread_tag() noexcept {
  [[gnu::tls_model("initial-exec")]] static constinit thread_local char tag = 0;
  return &tag;
}

[[nodiscard]] inline ObjectStore& store_of(const Object& object) noexcept {
  return static_cast<ObjectStore&>(*Segment::of(&object).owner);
}

}  // namespace cyclegc::detail
