// The out-of-line halves of `make`, and of `ExternalAllocator`.

#include <cstdio>

#include "api/heap_core.hpp"
#include "cyclegc/external_allocator.hpp"
#include "memory/refusal.hpp"
#include "os/check.hpp"

namespace cyclegc {

OutOfMemory::OutOfMemory(std::size_t bytes, const char* cause) noexcept {
  static_cast<void>(std::snprintf(message_.data(), message_.size(),
                                  "cyclegc: cannot allocate %zu bytes: %s", bytes, cause));
}

namespace detail {
namespace {

constexpr const char* over_limit = "that would pass memory_limit";

std::nullptr_t refuse(std::size_t size, Maker who, const char* cause) {
  if (who != Maker::host_trying) throw OutOfMemory{size, cause};
  return nullptr;
}

bool add_to_lists(HeapCore& core, Object& object) noexcept {
  [[maybe_unused]] const ExclusiveUse guard{&core};
  return core.lists.add(object);
}

// Garbage may have the memory that the lists need. Until it is listed, the object passes for
// frozen.
[[gnu::noinline]] bool make_room_in_lists(HeapCore& core, Object& object) {
  header(object).bits &= ~Header::collectable;
  for (unsigned attempt = 0; core.scheduler.make_room(page_of(&object).cell_size, attempt);
       ++attempt) {
    core.source.unmap_unused();
    if (core.make_collectable(object)) return true;
  }
  return false;
}

struct AccountCell : Object {};

}  // namespace

void* HeapState::allocate_slow(std::size_t size, CellKind kind, Maker who) {
  if (size > max_object_size) return refuse(size, who, "the largest object is 512 GiB");
  if (kind.header_offset > max_header_offset) {
    return refuse(size, who, "the Object base must be in the first 2 MiB of its type");
  }
  HeapCore& core = HeapCore::of(this);
  core.has_user_destructors |= kind.owns_resources;
  core.last_thread.store(get_thread_tag(), std::memory_order_relaxed);
  for (unsigned attempt = 0;; ++attempt) {
    {
      [[maybe_unused]] const ExclusiveUse guard{this};
      if (void* const cell = core.allocate_cell(size, kind)) {
        // So that the policy sees every container made before a large allocation.
        if (size > max_cell_size) core.settle_claims();
        core.scheduler.claimed();
        if (who == Maker::library) core.scheduler.record_container_growth();
        return cell;
      }
    }
    if (!core.scheduler.make_room(size, attempt)) break;
  }
  const std::size_t cell_size = size > max_cell_size ? size : class_size(size_class(size));
  return refuse(size, who, cell_size > core.room() ? over_limit : system_refused);
}

bool HeapState::finish_slow(Object& object, Maker who) {
  HeapCore& core = HeapCore::of(this);
  const std::uint32_t bits = header(object).bits & (Header::collectable | Header::listed);
  if (core.keeps_lists && bits == Header::collectable) {
    if (!add_to_lists(core, object) && !make_room_in_lists(core, object)) [[unlikely]] {
      refuse(page_of(&object).cell_size, who, system_refused);
      return false;
    }
    core.scheduler.check_trigger();
  }
  if (pause_requested.load(std::memory_order_relaxed) && who != Maker::library &&
      core.config.safepoint == SafepointMode::allocation) {
    core.scheduler.safepoint();
  }
  return true;
}

void HeapState::safepoint_slow() { HeapCore::of(this).scheduler.safepoint(/*is_explicit=*/true); }

void HeapState::abandon_slow(Header& header) noexcept {
  const Object& object = *reinterpret_cast<Object*>(&header);
  // Value-initialisation zeroes the header, and a base may throw before `Object()` writes it.
  if (header.count == 0) header = {};
  ObjectStore& store = store_of(object);
  while (header.has(Header::attached) && !store.weak_cells.clear_some(object)) {
  }
  release(object);
}

HeapState* heap_containing(std::uintptr_t address) noexcept {
  Segment* const segment = Segment::find(address);
  return segment != nullptr ? segment->owner : nullptr;
}

Account external_account(Heap& heap) {
  HeapCore& core = HeapCore::of(&heap.state());
  if (!core.account) core.account = core.make<AccountCell, Maker::library>();
  return core.account;
}

void charge_external(const Object& account, std::size_t count, std::size_t size) {
  HeapCore& core = HeapCore::of(&state_of(account));
  if (count > max_object_size / size) throw std::bad_array_new_length{};
  if (count * size > core.limit) throw OutOfMemory{count * size, over_limit};
  core.scheduler.adjust_external(static_cast<std::ptrdiff_t>(count * size));
}

void refund_external(const Object& account, std::size_t bytes) noexcept {
  store_of(account).adjust_external(-static_cast<std::ptrdiff_t>(bytes));
}

#ifdef CYCLEGC_CHECKED
void ExclusiveUse::enter(HeapState* heap) noexcept {
  check(heap == nullptr || !HeapCore::of(heap).in_use.exchange(true),
        "two threads are using one heap at once; pass a heap between threads under a lock");
}

void ExclusiveUse::leave(HeapState* heap) noexcept {
  if (heap != nullptr) HeapCore::of(heap).in_use.store(false, std::memory_order_release);
}
#endif

}  // namespace detail
}  // namespace cyclegc
