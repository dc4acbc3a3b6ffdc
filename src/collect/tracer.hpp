#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "collect/cursors.hpp"

#include "collect/tracer_base.hpp"

namespace cyclegc::detail {

/// What a phase does with the target of an edge.
enum class EdgeAccess : std::uint8_t {
  side_metadata,  ///< It reads no object.
  header,         ///< It reads the header, so edges into pages of leaves are left out.
  take,           ///< It gets the reference, whose slot is cleared.
};

/// Hands out the objects of a batch.
struct BatchSource {
  Object* const* next;
  Object* const* end;

  Object* get_next(const auto& /*phase*/) noexcept { return next != end ? *next++ : nullptr; }
};

/// Hands out the objects of a phase that has its own worklist.
struct PhaseSource {
  static Object* get_next(auto& phase) noexcept { return phase.get_next(); }
};

/// Traces objects. Every collector's traversal is this one, with a `Phase` that has:
///
///     static constexpr EdgeAccess access;
///     static constexpr bool idempotent;                // seeing an edge twice does no harm
///     void edge(Object& target, bool is_unbarriered);  // to an object of this heap
///     void entry(Ephemeron&, Object& other_end);       // unless it takes
///
/// Objects that their `SlotLayout` describes go to a kernel, and the rest to their type's `trace`.
/// Both write edges to a buffer, so that cache misses overlap. A kernel makes no calls and works on
/// a copy of the phase, which so stays in registers. A phase may also have:
///
///     bool enter(Object&, const SlotLayout&);                    // false skips the object
///     bool try_near_edge(const Object& source, Object& target);  // false leaves it to `edge`
///     static constexpr bool flags_unbarriered_edges = true;      // those are never near
///     const Edge* ordered_start;  // if it is `get_buffer()`, no near edge overtakes a far one
template <class Phase>
class Tracer final : public TracerBase {
 public:
  Tracer(ObjectStore& store, Phase first) noexcept : TracerBase(store), phase(first) {}

  /// Traces what `source.get_next(phase)` gives, until that is null with no edge waiting, an object
  /// leaves a continuation, or the work reaches the stop. `source.refill(phase)` is optional, and
  /// is called between kernels.
  template <class Source>
  [[gnu::noinline]] void trace_each(Source& source) noexcept {
    bool has_mixed_types = false;
    for (Object* object = nullptr;;) {
      if (object == nullptr) {
        if constexpr (requires { source.refill(phase); }) source.refill(phase);
        object = source.get_next(phase);
        if (object == nullptr) return;
      }
      const SlotLayout& layout = layout_table[header(*object).type()];
      if (fits_kernel(*object, layout)) {
        object = run_kernel_for(has_mixed_types || !layout.is_simple ? 0 : layout.slot_count,
                                source, object);
        has_mixed_types = object != nullptr;
      } else {
        object = run_calls(source, object);
        if (has_continuation()) return;
      }
      if (object == nullptr && store_.meter.done >= stop_) return;
    }
  }

  /// Gets through the whole batch, unless it leaves a continuation or the work reaches the stop.
  Visited trace(Batch batch) noexcept {
    BatchSource source{batch.data(), batch.data() + batch.size()};
    trace_each(source);
    return {static_cast<std::size_t>(source.next - batch.data()), has_continuation()};
  }

  /// For sources that are not objects, such as root hints.
  template <class Report>
  void trace_with(Report report) {
    Visitor visit{get_room(), this, {}, false};
    report(visit);
    drain(visit.cursor());
  }

  /// Works on the continuation until it is done, which is true, or the budget is exhausted.
  bool finish_continuation() noexcept {
    while (continuation_->owner != nullptr) {
      if (store_.meter.is_exhausted()) return false;
      resume();
    }
    return true;
  }

  Edge* drain(Edge* cursor) noexcept override {
    const std::span<const Edge> edges{edges_.data(), cursor};
    if (edges.size() == capacity) count_full_buffer();
    if (!Phase::idempotent && repeating_) {
      store_.meter.done += edges.size();
    } else if (!edges.empty()) {
      if (Phase::access != EdgeAccess::side_metadata && edges.size() > 8) {
        for (const Edge edge : edges) __builtin_prefetch(&edge.target());
      }
      follow_edges(edges);
    }
    return new_edges_ = edges_.data();
  }

