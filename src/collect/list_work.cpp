#include "collect/list_work.hpp"

#include <bitset>

namespace cyclegc::detail {

struct ListWork::Moving {
  static constexpr EdgeAccess access = EdgeAccess::header;
  static constexpr bool idempotent = true;
  ObjectStore* store;
  ObjectBuffer* untraced;
  std::bitset<list_count> from;
  List to;

  [[nodiscard]] bool is_waiting(const Object& object) const noexcept {
    return header(object).has(Header::listed) &&
           from[static_cast<std::size_t>(store->lists.list_of(object))];
  }
  bool move(Object& object) const noexcept {
    if (!store->lists.move(object, to)) return false;
    untraced->push(&object);
    return true;
  }
  void edge(Object& target, bool /*is_unbarriered*/) const noexcept {
    if (is_waiting(target)) move(target);
  }
  void entry(Ephemeron& entry, Object& other_end) const noexcept {
    if (is_waiting(entry) && !is_waiting(other_end)) move(entry);
  }
};

// Calls `seed` until it gives false, each time moving all that its seeds reach.
template <class Seed>
std::size_t ListWork::move_closure(std::initializer_list<List> from, List to, Seed seed) noexcept {
  if (!untraced_.reserve(store_.lists.total() + 1)) return 0;
  Moving moving{&store_, &untraced_, {}, to};
  for (const List list : from) moving.from[static_cast<std::size_t>(list)] = list != to;

  Tracer<Moving> tracer{store_, moving};
  std::size_t moved = 0;
  for (bool more = true; more;) {
    more = seed(tracer, moving);
    for (; !untraced_.empty(); ++moved) {
      Object* const object = untraced_.pop();
      tracer.trace({&object, 1});
    }
  }
  untraced_.clear();
  return moved;
}

void ListWork::gather(List from, List to, std::size_t size) noexcept {
  ObjectLists& lists = store_.lists;
  move_closure({from}, to, [&](Tracer<Moving>& /*tracer*/, const Moving& moving) {
    return from != to && lists.size(to) < size && lists.size(from) != 0 &&
           moving.move(lists.oldest(from));
  });
}

std::size_t ListWork::mark_from_hints(RootKind kind, std::initializer_list<List> from,
                                      List to) noexcept {
  const std::size_t marked =
      move_closure(from, to, [&](Tracer<Moving>& tracer, const Moving& /*moving*/) {
        tracer.trace_with([&](Visitor& visit) {
          store_.call_host("the root hints", {}, [&] { hints(kind, visit); });
        });
        return false;
      });
  store_.meter.examined += marked;
  return marked;
}

std::size_t ListWork::mark_from_stacks(std::initializer_list<List> from, List to) noexcept {
  return hints ? mark_from_hints(RootKind::stacks, from, to) : 0;
}

std::size_t ListWork::mark_from_roots(std::initializer_list<List> from, List to) noexcept {
  if (hints) {
    const std::size_t from_globals = mark_from_hints(RootKind::globals, from, to);
    return from_globals + mark_from_stacks(from, to);
  }
  // The survivors of a trial are exactly what is held from outside, and all that it reaches.
  const TrialCounters counters = store_.meter.trial;
  if (!prove(from, /*reorders=*/false)) return 0;
  std::size_t marked = 0;
  for (Object* const object : trial_.survivors()) {
    if (store_.lists.move(*object, to)) ++marked;
  }
  trial_.abort_trial();
  store_.meter.trial = counters;
  return marked;
}

bool ListWork::prove(std::initializer_list<List> lists, bool reorders) noexcept {
  std::size_t size = 0;
  for (const List list : lists) size += store_.lists.size(list);
  if (!trial_.open(size, reorders)) return false;
  for (const List list : lists) {
    store_.lists.for_each_span(list, [this](Batch slots) { trial_.admit(slots); });
  }
  store_.meter.done += size;
  trial_.prove();
  return true;
}

}  // namespace cyclegc::detail
