// Whether memory or pauses drift in a long run. docs/soak.md gives the method.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <stdexcept>

#include "common/mode.hpp"
#include "common/statistics.hpp"
#include "common/table.hpp"
#include "soak/rounds.hpp"

namespace bench::soak {
namespace {

struct Gauge {
  const char* name;
  const char* unit;
  double Round::* figure;
  double most_growth;
  /// The heap counts it itself, so a busy machine cannot excuse gross drift, which fails the run.
  bool counted;
};

constexpr double gross_growth = 1.5;

constexpr std::array<Gauge, 5> gauges{{
    {"Peak resident memory", "MiB", &Round::peak_resident_mib, 1.1, false},
    {"Peak committed pages", "MiB", &Round::peak_committed_mib, 1.1, true},
    {"Worst pause", "ms", &Round::worst_pause_ms, 1.25, false},
    {"Most work in a pause", "units", &Round::worst_pause_work, 1.25, true},
    {"Time of a round", "s", &Round::cpu_seconds, 1.25, false},
}};

// The first round starts with no garbage and no survivors, so it is left out.
void judge(const Gauge& gauge, std::span<const Round> rounds, Table& table, Report& report) {
  const std::size_t third = (rounds.size() - 1) / 3;
  const double early = median(column(rounds.subspan(1, third), gauge.figure));
  const double late = median(column(rounds.last(third), gauge.figure));
  const double highest = std::ranges::max(column(rounds, gauge.figure));
  const bool steady = late <= early * gauge.most_growth;
  // A round may or may not include a survey of all pages, so a median can jump with no drift.
  const double early_highest = std::ranges::max(column(rounds.subspan(1, third), gauge.figure));
  if (gauge.counted && late > early_highest * gross_growth) {
    throw std::runtime_error(
        fmt::format("{} drifted from {} to {} {}", gauge.name, early, late, gauge.unit));
  }
  table.add({fmt::format("{}, {}", gauge.name, gauge.unit), rounded(highest), rounded(early),
             rounded(late), rounded(late / early), rounded(gauge.most_growth), verdict(steady)});
  report.metrics.push_back({gauge.name, gauge.unit, {late}});
}

Panel panel_of(const Gauge& gauge, std::span<const Round> rounds) {
  Series series{.name = "", .colour = 2, .style = Style::points};
  for (const Round& round : rounds) series.points.push_back({round.minute, round.*gauge.figure});
  const double highest = std::ranges::max(column(rounds, gauge.figure));
  return {.title = gauge.name,
          .x = {.label = "minutes", .min = 0},
          .y = {.label = gauge.unit, .min = 0, .max = 1.2 * highest},
          .series = {series}};
}

double total(std::span<const Round> rounds, double Round::* figure) {
  const std::vector<double> values = column(rounds, figure);
  return std::reduce(values.begin(), values.end());
}

Report measure(Mode mode) {
  using namespace std::chrono_literals;
  const std::vector<Round> rounds =
      run_rounds(mode == Mode::quick ? Plan{0.004, 10, 0min} : Plan{0.1, 10, 20min});
  Report report;
  Table drift{
      {"In each round", "Highest", "First third", "Last third", "Ratio", "At most", "Target"}};
  Figure figure{.panels = {}, .columns = 2, .panel_height = 260};
  for (const Gauge& gauge : gauges) {
    judge(gauge, rounds, drift, report);
    if (gauge.figure != &Round::peak_committed_mib)
      figure.panels.push_back(panel_of(gauge, rounds));
  }
  Table size{{"Minutes", "Minutes of CPU time", "Rounds", "Objects made"}};
  size.add({rounded(rounds.back().minute), rounded(total(rounds, &Round::cpu_seconds) / 60),
            std::to_string(rounds.size()),
            with_commas(static_cast<std::int64_t>(total(rounds, &Round::allocations)))});
  report.sections = {{"size", "The run", size.to_string()}, {"drift", "Drift", drift.to_string()}};
  report.plots.push_back({"soak", figure});
  return report;
}

}  // namespace
}  // namespace bench::soak

int main(int argc, char** argv) {
  return bench::benchmark_main(argc, argv, "soak", "docs/soak.md", bench::soak::measure);
}
