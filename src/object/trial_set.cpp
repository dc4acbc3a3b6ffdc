#include "object/trial_set.hpp"

#include <algorithm>

#include "os/check.hpp"

namespace cyclegc::detail {

bool TrialSet::add_page(Page& page) noexcept {
  check(!contains_page(page), "a page was added to the trial set twice");
  Segment& segment = Segment::of(&page);
  const auto tally_count = static_cast<std::uint32_t>(page.words() * 64);
  if (segment.used_tally_count + tally_count > segment.tallies.size()) return false;
  segment.trial_pages[segment.index_of(page)] = {&segment.tallies[segment.used_tally_count],
                                                 page.reciprocal};
  segment.used_tally_count += tally_count;
  ++segment.entry_directory.trial_page_count;
  pages.push_front(page);
  return true;
}

void TrialSet::remove_page(Page& page) noexcept {
  for (; page.white_words != 0; page.white_words &= page.white_words - 1) {
    get_white_word(page, lowest_bit(page.white_words)) = 0;
  }
  gray.forget(page);
  frontier.forget(page);
  pages.remove(page);
  Segment& segment = Segment::of(&page);
  segment.trial_pages[segment.index_of(page)] = {};
  if (--segment.entry_directory.trial_page_count == 0) segment.used_tally_count = 0;
}

void TrialSet::whiten_word(CellBatch cells) noexcept {
  get_white_word(*cells.page, cells.word) = cells.cells;
  cells.page->white_words |= std::uint64_t{1} << cells.word;
  std::fill_n(get_tallies(*cells.page) + cells.word * 64, 64, std::uint8_t{0});
}

void TrialSet::reset_cells(CellBatch cells) noexcept {
  if (!contains_page(*cells.page)) return;
  get_white_word(*cells.page, cells.word) &= ~cells.cells;
  gray.remove(cells);
  frontier.remove(cells);
}

void TrialSet::shade(Object& object) noexcept {
  check(is_unproven(object), "an object that is not unproven was shaded");
  if (header(object).is(State::claimed)) header(object).enter(State::plain);
  const TrialCell cell{&object};
  cell.clear_white();
  gray.add(cell.get_batch());
  ++shaded_count;
}

bool TrialSet::record_access(Object& object, bool is_mutator_drop) noexcept {
  if (status != TrialStatus::open) return false;
  const SideTally tally = TrialCell{&object}.get_tally();
  if (root_deferral == RootDeferral::all ||
      (root_deferral == RootDeferral::drops &&
       (is_mutator_drop || tally.get_flag() == SideTally::Flag::fetched))) {
    tally.raise_flag(SideTally::Flag::deferred);
    has_deferred_drop = true;
    return false;
  }
  shade(object);
  return true;
}

bool TrialSet::record_weak_fetch(Object& object) noexcept {
  const SideTally tally = TrialCell{&object}.get_tally();
  root_deferral = deferral_on_fetch;
  ++fetch_count;
  repeated_fetch_count += tally.get_flag() == SideTally::Flag::fetched ? 1U : 0U;
  if (root_deferral == RootDeferral::none) {
    shade(object);
    return true;
  }
  tally.raise_flag(SideTally::Flag::fetched);
  return false;
}

}  // namespace cyclegc::detail
