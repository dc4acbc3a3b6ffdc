#include "shapes/driver/results.hpp"

#include <algorithm>

#include "common/statistics.hpp"

namespace bench::shapes {

std::size_t Runs::find_median_pause_run() const {
  const std::vector<double> pauses = column(outcomes, &Outcome::worst_pause_ms);
  std::vector<double> sorted = pauses;
  std::ranges::sort(sorted);
  const auto found = std::ranges::find(pauses, sorted.at(sorted.size() / 2));
  return static_cast<std::size_t>(found - pauses.begin());
}

double Runs::seconds() const { return median(column(outcomes, &Outcome::seconds)); }

double Runs::pause_ms() const { return median(column(outcomes, &Outcome::worst_pause_ms)); }

double Runs::peak_mib() const { return median(column(outcomes, &Outcome::peak_mib)); }

std::vector<float> ShapeResults::quickest_gaps() const {
  std::vector<float> quickest;
  for (const Runs& contender : runs) {
    for (const Outcome& outcome : contender.outcomes) {
      if (quickest.empty()) quickest = outcome.gaps;
      std::ranges::transform(quickest, outcome.gaps, quickest.begin(), std::ranges::min);
    }
  }
  return quickest;
}

std::optional<std::size_t> Results::find(std::string_view contender) const {
  const auto found = std::ranges::find(plan.contenders, contender, &Contender::name);
  if (found == plan.contenders.end()) return std::nullopt;
  return static_cast<std::size_t>(found - plan.contenders.begin());
}

double Results::noise_ms() const { return std::max(idle_floor.pause_ms(), fresh_floor.pause_ms()); }

}  // namespace bench::shapes
