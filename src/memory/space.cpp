#include "memory/space.hpp"

#include <algorithm>
#include <new>
#include <span>

#include "memory/cell_ids.hpp"
#include "memory/quarantine.hpp"
#include "os/memory_checker.hpp"

namespace cyclegc::detail {
namespace {

// In bytes of pages, of which such a heap has touched only a part.
constexpr std::size_t small_heap = std::size_t{1} << 20;

// Cells are charged only when their claim is settled.
constexpr std::size_t malloc_bytes_per_claim = 16 << 10;
// Side table entries are in these units, so that they fit 32 bits.
constexpr std::size_t malloc_charge_unit = 16;
using MallocCharges = SideTable<std::uint32_t, malloc_table>;

constexpr std::uint64_t half_clock = std::uint64_t{1} << 63;

// A page's `watch` while a pool allocates from it.
constexpr std::int32_t never = -1;

// A page is worth allocating from once an eighth of it is free.
std::int32_t roomy_at(const Page& page) noexcept {
  return page.capacity - std::max(1, page.capacity / 8);
}

std::int32_t sparse_at(const Page& page) noexcept { return page.capacity / 4; }

void unshelve(Page& page) noexcept {
  const Shelf shelf = std::exchange(page.shelf, Shelf::none);
  if (shelf == Shelf::roomy) page.pool->roomy.remove(page);
  if (shelf == Shelf::sparse) page.pool->sparse.remove(page);
}

// Null if the pool has no page with room.
Page* fuller_page(const Pool& pool) noexcept {
  return pool.roomy.empty() ? pool.sparse.front() : pool.roomy.front();
}

Page* take_fuller_page(Pool& pool) noexcept {
  Page* const page = fuller_page(pool);
  if (page != nullptr) unshelve(*page);
  return page;
}

// A `frugal` heap fills holes, oldest page first, to touch little more memory than it has needed.
bool find_word_in_current_page(Pool& pool, bool frugal) noexcept {
  const Page& page = *pool.current;
  // Cells that died young are still in the cache, but coming back for a few would mean a refill
  // for every few allocations.
  const std::size_t enough = std::min<std::size_t>(32, claim_bytes / pool.cell_size);
  const auto is_roomy = [&](std::uint64_t free) { return free != 0 && count_bits(free) >= enough; };
  const std::uint64_t again = page.free_bits[pool.word];
  if (page.words() == 1 ? again != 0 : is_roomy(again)) return true;
  if (frugal) {
    const Page* const other = fuller_page(pool);
    if (other != nullptr && other->opened < page.opened) return false;
    const std::span<const std::uint64_t> passed{page.free_bits, pool.word};
    if (const auto hole = std::ranges::find_if(passed, is_roomy); hole != passed.end()) {
      pool.word = static_cast<std::size_t>(hole - passed.begin());
      return true;
    }
  }
  // The start of a page that has mostly died is in the cache too.
  const bool mostly_dead = static_cast<std::size_t>(page.used) < pool.word * 32;
  for (pool.word = mostly_dead ? 0 : pool.word + 1; pool.word < page.words(); ++pool.word) {
    if (page.free_bits[pool.word] != 0) return true;
  }
  return false;
}

}  // namespace

Space::Space() noexcept = default;

Space::~Space() {
  while (pools_ != nullptr) delete std::exchange(pools_, pools_->next);
}

void Space::set_quarantine(std::size_t setting) {
  checked_ = os::has_memory_checker();
  quarantine_ = Quarantine::make(*this, setting);
}

void* Space::allocate_cell(std::size_t size, CellKind kind) noexcept {
  if (quarantine_) [[unlikely]] {
    return quarantine_->allocate(size, kind);
  }
  if (size > max_cell_size) return allocate_large(size, kind);
  Pool* const pool = pool_for(size_class(size), kind);
  if (pool == nullptr) return nullptr;
  pool->owns_malloc_memory |= kind.owns_malloc_memory && measures_malloc_memory;
  if (pool->bin->free == 0 && !refill(*pool)) return nullptr;
  return pool->bin->take(pool->cell_size, size);
}

Pool* Space::pool_for(std::size_t size_class, CellKind kind) noexcept {
  if (kind.is_common()) {
    if (Pool* const pool = common_pools_[kind.bin_index(size_class)]) return pool;
  } else {
    for (Pool* pool = pools_; pool != nullptr; pool = pool->next) {
      if (pool->kind == kind && pool->cell_size == class_size(size_class)) return pool;
    }
  }
  auto* const pool = new (std::nothrow) Pool;
  if (pool == nullptr) return nullptr;
  pool->kind = kind;
  pool->cell_size = class_size(size_class);
  pool->next = std::exchange(pools_, pool);
  pool->bin = &pool->own_bin;
  if (kind.is_common()) {
    pool->bin = &bins[kind.bin_index(size_class)];
    common_pools_[kind.bin_index(size_class)] = pool;
  }
  return pool;
}

bool Space::refill(Pool& pool) noexcept {
  settle_claim(pool);
  const std::size_t bytes = std::min(room(), std::max(claim_bytes, pool.cell_size));
  std::size_t most = static_cast<std::uint32_t>(bytes) / static_cast<std::uint32_t>(pool.cell_size);
  if (pool.owns_malloc_memory)
    most = std::min(most, malloc_bytes_per_claim / (pool.mean_malloc_size + 1) + 1);
  if (most == 0 || !find_free_word(pool)) return false;

  Page& page = *pool.current;
  pool.claimed = lowest_bits(page.free_bits[pool.word], most);
  page.free_bits[pool.word] &= ~pool.claimed;
  *pool.bin = {pool.claimed, page.cell(pool.word * 64)};
  page.collectable |= pool.kind.traced;
  charge(page, pool.word, pool.claimed);
  if (pool.kind.owns_resources) resource_count += count_bits(pool.claimed);
  // Scattered holes are cold, and no prefetcher can guess them.
  if (page.free_bits[pool.word] == 0 && pool.word + 1 < page.words()) {
    std::uint64_t holes = page.free_bits[pool.word + 1];
    if (holes == ~std::uint64_t{0}) holes = 0;
    for (; holes != 0; holes &= holes - 1) {
      __builtin_prefetch(page.cell((pool.word + 1) * 64 + lowest_bit(holes)), 1);
    }
  }
  return true;
}

bool Space::find_free_word(Pool& pool) noexcept {
  if (Page* const page = pool.current) {
    if (find_word_in_current_page(pool, source.in_use_bytes() <= small_heap)) return true;
    pool.current = nullptr;
    shelve(*page);
  }
  Page* page = take_page_with_room(pool);
  if (page == nullptr) page = open_page(pool.cell_size, pool.kind, &pool);
  if (page == nullptr) return false;
  page->watch = never;
  pool.current = page;
  pool.word = 0;
  while (page->free_bits[pool.word] == 0) ++pool.word;
  return true;
}

Page* Space::take_page_with_room(Pool& pool) noexcept {
  if (!source.territory) return take_fuller_page(pool);
  Page* const page = clear_page_with_room(pool);
  if (page != nullptr) unshelve(*page);
  return page;
}

void Space::settle_claim(Pool& pool) noexcept {
  if (pool.claimed == 0) return;
  Page& page = *pool.current;
  const std::uint64_t unused = std::exchange(pool.bin->free, 0);
  const std::uint64_t handed_out = std::exchange(pool.claimed, 0) & ~unused;
  if (handed_out != 0) on_cells_allocated({&page, pool.word, handed_out});
  if (unused == 0) return;
  const std::size_t cells = count_bits(unused);
  page.free_bits[pool.word] |= unused;
  page.used -= static_cast<std::int32_t>(cells);
  cell_bytes_ -= cells * page.cell_size;
  clock_ -= cells * page.cell_size;
  claimed_objects_ -= cells * page.object_weight;
}

void Space::settle_claims() noexcept {
  for (Pool* pool = pools_; pool != nullptr; pool = pool->next) settle_claim(*pool);
}

bool Space::has_traced_claim() const noexcept {
  for (const Pool* pool = pools_; pool != nullptr; pool = pool->next) {
    if (pool->kind.traced && pool->claimed != 0) return true;
  }
  return false;
}

void Space::seal_pages() noexcept {
  settle_claims();
  for (Pool* pool = pools_; pool != nullptr; pool = pool->next) {
    Page* const current = std::exchange(pool->current, nullptr);
    if (current != nullptr && (!quarantine_ || current->used == 0)) shelve(*current);
    while (Page* const page = take_fuller_page(*pool)) page->watch = page->used - 1;
  }
}

void Space::close_empty_pages() noexcept {
  settle_claims();
  for (Pool* pool = pools_; pool != nullptr; pool = pool->next) {
    if (pool->current != nullptr && pool->current->used == 0) {
      close_page(*std::exchange(pool->current, nullptr));
    }
  }
}

// Files a page that no pool is allocating from by how full it is.
void Space::shelve(Page& page) noexcept {
  if (page.used == 0) {
    close_page(page);
  } else if (page.used <= sparse_at(page)) {
    page.pool->sparse.push_back(page);
    page.shelf = Shelf::sparse;
    page.watch = 0;
  } else if (page.used <= roomy_at(page)) {
    page.pool->roomy.push_back(page);
    page.shelf = Shelf::roomy;
    page.watch = sparse_at(page);
  } else {
    page.watch = roomy_at(page);
  }
}

void Space::reshelve(Page& page) noexcept {
  unshelve(page);
  shelve(page);
}

void Space::free_cell_slow(Page& page) noexcept {
  quarantine_ ? quarantine_->hold_freed(page) : reshelve(page);
}

void* Space::allocate_large(std::size_t size, CellKind kind) noexcept {
  Page* const page = size > room() ? nullptr : open_page(size, kind, nullptr);
  if (page == nullptr) return nullptr;
  page->free_bits[0] = 0;
  page->watch = 0;
  charge(*page, 0, 1);
  largest_allocation = std::max(largest_allocation, size);
  on_cells_allocated({page, 0, 1});
  if (checked_) os::allow(page->cells, size);
  return page->cells;
}

bool Space::grow_cell(const void* address, std::size_t size) noexcept {
  Page& page = page_of(address);
  if (size <= page.cell_size) return true;
  const std::size_t added_size = size - page.cell_size;
  if (quarantine_ || size > max_object_size || added_size > room() ||
      !source.grow_mapping(page, size)) {
    return false;
  }
  if (checked_) os::allow(page.cells + page.cell_size, added_size);
  page.cell_size = size;
  cell_bytes_ += added_size;
  page.stamp = clock_ += added_size;
  return true;
}

bool Space::contains_object(const void* address) const noexcept {
  if (Segment::find(reinterpret_cast<std::uintptr_t>(address)) == nullptr ||
      Segment::page_index(address) >= body_pages)
    return false;
  const Page& page = page_of(address);
  if (page.used == 0) return false;
  const std::size_t index = page.index_of(address);
  return index < page.capacity && page.cell(index) + page.header_offset == address &&
         (page.occupied(index / 64) >> (index % 64) & 1) != 0;
}

Page* Space::open_page(std::size_t cell_size, CellKind kind, Pool* pool) noexcept {
  Page* const page = source.take(cell_size, kind.header_offset,
                                 source.territory ? guarded_pages(cell_size, kind) : 0);
  if (page == nullptr) return nullptr;
  if (quarantine_ && !quarantine_->add_page(*page)) [[unlikely]] {
    source.give(*page);
    return nullptr;
  }
  page->cell_size = cell_size;
  page->pool = pool;
  page->header_offset = kind.header_offset;
  page->object_weight = kind.internal ? 0 : 1;
  page->collectable = kind.traced;
  page->is_frozen = page->has_malloc_charges = page->is_shared = page->has_unqueued_notes = false;
  page->opened = clock_;
  page->used = 0;
  page->capacity = 1;
  page->reciprocal = 0;
  if (pool != nullptr) {
    page->capacity = static_cast<std::uint16_t>(page_size / cell_size);
    page->reciprocal = static_cast<std::uint32_t>(UINT32_MAX / cell_size + 1);
  }
  for (std::size_t word = 0; word != page->words(); ++word) {
    page->free_bits[word] = page->cells_in(word);
  }
  if (checked_) {
    // Of a large object, only what lies behind it.
    const std::size_t first = pool != nullptr ? 0 : cell_size;
    os::forbid(page->cells + first, page->span() - first);
  }
  pages.push_front(*page);
  return page;
}

void Space::charge(Page& page, std::size_t word, std::uint64_t claimed) noexcept {
  if (cell_ids) cell_ids->discard_ids(page, word, claimed);
  on_cells_claimed({&page, word, claimed});
  const std::size_t cells = count_bits(claimed);
  page.used += static_cast<std::int32_t>(cells);
  cell_bytes_ += cells * page.cell_size;
  clock_ += cells * page.cell_size;
  claimed_objects_ += cells * page.object_weight;
  page.stamp = clock_;
  unfreeze_page(page);
}

void Space::close_page(Page& page) noexcept {
  if (quarantine_ && !quarantine_->remove_page(page)) return;
  on_page_closed(page);
  pages.remove(page);
  if (!quarantine_ && page.pool == nullptr) poison(page.cells, page.cell_size);
  source.give(page);
}

void Space::adjust_external(std::ptrdiff_t bytes) noexcept {
  const auto amount = static_cast<std::size_t>(bytes);
  if (bytes < 0) {
    external_bytes_ -= std::min(external_bytes_, 0 - amount);
    return;
  }
  // Saturates, so that the sum with the cells cannot wrap.
  const std::size_t added = std::min(amount, SIZE_MAX / 4 - external_bytes_);
  external_bytes_ += added;
  largest_allocation = std::max(largest_allocation, added);
  // Nor may the clock: external bytes count for ever less as it nears half its range.
  clock_ += std::min(added, (half_clock - std::min(clock_, half_clock)) >> 24);
  if (used_bytes() > limit) settle_claims();
}

void Space::set_malloc_charge(const void* address, std::size_t bytes, bool is_new) noexcept {
  Page& page = page_of(address);
  const auto units =
      static_cast<std::uint32_t>(std::min<std::size_t>(bytes / malloc_charge_unit, UINT32_MAX));
  if (!page.has_malloc_charges && (units == 0 || !MallocCharges::prepare(address))) return;
  page.has_malloc_charges = true;
  const std::size_t bytes_before = malloc_bytes_;
  malloc_bytes_ +=
      (std::size_t{units} - std::exchange(MallocCharges::at(address), units)) * malloc_charge_unit;
  if (!is_new || malloc_bytes_ < bytes_before) return;
  clock_ += malloc_bytes_ - bytes_before;
  largest_allocation = std::max(largest_allocation, malloc_bytes_ - bytes_before);
}

void Page::reset_cells(std::size_t word, std::uint64_t mask) const noexcept {
  for (; mask != 0; mask &= mask - 1) {
    std::byte* const start = cell(word * 64 + lowest_bit(mask));
    if (pool != nullptr) poison(start, cell_size);
    if (!has_malloc_charges) continue;
    const std::uint32_t units = std::exchange(MallocCharges::at(start + header_offset), 0);
    Segment::of(this).owner->malloc_bytes_ -= units * malloc_charge_unit;
  }
}

Space::Usage Space::usage() const noexcept {
  Usage usage{claimed_objects_, cell_bytes_};
  for (const Pool* pool = pools_; pool != nullptr; pool = pool->next) {
    const std::size_t unused = count_bits(pool->bin->free);
    usage.cell_bytes -= unused * pool->cell_size;
    if (!pool->kind.internal) usage.allocated_objects -= unused;
  }
  return usage;
}

}  // namespace cyclegc::detail