  Phase phase;

 private:
  static constexpr bool takes = Phase::access == EdgeAccess::take;

  [[nodiscard]] std::size_t get_kernel_range_limit() const noexcept {
    return std::min(range_limit_, large_range);
  }

  [[nodiscard, gnu::always_inline]] bool fits_kernel(Object& object,
                                                     const SlotLayout& layout) const noexcept {
    return layout.describes_trace && hooks == nullptr && !header(object).has(Header::attached) &&
           get_range_slots(object, layout).count <= get_kernel_range_limit();
  }

  [[nodiscard]] Work get_allowed_work() const noexcept {
    return std::min(stop_ - std::min(stop_, store_.meter.done), max_kernel_work);
  }
  // Far edges are charged only afterwards, so their number is limited too.
  [[nodiscard]] const Edge* get_edge_limit(Work allowed_work) const noexcept {
    return edges_.data() + std::min<Work>(capacity, allowed_work / 4 + 1);
  }

  [[gnu::always_inline]] static bool try_near_edge(Phase& phase, const Object& source,
                                                   Object& target, const Edge* cursor,
                                                   const auto& is_barriered) noexcept {
    if constexpr (requires { phase.ordered_start; }) {
      if (phase.ordered_start != nullptr && cursor != phase.ordered_start) return false;
    }
    if constexpr (requires { Phase::flags_unbarriered_edges; }) {
      if (!is_barriered()) return false;
    }
    if constexpr (requires { phase.try_near_edge(source, target); }) {
      return phase.try_near_edge(source, target);
    } else {
      return false;
    }
  }

  [[gnu::always_inline]] static bool enter(Phase& phase, Object& object,
                                           const SlotLayout& layout) noexcept {
    if constexpr (requires { phase.enter(object, layout); }) {
      return phase.enter(object, layout);
    } else {
      return true;
    }
  }

  template <class Source>
  Object* run_kernel_for(std::size_t simple_count, Source& source, Object* first) noexcept {
    if constexpr (requires(Object& object) { phase.try_near_edge(object, object); }) {
      if (simple_count == 1) return run_kernel<1>(source, first);
      if (simple_count == 2) return run_kernel<2>(source, first);
      if (simple_count == 3) return run_kernel<3>(source, first);
      if (simple_count == 4) return run_kernel<4>(source, first);
    }
    return run_kernel<0>(source, first);
  }

  // Traces `object` and those after it that fit, and gives the first that does not, if it has been
  // taken from `source`. Unless `Count` is 0, only the type of the first fits.
  template <std::size_t Count, class Source>
  [[gnu::noinline]] Object* run_kernel(Source& source, Object* object) noexcept {
    Phase local_phase = phase;
    Source local_source = source;
    const SlotLayout* const layouts = layout_table.data();
    const std::uint32_t key = header(*object).bits;
    const SlotLayout first_layout = layouts[header(*object).type()];
    const std::size_t range_limit = get_kernel_range_limit();
    const Work allowed = get_allowed_work();
    Edge* cursor = edges_.data();
    const Edge* const end = get_edge_limit(allowed);
    auto left = static_cast<std::int64_t>(allowed);
    do {
      if constexpr (Count != 0) {
        if (((header(*object).bits ^ key) & (Header::type_mask | Header::attached)) != 0) break;
        left -= first_layout.cost;
        trace_simple<Count>(local_phase, *object, first_layout, cursor);
      } else if (!try_trace(local_phase, *object, layouts[header(*object).type()], range_limit,
                            cursor, left)) {
        break;
      }
      object = left > 0 && cursor < end ? local_source.get_next(local_phase) : nullptr;
    } while (object != nullptr);
    phase = local_phase;
    source = local_source;
    store_.meter.done += allowed - static_cast<Work>(left);
    if (cursor != edges_.data()) follow_edges({edges_.data(), cursor});
    return object;
  }

