#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "object/object_store.hpp"
#include "object/slots.hpp"

namespace cyclegc::detail {

/// Ranges and ephemeron lists longer than this are large.
inline constexpr std::size_t large_range = 128;

/// The large ranges and the ephemerons of one object that are still to be traced.
///
/// A range is remembered by the addresses of its slots, not by its place in `trace`. However the
/// program changes it between slices, no slot is then seen twice, and one is missed only if its
/// reference was dropped or moved.
struct TraceContinuation {
  struct Slots {
    std::uintptr_t next;
    std::uintptr_t end;
    std::size_t stride;
    /// Not 0 for a range that is walked from a cursor, which is then `next`. `end` is its size.
    std::uintptr_t container = 0;
  };

  explicit TraceContinuation(Object*& owner_slot) noexcept : owner(owner_slot) {}

  Object*& owner;  ///< Null when nothing remains.
  std::array<Slots, 16> ranges;
  std::size_t range_count = 0;
  bool ephemerons = false;
};

/// The part of a `Tracer` that is the same in every phase: what to do about large objects.
class TracerBase : public EdgeSink {
 public:
  /// Leave large ranges out. A trial may, if it always does: their targets then look held.
  void skip_large_ranges() noexcept { range_limit_ = large_range; }

  /// Leave large ranges in `continuation`. The caller must finish it before tracing another object.
  void defer_to(TraceContinuation& continuation) noexcept;

  /// Begin no further object once the work done reaches `stop`.
  void stop_at(Work stop) noexcept { stop_ = stop; }

  Window open_window(SlotRange range) noexcept final;
  void close_window() noexcept final;
  void set_cursor(std::size_t cursor) noexcept final { next_cursor_ = cursor; }
  void count_elements(SlotRange range) noexcept final;
  bool selects(const Object& target) noexcept final { return hooks->selects(target, repeating_); }
  bool record_vector(const void* vector) noexcept final { return hooks->record_vector(vector); }

  [[nodiscard]] const Edge* get_buffer() const noexcept { return edges_.data(); }

  /// For `is_selective` and `is_recording`.
  class Hooks {
   public:
    /// A resumed trace `is_repeat` for the edges outside its window.
    virtual bool selects(const Object& /*target*/, bool /*is_repeat*/) noexcept { return true; }
    virtual bool record_vector(const void* /*vector*/) noexcept { return false; }

   protected:
    ~Hooks() = default;
  };
  /// If set, every object is traced by a call.
  Hooks* hooks = nullptr;

  /// These edges have just been followed and charged for, and their targets are in the cache.
  bool retraces = false;
  bool has_skipped_range = false;
  /// The far edges get their turn after this much work on near ones.
  Work max_kernel_work = unlimited;

 protected:
  static constexpr std::size_t capacity = 256;
  static constexpr Work node_cost = 4;

  explicit TracerBase(ObjectStore& store) noexcept : store_(store) {}
  ~TracerBase() = default;

  [[nodiscard]] bool has_continuation() const noexcept {
    return continuation_ != nullptr && continuation_->owner != nullptr;
  }

  /// For a target whose segment is not cached as this heap's: whether the phase gets the edge. If
  /// the phase `takes` references and does not, this releases it.
  [[nodiscard]] bool follows_edge(Edge edge, bool takes) noexcept;

  [[nodiscard]] EdgeRoom get_room() noexcept {
    return {edges_.data(), edges_.data() + capacity, range_limit_};
  }

  void begin_continuation() noexcept;
  /// Sets up one more call of the owner's `trace`, which sees only the next few deferred slots.
  void begin_resumed_trace() noexcept;
  void end_resumed_trace() noexcept;
  /// Notices a `trace` that fills the buffer again and again.
  void count_full_buffer() noexcept;

  ObjectStore& store_;
  const TypeOps* types_ = store_.types_to_call();
  // A kernel finishes its object after `capacity` is reached.
  std::array<Edge, capacity + SlotLayout::max_slot_count + large_range> edges_;
  std::size_t range_limit_ = SIZE_MAX;
  Work stop_ = UINT64_MAX;
  Object* current_ = nullptr;
  /// The first in the buffer that the present call of a `trace` has written.
  Edge* new_edges_ = nullptr;
  TraceContinuation* continuation_ = nullptr;

  /// An edge to another page than this one's is charged as a cache miss.
  const Object* recent_target_ = nullptr;
  /// In a resumed trace, the edges outside the window have been seen before.
  bool repeating_ = false;

 private:
  bool resumed_ = false;
  std::uintptr_t window_first_ = 0;
  std::uintptr_t window_last_ = 0;
  const TraceContinuation::Slots* walked_range_ =
      nullptr;  // If the window is `[cursor, cursor + count)`.
  std::size_t next_cursor_ = 0;
  Object* large_object_ = nullptr;
  Work large_object_edges_ = 0;
};

}  // namespace cyclegc::detail
