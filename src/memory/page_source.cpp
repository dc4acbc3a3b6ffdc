#include "memory/page_source.hpp"

#include <algorithm>

#include "memory/page_bits.hpp"

namespace cyclegc::detail {
namespace {

constexpr std::uint64_t all_pages = run_mask(0, body_pages);

// In a heap larger than this, a new page of small cells will soon be full.
constexpr std::size_t populate_above = std::size_t{4} << 20;

// In granules of the system's time: the calls for a run's metadata, and the end of a segment.
constexpr std::size_t metadata_cost = 1;
constexpr std::size_t segment_cost = 4;

// The same for some pages, and their share of the side tables.
std::size_t cost_of(const Segment& segment, std::size_t pages) noexcept {
  std::size_t bytes = page_size;
  for (const Segment::SideTable& table : segment.side_tables) {
    if (table.memory != nullptr) bytes += table.size / body_pages;
  }
  return (pages * bytes + os::granule - 1) / os::granule;
}

// The entries of a free page are zero, or are written before they are read, so they can go too.
void discard_metadata(Segment& segment, std::size_t begin, std::size_t end,
                      bool has_roots) noexcept {
  const auto discard = [&](void* table, std::size_t size) {
    const std::size_t stride = size / body_pages;
    os::discard(static_cast<std::byte*>(table) + begin * stride, (end - begin) * stride);
  };
  for (const Segment::SideTable& table : segment.side_tables) {
    if (table.memory != nullptr) discard(table.memory, table.size);
  }
  if (segment.free_pages == all_pages) return;  // Its head is about to be unmapped.
  discard(&segment.free_bits, sizeof segment.free_bits);
  discard(&segment.white_bits, sizeof segment.white_bits);
  if (segment.entry_directory.trial_page_count == 0)
    os::discard(reinterpret_cast<std::byte*>(&segment.tallies), sizeof segment.tallies);
  for (auto& bitmaps : segment.queue_bits) discard(&bitmaps, sizeof bitmaps);
  if (has_roots) {
    for (auto& bitmaps : segment.root_queue_bits) discard(&bitmaps, sizeof bitmaps);
  }
  discard(&segment.carries, sizeof segment.carries);
}

}  // namespace

PageSource::~PageSource() {
  while (Segment* const segment = mapped_.front()) retire(*segment);
}

Page* PageSource::take(std::size_t size, std::size_t header_offset, std::size_t guarded) noexcept {
  const std::size_t length = (size + page_size - 1) / page_size;
  const std::size_t spare_before = spare_bytes_;
  const Run run = territory             ? take_placed({length, guarded})
                  : length > body_pages ? take_mapping(length)
                                        : take_run(find_run(length), length);
  if (run.segment == nullptr) return nullptr;
  // Touching new pages must not raise resident memory while a huge mapping has spare ones.
  const bool is_new_memory = spare_bytes_ == spare_before;
  if (is_new_memory) return_spare_tails(length);
  in_use_bytes_ += length * page_size;
  peak_bytes_ = std::max(peak_bytes_, in_use_bytes_);

  const std::size_t index = run.first + header_offset / page_size;
  Page& page = run.segment->pages[index];
  page.cells = run.segment->page_start(run.first);
  if (size <= max_cell_size && is_new_memory && in_use_bytes_ > populate_above) {
    os::populate(page.cells, page_size);
  }
  page.free_bits = run.segment->free_bits[index].data();
  page.run_length = run.segment->size > segment_size ? 0 : static_cast<std::uint8_t>(length);
  return &page;
}

void PageSource::give(Page& page) noexcept {
  Segment& segment = Segment::of(&page);
  if (page.run_length == 0) {
    give_mapping(segment, static_cast<std::size_t>(segment.bytes() + segment.size - page.cells));
    return;
  }
  const std::size_t first = Segment::page_index(page.cells);
  for (std::size_t index = first + page.run_length; index-- != first;) {
    spare_.push_front(segment.pages[index]);
  }
  in_use_bytes_ -= page.run_length * page_size;
  spare_bytes_ += page.run_length * page_size;
  segment.spare_pages |= run_mask(first, page.run_length);
  set_free_pages(segment, segment.free_pages | run_mask(first, page.run_length));
}

std::size_t PageSource::return_spare(std::size_t pages, std::size_t granules) noexcept {
  std::size_t done = return_spare_tails(std::min(pages, granules));
  pages -= done;
  while (pages != 0 && done < granules) {
    // A segment that is wholly free goes first, since its head can follow. Otherwise the coldest.
    Segment* const unused = by_longest_run_[body_pages].front();
    Segment& segment = unused != nullptr ? *unused : Segment::of(spare_.back());
    const std::size_t first = lowest_bit(segment.spare_pages);
    std::size_t length = std::min(pages, run_end(segment.spare_pages, first) - first);
    while (length > 1 && cost_of(segment, length) > granules - done) --length;
    done += cost_of(segment, length) + metadata_cost;
    pages -= length;
    discard_run(segment, first, length);
    if (unused != nullptr && segment.spare_pages == 0) {
      unmap_free(segment);
      done += segment_cost;
    }
  }
  return done;
}

void PageSource::discard_run(Segment& segment, std::size_t first, std::size_t length) noexcept {
  returned_bytes_ += remove_spare(segment, run_mask(first, length));
  os::discard(segment.page_start(first), length * page_size);
  // A page of metadata serves several, and can go once its neighbours have.
  const std::uint64_t absent = segment.free_pages & ~segment.spare_pages;
  discard_metadata(segment, run_begin(absent, first), run_end(absent, first), territory != nullptr);
}

std::size_t PageSource::remove_spare(Segment& segment, std::uint64_t pages) noexcept {
  pages &= segment.spare_pages;
  segment.spare_pages &= ~pages;
  std::size_t bytes = 0;
  for (; pages != 0; pages &= pages - 1, bytes += page_size) {
    spare_.remove(segment.pages[lowest_bit(pages)]);
  }
  spare_bytes_ -= bytes;
  return bytes;
}

void PageSource::unmap_free(Segment& segment) noexcept {
  returned_bytes_ += remove_spare(segment, all_pages);
  set_free_pages(segment, 0);
  unmap_now(segment);
}

void PageSource::unmap_now(Segment& segment) noexcept {
  forget(segment);
  if (unmapper.is_suspended) {
    unmapper.retire(segment.bytes(), segment.mapped_size, 0, territory.get());
  } else {
    Unmapper::unmap(segment.bytes(), segment.mapped_size, territory.get());
  }
}

void PageSource::unmap_unused() noexcept {
  while (Segment* const segment = by_longest_run_[body_pages].front()) unmap_free(*segment);
  return_spare_tails(SIZE_MAX);
  unmapper.finish();
}

PageSource::Run PageSource::find_run(std::size_t length) noexcept {
  // Touched pages come first: they need no faults and add nothing to resident memory.
  Page* spare = spare_.front();
  for (int tries = 0; spare != nullptr && tries < 16; ++tries, spare = spare_.next(*spare)) {
    Segment& segment = Segment::of(spare);
    const std::size_t index = segment.index_of(*spare);
    const std::uint64_t starts = run_starts(segment.free_pages, length);
    if ((starts >> index & 1) != 0) return {&segment, length == 1 ? index : lowest_bit(starts)};
  }
  for (std::size_t longest = length; longest <= body_pages; ++longest) {
    if (Segment* const segment = by_longest_run_[longest].front()) {
      return {segment, lowest_bit(run_starts(segment->free_pages, length))};
    }
  }
  Segment* const segment = Segment::map(owner_, segment_size);
  if (segment != nullptr) open_segment(*segment);
  return {segment, 0};
}

void PageSource::open_segment(Segment& segment) noexcept {
  mapped_.push_front(segment);
  set_free_pages(segment, all_pages);
}

PageSource::Run PageSource::take_run(Run run, std::size_t length) noexcept {
  if (run.segment == nullptr) return run;
  remove_spare(*run.segment, run_mask(run.first, length));
  set_free_pages(*run.segment, run.segment->free_pages & ~run_mask(run.first, length));
  return run;
}

void PageSource::set_free_pages(Segment& segment, std::uint64_t free_pages) noexcept {
  if (segment.longest_run != 0) by_longest_run_[segment.longest_run].remove(segment);
  segment.free_pages = free_pages;
  segment.longest_run = longest_run(free_pages);
  if (segment.longest_run != 0) by_longest_run_[segment.longest_run].push_front(segment);
}

void PageSource::forget(Segment& segment) noexcept {
  mapped_.remove(segment);
  segment.unregister();
  own_segments.remove(&segment);
  if (territory) territory->forget(segment);
  for (const Segment::SideTable& table : segment.side_tables) {
    if (table.memory != nullptr) os::unmap(table.memory, table.mapped_size());
  }
}

void PageSource::retire(Segment& segment) noexcept {
  forget(segment);
  unmapper.retire(segment.bytes(), segment.mapped_size, segment.resident_size, territory.get());
}

}  // namespace cyclegc::detail
