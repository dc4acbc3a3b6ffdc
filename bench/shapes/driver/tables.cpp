#include "shapes/driver/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "common/machine.hpp"
#include "common/statistics.hpp"
#include "common/table.hpp"
#include "shapes/driver/ratios.hpp"
#include "shapes/driver/targets.hpp"

namespace bench::shapes {
namespace {

using Rows = std::vector<Table::Row>;

/// The table of `rows`, which start with the headings, less its empty columns. It is empty if
/// only the first column is left.
std::string filled_table(Rows rows) {
  for (std::size_t column = rows.front().size(); --column > 0;) {
    const auto is_blank = [&](const Table::Row& row) { return row[column].empty(); };
    if (!std::all_of(rows.begin() + 1, rows.end(), is_blank)) continue;
    for (Table::Row& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  if (rows.front().size() == 1) return "";
  Table table{rows.front()};
  for (std::size_t i = 1; i < rows.size(); ++i) table.add(rows[i]);
  return table.to_string();
}

/// A time, a pause and a peak, which are never shown apart.
std::string triple(const auto& figure) {
  return fmt::format("{} / {} / {}", rounded(figure(&Runs::seconds)),
                     rounded(figure(&Runs::pause_ms)), rounded(figure(&Runs::peak_mib)));
}

std::string figures_cell(Shape shape, const Runs& runs, const Plan& plan) {
  if (runs.timed_out) return fmt::format("over {} s", plan.time_limit);
  if (!runs.measured()) return "";
  return is_collection(shape)
             ? fmt::format("{} / {}", rounded(runs.seconds() * 1000), rounded(runs.peak_mib()))
             : triple([&](Metric metric) { return (runs.*metric)(); });
}

bool is_not_owner(const Contender& contender) { return contender.role != Role::owner; }
bool is_owner_or_ours(const Contender& contender) {
  return contender.role == Role::owner || contender.name == "bounded";
}

std::string figures(const Results& results, ShapeFilter shapes, bool (*shows)(const Contender&)) {
  const Plan& plan = results.plan;
  Rows rows{{"Shape"}};
  for (const Contender& contender : plan.contenders) rows.front().push_back(contender.label);
  for (const auto& [shape, runs] : results.shapes) {
    if (!shapes(shape)) continue;
    Table::Row& row = rows.emplace_back(Table::Row{std::string{name_of(shape)}});
    for (std::size_t i = 0; i < runs.size(); ++i) {
      row.push_back(shows(plan.contenders[i]) ? figures_cell(shape, runs[i], plan) : "");
    }
  }
  return filled_table(rows);
}

std::string acyclic_figures(const Results& results) {
  return std::ranges::all_of(results.plan.contenders, is_not_owner)
             ? ""
             : figures(results, needs_no_cycle_collector, is_owner_or_ours);
}

std::string means(const Results& results) {
  Rows rows{{"Contender", "Patterns", "Programs"}};
  for (const Contender& other : results.plan.contenders) {
    if (other.name == "bounded") continue;
    const auto cell = [&](ShapeFilter shapes) {
      const auto ratios = [&](Metric metric) {
        return ratios_of(results, {metric, {other.name}, shapes});
      };
      const auto mean = [&](Metric metric) { return mean_of(ratios(metric)); };
      return ratios(&Runs::seconds).empty() ? "" : triple(mean);
    };
    const Table::Row row{other.label, cell(is_pattern), cell(is_program)};
    if (!row[1].empty() || !row[2].empty()) rows.push_back(row);
  }
  return filled_table(rows);
}

std::string mean_and_losses(const std::vector<ShapeRatio>& ratios) {
  std::string mean = fmt::format("**{}x**", rounded(mean_of(ratios)));
  const std::size_t losses = count_below(ratios, 1);
  if (losses == 0) return mean;
  return fmt::format("{}; loses {}, worst {}", mean, losses, describe_least(ratios));
}

std::string kind_of_shapes(const Contender& peer) {
  if (peer.can_run == is_collection) return " full collections";
  return peer.role == Role::owner ? " acyclic" : "";
}

/// What the ratios are multiples of.
std::string own_ranges(const Results& results) {
  std::vector<const Runs*> own;
  for (const auto& [shape, runs] : results.shapes) {
    const Runs& ours = runs[results.find("bounded").value_or(0)];
    if (is_whole_run(shape) && ours.measured()) own.push_back(&ours);
  }
  if (own.empty()) return "";
  const auto range = [&](Metric metric) {
    const auto [least, most] = std::ranges::minmax(column(own, metric));
    return fmt::format("{} to {}", rounded(least), rounded(most));
  };
  return fmt::format(
      "\ncyclegc itself took {} s, with worst pauses of {} ms and peaks of {} MiB.\n"
      "The machine's own stalls reached {} ms.\n",
      range(&Runs::seconds), range(&Runs::pause_ms), range(&Runs::peak_mib),
      rounded(results.noise_ms()));
}

std::string peers(const Results& results) {
  Rows rows{{"Peer", "Shapes", "Time", "Worst pause", "Peak memory"}};
  for (const Contender& peer : results.plan.contenders) {
    const auto ratios = [&](Metric metric) { return ratios_of(results, {metric, {peer.name}}); };
    const std::size_t shapes = ratios(&Runs::seconds).size();
    if (!peer.is_peer() || shapes == 0) continue;
    rows.push_back({peer.label, std::to_string(shapes) + kind_of_shapes(peer),
                    mean_and_losses(ratios(&Runs::seconds)),
                    peer.can_run == is_collection ? "" : mean_and_losses(ratios(&Runs::pause_ms)),
                    mean_and_losses(ratios(&Runs::peak_mib))});
  }
  return rows.size() == 1 ? "" : filled_table(rows) + own_ranges(results);
}

std::string count(std::uint64_t number) { return with_commas(static_cast<std::int64_t>(number)); }

std::string heaps(const Results& results, std::string_view contender) {
  const auto position = results.find(contender);
  if (!position) return "";
  Rows rows{{"Shape", "Pauses", "Work", "Most work in a pause", "Surveys", "Full", "Overruns"}};
  for (const ShapeResults& shape : results.shapes) {
    const Runs& runs = shape.runs[*position];
    if (!runs.measured() || !has_one_heap(shape.shape) || is_collection(shape.shape)) continue;
    const HeapSummary& heap = runs.heaps.at(runs.find_median_pause_run());
    rows.push_back({std::string{name_of(shape.shape)}, count(heap.pauses), count(heap.work),
                    count(heap.max_pause_work), count(heap.surveys), count(heap.full_surveys),
                    heap.overruns});
  }
  return filled_table(rows);
}

std::string targets(const Results& results, std::string_view contender) {
  Rows rows{{"Target", "Measured", "Required", "Goal", "Verdict"}};
  for (const Target& target : judge_targets(results, contender)) {
    rows.push_back(
        {target.claim, target.measured, target.required, target.goal, verdict(target.met)});
  }
  return filled_table(rows);
}

std::string conditions(const Results& results) {
  std::string peers;
  for (const auto& [name, version] : results.versions) {
    peers += fmt::format("{} {} {}", peers.empty() ? "\nPeers:" : ",", name, version);
  }
  return fmt::format(
      "{}. Scale {}; repetitions: {}.\n"
      "The machine's own worst stall in {} s: {} ms idle, {} ms touching fresh memory.{}\n",
      describe_machine(), results.plan.scale, results.plan.repetitions,
      rounded(results.idle_floor.seconds()), rounded(results.idle_floor.pause_ms()),
      rounded(results.fresh_floor.pause_ms()), peers.empty() ? "" : peers + '.');
}

}  // namespace

std::vector<Section> report_sections(const Results& results) {
  const std::string units = ": seconds / worst pause in ms / peak resident MiB";
  std::vector<Section> sections{
      {"patterns", "Patterns" + units, figures(results, is_pattern, is_not_owner)},
      {"programs", "Programs" + units, figures(results, is_program, is_not_owner)},
      {"acyclic", "With no collector" + units, acyclic_figures(results)},
      {"collections", "One full collection: ms / peak resident MiB",
       figures(results, is_collection, is_not_owner)},
      {"heaps", "What the heap counted", heaps(results, "bounded")},
      {"vectors heaps", "What it counted with links in std::vector", heaps(results, "vectors")},
      {"means", "Time / pause / memory as multiples of cyclegc's: geometric means", means(results)},
      {"peers", "Each peer's figures as multiples of cyclegc's, and the losses", peers(results)},
      {"vectors targets", "Targets with links in std::vector", targets(results, "vectors")},
      {"c targets", "Targets of the C API", targets(results, "c")},
      {"targets", "Targets", targets(results, "bounded")},
      {"conditions", "Conditions", conditions(results)}};
  std::erase_if(sections, [](const Section& section) { return section.text.empty(); });
  return sections;
}

}  // namespace bench::shapes
