#include "object/malloc_charges.hpp"

#include <algorithm>

#include "object/cells.hpp"
#include "object/type_registry.hpp"

namespace cyclegc::detail {
namespace {

// Less than this is in proportion to the cell, and not worth the bookkeeping.
constexpr std::size_t min_charge = 128;

// Calls `visit(object, bytes)` for each object that can be measured.
void measure_cells(CellBatch cells, const auto& visit) noexcept {
  if (cells.page->is_shared) return;
  cells.cells &= cells.page->occupied(cells.word);
  for_each_object(cells, [&](const Object& object) {
    const auto measure = ops_of(object).get_malloc_size;
    // At count zero its destructor may be running.
    if (measure != nullptr && header(object).count != 0) visit(object, measure(object));
  });
}

}  // namespace

void charge_malloc_memory(Space& space, CellBatch cells) noexcept {
  Pool& pool = *cells.page->pool;
  std::size_t total_bytes = 0;
  measure_cells(cells, [&](const Object& object, std::size_t measured_bytes) {
    const std::size_t bytes = std::max(measured_bytes, pool.mean_dead_malloc_size);
    total_bytes += bytes;
    if (bytes >= min_charge) space.set_malloc_charge(&object, bytes, /*is_new=*/true);
  });
  // A rise takes effect at once, and a fall gradually.
  pool.mean_malloc_size =
      std::max(total_bytes / count_bits(cells.cells), pool.mean_malloc_size / 2);
}

void update_malloc_charges(Space& space, CellBatch cells) noexcept {
  measure_cells(cells, [&](const Object& object, std::size_t bytes) {
    space.set_malloc_charge(&object, bytes >= min_charge ? bytes : 0, /*is_new=*/false);
  });
}

void record_dead_malloc_size(const Object& object) noexcept {
  const Page& page = page_of(&object);
  const auto measure = ops_of(object).get_malloc_size;
  if (measure == nullptr || page.pool == nullptr || page.is_shared) return;
  std::size_t& mean = page.pool->mean_dead_malloc_size;
  mean = mean - mean / 8 + measure(object) / 8;
}

}  // namespace cyclegc::detail
