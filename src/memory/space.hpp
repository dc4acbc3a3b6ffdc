#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "cyclegc/detail/heap_state.hpp"
#include "memory/cell_queue.hpp"

#include "memory/page_source.hpp"

namespace cyclegc::detail {

inline constexpr std::size_t max_object_size = std::size_t{1} << 39;
/// A header must lie in the first 4 MiB of its mapping to be found by masking.
inline constexpr std::size_t max_header_offset = std::size_t{2} << 20;

class CellIds;
class Quarantine;

/// One heap's cells: it allocates and frees them, and keeps the accounts.
class Space : public HeapState {
 public:
  Space() noexcept;
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;

  /// Takes `Config::quarantine`, before the first allocation.
  void set_quarantine(std::size_t setting);

  /// A cell, or null if that would pass the limit or the system has no memory.
  [[nodiscard]] void* allocate_cell(std::size_t size, CellKind kind) noexcept;

  /// Grows the cell with a header at `address` in place, to `size` bytes. False if it cannot.
  [[nodiscard]] bool grow_cell(const void* address, std::size_t size) noexcept;

  /// `address` is that of the cell's header.
  void free_cell(const void* address) noexcept {
    [[maybe_unused]] const ExclusiveUse guard{this};
    Page& page = page_of(address);
    page.mark_cell_free(address);
    count_freed(page, 1);
  }

  void free_cells(CellBatch batch) noexcept {
    batch.page->mark_cells_free(batch.word, batch.cells);
    count_freed(*batch.page, count_bits(batch.cells));
  }

  /// Must follow `Page::mark_cell_free`, for that many cells.
  void count_freed(Page& page, std::size_t cells) noexcept {
    subtract_freed(page, cells);
    refile_if_needed(page);
  }
  /// Its two halves.
  void subtract_freed(Page& page, std::size_t cells) noexcept {
    cell_bytes_ -= cells * page.cell_size;
    freed_objects_ += cells * page.object_weight;
    page.used -= static_cast<std::int32_t>(cells);
  }
  void refile_if_needed(Page& page) noexcept {
    if (page.needs_refiling()) [[unlikely]] {
      free_cell_slow(page);
    }
  }

  /// Takes back the cells that bins have claimed and not handed out. The accounts are then
  /// exact, and the next allocation takes the slow path.
  void settle_claims() noexcept;
  /// Whether a bin has a claim for containers, which are in no queue until it is settled.
  [[nodiscard]] bool has_traced_claim() const noexcept;
  /// Stops allocating in the pages in use until cells are freed there.
  void seal_pages() noexcept;
  /// Frees the empty pages that pools were about to allocate from.
  void close_empty_pages() noexcept;

  void adjust_external(std::ptrdiff_t bytes) noexcept;

  /// Records that the cell at `address` owns about `bytes` of `malloc` memory, until it is freed.
  /// If it `is_new`, they advance the clock.
  void set_malloc_charge(const void* address, std::size_t bytes, bool is_new) noexcept;
  /// The sum of those. It paces collection, but does not count towards the limit.
  [[nodiscard]] std::size_t get_malloc_bytes() const noexcept { return malloc_bytes_; }

  [[nodiscard]] bool owns(const void* address) const noexcept {
    return Segment::of(address).owner == this;
  }

  /// Whether the header of an allocated cell is at `address`, which may be stale if the unmapper
  /// has been suspended since it was valid.
  [[nodiscard]] bool contains_object(const void* address) const noexcept;

  /// Call before an object in `page` becomes collectable.
  void unfreeze_page(Page& page) noexcept {
    if (!std::exchange(page.is_frozen, false)) return;
    pages.remove(page);
    pages.push_front(page);
  }

  /// Includes claimed cells and external bytes.
  [[nodiscard]] std::size_t used_bytes() const noexcept { return cell_bytes_ + external_bytes_; }
  [[nodiscard]] std::size_t external_bytes() const noexcept { return external_bytes_; }
  /// Bytes ever claimed, and external bytes ever added.
  [[nodiscard]] std::uint64_t clock() const noexcept { return clock_; }
  [[nodiscard]] std::size_t room() const noexcept {
    return limit > used_bytes() ? limit - used_bytes() : 0;
  }
  [[nodiscard]] std::uint64_t freed_objects() const noexcept { return freed_objects_; }

  struct Usage {
    std::uint64_t allocated_objects;
    std::size_t cell_bytes;
  };
  /// Leaves out the cells that are only claimed.
  [[nodiscard]] Usage usage() const noexcept;

  std::size_t limit = SIZE_MAX;
  /// Whether pools keep their claims small enough for their `malloc` memory to pace collection.
  bool measures_malloc_memory = false;
  /// Cells of `CellKind::owns_resources` ever claimed.
  std::uint64_t resource_count = 0;
  /// The most bytes that one step has added to the clock, since the scheduler last cleared this.
  std::size_t largest_allocation = 0;

  PageSource source{*this};
  /// Newest first, and the frozen ones last.
  Chain<Page, in_use_role> pages;

  /// Null until the first heap snapshot.
  std::unique_ptr<CellIds> cell_ids;

 protected:
  ~Space();

  /// The cells are about to be handed out, and are no longer those of earlier objects.
  virtual void on_cells_claimed(CellBatch cells) noexcept = 0;
  /// The cells have been handed out.
  virtual void on_cells_allocated(CellBatch cells) noexcept = 0;
  virtual void on_page_closed(Page& page) noexcept = 0;

 private:
  friend class Quarantine;
  friend struct Page;

  Pool* pool_for(std::size_t size_class, CellKind kind) noexcept;
  bool refill(Pool& pool) noexcept;
  bool find_free_word(Pool& pool) noexcept;
  Page* take_page_with_room(Pool& pool) noexcept;
  Page* clear_page_with_room(Pool& pool) noexcept;
  void settle_claim(Pool& pool) noexcept;
  void shelve(Page& page) noexcept;
  void reshelve(Page& page) noexcept;
  void* allocate_large(std::size_t size, CellKind kind) noexcept;
  Page* open_page(std::size_t cell_size, CellKind kind, Pool* pool) noexcept;
  [[nodiscard]] std::size_t guarded_pages(std::size_t cell_size, CellKind kind) const noexcept;
  void charge(Page& page, std::size_t word, std::uint64_t claimed) noexcept;
  void close_page(Page& page) noexcept;
  void free_cell_slow(Page& page) noexcept;

  std::size_t cell_bytes_ = 0;
  std::uint64_t claimed_objects_ = 0;
  std::uint64_t freed_objects_ = 0;
  std::size_t external_bytes_ = 0;
  std::size_t malloc_bytes_ = 0;
  std::uint64_t clock_ = 0;
  bool checked_ = false;  // A memory checker is present.
  std::unique_ptr<Quarantine> quarantine_;
  Pool* pools_ = nullptr;
  std::array<Pool*, std::tuple_size_v<Bins>> common_pools_{};
};

}  // namespace cyclegc::detail
