#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shapes/driver/results.hpp"

namespace bench::shapes {

/// One aim, beside what was measured.
struct Target {
  std::string claim;
  std::string measured;
  bool met = false;
  /// The threshold for `met` and the further goal. Both are empty if `claim` states the threshold.
  std::string required{};
  std::string goal{};
};

/// Each target of `contender` for which its peers ran.
[[nodiscard]] std::vector<Target> judge_targets(const Results& results, std::string_view contender);

}  // namespace bench::shapes
