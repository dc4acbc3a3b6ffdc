#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "object/cells.hpp"
#include "object/trial_set.hpp"
#include "object/work_budget.hpp"

// Two walks that can stop and resume, and hand out objects in batches. `run` is true when the walk
// is complete, and false if the budget was exhausted or a visit asked to stop.

namespace cyclegc::detail {

using Batch = std::span<Object* const>;

/// How far a visit got with its batch. The walk stops if it left any, and later resumes there.
struct Visited {
  std::size_t count;
  bool stop = false;
};

/// The objects to hand out at once, so that a batch cannot go far past the budget.
[[nodiscard]] inline std::size_t batch_size(const WorkBudget& meter) noexcept {
  return std::min<Work>(meter.left() / 16 + 1, 64);
}

/// Walks the white objects, which may be freed between runs.
class PageCursor {
 public:
  /// The state in which the reclaimer keeps its objects, if a destructor may release them.
  static constexpr State dead_state = State::claimed;

  PageCursor(TrialSet& set, WorkBudget& meter) noexcept : set_(set), meter_(meter) {}

  [[nodiscard]] static bool is_member(const Object& object) noexcept {
    return TrialCell{&object}.is_white();
  }
  /// The same for the page of one member.
  struct NearMembers {
    TrialPageView page;

    void move_to(const Object& member) noexcept { page.move_to(member); }
    [[nodiscard]] bool contains(const Object& /*member*/, const Object& object) const noexcept {
      return page.contains(object) && page.is_white(page.get_index(object));
    }
  };
  static void remove_member(Object& object) noexcept {
    header(object).enter(State::plain);
    TrialCell{&object}.clear_white();
  }

  void rewind() noexcept {
    set_.pages.cursor = set_.pages.front();
    page_ = nullptr;
  }

  /// Empties the trial set. False if the budget was exhausted first.
  bool clear() noexcept {
    while (!set_.pages.empty()) {
      if (meter_.is_exhausted()) return false;
      meter_.done += 1 + WorkBudget::cache_miss_cost;
      set_.remove_page(*set_.pages.front());
    }
    return true;
  }

  /// Says that the rest have been freed, which this cursor sees by itself.
  void keep_only(Batch /*objects*/) noexcept {}

  /// Gives `visit` the white cells, as `CellBatch`es. It returns whether to go on.
  template <bool ReadsObjects = true, class Visit>
  bool run_cells(Visit visit) noexcept {
    while (set_.pages.cursor != nullptr) {
      if (page_ != set_.pages.cursor) {
        page_ = set_.pages.cursor;
        cell_ = 0;
      }
      if (!seek_word()) {
        ++meter_.done;
        set_.pages.cursor = set_.pages.next(*page_);
        if (set_.pages.cursor != nullptr && meter_.is_exhausted()) return false;
      } else if (meter_.is_exhausted() || !visit(take_cells(ReadsObjects))) {
        return false;
      }
    }
    return true;
  }

  template <class Visit>
  bool run(Visit visit) noexcept {
    return run_cells([&](CellBatch cells) {
      if (cells.cells == 0) std::unreachable();
      std::array<Object*, 64> found;
      Object** end = found.data();
      for_each_object(cells, [&](Object& object) { *end++ = &object; });
      const Batch batch{found.data(), end};
      const Visited visited = visit(batch);
      if (visited.count == batch.size()) return !visited.stop;
      cell_ = page_->index_of(batch[visited.count]);
      return false;
    });
  }

 private:
  static std::uint64_t get_white_cells(const Page& page, std::size_t word) noexcept {
    return TrialSet::get_white_word(page, word) & ~page.free_bits[word];
  }

