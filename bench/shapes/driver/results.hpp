#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shapes/driver/contenders.hpp"
#include "shapes/workload/heap_summary.hpp"
#include "shapes/workload/outcome.hpp"

namespace bench::shapes {

/// What to measure.
struct Plan {
  std::vector<Shape> shapes;
  std::vector<Contender> contenders;
  double scale = 1;
  std::size_t repetitions = 3;
  double time_limit = 15;  ///< Seconds for one process.
  std::string options;     ///< Config text for cyclegc.
  bool audit = false;      ///< Whether cyclegc's workers check their counts afterwards.
};

/// The runs of one program.
struct Runs {
  std::vector<Outcome> outcomes;
  std::vector<HeapSummary> heaps;  ///< One for each outcome, under cyclegc.
  bool timed_out = false;

  [[nodiscard]] bool tried() const { return timed_out || !outcomes.empty(); }
  /// Whether there are figures; the functions below need some.
  [[nodiscard]] bool measured() const { return !timed_out && !outcomes.empty(); }
  /// The index of the run whose worst pause is the median, or the longer of the middle two.
  [[nodiscard]] std::size_t find_median_pause_run() const;
  [[nodiscard]] double seconds() const;   ///< The median.
  [[nodiscard]] double pause_ms() const;  ///< The median of the runs' worst pauses.
  [[nodiscard]] double peak_mib() const;  ///< The median.
};

/// One of the three figures of `Runs`.
using Metric = double (Runs::*)() const;

/// One shape under every contender of the plan.
struct ShapeResults {
  Shape shape{};
  std::vector<Runs> runs;  ///< In the order of the plan's contenders.

  /// For each gap, the shortest that it was in any run of any contender.
  [[nodiscard]] std::vector<float> quickest_gaps() const;
};

struct Results {
  Plan plan;
  std::vector<ShapeResults> shapes{};
  Runs idle_floor{};   ///< A loop that only reads the clock.
  Runs fresh_floor{};  ///< One that also touches a new page between readings.
  std::map<std::string, std::string> versions{};  ///< Of the peers.

  /// The contender's position in the plan, if it is there.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view contender) const;
  /// The longer of the two floors' pauses.
  [[nodiscard]] double noise_ms() const;
};

}  // namespace bench::shapes
