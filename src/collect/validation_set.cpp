#include "collect/validation_set.hpp"

#include <bit>

namespace cyclegc::detail {
namespace {

constexpr Work work_per_object = 10;

// Dead structures that a program keeps changing accumulate, so that several have about one size.
// A live heap has one large region, or a few of very different sizes.
constexpr std::uint8_t min_similar_regions = 4;

// Room for what the program has added to polled regions since the survey began.
constexpr std::size_t min_added_objects = 256;

std::size_t get_size_index(std::size_t object_count) noexcept {
  return static_cast<std::size_t>(std::bit_width(object_count));
}

}  // namespace

bool ValidationSet::begin_region(std::size_t max_object_count, bool is_optional) noexcept {
  if (objects_.empty() &&
      !(objects_.reserve(max_object_count) && regions_.reserve(max_object_count))) {
    return false;
  }
  store_.source.unmapper.is_suspended = true;
  regions_.push({objects_.size(), is_optional, false});
  return true;
}

void ValidationSet::end_region() noexcept {
  if (!regions_.back().is_optional) return;
  if (!regions_.back().is_polled) {
    traced_count_ = regions_.pop().begin;
    return objects_.truncate(traced_count_);
  }
  std::uint8_t& count = polled_counts_[get_size_index(get_last_region_size())];
  if (count != min_similar_regions) ++count;
}

Batch ValidationSet::get_untraced(std::size_t max_count) noexcept {
  const Batch untraced = objects_.elements().subspan(traced_count_);
  std::size_t count = 0;
  while (count != std::min(max_count, untraced.size()) && store_.contains_object(untraced[count])) {
    ++count;
  }
  if (count == 0) ++traced_count_;
  ++store_.meter.done;
  return untraced.first(count);
}

bool ValidationSet::advance(SurveyReport& report, std::uint64_t start_clock) noexcept {
  WorkBudget& meter = store_.meter;
  for (bool is_first = true;; is_first = false) {
    // A region looks held until the one that points into it has been cleared.
    trial_.advance();
    if (trial_.is_reclaiming()) return false;
    if (regions_.empty()) break;
    if (meter.is_exhausted() || needs_validation()) return false;

    const std::size_t fitting_count = meter.left() / work_per_object;
    if (!is_last_region_worth_trying()) {
      objects_.truncate(regions_.pop().begin);
      ++meter.done;
    } else if (is_first || get_last_region_size() <= fitting_count) {
      try_regions(fitting_count, start_clock);
    } else {
      return false;
    }
  }
  objects_.clear();
  regions_.clear();
  if (dead_count_ != 0) {
    report.dead_bytes += added_bytes_ / added_count_ * std::min(dead_count_, added_count_);
    report.oldest_garbage = std::min(report.oldest_garbage, oldest_stamp_);
  }
  polled_counts_ = {};
  traced_count_ = added_count_ = dead_count_ = added_bytes_ = 0;
  oldest_stamp_ = UINT64_MAX;
  return true;
}

// What the program is polling would fail it.
bool ValidationSet::needs_validation() const noexcept {
  return !regions_.empty() && !trial_.is_reclaiming() &&
         get_last_region_size() > store_.meter.slice / 2 && !regions_.back().is_polled &&
         !regions_.back().has_failed_validation;
}

void ValidationSet::end_validation(bool is_dead) noexcept {
  regions_.back().has_failed_validation = !is_dead;
  if (is_dead) objects_.truncate(regions_.pop().begin);
}

std::uint16_t ValidationSet::record_last_region() noexcept {
  const std::uint16_t type = find_commonest_type(regions_.back().begin, objects_.size());
  if (get_last_region_size() > largest) {
    largest = get_last_region_size();
    largest_type = type;
  }
  return type;
}

bool ValidationSet::is_last_region_worth_trying() const noexcept {
  const Region& region = regions_.back();
  const std::size_t size = get_last_region_size();
  return !region.is_optional || size <= store_.meter.slice / work_per_object ||
         polled_counts_[get_size_index(size)] == min_similar_regions;
}

// Tries the last region, with as many before it as fit.
void ValidationSet::try_regions(std::size_t max_object_count, std::uint64_t start_clock) noexcept {
  const std::size_t end = objects_.size();
  if (get_last_region_size() > largest) record_last_region();
  Region batch = regions_.pop();
  while (!regions_.empty() && end - regions_.back().begin <= max_object_count) {
    batch.is_polled |= regions_.back().is_polled;
    batch.begin = regions_.pop().begin;
  }

  WorkBudget& meter = store_.meter;
  const Work work_before = meter.done;
  const Work allowed_work = std::clamp(meter.left(), meter.slice / 2, 2 * meter.slice);
  const std::size_t size = end - batch.begin;
  if (trial_.open(batch.is_polled ? 2 * size + min_added_objects : size)) {
    for (Object* const object : objects_.elements().subspan(batch.begin)) {
      if (store_.contains_object(object) && trial_.can_admit(*object)) trial_.admit(*object);
    }
    meter.done += size;
    batch.is_polled ? trial_.prove_with_closure(start_clock) : trial_.prove();
    if (meter.done - work_before > allowed_work) {
      meter.overrun = {PauseReason::doubtful_structure, find_commonest_type(batch.begin, end)};
    }
    dead_count_ += trial_.dead();
    if (batch.is_polled && trial_.dead() > size / 2) has_found_polled_garbage = true;
    trial_.condemn();
  }
  objects_.truncate(batch.begin);
}

// Judged from an even sample.
std::uint16_t ValidationSet::find_commonest_type(std::size_t begin,
                                                 std::size_t end) const noexcept {
  std::array<std::uint16_t, 127> sample{};
  auto* last = sample.begin();
  for (std::size_t index = begin; index < end; index += (end - begin) / sample.size() + 1) {
    if (store_.contains_object(objects_[index])) *last++ = header(*objects_[index]).type();
  }
  return *std::max_element(sample.begin(), last, [&](std::uint16_t left, std::uint16_t right) {
    return std::count(sample.begin(), last, left) < std::count(sample.begin(), last, right);
  });
}

}  // namespace cyclegc::detail
