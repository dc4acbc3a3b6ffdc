#include "host/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/machine.hpp"
#include "common/statistics.hpp"
#include "common/table.hpp"

namespace bench::host {
namespace {

struct Column {
  const char* name;
  const char* unit;
  double Sample::* figure;
  bool plotted = false;
};

constexpr std::array columns{Column{"Time", "s", &Sample::seconds, true},
                             Column{"Peak memory", "MiB", &Sample::peak_mib, true},
                             Column{"Worst pause", "ms", &Sample::worst_pause_ms, true},
                             Column{"99th percentile", "ms", &Sample::p99_pause_ms},
                             Column{"All pauses", "ms", &Sample::paused_ms}};

std::string heading(const Column& column) {
  return fmt::format("{}, {}", column.name, column.unit);
}

std::string table_of(const Plan& plan, const std::vector<std::vector<Sample>>& samples) {
  Table::Row headings{"Config"};
  for (const Column& each : columns) headings.push_back(heading(each));
  headings.emplace_back("Pauses");
  Table table{headings};
  std::string culprits;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Table::Row row{verbatim(plan.configs[i])};
    for (const Column& each : columns) {
      row.push_back(rounded(median(column(samples[i], each.figure))));
    }
    row.push_back(with_commas(std::llround(median(column(samples[i], &Sample::pauses)))));
    table.add(row);
    const Sample worst = std::ranges::max(samples[i], {}, &Sample::worst_pause_ms);
    if (worst.culprit.empty()) continue;
    culprits += fmt::format("\nUnder {}, the worst pause overran because of {}.\n", row.front(),
                            verbatim(worst.culprit));
  }
  return table.to_string() + culprits;
}

Figure figure_of(const Plan& plan, const std::vector<std::vector<Sample>>& samples) {
  Figure figure{.panels = {}, .columns = 3};
  for (const Column& each : columns) {
    if (!each.plotted) continue;
    Panel panel{.title = heading(each),
                .x = {.min = -0.5, .max = 0.5, .ticks = {{"", 0}}},
                .y = {.min = 0}};
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const double value = median(column(samples[i], each.figure));
      // The three collectors keep the colours that they have in the manual.
      const std::size_t colour = i < 3 ? (i + 2) % 3 : i;
      panel.series.push_back({plan.configs[i], {{0, value}}, colour, Style::bars});
    }
    figure.panels.push_back(panel);
  }
  return figure;
}

}  // namespace

Report report_on(const Plan& plan, const std::vector<std::vector<Sample>>& samples) {
  Report report{.sections = {{"host", "The median of each config's runs", table_of(plan, samples)},
                             machine_section()},
                .plots = {{"host", figure_of(plan, samples)}}};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const Column& each : columns) {
      report.metrics.push_back({fmt::format("{}/{}", plan.configs[i], each.name), each.unit,
                                column(samples[i], each.figure)});
    }
  }
  return report;
}

}  // namespace bench::host
