// The first half of a sliced trial, which makes objects white and tallies the edges among them.

#include "collect/sliced_trial.hpp"
#include "collect/tally.hpp"

namespace cyclegc::detail {
namespace {

// An object with more references than this is a class, a module or the like. It is probably alive,
// and leads to much else that is.
constexpr std::uint32_t max_gathered_count = 4096;

// Descriptors are far apart, so each misses the TLB too.
constexpr Work page_visit_cost = 2 * (1 + WorkBudget::cache_miss_cost);
// The first write to a bitmap or to the tallies takes a page fault.
constexpr Work bitmap_word_cost = 4;

// Measuring `malloc` memory costs as much as tracing, so a partial trial measures a part.
constexpr std::size_t malloc_sample_period = 4;

bool can_join_trial(const Object& object) noexcept {
  return (header(object).bits & (Header::collectable | Header::state_mask)) == Header::collectable;
}

[[gnu::always_inline]] inline void count_edge(const Object& target, const TrialCell& cell,
                                              bool is_unbarriered,
                                              bool& has_unbarriered_edges) noexcept {
  add_to_tally(target, cell.get_tally());
  if (is_unbarriered) {
    cell.get_tally().raise_flag(SideTally::Flag::unbarriered);
    has_unbarriered_edges = true;
  }
}

}  // namespace

struct SlicedTrial::Counting {
  static constexpr EdgeAccess access = EdgeAccess::side_metadata;
  static constexpr bool idempotent = false;
  static constexpr bool flags_unbarriered_edges = true;
  CellQueue<gray_queue>* gray;
  bool has_unbarriered_edges = false;
  TrialPageView page{};

  // Whitening read no header. What another owner has, or nobody may collect, holds from outside.
  bool enter(const Object& object, const SlotLayout& /*layout*/) noexcept {
    page.move_to(object);
    if (can_join_trial(object)) [[likely]] {
      return true;
    }
    page.flip_white(page.get_index(object));
    // The other end of an entry may have been marked, and have left the entry to this one.
    if (header(object).has(Header::attached)) gray->add(&object);
    return false;
  }
  [[gnu::always_inline]] bool try_near_edge(const Object& /*source*/,
                                            Object& target) const noexcept {
    if (!page.contains(target)) return false;
    const std::size_t index = page.get_index(target);
    return !page.is_white(index) || try_add_to_tally(page.get_tally(index));
  }
  [[gnu::always_inline]] void edge(const Object& target, bool is_unbarriered) noexcept {
    if (const TrialCell cell{&target}; cell.is_white())
      count_edge(target, cell, is_unbarriered, has_unbarriered_edges);
  }
  static void entry(Ephemeron& entry, Object& /*other_end*/) noexcept {
    if (const TrialCell cell{&entry}; cell.is_white()) tally_entry(cell.get_tally());
  }
};

struct SlicedTrial::Gathering {
  static constexpr EdgeAccess access = EdgeAccess::header;
  static constexpr bool idempotent = false;
  static constexpr bool flags_unbarriered_edges = true;
  Worklist<frontier_queue> list;
  TrialSet* set;
  std::size_t available_count;
  std::uint64_t traced_bytes = 0;
  bool has_unbarriered_edges = false;
  TrialPageView page{};

