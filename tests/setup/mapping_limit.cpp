#include "support/mapping_limit.hpp"

#include "os/virtual_memory.hpp"

namespace cyclegc::detail::os {
namespace {

thread_local long remaining_map_count = -1;

}  // namespace

void limit_maps(long allowed_count) noexcept { remaining_map_count = allowed_count; }

// The linker's --wrap option redirects the other layers' calls of `map` to `map_within_limit`.
decltype(map) map_without_limit asm("__real_" CYCLEGC_MAP_SYMBOL);
decltype(map) map_within_limit asm("__wrap_" CYCLEGC_MAP_SYMBOL);

std::byte* map_within_limit(std::size_t size, std::size_t alignment) noexcept {
  if (remaining_map_count == 0) return nullptr;
  if (remaining_map_count > 0) --remaining_map_count;
  return map_without_limit(size, alignment);
}

}  // namespace cyclegc::detail::os
