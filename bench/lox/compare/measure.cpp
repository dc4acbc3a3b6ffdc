#include "lox/compare/measure.hpp"

#include <fmt/format.h>

#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "common/document.hpp"
#include "common/progress.hpp"
#include "common/statistics.hpp"

namespace bench::lox {
namespace {

Contender collector(const std::string& name, std::size_t colour) {
  const Command command{{LOX_PROGRAM}, {{"CYCLEGC_OPTIONS", "collector=" + name}}};
  return {name, "lox", ".lox", command, colour};
}

// The prelude, the workload and a call of `main`, which is spelled alike in every language.
std::filesystem::path assemble(const Plan& plan, const Workload& workload,
                               const Contender& contender) {
  const auto part = [&](const std::string& name) {
    return read_file(std::filesystem::path{LOX_WORKLOADS} / contender.language /
                     (name + contender.extension));
  };
  std::filesystem::path script = plan.output / (workload.name + contender.extension);
  write_file(script, fmt::format("{}\n{}\nmain({});\n", part("prelude"), part(workload.name),
                                 plan.quick ? workload.quick_arguments : workload.arguments));
  return script;
}

struct Run {
  long checksum = 0;
  Figures figures;
};

Run run(const Contender& contender, const std::filesystem::path& script) {
  Command command = contender.command;
  command.arguments.insert(command.arguments.begin(),
                           {"time", "--format=%M", "--append", "--output=/dev/stdout"});
  command.arguments.push_back(script.string());
  std::istringstream output{run_child(command)};
  long checksum = 0;
  double seconds = 0;
  double gap_seconds = 0;
  double peak_kib = 0;
  if (!(output >> checksum >> seconds >> gap_seconds >> peak_kib)) {
    throw std::runtime_error(
        fmt::format("{} printed no report: {}", script.string(), output.str()));
  }
  return {checksum, {seconds, gap_seconds * 1000, peak_kib / 1024}};
}

Figures medians(const std::vector<Figures>& runs) {
  return {median(column(runs, &Figures::seconds)), median(column(runs, &Figures::pause_ms)),
          median(column(runs, &Figures::peak_mib))};
}

// The contenders take turns, so that a slow spell of the machine is shared among them.
void measure(const Plan& plan, const Workload& workload, Progress& progress, Measured& measured) {
  std::vector<std::vector<Figures>> runs(plan.contenders.size());
  std::optional<long> checksum;
  for (std::size_t turn = 0; turn < plan.repetitions * runs.size(); ++turn) {
    const Contender& contender = plan.contenders[turn % runs.size()];
    progress.begin(workload.name + ", " + contender.name);
    const std::vector<double> times = column(runs[turn % runs.size()], &Figures::seconds);
    if (plan.enough_seconds && std::reduce(times.begin(), times.end()) > *plan.enough_seconds)
      continue;
    const Run result = run(contender, assemble(plan, workload, contender));
    if (result.checksum != checksum.value_or(result.checksum)) {
      throw std::runtime_error(fmt::format("{}: {} gave the checksum {}, not {}", workload.name,
                                           contender.name, result.checksum, *checksum));
    }
    checksum = result.checksum;
    runs[turn % runs.size()].push_back(result.figures);
  }
  Row& row = measured.rows.emplace_back();
  for (std::size_t i = 0; i < runs.size(); ++i) {
    row.push_back(medians(runs[i]));
    const Contender& contender = plan.contenders[i];
    const auto add = [&](const char* name, const char* unit, double Figures::* figure) {
      measured.metrics.push_back(
          {fmt::format("{}/{}/{}", workload.name, contender.name, name), unit,
           column(runs[i], figure), Noise::some,
           contender.version_option.empty() ? Better::lower : Better::neither});
    };
    add("time", "s", &Figures::seconds);
    add("worst pause", "ms", &Figures::pause_ms);
    add("peak", "MiB", &Figures::peak_mib);
  }
}

}  // namespace

std::vector<Workload> all_workloads() {
  return {{"requests", "100000, 12000", "2000, 200"}, {"trees", "19, 10", "12, 2"},
          {"splay", "120000, 22000", "2000, 400"},    {"closures", "300000, 30000", "5000, 500"},
          {"frames", "200000, 240", "5000, 10"},      {"migrations", "14000, 5", "200, 5"}};
}

std::vector<Contender> all_contenders() {
  return {collector("bounded", 2),
          collector("generational", 0),
          collector("incremental", 1),
          {"lua", "lua", ".lua", {{"lua5.4", "-E"}}, 3, "-v"},
          {"cpython", "python", ".py", {{LOX_PYTHON, "-I"}}, 4, "-VV"}};
}

Measured measure(const Plan& plan) {
  Progress progress{plan.workloads.size() * plan.contenders.size() * plan.repetitions};
  Measured measured;
  for (const Workload& workload : plan.workloads) measure(plan, workload, progress, measured);
  return measured;
}

}  // namespace bench::lox