  template <std::size_t Count>
  [[gnu::always_inline]] static void trace_simple(Phase& phase, Object& object,
                                                  const SlotLayout& layout,
                                                  Edge*& cursor) noexcept {
    if (!enter(phase, object, layout)) [[unlikely]] {
      return;
    }
    RefSlot* const slots = get_slot(object, layout.positions[0]);
#pragma GCC unroll 4
    for (std::size_t index = 0; index != Count; ++index)
      trace_slot(phase, object, slots[index], nullptr, cursor);
  }

  // False if `object` does not fit a kernel.
  [[gnu::always_inline]] static bool try_trace(Phase& phase, Object& object,
                                               const SlotLayout& layout, std::size_t range_limit,
                                               Edge*& cursor, std::int64_t& work_left) noexcept {
    if (!layout.describes_trace || header(object).has(Header::attached)) return false;
    const RefSlots range = get_range_slots(object, layout);
    if (range.count > range_limit) return false;
    work_left -= layout.cost;
    if (enter(phase, object, layout)) [[likely]] {
      if (range.count != 0)
        work_left -= list_range(range, layout.range_kind == RangeKind::vector, cursor);
      trace_slots(phase, object, layout, cursor);
    }
    return true;
  }

  // Unrolled, so that the branch predictor has a history for each slot.
  [[gnu::always_inline]] static void trace_slots(Phase& phase, Object& object,
                                                 const SlotLayout& layout, Edge*& cursor) noexcept {
    const std::size_t count = layout.slot_count;
#pragma GCC unroll 12
    for (std::size_t index = 0; index != SlotLayout::max_slot_count; ++index) {
      if (index == count) break;
      trace_slot(phase, object, *get_slot(object, layout.positions[index]), &layout.kinds[index],
                 cursor);
    }
  }

  // `kind` is null for a `Ref`.
  [[gnu::always_inline]] static void trace_slot(Phase& phase, const Object& source, RefSlot& slot,
                                                const SlotKind* kind, Edge*& cursor) noexcept {
    Object* const target = slot;
    if (target == nullptr) return;
    // The head of a container is never near.
    if (try_near_edge(phase, source, *target, cursor,
                      [kind] { return kind == nullptr || *kind == SlotKind::ref; })) {
      if constexpr (takes) slot = nullptr;
      return;
    }
    if (kind != nullptr && target == get_unbound_head()) return;
    const SlotKind slot_kind = kind != nullptr ? *kind : SlotKind::ref;
    if constexpr (takes) slot = slot_kind == SlotKind::storage ? get_unbound_head() : nullptr;
    list_edge(make_edge(target, slot_kind), cursor);
  }

  // Gives the work.
  [[gnu::always_inline]] static std::int64_t list_range(RefSlots slots, bool is_vector,
                                                        Edge*& cursor) noexcept {
    for (RefSlot* slot = slots.first; slot != slots.first + slots.count; ++slot) {
      if (*slot == nullptr) continue;
      list_edge({*slot, /*guess=*/is_vector}, cursor);
      if constexpr (takes) *slot = nullptr;
    }
    return static_cast<std::int64_t>(slots.count / 2 +
                                     (is_vector ? WorkBudget::cache_miss_cost / 2 : 0));
  }

  [[gnu::always_inline]] static void list_edge(Edge edge, Edge*& cursor) noexcept {
    if constexpr (Phase::access != EdgeAccess::side_metadata) __builtin_prefetch(&edge.target());
    *cursor++ = edge;
  }

