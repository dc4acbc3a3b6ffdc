#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "cyclegc/detail/bins.hpp"
#include "memory/chain.hpp"
#include "os/virtual_memory.hpp"

namespace cyclegc::detail {

static_assert(page_size == os::granule);
inline constexpr std::size_t max_cells = page_size / min_cell_size;
inline constexpr std::size_t bitmap_words = max_cells / 64;

/// The clock moves a claim at a time, so this is also how finely pauses can be spaced.
inline constexpr std::size_t claim_bytes = 4096;

/// The queues that a cell can be in; see `CellQueue`.
enum QueueId : std::size_t {
  fresh_queue,      ///< New containers.
  noted_queue,      ///< Containers that lost a reference.
  gray_queue,       ///< Marked by the sliced trial, and not yet traced.
  suspect_queue,    ///< Lost a reference, and reaches more than a trial could take.
  frontier_queue,   ///< Enrolled by following references, and not yet counted.
  dying_queue,      ///< At count zero.
  finalizer_queue,  ///< Waiting for the host to run its finalizer.
  queue_count,
  // Only a heap with scanned roots uses these, and they keep their state in `RootPage`.
  parked_queue = queue_count,  ///< Has been at count zero, and waits for a scan.
  pinned_queue,                ///< Found by the last scan.
  found_queue,                 ///< Found by the scan that is under way.
  withheld_queue,              ///< Pinned, and has lost a reference meanwhile.
  queue_id_end,
};
inline constexpr std::size_t root_queue_count = queue_id_end - queue_count;

/// The chains that a page can be in, after one for each queue.
enum PageRole : std::size_t {
  room_role = queue_count,  ///< Its pool's pages with free cells, or the spare pages.
  in_use_role,
  trial_role,
  page_role_count,
};

/// A pool's two chains of pages with free cells. It allocates from the sparse ones last, so that
/// they have time to drain.
enum class Shelf : std::uint8_t { none, roomy, sparse };

struct Pool;

/// Describes one page of equal cells, or one large object. It lives in the head of its segment,
/// so that a forked child's bookkeeping does not copy the objects. Zeroed memory is a valid page.
struct alignas(64) Page {
  std::byte* cells;
  std::size_t cell_size;
  std::uint64_t* free_bits;
  Pool* pool;                ///< Null for a large object.
  std::uint32_t reciprocal;  ///< 2^32 / cell_size, rounded up; 0 for a large object.
  std::uint32_t header_offset;
  std::int32_t used;   ///< Cells that are not free, claimed ones included.
  std::int32_t watch;  ///< When `used` falls to this, the page changes chains.
  std::uint16_t capacity;
  std::uint8_t object_weight;  ///< 1 if its cells count as objects, else 0.
  std::uint8_t run_length;     ///< Pages that it covers; 0 if it has a mapping to itself.
  bool collectable;            ///< Some object here may be.
  Shelf shelf;
  bool is_frozen;  ///< Nothing here has been allocated or made collectable since the last `freeze`.
  bool has_malloc_charges;  ///< Some cell here may have one; see `Space::set_malloc_charge`.
  /// The allocation clock when the page came into use, and when cells were last claimed in it.
  std::uint64_t opened;
  std::uint64_t stamp;
  /// At least the words of its white bitmap that are not 0.
  std::uint64_t white_words;
  /// For each queue, the words of its bitmap that are not 0.
  std::array<std::uint64_t, queue_count> queued_words;
  std::array<Link<Page>, page_role_count> links;
  bool is_shared;  ///< Another thread may be changing an object here, which so cannot be measured.
  /// Some object here may be noted, and yet in no queue of candidates.
  bool has_unqueued_notes;

  [[nodiscard]] std::size_t words() const noexcept { return (capacity + std::size_t{63}) / 64; }

  /// The size of the whole pages that it covers.
  [[nodiscard]] std::size_t span() const noexcept {
    return (cell_size + page_size - 1) / page_size * page_size;
  }

