#include "os/virtual_memory.hpp"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <new>

#include "os/address_range.hpp"
#include "os/check.hpp"
#include "os/errno_guard.hpp"
#include "os/memory_checker.hpp"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace cyclegc::detail::os {
namespace {

// A system with small pages would not notice.
void check_granular(const std::byte* memory, std::size_t size) noexcept {
  check((reinterpret_cast<std::uintptr_t>(memory) | size) % granule == 0,
        "a mapping's address or size is not a multiple of 64 KiB");
}

// The highest aligned address among the first `alignment + 1` bytes from `start`.
std::byte* aligned_within(void* start, std::size_t alignment) noexcept {
  const std::size_t past = reinterpret_cast<std::uintptr_t>(start) & (alignment - 1);
  return static_cast<std::byte*>(start) + (alignment - past);
}

#ifdef _WIN32

// A reservation can only be released whole, so the padding stays reserved. That costs no memory.
std::byte* system_map(std::size_t size, std::size_t alignment) noexcept {
  void* const reserved = ::VirtualAlloc(nullptr, size + alignment, MEM_RESERVE, PAGE_NOACCESS);
  if (reserved == nullptr) return nullptr;
  void* const memory =
      ::VirtualAlloc(aligned_within(reserved, alignment), size, MEM_COMMIT, PAGE_READWRITE);
  if (memory == nullptr) ::VirtualFree(reserved, 0, MEM_RELEASE);
  return static_cast<std::byte*>(memory);
}

void system_unmap(std::byte* memory, std::size_t /*size*/) noexcept {
  MEMORY_BASIC_INFORMATION region{};
  ::VirtualQuery(memory, &region, sizeof region);
  ::VirtualFree(region.AllocationBase, 0, MEM_RELEASE);
}

std::size_t system_page_size() noexcept {
  SYSTEM_INFO system{};
  ::GetSystemInfo(&system);
  return system.dwPageSize;
}

// The pages stay committed, because committing them again could fail. Unlocking pages that are not
// locked takes them out of the working set.
void system_discard(std::byte* memory, std::size_t size) noexcept {
  ::VirtualAlloc(memory, size, MEM_RESET, PAGE_READWRITE);
  ::VirtualUnlock(memory, size);
}

void system_populate(std::byte* /*memory*/, std::size_t /*size*/) noexcept {}

std::byte* system_reserve(std::size_t size, std::uintptr_t address_hint) noexcept {
  void* memory = ::VirtualAlloc(bytes_at(address_hint), size, MEM_RESERVE, PAGE_NOACCESS);
  if (memory == nullptr) {
    memory = ::VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_TOP_DOWN, PAGE_NOACCESS);
  }
  return static_cast<std::byte*>(memory);
}

void system_unreserve(std::byte* memory, std::size_t size) noexcept { system_unmap(memory, size); }

