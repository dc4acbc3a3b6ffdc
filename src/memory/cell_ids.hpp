#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "memory/page.hpp"

namespace cyclegc::detail {

/// Serial numbers for heap snapshots. An allocated cell keeps its id until it is claimed again,
/// and then gets a higher one than any assigned before. Ids are assigned to a bitmap word at a
/// time, so that 24 bytes describe up to 64 cells.
class CellIds {
 public:
  /// Assigns an id to each occupied cell of `pages` that has none. If `cell_count` more ids could
  /// exceed `max_id`, all cells are renumbered from 0.
  void assign_ids(const Chain<Page, in_use_role>& pages, std::size_t cell_count,
                  std::uint32_t max_id) {
    if (next_id_ + cell_count > max_id) *this = {};
    ++epoch_;
    for (const Page* page = pages.front(); page != nullptr; page = pages.next(*page)) {
      assign_ids(*page);
    }
    std::erase_if(pages_, [this](const auto& entry) { return entry.second.epoch != epoch_; });
  }

  /// The id of a cell that was occupied at the last `assign_ids`, and has not been claimed since.
  [[nodiscard]] std::uint32_t get_id(const Page& page, std::size_t cell_index) const {
    const std::uint64_t bit = std::uint64_t{1} << (cell_index % 64);
    const std::vector<Run>& runs = pages_.at(&page).runs;
    auto run = std::ranges::lower_bound(runs, cell_index / 64, {}, &Run::word);
    while ((run->valid & bit) == 0) ++run;
    return run->first_id + static_cast<std::uint32_t>(count_bits(run->numbered & (bit - 1)));
  }

  /// Discards the ids of the `cells` of bitmap word `word`, which the allocator has claimed.
  [[gnu::cold, gnu::noinline]] void discard_ids(const Page& page, std::size_t word,
                                                std::uint64_t cells) noexcept {
    const auto found = pages_.find(&page);
    if (found == pages_.end()) return;
    for (Run& run : std::ranges::equal_range(found->second.runs, word, {}, &Run::word)) {
      run.valid &= ~cells;
    }
  }

 private:
  /// Consecutive ids, one for each bit of `numbered`. Those in `valid` are still in use.
  struct Run {
    std::uint64_t numbered;
    std::uint64_t valid;
    std::uint32_t word;
    std::uint32_t first_id;
  };
  struct PageIds {
    std::vector<Run> runs;  ///< Sorted by `word`.
    std::uint64_t epoch = 0;
  };

  void assign_ids(const Page& page) {
    PageIds& ids = pages_[&page];
    std::vector<Run> runs;
    runs.reserve(std::max(ids.runs.size(), page.words()));
    for (std::uint32_t word = 0; word != page.words(); ++word) {
      std::uint64_t unnumbered = page.occupied(word);
      for (Run run : std::ranges::equal_range(ids.runs, word, {}, &Run::word)) {
        run.valid &= unnumbered;
        unnumbered &= ~run.valid;
        if (run.valid != 0) runs.push_back(run);
      }
      if (unnumbered == 0) continue;
      runs.push_back({unnumbered, unnumbered, word, static_cast<std::uint32_t>(next_id_)});
      next_id_ += count_bits(unnumbered);
    }
    ids = {std::move(runs), epoch_};
  }

  /// A key may be a page that has since been unmapped, so keys are never dereferenced.
  std::unordered_map<const Page*, PageIds> pages_;
  std::uint64_t next_id_ = 0;
  std::uint64_t epoch_ = 0;
};

}  // namespace cyclegc::detail
