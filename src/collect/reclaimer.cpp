#include "collect/reclaimer.hpp"

#include <algorithm>
#include <concepts>

#include "object/described_destruction.hpp"

namespace cyclegc::detail {
namespace {

template <class Cursor>
constexpr bool is_sliced = std::same_as<Cursor, PageCursor>;

}  // namespace

template <class Cursor>
struct Reclaimer<Cursor>::Clearing {
  static constexpr EdgeAccess access = EdgeAccess::take;
  static constexpr bool idempotent = true;

  Space* space;
  bool decrements;
  bool covers_heap;
  bool needs_destructors = false;
  std::size_t reference_count = 0;
  [[no_unique_address]] typename Cursor::NearMembers near_members{};

  bool enter(const Object& object, const SlotLayout& layout) noexcept {
    near_members.move_to(object);
    reference_count += use_count(object);
    needs_destructors |= !layout.describes_destructor;
    return true;
  }
  void count_internal_edge(const Object& target) noexcept {
    --reference_count;
    if (decrements) --header(target).count;
  }
  [[gnu::always_inline]] bool try_near_edge(const Object& source, Object& target) noexcept {
    if (!near_members.contains(source, target)) return false;
    count_internal_edge(target);
    return true;
  }
  [[gnu::always_inline]] void edge(Object& target, bool /*is_unbarriered*/) noexcept {
    Header& state = header(target);
    if (Cursor::is_member(target)) {
      count_internal_edge(target);
    } else if (covers_heap && static_cast<std::int32_t>(state.count) > 1 &&
               state.is(State::plain)) {
      --state.count;
    } else if (state.count != 1 || !state.is(State::plain) ||
               !DescribedDestruction::try_free_leaf(*space, layout_table.data(), target)) {
      release(target);
    }
  }
};

template <class Cursor>
void Reclaimer<Cursor>::begin(std::uint32_t flags) noexcept {
  status_ = TrialStatus::dead;
  flags_ = flags;
  has_finalizers_ = has_reported_ = false;
  (flags & (Header::attached | Header::finalizable)) != 0 ? enter(Stage::forget)
                                                          : begin_destruction();
}

template <class Cursor>
auto Reclaimer<Cursor>::advance() noexcept -> Progress {
  Progress progress = Progress::paused;
  {
    const ReleaseScope hold{store_.releases};
    while (progress == Progress::paused && !store_.meter.is_exhausted()) progress = step();
  }
  if (progress != Progress::paused) status_ = TrialStatus::open;
  store_.releases.drain();
  return progress;
}

template <class Cursor>
void Reclaimer<Cursor>::enter(Stage stage) noexcept {
  stage_ = stage;
  cursor.rewind();
  if (stage == Stage::finalize) status_ = TrialStatus::finalizing;
  if (stage != Stage::clear) return;
  // The embedder's code and ephemerons release references themselves.
  accounting_ = (flags_ & (Header::opaque | Header::attached)) != 0 ? Accounting::by_object
                                                                    : Accounting::by_total;
  reference_count_ = 0;
  needs_destructors_ = false;
}

// `inspect` finds the exact flags, and is what gives the sliced trial's objects their state.
template <class Cursor>
void Reclaimer<Cursor>::begin_destruction() noexcept {
  object_count_ = reference_count_ = 0;
  has_user_destructor_ = false;
  const bool is_inspected =
      (flags_ & Header::attached) != 0 ||
      ((flags_ & Header::opaque) != 0 && (is_sliced<Cursor> || store_.has_user_destructors));
  if (is_inspected) flags_ = 0;
  enter(is_inspected ? Stage::inspect : Stage::clear);
}

template <class Cursor>
auto Reclaimer<Cursor>::step() noexcept -> Progress {
  switch (stage_) {
    case Stage::forget:
      if (!cursor.run([this](Batch batch) { return forget(batch); })) break;
      has_finalizers_ && (flags_ & Header::finalizable) != 0 ? enter(Stage::finalize)
                                                             : begin_destruction();
      break;
    case Stage::finalize:
      if (cursor.run([this](Batch batch) { return finalize(batch); })) return Progress::needs_proof;
      break;
    case Stage::inspect:
      if (cursor.run([this](Batch batch) { return inspect(batch); })) end_inspection();
      break;
    case Stage::list:
      if (cursor.run([this](Batch batch) { return list(batch); })) enter(Stage::destroy_in_order);
      break;
    case Stage::destroy_in_order:
      if (!ordered_.advance(found)) break;
      cursor.keep_only(ordered_.take_leftovers());
      enter(Stage::clear);
      break;
    case Stage::clear:
      if (clear()) end_clearing();
      break;
    case Stage::destroy:
      if (!cursor.run([this](Batch batch) { return destroy(batch); })) break;
      if (has_user_destructor_) ordered_.clear();
      return Progress::finished;
    case Stage::free:
      if (free_all()) return Progress::finished;
      break;
  }
  return Progress::paused;
}

template <class Cursor>
Visited Reclaimer<Cursor>::forget(Batch batch) noexcept {
  std::size_t count = 0;
  for (const Object* const object : batch) {
    Header& state = header(*object);
    state.enter(Cursor::dead_state);
    has_finalizers_ |= state.has(Header::finalizable);
    if (state.has(Header::attached) && !store_.weak_cells.clear_some(*object)) break;
    ++count;
    if (store_.meter.is_exhausted()) break;
  }
  return {count};
}

// The objects of the batch stay put, whatever a finalizer frees.
template <class Cursor>
Visited Reclaimer<Cursor>::finalize(Batch batch) noexcept {
  std::size_t count = 0;
  for (Object* const object : batch) {
    if (header(*object).has(Header::finalizable)) store_.finalizers.finalize(*object);
    ++count;
    if (store_.meter.is_exhausted()) break;
  }
  return {count};
}

template <class Cursor>
Visited Reclaimer<Cursor>::inspect(Batch batch) noexcept {
  object_count_ += batch.size();
  for (const Object* const object : batch) {
    Header& state = header(*object);
    state.enter(Cursor::dead_state);
    flags_ |= state.bits;
    reference_count_ += state.count;
    has_user_destructor_ |= ops_of(*object).has_user_destructor;
  }
  return {batch.size()};
}

template <class Cursor>
void Reclaimer<Cursor>::end_inspection() noexcept {
  const bool is_ordered = has_user_destructor_ && ordered_.reserve(object_count_, reference_count_);
  enter(is_ordered ? Stage::list : Stage::clear);
}

template <class Cursor>
Visited Reclaimer<Cursor>::list(Batch batch) noexcept {
  record_dead_malloc_size(*batch.front());
  for (Object* const object : batch) ordered_.add(*object);
  return {batch.size()};
}

template <class Cursor>
bool Reclaimer<Cursor>::clear() noexcept {
  Tracer<Clearing> tracer{store_, {&store_, accounting_ == Accounting::by_object, covers_heap}};
  tracer.defer_to(continuation_);
  const bool is_finished = tracer.finish_continuation() && cursor.run([&](Batch batch) {
    record_dead_malloc_size(*batch[batch.size() / 2]);
    const Visited visited = tracer.trace(batch);
    store_.releases.drain_described();  // While those are in the cache.
    return visited;
  });
  reference_count_ += tracer.phase.reference_count;
  needs_destructors_ |= tracer.phase.needs_destructors;
  return is_finished;
}

template <class Cursor>
void Reclaimer<Cursor>::end_clearing() noexcept {
  if (accounting_ == Accounting::by_total && reference_count_ != 0)
    accounting_ = Accounting::failed;
  const bool reads_no_object = accounting_ == Accounting::by_total && !needs_destructors_ &&
                               (!is_sliced<Cursor> || !store_.keeps_lists);
  enter(reads_no_object ? Stage::free : Stage::destroy);
}

template <class Cursor>
Visited Reclaimer<Cursor>::destroy(Batch batch) noexcept {
  std::array<Object*, 64> destroyed;
  std::size_t destroyed_count = 0;
  std::size_t count = 0;
  for (; count != batch.size(); ++count) {
    const DestroyResult result = destroy_object(*batch[count]);
    if (result == DestroyResult::object) break;
    if (result == DestroyResult::cell) destroyed[destroyed_count++] = batch[count];
  }
  store_.meter.done += destroyed_count * WorkBudget::destructor_cost;
  free_objects({destroyed.data(), destroyed_count});
  return {count};
}

template <class Cursor>
[[gnu::always_inline]] inline DestroyResult Reclaimer<Cursor>::destroy_object(
    Object& object) noexcept {
  Header& state = header(object);
  if (accounting_ == Accounting::by_total) {
    state.count = 0;
    state.enter(Cursor::dead_state);
  }
  if (state.count == 0) [[likely]] {
    return store_.destruct(object);
  }
  Cursor::remove_member(object);
  if (accounting_ == Accounting::by_object || !std::exchange(has_reported_, true)) {
    store_.report(
        "an object of type ", type_name(object),
        " was taken for garbage and cleared, but is still held",
        accounting_ == Accounting::by_object
            ? ": some trace() reports a reference to it twice, or one that it does not own"
            : ", or one that was collected with it is: some trace() stopped reporting a "
              "reference, or some slot holds one that it does not own");
  }
  return DestroyResult::nothing;
}

template <class Cursor>
bool Reclaimer<Cursor>::free_all() noexcept {
  if constexpr (is_sliced<Cursor>) {
    return cursor.template run_cells</*ReadsObjects=*/false>([this](CellBatch cells) {
      store_.meter.done += 1 + count_bits(cells.cells) / 8;
      free_cells(cells);
      return true;
    });
  } else {
    Object*& half_traced = store_.trial_set.half_traced;
    if (half_traced != nullptr && Cursor::is_member(*half_traced)) half_traced = nullptr;
    return cursor.run([this](Batch batch) {
      if (store_.keeps_lists) store_.lists.remove(batch);
      free_objects(batch);
      return Visited{batch.size()};
    });
  }
}

// Neighbours die together, and are freed together.
template <class Cursor>
void Reclaimer<Cursor>::free_objects(Batch objects) noexcept {
  for (auto next = objects.begin(); next != objects.end();) {
    const Object* const first = *next;
    Page& page = page_of(first);
    const std::size_t stride = page.cell_size;
    CellBatch cells{&page, page.index_of(first) / 64, 0};
    while (next != objects.end() && in_same_page(first, *next)) {
      const std::size_t index = page.index_of(*next);
      if (index / 64 != cells.word) break;
      const auto run = next;
      const auto end =
          next + std::min<std::ptrdiff_t>(objects.end() - next,
                                          static_cast<std::ptrdiff_t>(std::min<std::size_t>(
                                              64 - index % 64, page.capacity - index)));
      auto address = reinterpret_cast<std::uintptr_t>(*next);
      while (++next != end && reinterpret_cast<std::uintptr_t>(*next) == (address += stride)) {
      }
      cells.cells |= ~std::uint64_t{0} >> (64 - (next - run)) << (index % 64);
    }
    free_cells(cells);
  }
}

template <class Cursor>
void Reclaimer<Cursor>::free_cells(CellBatch cells) noexcept {
  found.dead_bytes += count_bits(cells.cells) * cells.page->cell_size;
  found.oldest_garbage = std::min(found.oldest_garbage, cells.page->stamp);
  store_.free_cells(cells);
}

template class Reclaimer<PageCursor>;
template class Reclaimer<ArrayCursor>;

}  // namespace cyclegc::detail