bool system_commit(std::byte* memory, std::size_t size) noexcept {
  return ::VirtualAlloc(memory, size, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

void system_decommit(std::byte* memory, std::size_t size) noexcept {
  ::VirtualFree(memory, size, MEM_DECOMMIT);
}

#else

std::size_t system_page_size() noexcept {
  return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
}

std::byte* map_anonymous(void* address, std::size_t size, int access, int flags = 0) noexcept {
  void* const memory = ::mmap(address, size, access, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  // NOLINTNEXTLINE: the macro casts an integer
  return memory == MAP_FAILED ? nullptr : static_cast<std::byte*>(memory);
}

#ifdef __linux__

// Values from the kernel's ABI. The build's headers may be older than the running kernel, and a
// kernel that lacks one fails with EINVAL.
constexpr int advice_populate_write = 23;   // MADV_POPULATE_WRITE, Linux 5.14.
constexpr int advice_dontneed_locked = 24;  // MADV_DONTNEED_LOCKED, Linux 5.18.
#ifdef MADV_DONTNEED_LOCKED
static_assert(advice_populate_write == MADV_POPULATE_WRITE);
static_assert(advice_dontneed_locked == MADV_DONTNEED_LOCKED);
#endif

constexpr bool discard_zeroes_pages = true;

// The first touch of a huge page stalls for milliseconds. A kernel without them rejects the advice.
void avoid_huge_pages(std::byte* memory, std::size_t size) noexcept {
  ::madvise(memory, size, MADV_NOHUGEPAGE);
}

// MADV_DONTNEED fails in a process that has called `mlockall`.
bool system_discard(std::byte* memory, std::size_t size) noexcept {
  return ::madvise(memory, size, MADV_DONTNEED) == 0 ||
         ::madvise(memory, size, advice_dontneed_locked) == 0;
}

void system_populate(std::byte* memory, std::size_t size) noexcept {
  ::madvise(memory, size, advice_populate_write);
}

#else

constexpr bool discard_zeroes_pages = false;

void avoid_huge_pages(std::byte* /*memory*/, std::size_t /*size*/) noexcept {}

// On macOS and the BSDs, MADV_DONTNEED only lowers the pages' priority and keeps their contents.
bool system_discard(std::byte* memory, std::size_t size) noexcept {
  return ::madvise(memory, size, MADV_FREE) == 0;
}

void system_populate(std::byte* /*memory*/, std::size_t /*size*/) noexcept {}

#endif

// A range for which `munmap` failed; the node is stored in the range itself. Adjacent mappings
// merge, so unmapping one can split another, which fails at `vm.max_map_count`.
struct PendingUnmap {
  PendingUnmap* next;
  std::size_t size;
};
constinit std::atomic<PendingUnmap*> pending_unmaps = nullptr;

void defer_unmap(void* memory, std::size_t size) noexcept {
  auto* const range = ::new (memory) PendingUnmap{pending_unmaps.load(), size};
  while (!pending_unmaps.compare_exchange_weak(range->next, range)) {
  }
}

void retry_pending_unmaps() noexcept {
  if (pending_unmaps.load() == nullptr) return;
  bool failed = false;
  for (PendingUnmap* range = pending_unmaps.exchange(nullptr); range != nullptr;) {
    const auto [next, size] = *range;
    failed = failed || ::munmap(range, size) != 0;
    if (failed) defer_unmap(range, size);
    range = next;
  }
}

void system_unmap(std::byte* memory, std::size_t size) noexcept {
  if (::munmap(memory, size) == 0) {
    retry_pending_unmaps();
  } else {
    system_discard(memory, size);
    defer_unmap(memory, size);
  }
}

std::byte* system_map(std::size_t size, std::size_t alignment) noexcept {
  retry_pending_unmaps();
  std::byte* const mapped = map_anonymous(nullptr, size + alignment, PROT_READ | PROT_WRITE);
  if (mapped == nullptr) return nullptr;

  // Mappings are placed downwards, so the highest aligned part touches the previous mapping and
  // the kernel merges the two.
  std::byte* const memory = aligned_within(mapped, alignment);
  const auto head = static_cast<std::size_t>(memory - mapped);
  system_unmap(mapped, head);
  if (head != alignment) system_unmap(memory + size, alignment - head);
  avoid_huge_pages(memory, size);
  return memory;
}

std::byte* system_reserve(std::size_t size, std::uintptr_t address_hint) noexcept {
  return map_anonymous(bytes_at(address_hint), size, PROT_NONE);
}

// Only a reservation that has merged with others on both sides can be refused, and it has no pages.
void system_unreserve(std::byte* memory, std::size_t size) noexcept { ::munmap(memory, size); }

bool system_commit(std::byte* memory, std::size_t size) noexcept {
  if (::mprotect(memory, size, PROT_READ | PROT_WRITE) != 0) return false;
  avoid_huge_pages(memory, size);
  return true;
}

// A process that has too many mappings cannot split one, but the next `commit` still needs zeroes.
void system_decommit(std::byte* memory, std::size_t size) noexcept {
  if (map_anonymous(memory, size, PROT_NONE, MAP_FIXED) != nullptr) return;
  if (!discard_zeroes_pages || !system_discard(memory, size)) std::memset(memory, 0, size);
}

#endif

}  // namespace

std::byte* map(std::size_t size, std::size_t alignment) noexcept {
  if (size > SIZE_MAX - alignment) return nullptr;
  const ErrnoGuard errno_guard;
  std::byte* const memory = system_map(size, alignment);
  check_granular(memory, size);
  if (memory != nullptr) announce_mapped(memory, size);
  return memory;
}

void unmap(std::byte* memory, std::size_t size) noexcept {
  check_granular(memory, size);
  announce_unmapped(memory, size);
  const ErrnoGuard errno_guard;
  system_unmap(memory, size);
}

void discard(std::byte* memory, std::size_t size) noexcept {
  const ErrnoGuard errno_guard;
  const std::size_t page = system_page_size();
  const std::size_t skipped = (0 - reinterpret_cast<std::uintptr_t>(memory)) % page;
  if (size >= skipped + page) system_discard(memory + skipped, (size - skipped) / page * page);
}

void populate(std::byte* memory, std::size_t size) noexcept {
  const ErrnoGuard errno_guard;
  system_populate(memory, size);
}

std::byte* reserve(std::size_t size, std::uintptr_t address_hint) noexcept {
  const ErrnoGuard errno_guard;
  return system_reserve(size, address_hint);
}

void unreserve(std::byte* memory, std::size_t size) noexcept {
  const ErrnoGuard errno_guard;
  system_unreserve(memory, size);
}

bool commit(std::byte* memory, std::size_t size) noexcept {
  const ErrnoGuard errno_guard;
  if (!system_commit(memory, size)) return false;
  announce_mapped(memory, size);
  return true;
}

void decommit(std::byte* memory, std::size_t size) noexcept {
  announce_unmapped(memory, size);
  const ErrnoGuard errno_guard;
  system_decommit(memory, size);
}

}  // namespace cyclegc::detail::os
