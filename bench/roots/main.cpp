// What false pointers keep alive and what conservative roots cost. docs/roots.md gives the method.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "common/mode.hpp"
#include "common/process.hpp"
#include "common/progress.hpp"
#include "common/statistics.hpp"
#include "common/table.hpp"
#include "shapes/workload/outcome.hpp"
#include "shapes/workload/shape.hpp"

namespace bench::roots {
namespace {

using Numbers = std::vector<double>;

/// One way to run an experiment: a column of a table, and a line of a plot.
struct Trial {
  std::string name;
  std::string experiment;
  std::string options{};  ///< For cyclegc.
  std::size_t colour = 2;
  Style style = Style::lines_and_points;

  [[nodiscard]] bool is_peer() const { return name.starts_with("Boehm"); }

  /// The worker's figures, of which the last is its peak in MiB.
  [[nodiscard]] Numbers run(double number) const {
    std::istringstream output{
        run_child({{program_directory() / (is_peer() ? "roots_boehm" : "roots_cyclegc"), experiment,
                    fmt::format("{}", number)},
                   {{"CYCLEGC_OPTIONS", options}}})};
    return {std::istream_iterator<double>{output}, {}};
  }
};

constexpr std::size_t boehm_colour = 7;
constexpr std::size_t off_colour = 1;

std::string count(double number) { return with_commas(std::llround(number)); }
std::string percent(double number) { return fmt::format("{:.2f}%", number); }
std::string times(double ratio) { return fmt::format("{:.2f}x", ratio); }

/// An experiment on what is retained, as one of its inputs grows.
struct Sweep {
  std::string name;
  std::string title;
  std::string input;
  Numbers inputs;
  std::vector<Trial> trials;
  bool counts_objects = false;
};

class Benchmark {
 public:
  explicit Benchmark(Mode mode) : quick_(mode == Mode::quick) {}

  Report run() {
    lists();
    sweep({"recursion",
           "Dead frames after a recursion",
           "Depth",
           {1000, 3000, 10'000, 30'000},
           {{"cyclegc", "recursion"},
            {"cyclegc, remedy off", "recursion", "clear_stack=off", off_colour},
            {"Boehm", "recursion", "", boehm_colour}}});
    sweep({"queue",
           "A queue behind one false pointer",
           "Pushes",
           {10'000, 100'000, 1'000'000},
           both_ways("cleared-queue", "queue", "links kept"),
           /*counts_objects=*/true});
    sweep({"grid",
           "A grid behind one false pointer",
           "Side",
           {30, 100, 300},
           both_ways("cells", "embedded", "links embedded")});
    pauses();
    throughput();
    report_.sections.push_back({"targets", "Targets", targets_.to_string()});
    report_.plots.push_back({"roots", figure_});
    if (!quick_) {
      report_.versions["Boehm"] = first_line_of({{"pkg-config", "--modversion", "bdw-gc"}});
    }
    return report_;
  }

 private:
  static std::vector<Trial> both_ways(const std::string& careful, const std::string& careless,
                                      const std::string& how) {
    return {{"cyclegc", careful},
            {"Boehm", careful, "", boehm_colour},
            {"cyclegc, " + how, careless, "", 2, Style::dashes},
            {"Boehm, " + how, careless, "", boehm_colour, Style::dashes}};
  }

  void keep(const Trial& trial, const std::string& name, const std::string& unit, Numbers runs) {
    report_.metrics.push_back({name, unit, std::move(runs), Noise::some,
                               trial.is_peer() ? Better::neither : Better::lower});
  }

