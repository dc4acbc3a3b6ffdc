// What the scheduler does as a heap nears its memory limit, and when an allocation has failed.

#include <algorithm>

#include "roots/stack_snapshot.hpp"
#include "schedule/raised.hpp"
#include "schedule/scheduler.hpp"

namespace cyclegc::detail {

// Where allocation may not collect, the collection that the limit calls for must come before it.
void Scheduler::arm_limit() noexcept {
  const bool early = config_.safepoint == SafepointMode::manual && store_.limit != SIZE_MAX;
  limit_trigger_ =
      early ? std::max(store_.limit - store_.room() / 8, store_.used_bytes()) : SIZE_MAX;
}

void Scheduler::set_limit(std::size_t bytes) noexcept {
  store_.limit = bytes == 0 ? SIZE_MAX : bytes;
  store_.settle_claims();
  arm_limit();
  settle_at(settled_bytes_);
}

bool Scheduler::make_room(std::size_t bytes, unsigned attempt) {
  store_.settle_claims();
  if (attempt == 0) {
    store_.source.unmap_unused();
    return true;
  }
  // After that, a collection and the host's handler take turns for as long as the handler helps.
  if (attempt % 2 == 1) {
    if (bytes > store_.limit) return true;
    if (config_.safepoint == SafepointMode::allocation && can_pause()) {
      StackSnapshot::run([this] { pause({PauseReason::limit}); });
      store_.settle_claims();
      if (bytes <= store_.room() && bytes > max_cell_size) store_.source.unmap_unused();
    } else if (!pausing_) {
      postponed_ = Request{PauseReason::limit};
      store_.request_safepoint();
    }
    return true;
  }
  if (!limit_handler || in_limit_handler_) return false;
  // Its first chance may only have dropped cycles, which the next collection frees.
  const std::size_t room = store_.room();
  if (attempt > 2 && room <= room_at_handler_) return false;
  room_at_handler_ = room;
  const Raised handling{in_limit_handler_};
  return limit_handler(bytes);
}

}  // namespace cyclegc::detail
