#include "curves/plots.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/plot.hpp"
#include "common/table.hpp"
#include "curves/figures.hpp"

namespace curves {
namespace {

using bench::Panel;
using bench::Series;
using bench::Style;

/// A figure to plot against L.
struct Quantity {
  const char* name;
  const char* title;
  const char* unit;
  double Measurement::* figure;
};

constexpr std::array quantities{
    Quantity{"pause", "Worst pause", "ms", &Measurement::worst_pause_ms},
    Quantity{"memory", "Extra memory", "MiB", &Measurement::extra_mib},
    Quantity{"time", "Run time", "s", &Measurement::seconds}};

// An original is dashed, in the colour of the collector that reproduces it.
Panel against_live(const Results& results, const Quantity& quantity, std::int64_t hold,
                   std::size_t subject_count) {
  Panel panel{fmt::format("{}, K = {}", quantity.title, bench::abbreviated(hold)),
              {.label = "L, live objects"},
              {.label = quantity.unit, .min = 0}};
  for (const std::int64_t live : results.plan().lives()) {
    panel.x.ticks.push_back({bench::abbreviated(live), static_cast<double>(live)});
  }
  for (std::size_t i = 0; i < subject_count; ++i) {
    Series series{.name = results.plan().subjects()[i],
                  .colour = i % collectors.size(),
                  .style = i < collectors.size() ? Style::lines_and_points : Style::dashes};
    for (const std::int64_t live : results.plan().lives()) {
      series.points.push_back(
          {static_cast<double>(live), results.at({series.name, live, hold}).*quantity.figure});
    }
    panel.series.push_back(series);
  }
  return panel;
}

bench::Figure timeline(const std::vector<Sample>& samples) {
  Series marks{.name = "mark", .colour = 3, .style = Style::impulses};
  Series increments{.name = "increment", .colour = 1, .style = Style::impulses};
  Series budget{.name = "", .colour = 6, .style = Style::steps};
  Series memory = budget;
  for (const Sample& sample : samples) {
    const double pairs = ratio(sample.step, million);
    if (sample.kind == "mark") marks.points.push_back({pairs, sample.pause_ms});
    if (sample.kind == "increment") increments.points.push_back({pairs, sample.pause_ms});
    budget.points.push_back({pairs, ratio(sample.work_to_do, million)});
    memory.points.push_back({pairs, sample.resident_mib});
  }
  const bench::Axis x{.min = -0.05, .max = budget.points.back().x + 0.05};
  bench::Axis labelled_x = x;
  labelled_x.label = "Millions of pairs made";
  return {.panels = {{"Pauses in one pass of incremental, L = 4M, K = 0",
                      x,
                      {.label = "ms", .min = 0},
                      {marks, increments}},
                     {"work_to_do: nothing is collected while it is in debt",
                      x,
                      {.label = "Millions of objects"},
                      {budget}},
                     {"Resident memory", labelled_x, {.label = "MiB", .min = 0}, {memory}}},
          .panel_height = 230};
}

}  // namespace

std::vector<bench::Plot> plots_of(const Results& results) {
  bench::Figure overview{
      .panels = {}, .columns = quantities.size(), .width = 1080, .panel_height = 280};
  for (const std::int64_t hold : holds) {
    for (const Quantity& quantity : quantities) {
      Panel panel = against_live(results, quantity, hold, collectors.size());
      if (quantity.figure == &Measurement::worst_pause_ms) {
        panel.y = {.label = "ms, log scale", .logarithmic = true};
      }
      overview.panels.push_back(panel);
    }
  }
  std::vector<bench::Plot> plots{{"curves", overview}};

  for (const Quantity& quantity : quantities) {
    bench::Figure figure{.panels = {}, .columns = holds.size()};
    for (const std::int64_t hold : holds) {
      figure.panels.push_back(
          against_live(results, quantity, hold, results.plan().subjects().size()));
    }
    plots.push_back({quantity.name, figure});
  }

  // Options such as threshold0=0 leave no pass to draw.
  const std::vector<Sample> pass = results.at(timeline_scenario()).timeline;
  const auto is_increment = [](const Sample& sample) { return sample.kind == "increment"; };
  if (std::any_of(pass.begin(), pass.end(), is_increment)) {
    plots.push_back({"timeline", timeline(pass)});
  }
  return plots;
}

}  // namespace curves
