#include "collect/tracer_base.hpp"

#include <algorithm>

namespace cyclegc::detail {

void TracerBase::defer_to(TraceContinuation& continuation) noexcept {
  continuation_ = &continuation;
  stop_ = store_.meter.stop;
  range_limit_ = std::clamp<std::size_t>(store_.meter.left(), 1, large_range);
}

Window TracerBase::open_window(SlotRange range) noexcept {
  const std::uintptr_t end = range.address + range.size * range.stride;
  if (walked_range_ != nullptr) {
    // One that has doubled is alive, and might outrun the walk.
    if (!range.is_resumable || range.container != walked_range_->container ||
        range.size / 2 > walked_range_->end)
      return {0, 0};
    repeating_ = false;
    return {window_first_, window_last_};
  }
  if (resumed_) {
    const std::uintptr_t first = std::max(range.address, window_first_);
    const std::uintptr_t last = std::min(end, window_last_);
    if (range.address == 0 || first >= last) return {0, 0};
    repeating_ = false;
    const auto elements_before = [&](std::uintptr_t address) {
      return (address - range.address + range.stride - 1) / range.stride;
    };
    return {elements_before(first), elements_before(last)};
  }
  has_skipped_range = continuation_ == nullptr;
  if (has_skipped_range) return {0, 0};

  begin_continuation();
  if ((range.address == 0 && !range.is_resumable) ||
      continuation_->range_count == continuation_->ranges.size()) {
    count_elements(range);
    return {0, range.size};
  }
  continuation_->ranges[continuation_->range_count++] =
      range.is_resumable ? TraceContinuation::Slots{0, range.size, range.stride, range.container}
                         : TraceContinuation::Slots{range.address, end, range.stride};
  return {0, 0};
}

void TracerBase::count_elements(SlotRange range) noexcept {
  WorkBudget& meter = store_.meter;
  meter.done += range.size;
  if (current_ == nullptr || range.size <= meter.slice) return;
  const std::uint16_t type = header(*current_).type();
  const auto offset =
      static_cast<std::ptrdiff_t>(range.container - reinterpret_cast<std::uintptr_t>(current_));
  meter.overrun = {PauseReason::large_object, type, find_member(type, offset)};
}

void TracerBase::close_window() noexcept { repeating_ = resumed_; }

bool TracerBase::follows_edge(Edge edge, bool takes) noexcept {
  const Object& target = edge.target();
  // An object of no type may have no segment.
  const bool is_in_heap =
      edge.may_be_anchor() ? !get_head(edge.target()).is_anchor() : header(target).type() != 0;
  if (is_in_heap && store_.owns(&target)) {
    store_.source.own_segments.add(&target);
    return true;
  }
  if (takes) release_edge(edge);
  if (takes || !is_in_heap || !header(target).has(Header::collectable)) return false;
  using Scope = ObjectStore::ForeignScope;
  ObjectStore& other = store_of(target);
  ++store_.foreign_edge_count;
  other.has_incoming_edges = true;
  return store_.foreign_scope != Scope::none &&
         other.accepts_foreign_trial(store_.foreign_scope == Scope::all);
}

void TracerBase::begin_continuation() noexcept {
  if (continuation_->owner == current_) return;
  continuation_->owner = current_;
  header(*current_).bits |= Header::watched;
  continuation_->range_count = 0;
  continuation_->ephemerons = false;
}

void TracerBase::begin_resumed_trace() noexcept {
  TraceContinuation::Slots& slots = continuation_->ranges[continuation_->range_count - 1];
  if (slots.container != 0) {
    const std::size_t count = store_.meter.left() / (2 * (1 + WorkBudget::cache_miss_cost)) + 1;
    window_first_ = slots.next;
    window_last_ = slots.next + count;
    walked_range_ = &slots;
    next_cursor_ = 0;
    store_.meter.done +=
        std::min<std::size_t>(count, slots.end) * (1 + WorkBudget::cache_miss_cost);
  } else {
    const std::size_t waiting = (slots.end - slots.next) / slots.stride;
    const std::size_t count =
        std::min<std::size_t>(waiting, store_.meter.left() / (2 + WorkBudget::cache_miss_cost) + 1);
    window_first_ = slots.next;
    window_last_ = slots.next += count * slots.stride;
    if (count == waiting) --continuation_->range_count;
    store_.meter.done += count;
  }
  range_limit_ = 0;
  resumed_ = repeating_ = true;
}

void TracerBase::end_resumed_trace() noexcept {
  if (std::exchange(walked_range_, nullptr) != nullptr) {
    continuation_->ranges[continuation_->range_count - 1].next = next_cursor_;
    if (next_cursor_ == 0) --continuation_->range_count;
  }
  resumed_ = repeating_ = false;
  defer_to(*continuation_);
}

void TracerBase::count_full_buffer() noexcept {
  if (current_ == nullptr || (resumed_ && !repeating_)) return;
  if (std::exchange(large_object_, current_) != current_) large_object_edges_ = 0;
  large_object_edges_ += capacity;
  if (large_object_edges_ > store_.meter.slice + capacity && !store_.meter.overrun) {
    store_.meter.overrun = {PauseReason::large_object, header(*current_).type()};
  }
}

}  // namespace cyclegc::detail