  /// The cell that holds an address in this page.
  [[nodiscard]] std::size_t index_of(const void* address) const noexcept {
    return cell_index(address, reciprocal);
  }

  [[nodiscard]] std::byte* cell(std::size_t index) const noexcept {
    return cells + index * cell_size;
  }

  /// Marks free the cell that holds an address.
  void mark_cell_free(const void* address) const noexcept {
    const std::size_t index = index_of(address);
    mark_cells_free(index / 64, std::uint64_t{1} << (index % 64));
  }
  /// The same, with no call, for a page with no `malloc` charges.
  void mark_uncharged_cell_free(const void* address) const noexcept {
    const std::size_t index = index_of(address);
    if (pool != nullptr) poison(cell(index), cell_size);
    free_bits[index / 64] |= std::uint64_t{1} << (index % 64);
  }
  [[nodiscard]] bool needs_refiling() const noexcept { return used <= watch; }
  void mark_cells_free(std::size_t word, std::uint64_t mask) const noexcept {
    if (has_malloc_charges || poisons_cells) [[unlikely]] {
      reset_cells(word, mask);
    }
    free_bits[word] |= mask;
  }

  /// Refunds the `malloc` charges of some cells of one word, and poisons them.
  void reset_cells(std::size_t word, std::uint64_t mask) const noexcept;

  /// The bits of a bitmap word that stand for cells.
  [[nodiscard]] std::uint64_t cells_in(std::size_t word) const noexcept {
    const std::size_t left = capacity - word * 64;
    return left >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << left) - 1;
  }

  /// The cells of a word that have been handed out and not freed.
  [[nodiscard]] std::uint64_t occupied(std::size_t word) const noexcept;
};

/// More of a page's description, kept apart because the size of `Page` is a power of two.
struct RootPage {
  std::array<std::uint64_t, root_queue_count> queued_words;
  std::array<Link<RootPage>, root_queue_count> links;
};

/// The pages of one size class and one kind, and the claim that its bin is working through.
struct Pool {
  CellKind kind;
  std::size_t cell_size = 0;
  Bin* bin = nullptr;
  Page* current = nullptr;
  std::size_t word = 0;       ///< Of `current`, where the claim was made.
  std::uint64_t claimed = 0;  ///< The whole claim; `bin->free` is what is left of it.
  /// Some type that it serves owns `malloc` memory. The means are for one cell: among the last
  /// claim's, and among recent cyclic garbage.
  bool owns_malloc_memory = false;
  std::size_t mean_malloc_size = claim_bytes;
  std::size_t mean_dead_malloc_size = 0;
  Chain<Page, room_role> roomy;
  Chain<Page, room_role> sparse;
  Pool* next = nullptr;
  Bin own_bin;  ///< For a kind that inline code cannot reach.
};

inline std::uint64_t Page::occupied(std::size_t word) const noexcept {
  std::uint64_t vacant = free_bits[word];
  if (pool != nullptr && pool->current == this && pool->word == word) vacant |= pool->bin->free;
  return cells_in(word) & ~vacant;
}

[[nodiscard]] inline bool in_same_page(const void* one, const void* other) noexcept {
  return (reinterpret_cast<std::uintptr_t>(one) ^ reinterpret_cast<std::uintptr_t>(other)) <
         page_size;
}

[[nodiscard]] inline std::size_t lowest_bit(std::uint64_t bits) noexcept {
  return static_cast<std::size_t>(std::countr_zero(bits));
}

[[nodiscard]] inline std::size_t count_bits(std::uint64_t bits) noexcept {
  // Without the instruction this is a library call, and most words are full.
  return bits == ~std::uint64_t{0} ? 64 : static_cast<std::size_t>(std::popcount(bits));
}

/// At least one and at most `most` of the lowest bits that are set.
[[nodiscard]] inline std::uint64_t lowest_bits(std::uint64_t bits, std::size_t most) noexcept {
  return most >= 64 ? bits : bits & (((std::uint64_t{1} << most) - 1) << lowest_bit(bits));
}

}  // namespace cyclegc::detail
