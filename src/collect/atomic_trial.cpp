#include "collect/atomic_trial.hpp"

#include <algorithm>

#include "collect/partition.hpp"
#include "collect/tally.hpp"

namespace cyclegc::detail {

struct AtomicTrial::Tallying {
  static constexpr EdgeAccess access = EdgeAccess::header;
  static constexpr bool idempotent = false;

  static bool try_near_edge(const Object& source, Object& target) noexcept {
    return in_same_page(&source, &target) &&
           (!header(target).is(State::tried) || try_add_to_tally(header(target)));
  }
  static void edge(Object& target, bool /*is_unbarriered*/) noexcept {
    if (header(target).is(State::tried)) add_to_tally(target);
  }
  static void entry(Ephemeron& entry, Object& /*other_end*/) noexcept {
    if (header(entry).is(State::tried)) tally_entry(entry);
  }
};

// Tallies, and admits each target while there is room.
struct AtomicTrial::Gathering {
  static constexpr EdgeAccess access = EdgeAccess::header;
  static constexpr bool idempotent = false;
  AtomicTrial* trial;
  // The part of the set that has yet to be traced, and the end of its capacity.
  Object** next;
  Object** top;
  Object** end;
  Work work;
  std::uint64_t min_stamp = 0;

  [[nodiscard]] Object* get_next() noexcept { return next != top ? *next++ : nullptr; }
  [[gnu::always_inline]] bool try_near_edge(const Object& source, Object& target) noexcept {
    constexpr std::uint32_t tested_bits =
        Header::collectable | Header::state_mask | Header::attached;
    if (!in_same_page(&source, &target)) return false;
    Header& state = header(target);
    if (state.is(State::tried)) return try_add_to_tally(state);
    if ((state.bits & tested_bits) != Header::collectable || top == end || state.count > work ||
        min_stamp != 0 || (!state.has(Header::noted) && TrialSet::is_white(target))) {
      return false;
    }
    state.bits = (state.bits & ~Header::scratch) + Header::encode(State::tried) + Header::tally_one;
    *top++ = &target;
    return true;
  }