  static std::uint64_t resume_cells(CellBatch cells) noexcept {
    return cells.cells & TrialSet::get_white_word(*cells.page, cells.word);
  }
  bool enter(const Object& object, const SlotLayout& /*layout*/) noexcept {
    page.move_to(object);
    traced_bytes += page.get_cell_size();
    return true;
  }
  [[gnu::always_inline]] bool try_near_edge(const Object& /*source*/, Object& target) noexcept {
    if (!page.contains(target)) return false;
    const std::size_t index = page.get_index(target);
    if (page.is_white(index)) return try_add_to_tally(page.get_tally(index));
    // The first white cell of a word needs more.
    if (!can_include(target) || list.is_full() || page.get_word(index) == 0) return false;
    --available_count;
    header(target).bits &= ~Header::note_bits;
    page.flip_white(index);
    page.get_tally(index).byte = 1;
    list.push_near(target);
    return true;
  }
  [[nodiscard]] bool can_include(const Object& object) const noexcept {
    return can_join_trial(object) && use_count(object) <= max_gathered_count &&
           available_count != 0;
  }
  // Whether `object` is white now. `cell` is its own.
  [[gnu::always_inline]] bool include(Object& object, TrialCell& cell) noexcept {
    if (cell.is_white()) return true;
    if (!can_include(object)) return false;
    if (!cell.is_in_trial_page()) [[unlikely]] {
      if (!set->add_page(page_of(&object))) return false;
      cell = TrialCell{&object};
    }
    --available_count;
    header(object).bits &= ~Header::note_bits;
    cell.set_white();
    // Its header has just been read.
    list.is_full() ? list.push(object, cell) : list.push_to_ring(object);
    return true;
  }
  [[gnu::always_inline]] void edge(Object& target, bool is_unbarriered) noexcept {
    if (TrialCell cell{&target}; include(target, cell))
      count_edge(target, cell, is_unbarriered, has_unbarriered_edges);
  }
  void entry(Ephemeron& entry, Object& /*other_end*/) noexcept {
    if (TrialCell cell{&entry}; include(entry, cell)) tally_entry(cell.get_tally());
  }
};

bool SlicedTrial::select() noexcept {
  auto& pages = store_.pages;
  for (; pages.cursor != nullptr; pages.cursor = pages.next(*pages.cursor)) {
    if (store_.meter.is_exhausted()) return false;
    store_.meter.done += page_visit_cost;
    Page& page = *pages.cursor;
    if (!page.collectable) continue;
    if (page.stamp < since_ || !set_.add_page(page)) {
      reclaimer_.found.covers_heap = false;
      continue;
    }
    if (since_ == 0) store_.candidates.suspects.forget(page);
    reclaimer_.found.enrolled_bytes += static_cast<std::size_t>(page.used) * page.cell_size;
  }
  return true;
}

bool SlicedTrial::enrol() noexcept {
  for (auto& pages = set_.pages; pages.cursor != nullptr;
       pages.cursor = pages.next(*pages.cursor)) {
    Page& page = *pages.cursor;
    if (std::exchange(whitened_page_, &page) != &page) {
      whitened_word_count_ = 0;
      clears_all_notes_ = false;
    }
    for (; whitened_word_count_ != page.words(); ++whitened_word_count_) {
      const CellBatch cells{&page, whitened_word_count_, page.occupied(whitened_word_count_)};
      if (cells.cells == 0) continue;
      if (store_.meter.is_exhausted()) return false;
      whiten_cells(cells);
    }
    store_.meter.done += page.words() / 4;
  }
  return true;
}

// It reads only the headers of objects that may be noted.
void SlicedTrial::whiten_cells(CellBatch cells) noexcept {
  Page& page = *cells.page;
  // The flag may stand for a word that has been passed, unless it was set before the first.
  if (page.white_words == 0) clears_all_notes_ |= std::exchange(page.has_unqueued_notes, false);
  CellBatch noted{&page, cells.word, store_.candidates.take_word(page, cells.word) & cells.cells};
  if (clears_all_notes_ || page.has_unqueued_notes) noted = cells;
  std::size_t read_count = count_bits(noted.cells);
  const bool is_sampled = since_ == 0 || (cells.word + finished) % malloc_sample_period == 0;
  if (sliced_ && is_sampled && may_own_malloc_memory(page)) {
    update_malloc_charges(store_, cells);
    read_count = count_bits(cells.cells);
  }
  for_each_cell(noted, [&](Object& object, std::size_t index) {
    Header& state = header(object);
    if (!state.has(Header::collectable)) [[unlikely]] {
      cells.cells &= ~(std::uint64_t{1} << index);
      page.has_unqueued_notes |= state.type() == 0;
    } else if (state.has(Header::note_bits)) {
      state.bits &= ~Header::note_bits;
    }
  });
  TrialSet::whiten_word(cells);
  const std::size_t count = count_bits(cells.cells);
  enrolled_count_ += count;
  store_.meter.examined += count;
  store_.meter.done +=
      bitmap_word_cost + read_count * (page.cell_size <= 128 ? 1 : WorkBudget::cache_miss_cost) / 2;
}

bool SlicedTrial::enrol_again() noexcept {
  const bool is_finished = cursor_.run([this](Batch batch) {
    const ReleaseScope hold{store_.releases};
    for (Object* const object : batch) {
      Header& state = header(*object);
      state.enter(State::plain, Header::note_bits);
      TrialCell{object}.get_tally().byte = 0;
      // The mutator may have had a re-armed object and dropped it since: a second death.
      if (!sliced_ || !state.has(Header::finalizable)) continue;
      store_.note(*object);
      if (state.count == 0) store_.releases.dispose(*object);
    }
    return Visited{batch.size()};
  });
  store_.releases.drain();
  return is_finished;
}

bool SlicedTrial::count() noexcept {
  // What the mutator has touched often reaches most of the live heap, which then needs no tallies.
  if (is_marking_early_ || (continuation_.owner == nullptr && !set_.gray.empty())) {
    is_marking_early_ = !mark_gray();
    if (is_marking_early_) return false;
  }
  Tracer<Counting> tracer{store_, {&set_.gray}};
  tracer.defer_to(continuation_);
  const std::uint64_t earlier_foreign_edge_count = store_.foreign_edge_count;
  const bool has_resumed = tracer.finish_continuation();
  if (store_.foreign_edge_count != earlier_foreign_edge_count)
    cross_heap_.has_unresolved_edges = true;
  const bool is_finished = has_resumed && cursor_.run([&](Batch batch) {
    const std::uint64_t foreign_edge_count = store_.foreign_edge_count;
    const Visited visited = tracer.trace(batch);
    if (store_.foreign_edge_count != foreign_edge_count && sliced_) [[unlikely]] {
      cross_heap_.add_candidates(batch.first(visited.count), enrolled_count_);
    }
    return visited;
  });
  has_unbarriered_edges_ |= tracer.phase.has_unbarriered_edges;
  return is_finished;
}

bool SlicedTrial::gather() noexcept {
  const std::size_t available_count = max_enrolled_count_ - enrolled_count_;
  WorklistTracer<Gathering, frontier_queue> worklist{store_, set_.frontier, continuation_, &set_,
                                                     available_count};
  Gathering& phase = worklist.tracer.phase;
  auto& suspects = store_.candidates.suspects;
  bool is_drained = worklist.drain();
  for (; is_drained && suspects_left_ != 0 && !suspects.empty(); is_drained = worklist.drain()) {
    if (store_.meter.is_exhausted()) {
      is_drained = false;
      break;
    }
    --suspects_left_;
    store_.meter.done += 2 * (1 + WorkBudget::cache_miss_cost);
    for_each_object(suspects.take(1), [&](Object& object) {
      TrialCell cell{&object};
      phase.include(object, cell);
    });
  }
  const std::size_t count = available_count - phase.available_count;
  enrolled_count_ += count;
  store_.meter.examined += count;
  reclaimer_.found.enrolled_bytes += phase.traced_bytes;

  has_unbarriered_edges_ |= phase.has_unbarriered_edges;
  return is_drained;
}

}  // namespace cyclegc::detail
