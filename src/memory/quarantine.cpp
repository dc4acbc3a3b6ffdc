#include "memory/quarantine.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "memory/space.hpp"
#include "os/memory_checker.hpp"

namespace cyclegc::detail {
namespace {

// Then the usual allocator poisons cells too, in its inline code.
#ifdef CYCLEGC_ASAN
constexpr bool built_with_checker = true;
#else
constexpr bool built_with_checker = false;
#endif

// A page's `watch`, so that every free takes the slow path.
constexpr std::int32_t always = INT32_MAX;

// The others are red zones. Valgrind would also blame a use of a freed cell on a live neighbour.
constexpr std::uint64_t odd_cells = 0xAAAA'AAAA'AAAA'AAAA;

std::uint64_t bit_of(std::size_t index) noexcept { return std::uint64_t{1} << (index % 64); }

}  // namespace

std::unique_ptr<Quarantine> Quarantine::make(Space& space, std::size_t setting) {
  const bool checked = os::has_memory_checker();
  const std::size_t bytes = setting != SIZE_MAX ? setting : checked ? usual_bytes : 0;
  if (bytes == 0 && (!checked || built_with_checker)) return nullptr;
  return std::make_unique<Quarantine>(space, bytes);
}

void* Quarantine::allocate(std::size_t size, CellKind kind) noexcept {
  if ((size > max_cell_size ? size : class_size(size_class(size))) > space_.room()) return nullptr;
  std::byte* cell = take_cell(size, kind);
  if (cell == nullptr && !queue_.empty()) {
    while (!queue_.empty()) release_oldest();
    cell = take_cell(size, kind);
  }
  if (cell == nullptr) return nullptr;
  Page& page = page_of(cell + kind.header_offset);
  const std::size_t index = page.index_of(cell);
  Record& record = record_of(page);
  record.live[index / 64] |= bit_of(index);
  record.live_words |= bit_of(index / 64);
  page.watch = always;
  os::announce_allocated(cell, size);
  return cell;
}

std::byte* Quarantine::take_cell(std::size_t size, CellKind kind) noexcept {
  if (size > max_cell_size) return static_cast<std::byte*>(space_.allocate_large(size, kind));
  Pool* const pool = space_.pool_for(size_class(size), kind);
  if (pool == nullptr) return nullptr;
  for (;;) {
    if (std::byte* const cell = take_from_current(*pool)) return cell;
    // The page that is left comes back to a shelf when one of its cells is released.
    if (Page* const left = std::exchange(pool->current, nullptr)) close_if_unused(*left);
    pool->word = 0;
    pool->current = space_.take_page_with_room(*pool);
    if (pool->current == nullptr) pool->current = space_.open_page(pool->cell_size, kind, pool);
    if (pool->current == nullptr) return nullptr;
  }
}

std::byte* Quarantine::take_from_current(Pool& pool) noexcept {
  if (pool.current == nullptr) return nullptr;
  Page& page = *pool.current;
  const Record& record = record_of(page);
  for (; pool.word != page.words(); ++pool.word) {
    const std::uint64_t usable = page.free_bits[pool.word] & ~record.held[pool.word] & odd_cells;
    if (usable == 0) continue;
    const std::size_t index = pool.word * 64 + lowest_bit(usable);
    page.free_bits[pool.word] &= ~bit_of(index);
    page.collectable |= pool.kind.traced;
    space_.charge(page, pool.word, bit_of(index));
    space_.on_cells_allocated({&page, pool.word, bit_of(index)});
    return page.cell(index);
  }
  return nullptr;
}

void Quarantine::hold_freed(Page& page) noexcept {
  page.watch = always;
  Record& record = record_of(page);
  ++record.held_cells;  // So that the page stays open while it is being read.
  for (std::uint64_t words = record.live_words; words != 0; words &= words - 1) {
    const std::size_t word = lowest_bit(words);
    std::uint64_t freed = record.live[word] & page.free_bits[word];
    if (freed == 0) continue;
    record.live[word] &= ~freed;
    if (record.live[word] == 0) record.live_words &= ~bit_of(word);
    record.held[word] |= freed;
    for (; freed != 0; freed &= freed - 1) {
      const Cell cell{&page, word * 64 + lowest_bit(freed)};
      os::announce_freed(page.cell(cell.index), page.cell_size);
      ++record.held_cells;
      try {
        queue_.push_back(cell);
        queued_bytes_ += page.cell_size;
      } catch (const std::bad_alloc&) {
        release(cell);
      }
    }
  }
  --record.held_cells;
  close_if_unused(page);
  while (!queue_.empty() && queued_bytes_ - queue_.front().page->cell_size >= bytes_) {
    release_oldest();
  }
}

void Quarantine::release_oldest() noexcept {
  const Cell cell = queue_.front();
  queue_.pop_front();
  queued_bytes_ -= cell.page->cell_size;
  release(cell);
}

void Quarantine::release(Cell cell) noexcept {
  Page& page = *cell.page;
  Record& record = record_of(page);
  record.held[cell.index / 64] &= ~bit_of(cell.index);
  --record.held_cells;
  if (Pool* const pool = page.pool) {
    if (pool->current == &page) {
      pool->word = std::min(pool->word, cell.index / 64);
    } else if (page.shelf == Shelf::none) {
      pool->roomy.push_back(page);
      page.shelf = Shelf::roomy;
    }
  }
  close_if_unused(page);
}

void Quarantine::close_if_unused(Page& page) noexcept {
  if (page.used != 0) return;
  if (page.pool == nullptr || page.pool->current != &page) space_.reshelve(page);
}

bool Quarantine::add_page(const Page& page) noexcept {
  try {
    records_.try_emplace(&page);
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

bool Quarantine::remove_page(const Page& page) noexcept {
  Record& record = record_of(page);
  if (record.held_cells != 0) {
    if (!std::exchange(record.set_aside, true)) space_.source.set_aside(page.cells, page.span());
    return false;
  }
  if (record.set_aside) space_.source.take_back(page.span());
  records_.erase(&page);
  return true;
}

}  // namespace cyclegc::detail
