#include "shapes/driver/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "common/plot.hpp"
#include "shapes/driver/curves.hpp"
#include "shapes/driver/ratios.hpp"

namespace bench::shapes {
namespace {

constexpr std::size_t floor_colour = 1;
constexpr std::size_t own_colour = 2;

/// The shapes run downwards.
double row_of(Shape shape) { return -static_cast<double>(shape); }

Axis ratio_axis(double least, double most) {
  constexpr double margin = 1.3;
  Axis axis{"peer / cyclegc", true, least / margin, most * margin};
  // No more labels than fit, whatever the range.
  double step = 100;
  for (const double finer : {10, 4, 2}) {
    if (most / least < std::pow(finer, 5.5)) step = finer;
  }
  for (int power = -6; power <= 6; ++power) {
    const double at = std::pow(step, power);
    axis.ticks.push_back({fmt::format("{:g}", at), at});
  }
  return axis;
}

/// A row for each shape, with a point for each peer's figure over cyclegc's.
Panel ratio_panel(const Results& results, Metric metric, std::string title) {
  Panel panel{std::move(title)};
  double least = 0.5;
  double most = 4;
  for (const Contender& peer : results.plan.contenders) {
    if (!peer.is_peer()) continue;
    Series series{.name = peer.label, .colour = peer.colour, .style = Style::points};
    for (const auto [shape, ratio] : ratios_of(results, {metric, {peer.name}, is_whole_run})) {
      if (ratio == 0) continue;  // The tables show that cyclegc ran out of time.
      series.points.push_back({ratio, row_of(shape)});
      least = std::min(least, ratio);
      most = std::max(most, ratio);
    }
    if (!series.points.empty()) panel.series.push_back(std::move(series));
  }
  if (panel.series.empty()) return panel;

  panel.x = ratio_axis(least, most);
  for (const ShapeResults& shape : results.shapes) {
    if (!is_whole_run(shape.shape)) continue;
    panel.y.ticks.push_back({std::string{name_of(shape.shape)}, row_of(shape.shape)});
  }
  const double top = panel.y.ticks.front().at + 0.5;
  const double bottom = panel.y.ticks.back().at - 0.5;
  panel.y.min = bottom;
  panel.y.max = top;
  panel.series.push_back(
      {"cyclegc; it loses to the left", {{1, bottom}, {1, top}}, own_colour, Style::lines});
  return panel;
}

Figure headline(const Results& results) {
  Figure figure{.panels = {ratio_panel(results, &Runs::seconds, "Time"),
                           ratio_panel(results, &Runs::pause_ms, "Worst pause"),
                           ratio_panel(results, &Runs::peak_mib, "Peak memory")},
                .columns = 3,
                .width = 1020,
                .panel_height = 540};
  std::erase_if(figure.panels, [](const Panel& panel) { return panel.series.empty(); });
  return figure;
}

/// A panel for each shape, with `curves_of(shape)(runs)` for each contender.
Figure panels_by_shape(const Results& results, const Axis& x, const Axis& y, auto curves_of) {
  Figure figure{.panels = {}, .columns = 4, .width = 1280, .panel_height = 240};
  for (const ShapeResults& shape : results.shapes) {
    if (!is_whole_run(shape.shape)) continue;
    Panel& panel = figure.panels.emplace_back(Panel{std::string{name_of(shape.shape)}, x, y});
    const auto curve_of = curves_of(shape);
    for (std::size_t i = 0; i < shape.runs.size(); ++i) {
      const Contender& contender = results.plan.contenders[i];
      if (!shape.runs[i].measured() || contender.role == Role::owner) continue;
      panel.series.push_back(
          {contender.label, curve_of(shape.runs[i]), contender.colour, Style::lines});
    }
    if (panel.series.empty()) figure.panels.pop_back();
  }
  return figure;
}

Figure percentiles(const Results& results) {
  const Axis x{.label = "percentile",
               .min = 0,
               .max = worst_nines,
               .ticks = {{"90", 1}, {"99", 2}, {"99.9", 3}, {"99.99", 4}, {"worst", worst_nines}}};
  Figure figure =
      panels_by_shape(results, x, {.label = "gap, ms", .logarithmic = true, .min = 0.001},
                      [](const ShapeResults& /*shape*/) { return percentile_curve; });
  for (Panel& panel : figure.panels) {
    panel.series.push_back({"the machine's own stalls", percentile_curve(results.fresh_floor),
                            floor_colour, Style::dashes});
  }
  return figure;
}

Figure utilisation(const Results& results) {
  return panels_by_shape(results, {.label = "window, ms", .logarithmic = true},
                         {.label = "least utilisation, %", .min = 0},
                         [](const ShapeResults& shape) {
                           return [own_work = shape.quickest_gaps()](const Runs& runs) {
                             return utilisation_curve(runs, own_work);
                           };
                         });
}

}  // namespace

std::vector<Plot> make_plots(const Results& results) {
  std::vector<Plot> plots{{"shapes", headline(results)},
                          {"shapes-percentiles", percentiles(results)},
                          {"shapes-utilisation", utilisation(results)}};
  std::erase_if(plots, [](const Plot& plot) { return plot.figure.panels.empty(); });
  return plots;
}

}  // namespace bench::shapes
