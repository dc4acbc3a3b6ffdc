#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "collect/tracer.hpp"

namespace cyclegc::detail {

/// Objects that wait to be traced. A few are in a ring, where they have been prefetched. The rest
/// are in one of the heap's queues of cells, which needs no memory and sorts them by page.
template <QueueId Id>
class Worklist {
 public:
  static constexpr std::uint32_t capacity = 128;
  /// Enough for their cache misses to overlap.
  static constexpr std::uint32_t min_size = 16;

  Worklist(Object** ring, CellQueue<Id>& queue) noexcept : ring_(ring), queue_(&queue) {}

  [[nodiscard]] std::uint32_t size() const noexcept { return top_ - next_; }

  [[nodiscard]] std::uint32_t get_popped_count() const noexcept { return next_; }
  [[nodiscard]] bool is_full() const noexcept { return size() == capacity; }

  /// An object in another page waits until that has more to trace, unless nothing else is waiting.
  [[gnu::always_inline]] void push(Object& object, const TrialCell& cell) noexcept {
    if (queue_->empty() && size() < min_size) {
      push_to_ring(object);
    } else {
      queue_->add(cell.get_batch());
    }
  }
  /// The ring must not be full.
  [[gnu::always_inline]] void push_near(Object& object) noexcept {
    __builtin_prefetch(&object);
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + prefetch_distance);
    ring_[top_++ % capacity] = &object;
  }
  [[gnu::always_inline]] void push_to_ring(Object& object) noexcept {
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + 48);  // It may straddle two lines.
    push_near(object);
  }
  [[nodiscard]] Object* pop() noexcept { return size() == 0 ? nullptr : ring_[next_++ % capacity]; }

 private:
  static constexpr std::size_t prefetch_distance = 256;

  Object** ring_;
  CellQueue<Id>* queue_;
  std::uint32_t next_ = 0;
  std::uint32_t top_ = 0;
};

/// Traces all that some objects reach, in slices. It lives for one slice, and leaves what is then
/// waiting in the queue. Its phase is that of a `Tracer`, with:
///
///     Worklist<Id> list;                           // to which it pushes what it newly reaches
///     std::uint64_t resume_cells(CellBatch cells); // which of these, from the queue, to trace
template <class Phase, QueueId Id>
class WorklistTracer {
 public:
  template <class... Context>
  WorklistTracer(ObjectStore& store, CellQueue<Id>& queue, TraceContinuation& continuation,
                 Context... context) noexcept
      : tracer(store, Phase{{ring_.data(), queue}, context...}),
        meter_(store.meter),
        queue_(queue) {
    tracer.defer_to(continuation);
  }
  WorklistTracer(const WorklistTracer&) = delete;
  WorklistTracer& operator=(const WorklistTracer&) = delete;
  ~WorklistTracer() {
    while (const Object* const object = tracer.phase.list.pop()) queue_.add(object);
  }

  /// Traces until nothing is waiting, which is true, or the budget is exhausted.
  bool drain() noexcept {
    while (tracer.finish_continuation()) {
      if (tracer.phase.list.size() == 0 && queue_.empty()) return true;
      if (meter_.is_exhausted()) break;
      Source source{&queue_, &meter_};
      tracer.trace_each(source);
    }
    return false;
  }

 private:
  std::array<Object*, Worklist<Id>::capacity> ring_;

 public:
  Tracer<Phase> tracer;

 private:
  struct Source {
    CellQueue<Id>* queue;
    WorkBudget* meter;

    static Object* get_next(Phase& phase) noexcept { return phase.list.pop(); }
    [[gnu::always_inline]] void refill(Phase& phase) const noexcept {
      if (phase.list.size() > Worklist<Id>::min_size) return;
      const std::size_t max_count = batch_size(*meter);
      Worklist<Id> list = phase.list;
      std::size_t batch_count = 0;
      while (list.size() < max_count && batch_count < max_count && !queue->empty()) {
        queue->take_from_page(max_count, [&](CellBatch cells) {
          cells.cells = Phase::resume_cells(cells);
          for_each_object(cells, [&](Object& object) { list.push_to_ring(object); });
          return list.size() < max_count && ++batch_count < max_count;
        });
        ++batch_count;
      }
      phase.list = list;
      meter->done += batch_count * (1 + WorkBudget::cache_miss_cost / 2);
    }
  };

  WorkBudget& meter_;
  CellQueue<Id>& queue_;
};

}  // namespace cyclegc::detail
