#include "c_api/boundary.hpp"

#include <cstddef>
#include <cstdio>

#include "api/heap_core.hpp"

namespace cyclegc::detail::c {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"  // It has no virtual base.
static_assert(offsetof(HeapState, pause_requested) == offsetof(cyclegc_heap, pause_requested) &&
              sizeof(HeapState::pause_requested) == sizeof(cyclegc_heap::pause_requested));
#pragma GCC diagnostic pop

Heap& heap_at(cyclegc_heap* heap) noexcept { return *HeapCore::of(&state_at(heap)).heap; }

void store_current_exception(cyclegc_error* error) noexcept {
  if (error == nullptr) return;
  const auto store = [error](cyclegc_status status, const char* message) {
    error->status = status;
    static_cast<void>(std::snprintf(error->message, sizeof error->message, "%s", message));
  };
  try {
    throw;
  } catch (const OutOfMemory& problem) {
    store(CYCLEGC_OUT_OF_MEMORY, problem.what());
  } catch (const std::bad_alloc&) {
    store(CYCLEGC_OUT_OF_MEMORY, "cyclegc: the system has no more memory");
  } catch (const std::invalid_argument& problem) {
    store(CYCLEGC_INVALID_ARGUMENT, problem.what());
  } catch (const std::exception& problem) {
    store(CYCLEGC_INVALID_STATE, problem.what());
  } catch (...) {
    store(CYCLEGC_INVALID_STATE, "cyclegc: a function of the host's threw");
  }
}

}  // namespace cyclegc::detail::c
