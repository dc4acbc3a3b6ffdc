#pragma once

#include <cstddef>
#include <cstdint>

#include "object/cells.hpp"

namespace cyclegc::detail {

/// The objects that may be roots of cyclic garbage.
///
/// A collectable object whose header says `noted` is in `noted`, in a fresh queue or in a claim, or
/// else its page `has_unqueued_notes`. So a trial finds every note without reading every header.
struct Candidates {
  /// Records that a reference to `object` was dropped or moved.
  void add(Object& object) noexcept {
    Header& state = header(object);
    state.bits |= Header::noted;
    noted.add(&object);
    notes_made += state.is(State::plain) ? 1U : 0U;
  }
  void add_fresh(CellBatch cells) noexcept {
    if (queues_fresh_cells) {
      get_fresh_queue(*cells.page).add(cells);
    } else {
      cells.page->has_unqueued_notes = true;
    }
  }
  /// Leaves `object`, which has lost a reference, to a sliced trial of what it reaches.
  void add_suspect(const Object& object) noexcept {
    suspects.add(&object);
    ++suspicions;
  }

  /// Removes the entries of one word of `page`, and gives the cells that may be noted.
  [[nodiscard]] std::uint64_t take_word(Page& page, std::size_t word) noexcept {
    const CellBatch all{&page, word, ~std::uint64_t{0}};
    const Pool* const pool = page.pool;
    const bool has_claim = pool != nullptr && pool->current == &page && pool->word == word;
    return get_fresh_queue(page).remove(all) | noted.remove(all) | (has_claim ? pool->claimed : 0);
  }
  void forget_page(Page& page) noexcept {
    get_fresh_queue(page).forget(page);
    noted.forget(page);
    suspects.forget(page);
  }

  [[nodiscard]] CellQueue<fresh_queue>& get_fresh_queue(const Page& page) noexcept {
    return page.pool != nullptr && page.pool->kind.owns_resources && queues_resources_separately
               ? fresh_resources
               : fresh;
  }

  CellQueue<fresh_queue> fresh;
  /// Its pages are never in `fresh`, so they share a bitmap.
  CellQueue<fresh_queue> fresh_resources;
  CellQueue<noted_queue> noted;
  CellQueue<suspect_queue> suspects;
  bool queues_fresh_cells = false;
  bool queues_resources_separately = false;
  std::uint64_t notes_made = 0;
  /// Calls of `add_suspect` since the sliced trial cleared this.
  std::size_t suspicions = 0;
};

/// Clears the note of an object that has been taken from a queue. False if it had none, or must
/// keep it because it is not collectable.
inline bool take_note(Object& object) noexcept {
  Header& state = header(object);
  if (!state.has(Header::collectable)) {
    // One that is under construction will become collectable.
    page_of(&object).has_unqueued_notes = true;
    return false;
  }
  if (!state.has(Header::noted)) return false;
  state.bits &= ~Header::note_bits;
  return true;
}

}  // namespace cyclegc::detail