  // What each trial retained, for each input.
  std::vector<Series> sweep(Sweep plan) {
    progress_.begin(plan.title);
    if (quick_) {
      plan.inputs.resize(1);
      std::erase_if(plan.trials, std::mem_fn(&Trial::is_peer));
    }
    const Axis objects_axis{.label = "objects retained",
                            .logarithmic = true,
                            .min = 500,
                            .max = 2e6,
                            .ticks = {{"1k", 1e3}, {"10k", 1e4}, {"100k", 1e5}, {"1M", 1e6}}};
    const Axis percent_axis{.label = "% retained", .min = -3, .max = 103};
    Panel panel{.title = plan.title,
                .x = {.label = plan.input, .logarithmic = true},
                .y = plan.counts_objects ? objects_axis : percent_axis};
    Table::Row headings{plan.input};
    for (const Trial& trial : plan.trials) {
      headings.push_back(trial.name);
      // The legend is shared, so every dashed line has one name.
      const std::string label = trial.style != Style::dashes ? trial.name
                                : trial.is_peer()            ? "Boehm, unfavourable case"
                                                             : "cyclegc, unfavourable case";
      panel.series.push_back({label, {}, trial.colour, trial.style});
    }
    Table table{headings};
    for (const double input : plan.inputs) {
      Table::Row row{count(input)};
      for (const Trial& trial : plan.trials) {
        const Numbers figures = trial.run(input);
        const double retained = figures.at(0);
        panel.series[row.size() - 1].points.push_back({input, retained});
        row.push_back(fmt::format("{} ({} MiB)", (plan.counts_objects ? count : percent)(retained),
                                  count(figures.back())));
        keep(trial, fmt::format("{}/{}/{}", plan.name, trial.name, input),
             plan.counts_objects ? "objects" : "%", {retained});
      }
      table.add(row);
    }
    report_.sections.push_back({plan.name, plan.title, table.to_string()});
    figure_.panels.push_back(panel);
    return panel.series;
  }

