#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "memory/segment.hpp"

namespace cyclegc::detail {

/// Some of the cells of one bitmap word.
struct CellBatch {
  Page* page = nullptr;
  std::size_t word = 0;
  std::uint64_t cells = 0;
};

/// A set of cells, taken roughly oldest first: a bitmap for each page, and a queue of the pages
/// that have a bit set. Adding never allocates and an entry never dangles, but a cell stays in the
/// set when it is freed, so the taker checks that the object there is one that it wants.
template <QueueId Id>
class CellQueue {
 public:
  [[nodiscard]] bool empty() const noexcept { return pages_.empty(); }

  /// Whether the queue, which must not be empty, is just one page that is being allocated from.
  [[nodiscard]] bool only_current_page() const noexcept {
    const Page& page = *pages_.front();
    return pages_.next(page) == nullptr && page.pool != nullptr && page.pool->current == &page;
  }

  void add(const void* address) noexcept {
    Page& page = page_of(address);
    const std::size_t index = page.index_of(address);
    add({&page, index / 64, std::uint64_t{1} << (index % 64)});
  }

  /// `batch.cells` must not be 0.
  void add(CellBatch batch) noexcept {
    std::uint64_t& words = record_of(*batch.page).queued_words[slot];
    if (words == 0) pages_.push_back(record_of(*batch.page));
    words |= std::uint64_t{1} << batch.word;
    bitmap(*batch.page)[batch.word] |= batch.cells;
  }

  /// Makes `page`, which has an entry, the next to be taken from.
  void move_to_front(Page& page) noexcept {
    Record& record = record_of(page);
    if (pages_.front() == &record) return;
    pages_.remove(record);
    pages_.push_front(record);
    next_word_ = 0;
  }

  /// False if it was not there.
  bool remove(const void* address) noexcept {
    Page& page = page_of(address);
    const std::size_t index = page.index_of(address);
    return remove({&page, index / 64, std::uint64_t{1} << (index % 64)}) != 0;
  }

  /// Gives those of the cells that were there.
  std::uint64_t remove(CellBatch batch) noexcept {
    std::uint64_t& words = record_of(*batch.page).queued_words[slot];
    if ((words >> batch.word & 1) == 0) return 0;
    std::uint64_t& bits = bitmap(*batch.page)[batch.word];
    const std::uint64_t removed = bits & batch.cells;
    if ((bits ^= removed) == 0) words &= ~(std::uint64_t{1} << batch.word);
    if (words == 0) unlink(*batch.page);
    return removed;
  }

  /// The entries in one word of a page's bitmap.
  [[nodiscard]] static std::uint64_t cells_of(Page& page, std::size_t word) noexcept {
    return bitmap(page)[word];
  }
  [[nodiscard]] static bool contains(const void* address) noexcept {
    Page& page = page_of(address);
    const std::size_t index = page.index_of(address);
    return (cells_of(page, index / 64) >> (index % 64) & 1) != 0;
  }

  /// Takes from 1 to `most` entries, and gives those whose cells are occupied. The queue must not
  /// be empty.
  [[nodiscard]] CellBatch take(std::size_t most) noexcept {
    CellBatch batch;
    take_from_page(most, [&](CellBatch taken) {
      batch = {taken.page, taken.word, taken.cells & taken.page->occupied(taken.word)};
      return false;
    });
    return batch;
  }

  /// Gives `visit` such batches from one page while it returns true, but with any cells that a bin
  /// has claimed. It must not change the queue.
  [[gnu::always_inline]] void take_from_page(std::size_t most, const auto& visit) noexcept {
    // A page whose early words keep being added to must not starve the others.
    if (pages_.front()->queued_words[slot] >> next_word_ == 0) {
      pages_.push_back(*pages_.pop_front());
      next_word_ = 0;
    }
    Page& page = page_with(*pages_.front());
    std::uint64_t* const entries = bitmap(page);
    std::uint64_t words = pages_.front()->queued_words[slot];
    std::size_t word = next_word_;
    for (bool has_next = true; has_next;) {
      word += lowest_bit(words >> word);
      const std::uint64_t taken = lowest_bits(entries[word], most);
      if ((entries[word] ^= taken) == 0) words ^= std::uint64_t{1} << word;
      has_next = visit(CellBatch{&page, word, taken & ~page.free_bits[word]}) && words >> word != 0;
    }
    pages_.front()->queued_words[slot] = words;
    next_word_ = word;
    if (words == 0) unlink(page);
  }

  /// Drops the entries of a page that is going out of use.
  void forget(Page& page) noexcept {
    std::uint64_t& words = record_of(page).queued_words[slot];
    if (words == 0) return;
    for (; words != 0; words &= words - 1) bitmap(page)[lowest_bit(words)] = 0;
    unlink(page);
  }

 private:
  static constexpr bool in_page = Id < queue_count;
  static constexpr std::size_t slot = in_page ? std::size_t{Id} : Id - queue_count;
  using Record = std::conditional_t<in_page, Page, RootPage>;

  static Record& record_of(Page& page) noexcept {
    if constexpr (in_page) {
      return page;
    } else {
      return Segment::of(&page).root_pages[Segment::of(&page).index_of(page)];
    }
  }

  static Page& page_with(Record& record) noexcept {
    if constexpr (in_page) {
      return record;
    } else {
      Segment& segment = Segment::of(&record);
      return segment.pages[static_cast<std::size_t>(&record - segment.root_pages.data())];
    }
  }

  static std::uint64_t* bitmap(Page& page) noexcept {
    Segment& segment = Segment::of(&page);
    auto& bitmaps =
        in_page ? segment.queue_bits[slot] : segment.root_queue_bits[slot % root_queue_count];
    return bitmaps[segment.index_of(page)].data();
  }

  void unlink(Page& page) noexcept {
    if (pages_.front() == &record_of(page)) next_word_ = 0;
    pages_.remove(record_of(page));
  }

  Chain<Record, slot> pages_;
  std::size_t next_word_ = 0;
};

}  // namespace cyclegc::detail
