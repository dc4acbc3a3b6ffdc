#include "shapes/driver/curves.hpp"

#include <cmath>

#include "shapes/workload/distribution.hpp"

namespace bench::shapes {
namespace {

constexpr int points_per_decade = 4;
constexpr double nanoseconds_per_ms = 1e6;

double decades(int point) { return static_cast<double>(point) / points_per_decade; }

}  // namespace

std::vector<Point> percentile_curve(const Runs& runs) {
  const Percentiles gaps{runs.outcomes.at(runs.find_median_pause_run()).gaps};
  std::vector<Point> curve;
  for (int point = 1; decades(point) < worst_nines; ++point) {
    const double tail = std::pow(10, -decades(point));
    curve.push_back({decades(point), gaps.exceeded_by(tail) / nanoseconds_per_ms});
  }
  curve.push_back({worst_nines, runs.pause_ms()});
  return curve;
}

std::vector<Point> utilisation_curve(const Runs& runs, std::span<const float> own_work) {
  const std::vector<float>& gaps = runs.outcomes.at(runs.find_median_pause_run()).gaps;
  std::vector<Point> curve;
  for (int point = -points_per_decade; point <= 3 * points_per_decade; ++point) {
    const double window_ms = std::pow(10, decades(point));
    curve.push_back(
        {window_ms, 100 * minimum_utilisation(gaps, own_work, window_ms * nanoseconds_per_ms)});
  }
  return curve;
}

}  // namespace bench::shapes
