// usage: bounds FIRST_SEED SEED_COUNT
// Checks the memory and pause bounds of `bounded` on generated workloads, at two heap sizes.

#include <cstdio>
#include <exception>
#include <string>

#include "bounds/workload.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument{"usage: bounds FIRST_SEED SEED_COUNT"};
  const unsigned long long first_seed = std::stoull(argv[1]);
  for (auto seed = first_seed; seed != first_seed + std::stoull(argv[2]); ++seed) {
    for (const std::size_t live_mib : {8U, 80U}) {
      std::printf("seed %llu, %zu MiB: ", seed, live_mib);
      const auto result = cyclegc::bounds::run_workload(seed, live_mib << 20);
      std::printf("%.2f of the memory bound, %.1f units per byte, %llu units after small objects\n",
                  result.memory_share, result.work_per_byte,
                  static_cast<unsigned long long>(result.small_pause_work));
    }
  }
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 1;
}
