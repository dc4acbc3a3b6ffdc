#pragma once

#include <span>
#include <vector>

#include "common/plot.hpp"
#include "shapes/driver/results.hpp"

namespace bench::shapes {

/// Where the percentile curve puts the worst gap: the longest run has about 10^5 readings.
inline constexpr double worst_nines = 5;

/// The median run's gaps in ms, against the nines of the percentile: x = 2 is the 99th.
[[nodiscard]] std::vector<Point> percentile_curve(const Runs& runs);

/// The median run's minimum mutator utilisation in percent, against the window in ms.
[[nodiscard]] std::vector<Point> utilisation_curve(const Runs& runs,
                                                   std::span<const float> own_work);

}  // namespace bench::shapes
