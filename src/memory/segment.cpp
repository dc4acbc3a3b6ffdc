#include "memory/segment.hpp"

#include <atomic>
#include <bit>
#include <cstdlib>

#include "os/growable_mapping.hpp"

namespace cyclegc::detail {
namespace {

// Systems hand out higher addresses only on request.
constexpr std::size_t segment_places = (std::size_t{1} << 48) / segment_size;

// One bit for each place where a segment could be, in blocks that are made on demand and never
// freed.
class PlaceSet {
 public:
  // False if there is no memory.
  [[nodiscard]] bool prepare(std::size_t first, std::size_t count) noexcept {
    for (std::size_t index = first / block_places; index * block_places < first + count; ++index) {
      if (blocks_[index].load() != nullptr) continue;
      auto* const block = static_cast<Block*>(std::calloc(1, sizeof(Block)));
      if (block == nullptr) return false;
      if (Block* expected = nullptr; !blocks_[index].compare_exchange_strong(expected, block))
        std::free(block);
    }
    return true;
  }

  void add(std::size_t place) noexcept {
    get_word(place).fetch_or(get_bit(place), std::memory_order_release);
  }
  void remove(std::size_t place) noexcept {
    get_word(place).fetch_and(~get_bit(place), std::memory_order_release);
  }
  [[nodiscard]] bool contains(std::size_t place) noexcept {
    return blocks_[place / block_places].load(std::memory_order_acquire) != nullptr &&
           (get_word(place).load(std::memory_order_acquire) & get_bit(place)) != 0;
  }

  // There must be a member at or below `place`, and all between must be prepared.
  [[nodiscard]] std::size_t last_up_to(std::size_t place) noexcept {
    for (;; place -= place % 64 + 1) {
      const std::uint64_t below = get_word(place).load(std::memory_order_acquire)
                                  << (63 - place % 64);
      if (below != 0) return place - static_cast<std::size_t>(std::countl_zero(below));
    }
  }

 private:
  static constexpr std::size_t block_places = std::size_t{1} << 16;
  using Block = std::array<std::atomic<std::uint64_t>, block_places / 64>;

  static std::uint64_t get_bit(std::size_t place) noexcept {
    return std::uint64_t{1} << (place % 64);
  }
  std::atomic<std::uint64_t>& get_word(std::size_t place) noexcept {
    return (
        *blocks_[place / block_places].load(std::memory_order_acquire))[place % block_places / 64];
  }

  std::array<std::atomic<Block*>, segment_places / block_places> blocks_;
};

// A mapping covers its places whole, so that asking about other memory never reads a segment
// that its own thread may be unmapping.
constinit PlaceSet covered_places{};
constinit PlaceSet first_places{};

std::size_t place_of(const Segment* segment) noexcept {
  return reinterpret_cast<std::uintptr_t>(segment) / segment_size;
}

std::size_t places_for(std::size_t size) noexcept {
  return (size + segment_size - 1) / segment_size;
}

}  // namespace

Segment* Segment::find(std::uintptr_t address) noexcept {
  const std::size_t place = address / segment_size;
  if (place >= segment_places || !covered_places.contains(place)) return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a place is an address
  return reinterpret_cast<Segment*>(first_places.last_up_to(place) * segment_size);
}

Segment* Segment::map(Space& owner, std::size_t size) noexcept {
  const auto map_memory = size > segment_size ? os::map_growable : os::map;
  std::byte* const memory = map_memory(places_for(size) * segment_size, segment_size);
  if (memory == nullptr) return nullptr;
  if (prepare_addresses(memory, size)) return &found_at(memory, owner, size);
  os::unmap(memory, places_for(size) * segment_size);
  return nullptr;
}

bool Segment::prepare_addresses(const std::byte* memory, std::size_t size) noexcept {
  const std::size_t first = reinterpret_cast<std::uintptr_t>(memory) / segment_size;
  return covered_places.prepare(first, places_for(size)) &&
         first_places.prepare(first, places_for(size));
}

Segment& Segment::found_at(std::byte* memory, Space& owner, std::size_t size) noexcept {
  auto* const segment = reinterpret_cast<Segment*>(memory);
  segment->owner = &owner;
  segment->size = segment->resident_size = size;
  segment->mapped_size = places_for(size) * segment_size;
  const std::size_t first = place_of(segment);
  first_places.add(first);
  for (std::size_t index = 0; index != places_for(size); ++index) covered_places.add(first + index);
  return *segment;
}

bool Segment::extend_mapping(std::size_t new_size) noexcept {
  if (new_size <= mapped_size) return true;
  const std::size_t added_size = places_for(new_size) * segment_size - mapped_size;
  if (!prepare_addresses(bytes(), new_size) ||
      !os::extend_mapping(bytes(), mapped_size, added_size))
    return false;
  for (; mapped_size < new_size; mapped_size += segment_size) {
    covered_places.add(place_of(this) + places_for(mapped_size));
  }
  return true;
}

void Segment::unregister() const noexcept {
  const std::size_t first = place_of(this);
  for (std::size_t index = 0; index != places_for(mapped_size); ++index) {
    covered_places.remove(first + index);
  }
  first_places.remove(first);
}

}  // namespace cyclegc::detail