  [[nodiscard, gnu::always_inline]] bool include(Object& target) noexcept {
    if (header(target).is(State::tried)) return true;
    if (top == end || !trial->fits(target, work) ||
        (min_stamp != 0 && page_of(&target).stamp < min_stamp)) {
      trial->was_truncated_ |= header(target).has(Header::collectable);
      return false;
    }
    take(target);
    *top++ = &target;
    return true;
  }
  [[gnu::always_inline]] void edge(Object& target, bool /*is_unbarriered*/) noexcept {
    if (include(target)) add_to_tally(target);
  }
  void entry(Ephemeron& entry, Object& other_end) noexcept {
    // Admitting makes a root. Trials of a busy map would so keep its dead keys for ever.
    if (TrialSet::is_white(entry) && TrialSet::is_white(other_end)) return;
    if (include(entry)) tally_entry(entry);
  }
};

bool AtomicTrial::open(std::size_t objects, bool reorders) noexcept {
  reorders_ = reorders;
  capacity_ = objects;
  gathered_ = 0;
  skips_large_ranges_ = was_truncated_ = false;
  return set_.reserve(2 * objects + 1);  // Each may be moved back, once.
}

[[gnu::always_inline]] inline bool AtomicTrial::fits(const Object& object,
                                                     Work work) const noexcept {
  const Header& state = header(object);
  return state.count <= work && can_admit(object) &&
         (!state.has(Header::attached) || !skips_large_ranges_ || has_few_entries(object));
}

void AtomicTrial::admit(Batch objects) noexcept {
  Object** top = set_.elements().data() + set_.size();
  const std::uint32_t kept_bits = store_.is_collecting_all ? ~Header::note_bits : ~0U;
  for (Object* const object : objects) {
    if (object == nullptr || !can_admit(*object)) continue;
    take(*object);
    header(*object).bits &= kept_bits;
    *top++ = object;
  }
  set_.extend_to(top);
}

void AtomicTrial::admit_noted(CellBatch cells, Work work) noexcept {
  constexpr std::uint32_t usual = Header::collectable | Header::noted;
  constexpr std::uint32_t telling = usual | Header::state_mask | Header::attached;
  skips_large_ranges_ = true;
  Object** top = set_.elements().data() + set_.size();
  for_each_object(cells, [&](Object& object) {
    // A noted object is not white. A seed keeps `dropped` until the proof, for `gather`.
    Header& state = header(object);
    if ((state.bits & telling) == usual && state.count <= work) [[likely]] {
      state.bits = (state.bits & ~Header::scratch) + Header::encode(State::tried) - Header::noted;
      *top++ = &object;
    } else if (const std::uint32_t dropped = state.bits & Header::dropped;
               take_note(object) && fits(object, work)) {
      take(object);
      state.bits |= dropped;
      *top++ = &object;
    }
  });
  set_.extend_to(top);
}

// Both ends of an entry must see it, so a trial cannot skip part of a list as it can a range.
bool AtomicTrial::has_few_entries(const Object& object) const noexcept {
  std::size_t entries = 0;
  Ephemeron* entry = first_ephemeron(object);
  for (; entry != nullptr && entries != large_range / 4; entry = entry->end_at(object).next) {
    ++entries;
  }
  store_.meter.done += entries + WorkBudget::cache_miss_cost;
  return entry == nullptr;
}

void AtomicTrial::prove() noexcept {
  Tracer<Tallying> tracer{store_, {}};
  if (skips_large_ranges_) tracer.skip_large_ranges();
  tracer.trace(set_.elements());
  separate();
}

void AtomicTrial::trace_closure(Tracer<Gathering>& tracer) noexcept {
  PhaseSource source;
  tracer.trace_each(source);
  set_.extend_to(tracer.phase.top);
}

void AtomicTrial::prove_with_closure(std::uint64_t clock) noexcept {
  const Batch seeds = set_.elements();
  Object** const end = set_.elements().data() + set_.size();
  Tracer<Gathering> tracer{store_, {this, end, end, end + room(), UINT32_MAX, clock}};
  tracer.trace(seeds);
  // The new objects may be the only path to older parts of the structure.
  tracer.phase.min_stamp = 0;
  trace_closure(tracer);
  separate();
}

bool AtomicTrial::gather(Work stop, Work work) noexcept {
  const std::size_t seeds_end = set_.size();
  skips_large_ranges_ = true;
  Object** const first = set_.elements().data();
  Tracer<Gathering> tracer{store_,
                           {this, first + gathered_, first + seeds_end, first + capacity_, work}};
  tracer.stop_at(stop);
  // Short rounds, so that what is near cannot use up the work before the rest has had a turn.
  tracer.max_kernel_work = std::clamp<Work>(work / 8, 1, 256);
  tracer.skip_large_ranges();
  trace_closure(tracer);
  was_truncated_ |= tracer.has_skipped_range || tracer.phase.next != tracer.phase.top;
  const std::size_t seeds_begin =
      std::exchange(gathered_, static_cast<std::size_t>(tracer.phase.next - first));
  if (gathered_ != set_.size() || room() == 0) {
    for (std::size_t index = seeds_begin; index < std::min(seeds_end, gathered_); ++index) {
      if (header(*set_[index]).has(Header::dropped)) store_.candidates.add_suspect(*set_[index]);
    }
  }
  if (gathered_ == set_.size()) return room() != 0;

  for (std::size_t index = gathered_; index != set_.size(); ++index) {
    header(*set_[index]).enter(State::plain);
    if (index < seeds_end) store_.note(*set_[index]);
  }
  set_.truncate(gathered_);
  return false;
}

void AtomicTrial::separate() noexcept {
  members_ = set_.size();
  const Separated separated = detail::separate(store_, set_,
                                               {.retraces = gathered_ != 0,
                                                .skips_large_ranges = skips_large_ranges_,
                                                .reorders = reorders_});
  dead_ = separated.dead;
  dead_flags_ = separated.dead_flags;
}

void AtomicTrial::condemn(bool covers_heap) noexcept {
  reclaimer_.covers_heap = covers_heap && store_.is_collecting_all;
  begin_teardown(0);
}

void AtomicTrial::begin_teardown(std::uint32_t ignored_flags) noexcept {
  if (dead_ == 0) {
    set_.clear();
    return;
  }
  set_.truncate(dead_);
  reclaimer_.cursor.objects = set_.elements();
  reclaimer_.begin(dead_flags_ & ~ignored_flags);
}

void AtomicTrial::abort_trial() noexcept {
  for (Object* const object : set_.elements().first(dead_)) header(*object).enter(State::plain);
  set_.clear();
}

void AtomicTrial::advance() noexcept {
  using Progress = decltype(reclaimer_)::Progress;
  while (is_reclaiming()) {
    const StageTimer stage{store_.profile, "teardown"};
    const Progress progress = reclaimer_.advance();
    if (progress == Progress::paused) return;
    if (progress == Progress::finished) set_.clear();
    if (progress == Progress::needs_proof) prove_again();
  }
}

void AtomicTrial::prove_again() noexcept {
  for (Object* const object : set_.elements()) header(*object).enter(State::tried, Header::scratch);
  prove();
  begin_teardown(Header::finalizable);
}

}  // namespace cyclegc::detail
