#include "os/growable_mapping.hpp"

#include <atomic>
#include <cstdint>

#include "os/address_range.hpp"
#include "os/memory_checker.hpp"
#include "os/virtual_memory.hpp"

namespace cyclegc::detail::os {
namespace {

#ifdef _WIN32
constexpr bool can_join_mappings = false;  // `VirtualFree` releases one reservation at a time.
#else
constexpr bool can_join_mappings = true;
#endif

// Consecutive multiples of the golden ratio divide the 32 TiB range as evenly as possible.
std::uintptr_t get_next_sparse_address() noexcept {
  constexpr std::uintptr_t range_begin = 0x1100'0000'0000;
  constexpr unsigned slot_bits = 17;
  constexpr std::uintptr_t slot_size = std::uintptr_t{256} << 20;
  static constinit std::atomic<std::uint64_t> call_count = 0;
  // The counter's own address is randomized by the system.
  const std::uint64_t index = reinterpret_cast<std::uintptr_t>(&call_count) / 4096 + ++call_count;
  return range_begin + (index * 0x9E37'79B9'7F4A'7C15 >> (64 - slot_bits)) * slot_size;
}

bool map_at(std::uintptr_t address, std::size_t size) noexcept {
  std::byte* const memory = can_join_mappings ? reserve(size, address) : nullptr;
  if (memory == nullptr) return false;
  if (memory == bytes_at(address) && commit(memory, size)) return true;
  unreserve(memory, size);
  return false;
}

}  // namespace

std::byte* map_growable(std::size_t size, std::size_t alignment) noexcept {
  const std::uintptr_t address = get_next_sparse_address();
  return map_at(address, size) ? bytes_at(address) : map(size, alignment);
}

bool extend_mapping(std::byte* memory, std::size_t size, std::size_t added_size) noexcept {
  if (!map_at(reinterpret_cast<std::uintptr_t>(memory + size), added_size)) return false;
  // A leak checker must know the two as one region, as `unmap` will.
  announce_unmapped(memory + size, added_size);
  announce_unmapped(memory, size);
  announce_mapped(memory, size + added_size);
  return true;
}

}  // namespace cyclegc::detail::os
