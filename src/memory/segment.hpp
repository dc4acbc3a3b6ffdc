#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cyclegc/detail/entry_directory.hpp"
#include "memory/page.hpp"

namespace cyclegc::detail {

class Space;

/// The pages at the start of a segment that its metadata covers. Little of that is ever touched.
inline constexpr std::size_t head_pages = 19;
inline constexpr std::size_t body_pages = pages_per_segment - head_pages;

/// Tables with an entry for each cell, which a segment maps only if it needs them.
enum SideTableId : std::size_t {
  position_table,
  weak_table,
  entry_table,
  malloc_table,
  side_table_count
};

/// What the sliced trial needs to get from an address to its cell's side metadata. It is zero for a
/// page that is not in the trial set.
struct TrialPage {
  std::uint8_t* tallies;  ///< One for each cell.
  std::uint32_t reciprocal;
};

/// The head of an aligned mapping of pages, so that masking an address finds its page and its heap.
/// A huge object has a longer mapping, with the same head.
struct Segment {
  using Bitmap = std::array<std::uint64_t, bitmap_words>;
  struct SideTable {
    std::byte* memory;
    std::size_t size;

    [[nodiscard]] std::size_t mapped_size() const noexcept {
      return (size + os::granule - 1) / os::granule * os::granule;
    }
  };
  /// A huge mapping has no runs, and uses `longest_run_role` for the chain of spare tails.
  enum Role : std::size_t { longest_run_role, mapped_role, role_count };

  EntryDirectory entry_directory;
  Space* owner;
  std::size_t size;  ///< The head and the pages; the mapping may be longer.
  std::size_t mapped_size;
  /// Of a huge object's mapping: how much may be resident. The part past `size` is spare.
  std::size_t resident_size;
  std::uint64_t free_pages;
  std::size_t longest_run;  ///< Of free pages.
  /// The free pages that are still resident.
  std::uint64_t spare_pages;
  std::array<SideTable, side_table_count> side_tables;
  std::array<Link<Segment>, role_count> links;

  std::uint32_t used_tally_count;
  std::array<TrialPage, body_pages> trial_pages;
  std::array<Page, body_pages> pages;
  std::array<Bitmap, body_pages> free_bits;
  std::array<Bitmap, body_pages> white_bits;
  std::array<std::array<Bitmap, body_pages>, queue_count> queue_bits;
  std::array<RootPage, body_pages> root_pages;
  std::array<std::array<Bitmap, body_pages>, root_queue_count> root_queue_bits;
  /// Shared out among the pages of the trial set, so that pages of large cells touch little of it.
  std::array<std::uint8_t, body_pages * max_cells> tallies;
  /// The part of each tally that its own bits have no room for.
  std::array<std::uint32_t, body_pages * max_cells> carries;

  [[nodiscard]] static Segment& of(const void* address) noexcept {
    return *static_cast<Segment*>(segment_start(address));
  }

  /// The segment whose mapping holds an address, or null. Any thread may ask about any memory
  /// that is in use.
  [[nodiscard]] static Segment* find(std::uintptr_t address) noexcept;

  /// Maps a segment, or gives null.
  [[nodiscard]] static Segment* map(Space& owner, std::size_t size) noexcept;
  /// Lets `find` record segments in these addresses. False if there is no memory.
  [[nodiscard]] static bool prepare_addresses(const std::byte* memory, std::size_t size) noexcept;
  /// Makes one in zeroed memory that is aligned, prepared, and covers whole places.
  [[nodiscard]] static Segment& found_at(std::byte* memory, Space& owner,
                                         std::size_t size) noexcept;
  /// Makes `find` forget it, before its mapping ends.
  void unregister() const noexcept;
  /// Makes the mapping at least `new_size` bytes long, in place. False if that is not possible.
  [[nodiscard]] bool extend_mapping(std::size_t new_size) noexcept;

  [[nodiscard]] static std::size_t page_index(const void* address) noexcept {
    return reinterpret_cast<std::uintptr_t>(address) / page_size % pages_per_segment - head_pages;
  }
  [[nodiscard]] std::size_t index_of(const Page& page) const noexcept {
    return static_cast<std::size_t>(&page - pages.data());
  }
  [[nodiscard]] std::byte* bytes() noexcept { return reinterpret_cast<std::byte*>(this); }
  [[nodiscard]] std::byte* page_start(std::size_t index) noexcept {
    return bytes() + (head_pages + index) * page_size;
  }
};
static_assert(sizeof(Segment) <= head_pages * page_size);
static_assert(offsetof(Segment, entry_directory) == 0);
static_assert(min_growable_size > body_pages * page_size);

[[nodiscard]] inline Page& page_of(const void* address) noexcept {
  return Segment::of(address).pages[Segment::page_index(address)];
}

/// A cell's index in its segment's tables.
[[nodiscard]] inline std::size_t side_index(const void* address) noexcept {
  return Segment::page_index(address) * max_cells + page_of(address).index_of(address);
}

/// One `Entry` for each cell, zero until it is written.
template <class Entry, SideTableId Id>
struct SideTable {
  /// Makes sure that the entry exists. False if there is no memory.
  [[nodiscard]] static bool prepare(const void* address) noexcept {
    Segment::SideTable& table = Segment::of(address).side_tables[Id];
    if (table.memory == nullptr) [[unlikely]] {
      table.size = body_pages * max_cells * sizeof(Entry);
      table.memory = os::map(table.mapped_size());
    }
    return table.memory != nullptr;
  }

  [[nodiscard]] static bool exists(const void* address) noexcept {
    return Segment::of(address).side_tables[Id].memory != nullptr;
  }

  [[nodiscard]] static Entry& at(const void* address) noexcept {
    auto* const entries = reinterpret_cast<Entry*>(Segment::of(address).side_tables[Id].memory);
    return entries[side_index(address)];
  }
};

}  // namespace cyclegc::detail
