#pragma once

#include <cstddef>
#include <cstdint>

namespace cyclegc::bounds {

struct Measurement {
  /// The highest memory in use, as a share of its bound.
  double memory_share = 0;
  /// The most work beyond a slice in one pause, for each byte of the allocation before it.
  double work_per_byte = 0;
  /// The most work in a pause that followed only small allocations.
  std::uint64_t small_pause_work = 0;
};

/// Runs the workload of `seed` on about `live_bytes` of reachable objects, under the default
/// config. Throws `std::runtime_error` when it breaks a bound of docs/bounded.md.
Measurement run_workload(std::uint64_t seed, std::size_t live_bytes);

}  // namespace cyclegc::bounds