  void lists() {
    const std::vector<Series> retained =
        sweep({"lists",
               "200 dropped lists",
               "False pointers",
               quick_ ? Numbers{1000} : Numbers{30, 100, 300, 1000, 3000, 10'000},
               {{"cyclegc", "lists"},
                {"cyclegc, remedy off", "lists", "blacklist=off", off_colour},
                {"Boehm", "lists", "", boehm_colour},
                {"cyclegc, seeded late", "late-lists", "", 2, Style::dashes},
                {"Boehm, seeded late", "late-lists", "", boehm_colour, Style::dashes}}});
    Numbers with;
    for (std::size_t index = 0; index != retained[0].points.size(); ++index) {
      if (retained[1].points[index].y > 50) with.push_back(retained[0].points[index].y);
    }
    if (with.empty()) throw std::runtime_error{"no set-up retains half without a blacklist"};
    targets_.add({"Under 1% retained with the blacklist, wherever over half is without it",
                  percent(std::ranges::max(with)), verdict(std::ranges::max(with) < 1)});
  }

  // Adds a row and a point for each size of range, and gives the most work in a pause at each.
  Numbers time_pauses(const Trial& trial, const std::string& live, Table& table, Panel& panel) {
    Series series{"", {}, trial.colour, trial.style};
    Numbers work;
    for (const double kib : quick_ ? Numbers{100} : Numbers{10, 100, 1000, 10'000}) {
      std::vector<Numbers> runs(quick_ ? 1 : 3);
      std::ranges::generate(runs, [&] { return trial.run(kib); });
      const auto all = [&](std::size_t index) {
        return column(runs, [&](const Numbers& figures) { return figures.at(index); });
      };
      work.push_back(median(all(2)));
      table.add({trial.is_peer() ? "Boehm" : "cyclegc", live, count(kib),
                 trial.is_peer() ? "-" : count(work.back()), rounded(median(all(1))),
                 rounded(median(all(0))), count(median(all(3)))});
      series.points.push_back({kib, median(all(1))});
      keep(trial, fmt::format("pauses/{}/{} KiB/worst pause", trial.name, kib), "ms", all(1));
      keep(trial, fmt::format("pauses/{}/{} KiB/time", trial.name, kib), "s", all(0));
    }
    panel.series.push_back(series);
    return work;
  }

  void pauses() {
    progress_.begin("pauses");
    Table table{{"Collector", "Live objects", "Range, KiB", "Most work in a pause",
                 "Worst pause, ms", "Time, s", "Peak MiB"}};
    Panel panel{.title = "Pauses; dashed with 100 times the live objects",
                .x = {.label = "KiB of roots", .logarithmic = true},
                .y = {.label = "worst pause, ms", .logarithmic = true}};
    const std::vector<Trial> trials = both_ways("small-heap", "large-heap", "large heap");
    const Numbers small = time_pauses(trials[0], "40k", table, panel);
    Numbers ratios = time_pauses(trials[2], "4M", table, panel);
    std::ranges::transform(ratios, small, ratios.begin(), std::divides{});
    const double growth = std::ranges::max(ratios);
    if (!quick_) {
      time_pauses(trials[1], "40k", table, panel);
      time_pauses(trials[3], "4M", table, panel);
    }
    report_.sections.push_back({"pauses", "Pauses", table.to_string()});
    figure_.panels.push_back(panel);
    targets_.add({"The most work in a pause grows by at most 10% with 100 times the live objects",
                  times(growth), verdict(growth <= 1.1)});
  }

  // Counted, conservative and Boehm in turn, several times.
  [[nodiscard]] std::vector<std::vector<shapes::Outcome>> run_shape(const std::string& name) const {
    const std::filesystem::path workers = program_directory() / ".." / "shapes";
    const std::string scale = quick_ ? "0.01" : "0.5";
    const std::vector<std::string> ours{workers / "shapes_cyclegc", "report", "fields", name,
                                        scale};
    std::vector<Command> commands{{ours, {{"CYCLEGC_OPTIONS", "roots=counted"}}},
                                  {ours, {{"CYCLEGC_OPTIONS", "roots=conservative"}}}};
    if (!quick_) commands.push_back({{workers / "shapes_boehm", "plain", name, scale}});
    std::vector<std::vector<shapes::Outcome>> outcomes(commands.size());
    for (int round = 0; round != (quick_ ? 1 : 3); ++round) {
      for (std::size_t index = 0; index != commands.size(); ++index) {
        std::istringstream report{run_child(commands[index])};
        if (outcomes[index].emplace_back(shapes::read_report(report)).checksum !=
            outcomes[0][0].checksum) {
          throw std::runtime_error{"the checksums of " + name + " differ"};
        }
      }
    }
    return outcomes;
  }

  void throughput() {
    progress_.begin("throughput");
    Table::Row headings{"Shape", "Time, conservative to counted", "Counted", "Conservative"};
    if (!quick_) headings.emplace_back("Boehm");
    Table table{headings};
    Numbers ratios;
    for (std::size_t next = 0; is_whole_run(static_cast<shapes::Shape>(next)); ++next) {
      const std::string_view shape = shapes::shape_names.at(next);
      const auto outcomes = run_shape(std::string{shape});
      const auto seconds = [&](std::size_t index) {
        return column(outcomes[index], &shapes::Outcome::seconds);
      };
      ratios.push_back(median(seconds(1)) / median(seconds(0)));
      Table::Row row{std::string{shape}, times(ratios.back())};
      for (const auto& runs : outcomes) {
        row.push_back(fmt::format("{} s, {} ms, {} MiB",
                                  rounded(median(column(runs, &shapes::Outcome::seconds))),
                                  rounded(median(column(runs, &shapes::Outcome::worst_pause_ms))),
                                  count(median(column(runs, &shapes::Outcome::peak_mib)))));
      }
      table.add(row);
      report_.metrics.push_back({fmt::format("throughput/{}/time", shape), "s", seconds(1)});
    }
    report_.sections.push_back({"throughput", "Throughput", table.to_string()});
    const double mean = geometric_mean(ratios);
    const auto worst = std::ranges::max_element(ratios);
    const auto worst_shape = static_cast<std::size_t>(worst - ratios.begin());
    targets_.add({"Time within 15% of counted roots: the geometric mean of the shapes", times(mean),
                  verdict(mean <= 1.15)});
    targets_.add(
        {fmt::format("The same for the worst shape, `{}`", shapes::shape_names.at(worst_shape)),
         times(*worst), verdict(*worst <= 1.15)});
    std::ranges::sort(ratios);
    Series series{.name = "", .colour = 2};
    for (const double ratio : ratios) {
      series.points.push_back({static_cast<double>(series.points.size() + 1), ratio});
    }
    figure_.panels.push_back({"Time on each heap shape",
                              {.label = "shapes, in order of this ratio"},
                              {.label = "conservative / counted", .min = 0},
                              {series}});
  }

  bool quick_;
  Progress progress_{6};
  Report report_;
  Figure figure_{.panels = {}, .columns = 2};
  Table targets_{{"Target", "Measured", "Verdict"}};
};

}  // namespace
}  // namespace bench::roots

int main(int argc, char** argv) {
  return bench::benchmark_main(argc, argv, "roots", "docs/roots.md", [](bench::Mode mode) {
    return bench::roots::Benchmark{mode}.run();
  });
}
