// Measures what noise cannot move, and compares it with a baseline. See docs/benchmarks.md.

#include <fmt/format.h>

#include "common/command_line.hpp"
#include "common/comparison.hpp"
#include "common/machine.hpp"
#include "gate/measure.hpp"

namespace bench::gate {
namespace {

// The part of the baseline that holds for this plan and this build.
PartResult expected_of(const Plan& plan, const std::string& path, std::string& remark) {
  const SuiteResults baseline = read_results(path);
  const auto found = std::ranges::find(baseline, std::string{"gate"}, &PartResult::name);
  if (found == baseline.end()) throw std::invalid_argument(path + " has no figures of the gate");
  PartResult expected = *found;
  std::erase_if(expected.metrics, [&](const Metric& each) { return !plan.includes(each.name); });
  auto versions = build_versions();
  for (const char* tool : {"compiler", "glibc"}) {
    if (expected.versions[tool] == versions[tool]) continue;
    remark += fmt::format("Instructions are NOT JUDGED: the baseline's {} is {}, not {}.\n\n", tool,
                          expected.versions[tool], versions[tool]);
  }
  return expected;
}

bool check(const Plan& plan, const std::string& path) {
  std::string text;
  PartResult expected = expected_of(plan, path, text);
  Report report{.metrics = measure(plan)};
  PartResult actual{.name = "gate", .metrics = report.metrics};
  if (!text.empty()) {
    for (PartResult* part : {&expected, &actual}) {
      std::erase_if(part->metrics, [](const Metric& each) { return each.unit == instructions; });
    }
  }
  const Comparison comparison{{expected}, {actual}, {}};
  text += comparison.to_string();
  if (comparison.count(Verdict::unchanged) != actual.metrics.size() ||
      comparison.count(Verdict::missing) != 0) {
    text += "If that is intended, `bench/run gate --publish` rewrites the baseline.\n";
  }
  report.sections.push_back({"changes", "Changes since the baseline", text});
  print(report.sections);
  hand_over("gate", report);
  return comparison.count(Verdict::regressed) + comparison.count(Verdict::missing) == 0;
}

bool rewrite(const Plan& plan, const std::string& path) {
  const Report report{.metrics = measure(plan)};
  write_results({result_of("gate", report)}, path);
  fmt::print("Wrote {} figures to {}\n", report.metrics.size(), path);
  hand_over("gate", report);
  return true;
}

}  // namespace
}  // namespace bench::gate

int main(int argc, char** argv) {
  bench::gate::Plan plan;
  std::string baseline = "bench/gate/baseline.json";
  CLI::App app{"Fails if instructions, work or peak bytes have risen above the baseline.",
               "bench/run gate"};
  auto* only = app.add_option("--only", plan.only,
                              "Of operations[/COLLECTOR], shapes[/SHAPE[/COLLECTOR]] and "
                              "pauses[/SHAPE[/COLLECTOR]]")
                   ->delimiter(',');
  auto* quick =
      app.add_flag("--quick")->description("Only the operations and one shape")->excludes(only);
  auto* options = app.add_option("--options", plan.options, "Config text for the shapes");
  auto* worker =
      app.add_option("--worker", plan.operations_worker, "Another build of the operations");
  auto* other = app.add_option("--baseline", baseline, "From the top of the repository")
                    ->capture_default_str();
  auto* publish = app.add_flag("--publish")
                      ->description("Rewrite the baseline")
                      ->excludes(quick, options, worker);

  return bench::command_main(app, argc, argv, [&] {
    if (*publish && *only && !*other) {
      throw std::invalid_argument("--publish with --only needs a --baseline of its own");
    }
    if (*quick) plan.only = {"operations", "shapes/aged", "pauses/aged"};
    return *publish ? bench::gate::rewrite(plan, baseline) : bench::gate::check(plan, baseline);
  });
}
