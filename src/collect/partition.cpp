// One pass from the front. What looks dead is set aside, and is moved back if something alive is
// later found to reach it. Survivors, which are usually nearly all, are not moved.

#include "collect/partition.hpp"

#include <algorithm>
#include <span>

#include "collect/tally.hpp"
#include "collect/tracer.hpp"

namespace cyclegc::detail {
namespace {

bool in_set(const Object& object) noexcept {
  return header(object).is(State::tried) || header(object).is(State::dead);
}

// A seed has kept `dropped` past its note.
void forget_drop(Header& state) noexcept {
  state.bits &= state.has(Header::noted) ? ~0U : ~Header::dropped;
}

// Follows the edges of an object that has been found alive.
struct Reaching {
  static constexpr EdgeAccess access = EdgeAccess::header;
  static constexpr bool idempotent = true;
  Object** top;  // Of the objects that are moved back, which wait behind the set.
  const Edge* ordered_start = nullptr;

  bool try_near_edge(const Object& source, Object& target) noexcept {
    if (!in_same_page(&source, &target)) return false;
    reach(target);
    return true;
  }
  void reach(Object& target) noexcept {
    if (!in_set(target)) return;
    if (header(target).is(State::dead)) *top++ = &target;
    header(target).enter(State::plain);
  }
  void edge(Object& target, bool /*is_unbarriered*/) noexcept { reach(target); }
  void entry(Ephemeron& entry, Object& other_end) noexcept {
    if (!in_set(other_end)) reach(entry);
  }
};

// Hands out the members up to the first that looks dead.
struct SurvivorSource {
  Object** next;
  Object** end;

  Object* get_next(const Reaching& /*phase*/) noexcept {
    if (next == end) return nullptr;
    Header& state = header(**next);
    if (!state.is(State::plain) && !has_external_references(**next)) return nullptr;
    forget_drop(state);
    state.enter(State::plain);
    return *next++;
  }
};

// Hands out what has been moved back, up to `end`.
struct MovedBackSource {
  Object** next;
  Object** end;

  Object* get_next(const Reaching& phase) noexcept {
    return next != phase.top && next != end ? *next++ : nullptr;
  }
};

class Separation {
 public:
  // The first `aside` have been set aside.
  Separation(ObjectStore& store, ObjectBuffer& set, SeparationRules rules,
             std::size_t aside) noexcept
      : store_(store),
        set_(set),
        reorders_(rules.reorders),
        aside_(set.elements().data() + aside),
        last_(set.elements().data() + set.size()),
        tracer_(store, {last_}) {
    if (rules.reorders) tracer_.phase.ordered_start = tracer_.get_buffer();
    tracer_.retraces = rules.retraces;
    if (rules.skips_large_ranges) tracer_.skip_large_ranges();
  }

  // Says how many are aside in all, and adds their flags.
  std::size_t scan(std::uint32_t& flags) noexcept {
    Object** aside = aside_;
    for (SurvivorSource source{aside_, last_}; source.next != last_;) {
      Header& state = header(**source.next);
      if (state.is(State::plain) || has_external_references(**source.next)) {
        tracer_.trace_each(source);
        continue;
      }
      forget_drop(state);
      state.enter(State::dead);
      flags |= state.bits;
      std::swap(*source.next++, *aside++);
    }
    return static_cast<std::size_t>(aside - set_.elements().data());
  }

  // Traces all that is moved back, and says how many that was.
  std::size_t move_back() noexcept {
    const std::size_t members = set_.size();
    Object**& top = tracer_.phase.top;
    std::size_t count = 0;
    for (Object** next = last_; next != top;) {
      Object** const first = next;
      MovedBackSource source{next, next + std::min(round_size, last_ + members - next)};
      tracer_.trace_each(source);
      next = source.next;
      for (Object* const object : Batch{first, next}) {
        forget_drop(header(*object));
        if (reorders_) store_.lists.move(*object, store_.lists.list_of(*object));
        ++count;
      }
      set_.extend_to(top);
      set_.truncate(members);
      // The traced make way, so that a long chain touches little memory.
      if (top - next < next - last_) {
        top = std::ranges::copy(Batch{next, top}, last_).out;
        next = last_;
      }
    }
    return count;
  }

 private:
  // So many stay in the cache from one loop to the next.
  static constexpr std::ptrdiff_t round_size = 256;

  ObjectStore& store_;
  ObjectBuffer& set_;
  bool reorders_;
  Object** aside_;
  Object** last_;

  Tracer<Reaching> tracer_;
};

}  // namespace

Separated separate(ObjectStore& store, ObjectBuffer& set, SeparationRules rules) noexcept {
  const std::span<Object*> members = set.elements();
  std::uint32_t flags = 0;
  std::size_t aside = 0;
  // Often it is all garbage.
  for (; aside != members.size() && !may_have_external_references(*members[aside]); ++aside) {
    flags |= header(*members[aside]).bits +=
        Header::encode(State::dead) - Header::encode(State::tried);
  }
  std::size_t moved_back = 0;
  if (aside != members.size()) {
    Separation separation{store, set, rules, aside};
    aside = separation.scan(flags);
    moved_back = separation.move_back();
  }
  if (moved_back != 0 && moved_back != aside) {
    std::ranges::partition(members.first(aside),
                           [](const Object* object) { return in_set(*object); });
  }

  WorkBudget& meter = store.meter;
  meter.done += aside;
  meter.examined += members.size();
  meter.trial.scanned += members.size() + moved_back;
  meter.trial.moved += aside;
  meter.trial.movedback += moved_back;
  return {aside - moved_back, flags};
}

}  // namespace cyclegc::detail
