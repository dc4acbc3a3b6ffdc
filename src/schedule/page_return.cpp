#include "schedule/page_return.hpp"

#include <algorithm>

namespace cyclegc::detail {
namespace {

// Twice what the system usually takes, so that a slice keeps within `pause_target`.
constexpr std::chrono::microseconds slowest_granule{12};

// A busy host gets one slice for this much allocation.
constexpr std::uint64_t review_spacing = 64 << 10;
constexpr std::uint64_t longest_wait = 4 * review_spacing;

}  // namespace

PageReturn::PageReturn(ObjectStore& store, const Config& config, bool unmaps) noexcept
    : store_(store),
      config_(config),
      unmaps_(unmaps),
      slice_granules_(std::max<std::size_t>(
          1, static_cast<std::size_t>(config.pause_target / slowest_granule))) {}

bool PageReturn::due_slow() noexcept {
  retention_.observe(demand());
  if (unmaps_ ? has_work() : pages_beyond(retention_.keep(live())) != 0) return true;
  next_review_ = store_.clock() + review_spacing;
  return false;
}

bool PageReturn::overdue() const noexcept { return store_.clock() >= next_review_ + longest_wait; }

bool PageReturn::has_work() const noexcept {
  return !store_.source.unmapper.idle() || pages_beyond(retention_.keep(live())) != 0;
}

std::optional<std::chrono::nanoseconds> PageReturn::wait(Retention::Time now) const noexcept {
  if (pages_beyond(bytes_to_keep(config_, live(), 0, 0)) == 0) return std::nullopt;
  return retention_.wait(now);
}

Work PageReturn::slice() noexcept {
  give_back(retention_.keep(live()), slice_granules_);
  next_review_ = store_.clock() + review_spacing;
  return slice_granules_ * WorkBudget::unmap_cost;
}

void PageReturn::trim() noexcept {
  give_back(0, SIZE_MAX);
  retention_.forget(demand());
}

void PageReturn::give_back(std::size_t keep, std::size_t granules) noexcept {
  std::size_t done = store_.source.unmapper.advance(granules);
  if (done < granules) done += store_.source.return_spare(pages_beyond(keep), granules - done);
  store_.meter.done += done * WorkBudget::unmap_cost;
}

Demand PageReturn::demand() noexcept {
  return {.live = live(),
          .in_use = store_.source.in_use_bytes(),
          .peak = store_.source.take_peak(),
          .clock = store_.clock()};
}

std::size_t PageReturn::live() const noexcept {
  return store_.used_bytes() - store_.external_bytes();
}

std::size_t PageReturn::pages_beyond(std::size_t keep) const noexcept {
  const std::size_t spare = store_.source.spare_bytes();
  const std::size_t held = store_.source.in_use_bytes() + spare;
  return std::min(spare, held - std::min(held, keep)) / page_size;
}

}  // namespace cyclegc::detail
