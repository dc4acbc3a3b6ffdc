#pragma once

#include <cstddef>

// Mappings that grow in place. They are placed far apart in a range that the system does not use,
// so that nothing has to be reserved for their growth. `unmap` ends one with all its extensions.

namespace cyclegc::detail::os {

/// Like `map`. `alignment` is at most 256 MiB.
[[nodiscard]] std::byte* map_growable(std::size_t size, std::size_t alignment) noexcept;
/// Adds `added_size` zeroed bytes to the mapping at `memory`. False if those addresses are taken,
/// there is no memory, or the system cannot join mappings.
[[nodiscard]] bool extend_mapping(std::byte* memory, std::size_t size,
                                  std::size_t added_size) noexcept;

}  // namespace cyclegc::detail::os
