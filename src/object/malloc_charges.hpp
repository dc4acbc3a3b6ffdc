#pragma once

#include "cyclegc/object.hpp"
#include "memory/space.hpp"

// Charges cells for the `malloc` memory that their objects own, so that it paces collection. An
// object is measured soon after it is made, and again by each survey that covers it.

namespace cyclegc::detail {

/// For cells that have just been allocated.
void charge_malloc_memory(Space& space, CellBatch cells) noexcept;
void update_malloc_charges(Space& space, CellBatch cells) noexcept;
/// Objects may be filled long after they were made, so the garbage predicts the size of new ones.
void record_dead_malloc_size(const Object& object) noexcept;

[[nodiscard]] inline bool may_own_malloc_memory(const Page& page) noexcept {
  return page.pool == nullptr || page.pool->owns_malloc_memory;
}

}  // namespace cyclegc::detail
