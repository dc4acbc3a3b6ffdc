#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "memory/segment.hpp"
#include "memory/segment_cache.hpp"
#include "memory/territory.hpp"
#include "memory/unmapper.hpp"

namespace cyclegc::detail {

/// Hands out runs of pages from segments, and a mapping of its own to anything longer.
class PageSource {
 public:
  explicit PageSource(Space& owner) noexcept : owner_(owner) {}
  PageSource(const PageSource&) = delete;
  PageSource& operator=(const PageSource&) = delete;
  ~PageSource();

  /// At least `size` bytes, or null. The descriptor is that of the page `header_offset` bytes in,
  /// with `cells`, `free_bits` and `run_length` set. The first `guarded` pages avoid the blacklist.
  [[nodiscard]] Page* take(std::size_t size, std::size_t header_offset,
                           std::size_t guarded = 0) noexcept;
  void give(Page& page) noexcept;
  /// Grows the mapping of a huge object in place, to `size` bytes. False if that is not possible.
  [[nodiscard]] bool grow_mapping(Page& page, std::size_t size) noexcept;
  /// Gives the system the memory of pages that are taken, and keeps only their addresses. They
  /// count for nothing until `take_back`, which must come before `give`.
  void set_aside(std::byte* pages, std::size_t size) noexcept {
    os::discard(pages, size);
    in_use_bytes_ -= size;
  }
  void take_back(std::size_t size) noexcept { in_use_bytes_ += size; }

  /// Ends every mapping that holds nothing, to make room after the system has refused one.
  void unmap_unused() noexcept;

  /// Gives the system `pages` of the spare pages, with their metadata, or stops after about as much
  /// time as the system takes for `granules`. Says how many granules' time it took.
  std::size_t return_spare(std::size_t pages, std::size_t granules) noexcept;

  [[nodiscard]] std::size_t in_use_bytes() const noexcept { return in_use_bytes_; }
  /// The most that `in_use_bytes` has been since the last call.
  [[nodiscard]] std::size_t take_peak() noexcept {
    return std::exchange(peak_bytes_, in_use_bytes_);
  }
  [[nodiscard]] std::size_t spare_bytes() const noexcept { return spare_bytes_; }
  [[nodiscard]] std::size_t retained_bytes() const noexcept {
    return spare_bytes_ + unmapper.pending_bytes();
  }
  [[nodiscard]] std::size_t committed_bytes() const noexcept {
    return in_use_bytes_ + retained_bytes();
  }
  [[nodiscard]] std::uint64_t returned_bytes() const noexcept {
    return returned_bytes_ + unmapper.returned_bytes();
  }

  /// Where the segments go; null if that may be anywhere. Set it before the first `take`.
  std::unique_ptr<Territory> territory;
  Unmapper unmapper;
  SegmentCache own_segments;

 private:
  struct Run {
    Segment* segment = nullptr;
    std::size_t first = 0;
  };

  Run find_run(std::size_t length) noexcept;
  Run take_run(Run run, std::size_t length) noexcept;
  Run take_mapping(std::size_t length) noexcept;
  Run find_placed_run(RunRequest wanted) noexcept;
  Run take_placed(RunRequest wanted) noexcept;
  void open_segment(Segment& segment) noexcept;
  void make_way_for_mapping(std::size_t length) noexcept;
  void set_free_pages(Segment& segment, std::uint64_t free_pages) noexcept;
  void discard_run(Segment& segment, std::size_t first, std::size_t length) noexcept;
  std::size_t remove_spare(Segment& segment, std::uint64_t pages) noexcept;
  void unmap_free(Segment& segment) noexcept;
  void unmap_now(Segment& segment) noexcept;
  void forget(Segment& segment) noexcept;
  void retire(Segment& segment) noexcept;

  // huge_mappings.cpp
  [[nodiscard]] Segment* find_free_mapping(std::size_t size) const noexcept;
  [[nodiscard]] bool resize_mapping(Segment& segment, std::size_t size) noexcept;
  void give_mapping(Segment& segment, std::size_t object_size) noexcept;
  std::size_t return_spare_tails(std::size_t page_count) noexcept;

  Space& owner_;
  Chain<Segment, Segment::mapped_role> mapped_;
  std::array<Chain<Segment, Segment::longest_run_role>, body_pages + 1> by_longest_run_{};
  // Free pages that have been touched, the warmest first.
  Chain<Page, room_role> spare_;
  // Huge mappings with resident pages that no object uses, the warmest first.
  Chain<Segment, Segment::longest_run_role> spare_tails_;
  std::size_t in_use_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
  std::size_t spare_bytes_ = 0;
  std::uint64_t returned_bytes_ = 0;
};

}  // namespace cyclegc::detail