  [[gnu::noinline]] void follow_edges(std::span<const Edge> edges) noexcept {
    Phase local_phase = phase;
    const SegmentCache& own_segments = store_.source.own_segments;
    const Object* recent = recent_target_;
    Work miss_count = 0;
    for (const Edge edge : edges) {
      Object& target = edge.target();
      if (!own_segments.contains(&target) && !follows_edge(edge, takes)) [[unlikely]] {
        continue;
      }
      if constexpr (Phase::access == EdgeAccess::side_metadata) {
        if (!TrialCell::is_in_trial_page(&target)) continue;
      } else {
        if (!in_same_page(recent, &target)) {
          if (!takes && !page_of(&target).collectable) continue;
          ++miss_count;
          recent = &target;
        }
      }
      local_phase.edge(target, edge.is_guess());
    }
    phase = local_phase;
    recent_target_ = recent;
    if (!retraces) store_.meter.done += edges.size() + miss_count * WorkBudget::cache_miss_cost;
  }

  // `run_kernel` for the objects that do not fit it.
  template <class Source>
  [[gnu::noinline]] Object* run_calls(Source& source, Object* object) noexcept {
    const SlotLayout* const layouts = layout_table.data();
    const Work allowed = get_allowed_work();
    Work work = 0;
    const Edge* const limit = get_edge_limit(allowed);
    Edge* cursor = edges_.data();
    do {
      const std::uint16_t type = header(*object).type();
      work += layouts[type].cost;
      if (enter(phase, *object, layouts[type])) [[likely]] {
        current_ = object;
        new_edges_ = cursor;
        const Edge* const end = types_[type].trace(
            *object, {cursor, edges_.data() + capacity, range_limit_}, *this, takes);
        cursor = new_edges_;
        for (const Edge* edge = cursor; edge != end; ++edge) {
          if (!try_near_edge(phase, *object, edge->target(), cursor,
                             [edge] { return !edge->is_guess(); }))
            list_edge(*edge, cursor);
        }
        if (header(*object).has(Header::attached) || has_continuation()) [[unlikely]] {
          follow_edges({edges_.data(), std::exchange(cursor, edges_.data())});
          if (first_ephemeron(*object) != nullptr) trace_entries();
          object = nullptr;
          break;
        }
      }
      object =
          work + node_cost * node_count < allowed && cursor < limit && store_.meter.done < stop_
              ? source.get_next(phase)
              : nullptr;
    } while (object != nullptr && !fits_kernel(*object, layouts[header(*object).type()]));
    store_.meter.done += work + node_cost * std::exchange(node_count, 0);
    if (cursor != edges_.data()) follow_edges({edges_.data(), cursor});
    return object;
  }

  [[gnu::always_inline]] void call_trace() noexcept {
    Tracer::drain(types_[header(*current_).type()].trace(*current_, get_room(), *this, takes));
    store_.meter.done += node_cost * std::exchange(node_count, 0);
  }

  [[gnu::noinline]] void trace_entries() noexcept {
    if constexpr (takes) {
      if (store_.ephemerons.erase_some(*current_)) return;
    } else {
      const std::size_t most = continuation_ != nullptr ? range_limit_ : SIZE_MAX;
      Ephemeron* const rest = visit_entries(first_ephemeron(*current_), most);
      if (rest == nullptr) return;
      store_.ephemerons.cursor = rest;
    }
    begin_continuation();
    continuation_->ephemerons = true;
  }

  Ephemeron* visit_entries(Ephemeron* entry, std::size_t most) noexcept {
    for (; entry != nullptr && most != 0; --most, entry = entry->end_at(*current_).next) {
      store_.meter.done += 2 * (1 + WorkBudget::cache_miss_cost);
      phase.entry(*entry, entry->other_than(*current_));
    }
    return entry;
  }

  [[gnu::noinline]] void resume() noexcept {
    current_ = continuation_->owner;
    if (continuation_->range_count != 0) {
      begin_resumed_trace();
      call_trace();
      end_resumed_trace();
    } else if constexpr (takes) {
      continuation_->ephemerons = !store_.ephemerons.erase_some(*current_);
    } else {
      Ephemeron*& cursor = store_.ephemerons.cursor;
      cursor = visit_entries(cursor, store_.meter.left() / 16 + 1);
      continuation_->ephemerons = cursor != nullptr;
    }
    if (continuation_->range_count == 0 && !continuation_->ephemerons)
      continuation_->owner = nullptr;
  }
};

}  // namespace cyclegc::detail
