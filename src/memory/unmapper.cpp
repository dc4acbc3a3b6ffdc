#include "memory/unmapper.hpp"

#include <algorithm>
#include <cstdint>
#include <new>

#include "memory/territory.hpp"
#include "os/virtual_memory.hpp"

namespace cyclegc::detail {

void Unmapper::retire(std::byte* memory, std::size_t size, std::size_t touched,
                      Territory* home) noexcept {
  const std::size_t granules = std::max<std::size_t>(1, (touched + os::granule - 1) / os::granule);
  retired_ = ::new (memory) Retired{retired_, size, granules, home};
  pending_bytes_ += granules * os::granule;
}

void Unmapper::unmap(std::byte* memory, std::size_t size, Territory* home) noexcept {
  home != nullptr ? home->unmap(memory, size) : os::unmap(memory, size);
}

std::size_t Unmapper::advance(std::size_t granules) noexcept {
  std::size_t done = 0;
  while (!idle() && done < granules) {
    const Retired mapping = *retired_;
    auto* const memory = reinterpret_cast<std::byte*>(retired_);
    const std::size_t step = std::min(mapping.granules, granules - done);
    if (step == mapping.granules) {
      retired_ = mapping.next;
      unmap(memory, mapping.size, mapping.home);
    } else {
      retired_->granules -= step;
      os::discard(memory + retired_->granules * os::granule, step * os::granule);
    }
    done += step;
  }
  pending_bytes_ -= done * os::granule;
  returned_bytes_ += done * os::granule;
  return done;
}

void Unmapper::finish() noexcept { advance(SIZE_MAX); }

}  // namespace cyclegc::detail
