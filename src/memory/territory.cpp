#include "memory/territory.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "memory/page_bits.hpp"
#include "memory/refusal.hpp"
#include "os/virtual_memory.hpp"

namespace cyclegc::detail {
namespace {

constexpr std::size_t first_zone_size = std::size_t{128} << 20;
constexpr std::size_t largest_usual_zone = std::size_t{64} << 30;

// The pages of a segment's body whose addresses end in 20 zero bits or more, as so many sizes,
// masks and half-written words do.
constexpr std::uint64_t round_pages = 0x0001'0001'0001'0001 >> head_pages;
// The first page of the body that is not round.
constexpr std::size_t huge_start = round_pages & 1;

// A random address from 0x40C0'0000'0000 to 0x4FFF'FFFF'FFFF whose fifth byte is at least 0xC0. No
// 32-bit integer, time in milliseconds or normal double is such a word, and no UTF-8 text, where
// that byte cannot come before an ASCII one. Nor is it near a stack, a library or malloc's memory,
// so overwriting half of a pointer to those does not make one.
std::uintptr_t unlikely_address(std::size_t size) noexcept {
  constexpr std::uintptr_t band_size = std::uintptr_t{0x40} << 32;
  static constinit std::atomic<std::uint64_t> calls = 0;
  // The system has randomised where that counter is.
  const std::uint64_t random =
      (reinterpret_cast<std::uintptr_t>(&calls) / 4096 + ++calls) * 0x9E37'79B9'7F4A'7C15;
  const std::uintptr_t slots = (band_size - std::min(band_size, size)) / first_zone_size + 1;
  return 0x40C0'0000'0000 + (random >> 60 << 40) + (random >> 32) % slots * first_zone_size;
}

std::size_t places_in(std::size_t size) noexcept {
  return (size + segment_size - 1) / segment_size;
}

std::size_t table_size(std::size_t zone_size) noexcept {
  return (places_in(zone_size) * sizeof(Territory::Place) / os::granule + 1) * os::granule;
}

std::size_t segment_size_for(RunRequest run, bool huge) noexcept {
  return huge ? (head_pages + huge_start + run.length) * page_size : segment_size;
}

}  // namespace

void Territory::reserve_first_zone() {
  if (zone_count_ == 0 && !add_zone(segment_size)) throw OutOfMemory{segment_size, system_refused};
}

Territory::~Territory() {
  for (const Zone& zone : zones()) {
    os::unmap(reinterpret_cast<std::byte*>(zone.places), table_size(zone.addresses.size()));
    os::unreserve(zone.reservation, zone.addresses.size() + segment_size);
  }
}

bool Territory::add_zone(std::size_t least_size) noexcept {
  if (zone_count_ == zones_.size()) return false;
  least_size = places_in(least_size) * segment_size;
  const std::size_t usual =
      std::min(first_zone_size << std::min<std::size_t>(zone_count_, 16), largest_usual_zone);
  std::size_t size = std::max(usual, least_size);
  std::byte* reservation = nullptr;
  while ((reservation = os::reserve(size + segment_size, unlikely_address(size))) == nullptr) {
    if (size == least_size) return false;
    size = std::max(places_in(size / 2) * segment_size, least_size);
  }
  auto* const places = reinterpret_cast<Place*>(os::map(table_size(size)));
  if (places == nullptr) {
    os::unreserve(reservation, size + segment_size);
    return false;
  }
  const std::uintptr_t begin =
      places_in(reinterpret_cast<std::uintptr_t>(reservation)) * segment_size;
  zones_[zone_count_++] = {{begin, begin + size}, places, reservation, 0};
  hull_ = {hull_.empty() ? begin : std::min(hull_.begin, begin), std::max(hull_.end, begin + size)};
  distrust_blacklist();
  return true;
}

void Territory::update_blacklist() noexcept {
  if (!std::exchange(blacklist_current_, true) && look_for_false_pointers) {
    look_for_false_pointers();
  }
}

std::uint64_t Territory::starts_in(const Place& place, std::uint64_t free_pages,
                                   RunRequest run) const noexcept {
  const std::uint64_t starts = run_starts(free_pages, run.length) & ~round_pages;
  if (run.guarded == 0) return starts;
  return starts & run_starts(~blacklist.pages_of(place.blacklisted) >> head_pages, run.guarded);
}

std::uint64_t Territory::starts_in(const Segment& segment, std::uint64_t free_pages,
                                   RunRequest run) const noexcept {
  return starts_in(*place_at(reinterpret_cast<std::uintptr_t>(&segment)), free_pages, run);
}

bool Territory::is_blacklisted(const Page& page) const noexcept {
  const auto address = reinterpret_cast<std::uintptr_t>(page.cells);
  const std::uint64_t pages = blacklist.pages_of(place_at(address)->blacklisted);
  return (pages >> (address / page_size % pages_per_segment) & 1) != 0;
}

Territory::Claim Territory::map_segment(Space& owner, RunRequest run, bool huge) noexcept {
  refused_ = false;
  for (std::size_t index = 0; !refused_; ++index) {
    if (index == zone_count_ && !add_zone(segment_size_for(run, huge))) break;
    update_blacklist();
    const Claim claim = map_in(zones_[index], owner, run, huge);
    if (claim.segment != nullptr) return claim;
  }
  return {};
}

Territory::Claim Territory::map_in(Zone& zone, Space& owner, RunRequest run, bool huge) noexcept {
  const std::span<Place> places{zone.places, places_in(zone.addresses.size())};
  while (zone.first_vacant != places.size() && places[zone.first_vacant].taken) ++zone.first_vacant;
  const std::size_t size = segment_size_for(run, huge);
  const std::size_t count = places_in(size);
  std::size_t vacant = 0;
  for (std::size_t last = zone.first_vacant; last != places.size(); ++last) {
    vacant = places[last].taken ? 0 : vacant + 1;
    if (vacant < count) continue;
    const std::size_t first = last + 1 - count;
    const std::uint64_t starts =
        huge ? starts_in(places[first], run_mask(huge_start, 1), {1, run.guarded})
             : starts_in(places[first], run_mask(0, body_pages), run);
    if (starts == 0) continue;

    std::byte* const memory = bytes_at(zone.addresses.begin + first * segment_size);
    refused_ =
        !Segment::prepare_addresses(memory, size) || !os::commit(memory, count * segment_size);
    if (refused_) break;
    Segment& segment = Segment::found_at(memory, owner, size);
    for (Place& place : places.subspan(first, count)) place = {&segment, true, place.blacklisted};
    return {&segment, lowest_bit(starts)};
  }
  return {};
}

void Territory::forget(const Segment& segment) noexcept {
  Place* const first = place_at(reinterpret_cast<std::uintptr_t>(&segment));
  for (Place& place : std::span{first, places_in(segment.size)}) place.segment = nullptr;
}

void Territory::unmap(std::byte* memory, std::size_t size) noexcept {
  os::decommit(memory, size);
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  for (Place& place : std::span{place_at(address), places_in(size)}) place.taken = false;
  for (Zone& zone : zones_) {
    if (!zone.addresses.contains(address)) continue;
    zone.first_vacant =
        std::min(zone.first_vacant, (address - zone.addresses.begin) / segment_size);
  }
}

}  // namespace cyclegc::detail