  // Moves to the next white cell of the page. False if there is none.
  bool seek_word() noexcept {
    for (std::size_t empty_count = 1; cell_ < page_->capacity; ++empty_count) {
      const std::uint64_t ahead = page_->white_words >> (cell_ / 64);
      if (ahead == 0) break;
      if ((ahead & 1) == 0) cell_ = (cell_ / 64 + lowest_bit(ahead)) * 64;
      const std::size_t word = cell_ / 64;
      const std::uint64_t cells = get_white_cells(*page_, word);
      if (cells >> (cell_ % 64) != 0) return true;
      if (cells == 0) {
        TrialSet::get_white_word(*page_, word) = 0;
        page_->white_words &= ~(std::uint64_t{1} << word);
      }
      cell_ = (word + 1) * 64;
      if (empty_count % 4 == 0) ++meter_.done;
    }
    return false;
  }

  [[gnu::always_inline]] CellBatch take_cells(bool reads_objects) noexcept {
    const std::size_t word = cell_ / 64;
    const std::uint64_t waiting =
        get_white_cells(*page_, word) & (~std::uint64_t{0} << (cell_ % 64));
    const std::uint64_t cells = lowest_bits(waiting, batch_size(meter_));
    cell_ = word * 64 + (cells == waiting ? 64 : static_cast<std::size_t>(std::bit_width(cells)));
    ++meter_.done;
    if (reads_objects) {
      if (cells == waiting) prefetch_word(word + 1);
      // Reading headers in order is cheap, unless they are far apart.
      const std::size_t count = count_bits(cells);
      meter_.done += count * (page_->cell_size <= 128 ? 1 : WorkBudget::cache_miss_cost) / 2;
    }
    return {page_, word, cells};
  }

  // Prefetches the first white word from `word` on. The processor's prefetcher stops at every 4
  // KiB.
  void prefetch_word(std::size_t word) const noexcept {
    Page* page = page_;
    std::uint64_t ahead = word == 64 ? 0 : page->white_words >> word << word;
    if (ahead == 0) {
      page = set_.pages.next(*page);
      ahead = page != nullptr ? page->white_words : 0;
      if (ahead == 0) return;
    }
    const CellBatch cells{page, lowest_bit(ahead), get_white_cells(*page, lowest_bit(ahead))};
    if (cells.cells != ~std::uint64_t{0} || page->cell_size > 64) {
      for_each_object(cells, [](const Object& object) { __builtin_prefetch(&object); });
      return;
    }
    const std::byte* const end = page->cell((cells.word + 1) * 64);
    for (const std::byte* lines = page->cell(cells.word * 64); lines != end; lines += 512) {
      for (std::size_t line = 0; line != 8; ++line) __builtin_prefetch(lines + line * 64);
    }
  }

  TrialSet& set_;
  WorkBudget& meter_;
  Page* page_ = nullptr;
  std::size_t cell_ = 0;
};

/// Walks the array of an atomic trial's garbage.
class ArrayCursor {
 public:
  static constexpr State dead_state = State::dead;

  ArrayCursor(TrialSet& /*set*/, WorkBudget& meter) noexcept : meter_(meter) {}

  [[nodiscard]] static bool is_member(const Object& object) noexcept {
    return header(object).is(dead_state);
  }
  struct NearMembers {
    static void move_to(const Object& /*member*/) noexcept {}
    [[nodiscard]] static bool contains(const Object& member, const Object& object) noexcept {
      return in_same_page(&member, &object) && is_member(object);
    }
  };
  static void remove_member(Object& object) noexcept { header(object).enter(State::plain); }

  void rewind() noexcept { next_ = 0; }
  /// Says that the rest have been freed.
  void keep_only(Batch remaining) noexcept { objects = remaining; }

  template <class Visit>
  bool run(Visit visit) noexcept {
    while (next_ != objects.size()) {
      if (meter_.is_exhausted()) return false;
      const std::size_t count = std::min(objects.size() - next_, batch_size(meter_));
      const Visited visited = visit(objects.subspan(next_, count));
      next_ += visited.count;
      meter_.done += 1 + visited.count / 2;
      if (visited.stop || visited.count != count) return false;
    }
    return true;
  }

  Batch objects;

 private:
  WorkBudget& meter_;
  std::size_t next_ = 0;
};

}  // namespace cyclegc::detail
