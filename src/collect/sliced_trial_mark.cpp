// The second half of a sliced trial, which takes out of the set what is alive and what needs
// validation.

#include <algorithm>

#include "collect/sliced_trial.hpp"
#include "collect/tally.hpp"

namespace cyclegc::detail {

struct SlicedTrial::Marking {
  static constexpr EdgeAccess access = EdgeAccess::side_metadata;
  static constexpr bool idempotent = true;
  Worklist<gray_queue> list;
  TrialPageView page{};

  // A gray cell is white only if `gather` took it again.
  static std::uint64_t resume_cells(CellBatch cells) noexcept {
    TrialSet::get_white_word(*cells.page, cells.word) &= ~cells.cells;
    return cells.cells;
  }
  bool enter(const Object& object, const SlotLayout& /*layout*/) noexcept {
    page.move_to(object);
    return true;
  }
  [[gnu::always_inline]] bool try_near_edge(const Object& /*source*/, Object& target) noexcept {
    if (!page.contains(target)) return false;
    const std::size_t index = page.get_index(target);
    if (!page.is_white(index)) return true;
    if (list.is_full()) return false;
    page.flip_white(index);
    list.push_near(target);
    return true;
  }
  [[gnu::always_inline]] void edge(Object& target, bool /*is_unbarriered*/) noexcept {
    if (const TrialCell cell{&target}; cell.is_white()) {
      cell.clear_white();
      list.push(target, cell);
    }
  }
  // Whichever end is found alive second reaches the entry.
  void entry(Ephemeron& entry, Object& other_end) noexcept {
    if (!TrialSet::is_white(other_end)) edge(entry, false);
  }
};

struct SlicedTrial::Separating {
  static constexpr EdgeAccess access = EdgeAccess::header;
  static constexpr bool idempotent = true;
  ValidationSet* validation_set;
  bool is_polled;

  void edge(Object& target, bool /*is_unbarriered*/) const noexcept {
    if (TrialSet::is_white(target)) validation_set->add(target);
  }
  void entry(Ephemeron& entry, Object& other_end) const noexcept {
    // Walking a map defers it as a root, which must not separate its entries from their keys.
    const bool follows_key = is_polled && &other_end == entry.table.object;
    if (follows_key || !TrialSet::is_white(other_end)) edge(entry, false);
  }
};

bool SlicedTrial::mark_gray() noexcept {
  Marker marker{store_, set_.gray, continuation_};
  const bool is_drained = marker.drain();
  marked_count_ += marker.tracer.phase.list.get_popped_count();
  return is_drained;
}

bool SlicedTrial::mark() noexcept {
  Marker marker{store_, set_.gray, continuation_};
  const bool is_finished = marker.drain() && cursor_.run_cells([&](CellBatch cells) {
    cells.cells = find_roots(cells);
    if (cells.cells == 0) return true;
    TrialSet::get_white_word(*cells.page, cells.word) &= ~cells.cells;
    for_each_object(cells, [&](Object& root) { marker.tracer.phase.list.push_to_ring(root); });
    return marker.drain();
  });
  marked_count_ += marker.tracer.phase.list.get_popped_count();
  return is_finished;
}

std::uint64_t SlicedTrial::find_roots(CellBatch cells) noexcept {
  // The last three tests are redundant, as the barrier or `Counting` has taken such objects out.
  constexpr std::uint32_t tested_bits = Header::collectable | Header::state_mask | Header::noted;
  std::uint8_t* const tallies = TrialSet::get_tallies(*cells.page) + cells.word * 64;
  // Objects that the mutator adds to a polled structure make any part of it look held.
  const bool defers_held =
      set_.fetch_count != 0 && (had_repeated_fetches_ || has_repeated_fetches());
  const bool defers_all = set_.root_deferral == RootDeferral::all;
  std::uint64_t roots = 0;
  std::uint32_t flags = 0;
  for_each_cell(cells, [&](const Object& object, std::size_t index) {
    const Header state = header(object);
    const SideTally tally{tallies[index]};
    flags |= state.bits;
    const bool is_ordinary = (state.bits & tested_bits) == Header::collectable;
    if (is_ordinary && state.count == tally.get_count()) [[likely]] {
      return;
    }
    const bool is_deferred =
        defers_all && (defers_held || tally.get_flag() >= SideTally::Flag::deferred);
    if (!is_ordinary || (has_external_references(object, tally) && !is_deferred))
      roots |= std::uint64_t{1} << index;
  });
  flags_ |= flags;
  return roots;
}

bool SlicedTrial::is_seed(const Object& object) const noexcept {
  const SideTally tally = TrialCell{&object}.get_tally();
  switch (seeds_) {
    case Seeds::changed:
      return has_external_references(object, tally);
    case Seeds::fetched:
      return tally.get_flag() == SideTally::Flag::fetched;
    case Seeds::deferred:
      return tally.get_flag() >= SideTally::Flag::deferred;
    case Seeds::unbarriered:
      return tally.get_flag() != SideTally::Flag::none;
  }
  std::unreachable();
}

bool SlicedTrial::separate_regions() noexcept {
  if (!close_region() || !mark_gray()) return false;
  if (seeds_ == Seeds::unbarriered && !has_unbarriered_edges_) return true;
  const bool is_finished = cursor_.run([this](Batch batch) {
    std::size_t count = 0;
    for (Object* const object : batch) {
      ++count;
      if (!is_seed(*object)) continue;
      const bool is_optional = seeds_ == Seeds::changed;
      if (seeds_ != Seeds::deferred && validation_set.begin_region(enrolled_count_, is_optional)) {
        validation_set.add(*object);
        is_region_open_ = true;
        return Visited{count, /*stop=*/true};
      }
      set_.shade(*object);
      store_.note(*object);
    }
    return Visited{count, /*stop=*/!set_.gray.empty()};
  });
  if (!is_finished || seeds_ == Seeds::unbarriered) return is_finished;
  seeds_ = static_cast<Seeds>(std::to_underlying(seeds_) + 1);
  if (seeds_ == Seeds::fetched) handled_fetch_count_ = set_.fetch_count;
  if (seeds_ == Seeds::deferred) end_deferral();
  cursor_.rewind();
  return false;
}

bool SlicedTrial::close_region() noexcept {
  if (!is_region_open_) return true;
  Tracer<Separating> tracer{store_, {&validation_set, seeds_ != Seeds::unbarriered}};
  tracer.defer_to(continuation_);
  while (tracer.finish_continuation() && !store_.meter.is_exhausted()) {
    if (!validation_set.has_untraced()) {
      validation_set.end_region();
      is_region_open_ = false;
      return true;
    }
    validation_set.count_traced(
        tracer.trace(validation_set.get_untraced(batch_size(store_.meter))).count);
  }
  return false;
}

}  // namespace cyclegc::detail
