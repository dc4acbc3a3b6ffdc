#include "object/release_queue.hpp"

#include <algorithm>

#include "cyclegc/detail/saturating.hpp"
#include "object/cells.hpp"
#include "object/described_destruction.hpp"
#include "object/object_store.hpp"

namespace cyclegc::detail {
namespace {

// A cascade this short is not worth reading the clock for.
constexpr Work unreported_work = 256;

constexpr Work death_cost = 1 + WorkBudget::destructor_cost;

constexpr std::uint32_t involved = DescribedDestruction::involved_bits;

}  // namespace

inline void ReleaseQueue::push(Object& object) noexcept {
  if (size_ == stack_.size()) [[unlikely]] {
    overflow(object);
  } else {
    stack_[size_++] = &object;
  }
}

[[gnu::noinline]] void ReleaseQueue::overflow(Object& object) noexcept {
  if (!std::exchange(spilled_, true)) store_.cascade_began();
  add_to_backlog(object);
  ++overflowed_;
  ++store_.meter.done;
}

// It may outlast a slice of the sliced trial, and what it holds must outlive it.
void ReleaseQueue::add_to_backlog(Object& object) noexcept {
  store_.trial_set.shade_if_unproven(object);
  store_.dying.add(&object);
}

[[gnu::always_inline]] inline bool ReleaseQueue::dispose_of(Object& object,
                                                            DestroyResult remains) noexcept {
  if (remains == DestroyResult::cell) [[likely]] {
    store_.free_cell(&object);
  }
  return remains != DestroyResult::object;
}

// One step in the death of an object. False if it must be called again.
[[gnu::always_inline]] inline bool ReleaseQueue::retire(Object& object) noexcept {
  const Header& state = header(object);
  if (state.has(Header::attached | Header::finalizable) || state.count != 0) [[unlikely]] {
    if (!prepare_slow(object)) return !state.is(State::queued) || state.count != 0;
  }
  return dispose_of(object, store_.destruct(object));
}

// The steps before the destructor, in the order of death. True when they are all done.
[[gnu::noinline]] bool ReleaseQueue::prepare_slow(Object& object) noexcept {
  Header& state = header(object);
  if (state.count == 0) {
    if (state.has(Header::attached) && !store_.weak_cells.clear_some(object)) return false;
    if (state.has(Header::finalizable)) {
      if (parks() && !store_.finalizers.defers) {
        store_.parking.await_finalizer(object);
        return false;
      }
      store_.finalizers.finalize(object);
    }
  }
  if (state.count != 0) {
    store_.resurrect_object(object);
    return false;
  }
  state.bits &= ~Header::finalizable;  // Re-arming counts only for the resurrected.
  return store_.ephemerons.erase_some(object);
}

void ReleaseQueue::dispose(Object& object) noexcept {
  header(object).bits |= Header::encode(State::queued);
  if (at_zero_ == AtZero::queue) {
    push(object);
  } else {
    dispose_first_(*this, object);
  }
}

void ReleaseQueue::set_parking(bool parks) noexcept {
  at_zero_ = at_rest_ = parks ? AtZero::park : AtZero::destroy;
  dispose_first_ = parks ? &park : &begin_cascade;
}

void ReleaseQueue::park(ReleaseQueue& queue, Object& object) noexcept {
  [[maybe_unused]] const ExclusiveUse guard{&queue.store_};
  header(object).enter(State::plain);
  queue.store_.trial_set.shade_if_unproven(object);
  queue.store_.parked.add(&object);
}

void ReleaseQueue::begin_cascade(ReleaseQueue& queue, Object& object) noexcept {
  const std::size_t base = queue.size_;
  const std::uint16_t type = header(object).type();
  queue.at_zero_ = AtZero::queue;
  queue.enter_thread_hold();
  if (!queue.retire(object)) queue.requeue(object, base);
  queue.finish_cascade(base, type);
}

[[gnu::noinline]] void ReleaseQueue::finish_cascade(std::size_t base, std::uint16_t type) noexcept {
  if (size_ != base || spilled_ || overdue_debt_ != 0) cascade(base, type);
  --thread_state.hold_count;
  at_zero_ = AtZero::destroy;
  if (store_.orphaned && !held()) store_.orphan_released();
}

// `begin_cascade` for the commonest death, which is worth its own few instructions: a plain object
// with nothing attached, no other release under way, and probably nothing else to free.
[[gnu::noinline]] void ReleaseQueue::destroy_alone(ObjectStore& store, Object& object) noexcept {
  ReleaseQueue& queue = store.releases;
  queue.at_zero_ = AtZero::queue;
  thread_state = {1, 0};
  const bool destroyed = ops_of(object).destroy(object);
  if (!destroyed || header(object).count != 0 || (queue.size_ | queue.overdue_debt_) != 0 ||
      store.orphaned) [[unlikely]] {
    queue.continue_alone(object, destroyed);
    return;
  }
  thread_state.hold_count = 0;
  queue.at_zero_ = AtZero::destroy;
  store.free_cell(&object);
}

[[gnu::noinline]] void ReleaseQueue::continue_alone(Object& object, bool destroyed) noexcept {
  const std::uint16_t type = header(object).type();
  if (!dispose_of(object, store_.remains_of(object, destroyed))) requeue(object, 0);
  finish_cascade(0, type);
}

// An object that some collector is considering has lost its last reference.
[[gnu::noinline]] void ReleaseQueue::release_last(Object& object) noexcept {
  // Otherwise it is dying already, and has an owner.
  if (!header(object).is(State::claimed) || !store_.trial_set.is_unproven(object)) return;
  store_.trial_set.shade(object);
  dispose(object);
}

[[gnu::flatten]] void release_slow(const Object& object) noexcept {
  Header& state = header(object);
  if (state.count != 1) {
    if (state.is_immortal()) return note_move(object);
    [[maybe_unused]] const ExclusiveUse guard{checked_heap(object)};
    --state.count;
    state.bits |= Header::dropped;
    if (!state.has(Header::noted))
      store_of(object).note(const_cast<Object&>(object), /*is_drop=*/true);
    return;
  }
  auto& dying = const_cast<Object&>(object);
  ObjectStore& store = store_of(dying);
  ReleaseQueue& queue = store.releases;
  state.count = 0;
  if (!state.is(State::plain)) [[unlikely]] {
    queue.release_last(dying);
  } else if (queue.at_zero_ == ReleaseQueue::AtZero::destroy && !state.has(involved) &&
             !ReleaseQueue::held_on_thread()) {
    state.bits |= Header::encode(State::queued);
    ReleaseQueue::destroy_alone(store, dying);
  } else {
    queue.dispose(dying);
  }
}

void ReleaseQueue::cascade(std::size_t base, std::uint16_t first_type) noexcept {
  WorkBudget& meter = store_.meter;
  const Work start = meter.done;
  const bool is_outermost = thread_state.hold_count == 1;
  const bool is_foreign = !is_outermost && open_holds_ == 0 && budget != unlimited;
  std::int32_t& foreign_work = thread_state.foreign_work;
  Work allowed = is_outermost ? get_payment() : budget;
  if (is_foreign) {
    allowed =
        foreign_work < 0 ? unlimited : saturating_sub(budget, static_cast<Work>(foreign_work));
  }
  const Work stop = start + saturating_sub(allowed, overflowed_);
  blame_if_large(first_type);
  spilled_ |= is_outermost && overdue_debt_ != 0;
  run(base, std::min(stop, start + unreported_work), false);
  const bool is_long = size_ != base || spilled_;
  if (is_long) {
    store_.cascade_began();
    run(base, stop, false);
    spill(base);
    pay_debt(meter.done - start);
  }
  if (is_foreign && foreign_work >= 0) {
    foreign_work = saturating_add(
        foreign_work, static_cast<std::int32_t>(std::min<Work>(meter.done - start, INT32_MAX)));
  }
  if (is_long && open_holds_ == 0) {
    spilled_ = false;
    store_.cascade_ended();
  }
}

void ReleaseQueue::drain() noexcept { parks() ? store_.parking.drain() : drain_queued(); }

void ReleaseQueue::drain_queued() noexcept {
  const ReleaseScope hold{*this};
  overflowed_ = 0;
  const Work start = store_.meter.done;
  run(0, store_.meter.stop, true);
  spill(0);
  pay_debt(store_.meter.done - start);
  spilled_ = false;
}

// The top of the stack is taken first again, so that one object is finished before the next begins.
void ReleaseQueue::spill(std::size_t base) noexcept {
  for (std::size_t index = base; index != size_; ++index) {
    add_to_backlog(*stack_[index]);
    store_.dying.move_to_front(page_of(stack_[index]));
  }
  size_ = base;
}

void ReleaseQueue::enter_thread_hold() noexcept {
  if (thread_state.hold_count++ == 0) thread_state.foreign_work = store_.is_collecting_all ? -1 : 0;
}

void ReleaseQueue::set_debt(Work debt) noexcept {
  debt_ = std::min(debt, unlimited);
  overdue_debt_ = saturating_sub(debt_, release_work_per_byte * debt_window_bytes);
}

void ReleaseQueue::pay_debt(Work work) noexcept {
  if (debt_ != 0) set_debt(empty() ? 0 : saturating_sub(debt_, work));
}

void ReleaseQueue::run(std::size_t base, Work stop, bool takes_backlog) noexcept {
  WorkBudget& meter = store_.meter;
  const Object* previous = nullptr;
  while (meter.done < stop) {
    if (size_ == base) {
      if (!(takes_backlog || spilled_) || store_.dying.empty() || size_ == stack_.size()) return;
      const std::size_t most = std::min<std::size_t>(stack_.size() - size_, stop - meter.done);
      for_each_object(store_.dying.take(most), [this](Object& object) { push(object); });
    }
    if (size_ == base) continue;
    if (const Header& top = header(*stack_[size_ - 1]); !top.has(involved) && top.count == 0) {
      run_ordinary</*CallsDestructors=*/true>(base, stop - meter.done);
      continue;
    }
    Object& object = *stack_[--size_];
    const std::uint16_t type = header(object).type();
    const bool near = in_same_page(std::exchange(previous, &object), &object);
    meter.done += death_cost + (near ? 0 : WorkBudget::cache_miss_cost);
    const std::size_t index = size_;
    finish_step(object, index, type, retire(object));
  }
}

void ReleaseQueue::drain_described() noexcept {
  if (size_ != 0) run_ordinary</*CallsDestructors=*/false>(0, store_.meter.left());
}

// Destroys the objects on top of the stack that need no call, and gives the work that was.
Work ReleaseQueue::destroy_described(std::size_t base, Work max_work) noexcept {
  std::array<Edge, DescribedDestruction::max_deferred_count> deferred;
  DescribedDestruction destruction{store_, stack_, base, size_, deferred.data()};
  const Work work = destruction.run(max_work);
  size_ = destruction.get_size();
  for (const Edge edge : destruction.get_deferred()) {
    // So that the loop can deal with the next object of that segment.
    if (!edge.may_be_anchor() || !get_head(edge.target()).is_anchor()) {
      if (use_count(edge.target()) == 1 && store_.owns(&edge.target()))
        store_.source.own_segments.add(&edge.target());
    }
    release_edge(edge);
  }
  overflowed_ = 0;
  return work;
}

// `object` has been popped. False if anything is left to do but to free its cell.
[[gnu::always_inline]] inline bool ReleaseQueue::call_destructor(Object& object) noexcept {
  const std::size_t index = size_;
  const bool destroyed = store_.ops_to_call(object).destroy(object);
  if (destroyed && (header(object).count | overflowed_) == 0) [[likely]] {
    return true;
  }
  const std::uint16_t type = header(object).type();
  finish_step(object, index, type, dispose_of(object, store_.remains_of(object, destroyed)));
  return false;
}

// Destroys the objects on top of the stack that are not `involved` in anything, and at least one if
// the top one is such.
template <bool CallsDestructors>
[[gnu::noinline]] void ReleaseQueue::run_ordinary(std::size_t base, Work max_work) noexcept {
  const Object* previous = nullptr;
  Work work = 0;
  do {
    Object& object = *stack_[size_ - 1];
    if (header(object).count != 0 || header(object).has(involved)) break;
    if (DescribedDestruction::accepts(object)) {
      work += destroy_described(base, saturating_sub(max_work, work));
      continue;
    }
    if (!CallsDestructors) break;
    --size_;
    const bool is_near = in_same_page(std::exchange(previous, &object), &object);
    work += death_cost + (is_near ? 0 : WorkBudget::cache_miss_cost);
    if (!call_destructor(object)) break;
    store_.free_cell(&object);
  } while (size_ != base && work < max_work);
  store_.meter.done += work;
}

// Puts an unfinished object back at `index`, below what it has just dropped.
void ReleaseQueue::requeue(Object& object, std::size_t index) noexcept {
  push(index == size_ ? object : *std::exchange(stack_[index], &object));
}

void ReleaseQueue::finish_step(Object& object, std::size_t index, std::uint16_t type,
                               bool is_gone) noexcept {
  if (!is_gone) [[unlikely]] {
    requeue(object, index);
  }
  if (overflowed_ != 0) [[unlikely]] {
    blame_if_large(type);
  }
}

void ReleaseQueue::blame_if_large(std::uint16_t type) noexcept {
  if (std::exchange(overflowed_, 0) > store_.meter.slice) {
    store_.meter.overrun = {PauseReason::large_destructor, type};
  }
}

bool ReleaseQueue::empty() const noexcept { return size_ == 0 && store_.dying.empty(); }

}  // namespace cyclegc::detail
