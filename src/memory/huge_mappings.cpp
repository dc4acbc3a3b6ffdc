// The part of `PageSource` for objects that are too long for a segment. Their mappings are reused
// and resized in place, because faulting pages in costs far more than writing them.

#include <algorithm>

#include "memory/page_source.hpp"

namespace cyclegc::detail {
namespace {

constexpr std::size_t head_size = head_pages * page_size;

// Retired mappings may wait for slices up to this size; past it, whoever maps more pays first.
constexpr std::size_t max_unmap_backlog = std::size_t{64} << 20;
// A larger mapping is returned to the system as soon as its object dies.
constexpr std::size_t max_reused_size = std::size_t{96} << 20;
constexpr int max_reuse_candidates = 16;

bool is_free(const Segment& segment) noexcept { return segment.size == head_size; }

}  // namespace

void PageSource::make_way_for_mapping(std::size_t length) noexcept {
  if (unmapper.pending_bytes() > max_unmap_backlog) unmapper.advance(2 * (head_pages + length));
}

PageSource::Run PageSource::take_mapping(std::size_t length) noexcept {
  make_way_for_mapping(length);
  const std::size_t size = head_size + length * page_size;
  Segment* segment = find_free_mapping(size);
  if (segment != nullptr && resize_mapping(*segment, size)) return {segment, 0};
  segment = Segment::map(owner_, size);
  if (segment != nullptr) mapped_.push_front(*segment);
  return {segment, 0};
}

// The smallest that is resident for `size` bytes, or else the largest.
Segment* PageSource::find_free_mapping(std::size_t size) const noexcept {
  const auto get_rank = [size](const Segment& segment) {
    return segment.resident_size >= size ? segment.resident_size : ~segment.resident_size;
  };
  Segment* best = nullptr;
  Segment* segment = spare_tails_.front();
  for (int count = 0; segment != nullptr && count != max_reuse_candidates; ++count) {
    if (is_free(*segment) && (best == nullptr || get_rank(*segment) < get_rank(*best))) {
      best = segment;
    }
    segment = spare_tails_.next(*segment);
  }
  return best;
}

bool PageSource::resize_mapping(Segment& segment, std::size_t size) noexcept {
  if (!segment.extend_mapping(size)) return false;
  if (segment.resident_size != segment.size) spare_tails_.remove(segment);
  spare_bytes_ -= segment.resident_size - segment.size;
  segment.size = size;
  segment.resident_size = std::max(segment.resident_size, size);
  spare_bytes_ += segment.resident_size - size;
  if (segment.resident_size != size) {
    is_free(segment) ? spare_tails_.push_front(segment) : spare_tails_.push_back(segment);
  }
  return true;
}

bool PageSource::grow_mapping(Page& page, std::size_t size) noexcept {
  if (page.run_length != 0 || territory) return false;
  Segment& segment = Segment::of(&page);
  const std::size_t added_size = (size + page_size - 1) / page_size * page_size - page.span();
  if (!resize_mapping(segment, segment.size + added_size)) return false;
  in_use_bytes_ += added_size;
  peak_bytes_ = std::max(peak_bytes_, in_use_bytes_);
  return true;
}

void PageSource::give_mapping(Segment& segment, std::size_t object_size) noexcept {
  in_use_bytes_ -= object_size;
  if (!territory && segment.resident_size <= max_reused_size) {
    static_cast<void>(resize_mapping(segment, head_size));
    return;
  }
  static_cast<void>(resize_mapping(segment, segment.resident_size));
  retire(segment);
}

std::size_t PageSource::return_spare_tails(std::size_t page_count) noexcept {
  std::size_t returned_count = 0;
  while (returned_count != page_count && !spare_tails_.empty()) {
    Segment& segment = *spare_tails_.back();
    const std::size_t count =
        std::min(page_count - returned_count, (segment.resident_size - segment.size) / page_size);
    segment.resident_size -= count * page_size;
    os::discard(segment.bytes() + segment.resident_size, count * page_size);
    returned_count += count;
    if (segment.resident_size != segment.size) break;
    spare_tails_.remove(segment);
    if (is_free(segment)) unmap_now(segment);
  }
  spare_bytes_ -= returned_count * page_size;
  returned_bytes_ += returned_count * page_size;
  return returned_count;
}

}  // namespace cyclegc::detail
