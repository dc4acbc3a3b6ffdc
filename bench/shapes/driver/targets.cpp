#include "shapes/driver/targets.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <limits>

#include "common/table.hpp"
#include "shapes/driver/ratios.hpp"

namespace bench::shapes {
namespace {

constexpr Metric time = &Runs::seconds;
constexpr Metric pause = &Runs::pause_ms;
constexpr Metric memory = &Runs::peak_mib;

enum class Over : std::uint8_t { average, every_shape };
using enum Over;

/// A peer's figure is to be at least `least` times ours.
struct Aim {
  std::string_view claim;
  Over over = average;
  double least = 1;
  Comparison comparison;
};

const std::vector<std::string_view> collectors{"boehm", "boehm-incremental", "go", "nim"};

std::vector<Aim> pause_and_memory_aims(double noise_ms) {
  return {
      {"Pause 50x shorter than incremental Boehm's", average, 50, {pause, {"boehm-incremental"}}},
      {"Pause 50x shorter than Go's", average, 50, {pause, {"go"}}},
      {"Pause 15x shorter than incremental Boehm's",
       every_shape,
       15,
       {pause, {"boehm-incremental"}}},
      {"Pause 15x shorter than Go's", every_shape, 15, {pause, {"go"}}},
      {"Pause no longer than ORC's, if that is above the machine's stalls",
       every_shape,
       1,
       {pause, {"nim"}, is_any, noise_ms}},
      {"Memory 1.5x lower than Boehm's", average, 1.5, {memory, {"boehm"}}},
      {"Memory no higher than the best collector's", every_shape, 1, {memory, collectors}},
  };
}

std::vector<Aim> aims_of(std::string_view contender, double noise_ms) {
  if (contender == "c") {
    return {{"At least 0.77x the C++ API's speed (1.3x its time)",
             every_shape,
             1 / 1.3,
             {time, {"bounded"}}}};
  }
  return pause_and_memory_aims(noise_ms);
}

std::string describe(const Aim& aim, const std::vector<ShapeRatio>& ratios) {
  if (aim.over == average) return rounded(mean_of(ratios)) + "x";
  return fmt::format("{} of {}; least {}", ratios.size() - count_below(ratios, aim.least),
                     ratios.size(), describe_least(ratios));
}

bool reaches_ratio(const std::vector<ShapeRatio>& ratios, Over over, double min_ratio) {
  return over == average ? mean_of(ratios) >= min_ratio : count_below(ratios, min_ratio) == 0;
}

bool is_containers(Shape shape) { return shape == Shape::containers; }
bool is_heaps(Shape shape) { return shape == Shape::heaps; }

void add_pause_target(const Results& results, std::vector<Target>& targets) {
  constexpr double max_pause_ms = 0.5;
  const auto index = results.find("bounded");
  if (!index) return;
  std::string measured;
  double longest_ms = 0;
  for (const auto& [shape, runs] : results.shapes) {
    const Runs& own = runs[*index];
    if (!is_whole_run(shape) || !own.tried()) continue;
    const double pause_ms =
        own.measured() ? own.pause_ms() : std::numeric_limits<double>::infinity();
    if (pause_ms <= longest_ms) continue;
    longest_ms = pause_ms;
    measured = fmt::format("{} on {}", own.measured() ? rounded(pause_ms) + " ms" : "timeout",
                           name_of(shape));
  }
  if (measured.empty()) return;
  if (const auto ratios = ratios_of(results, {pause, {"go"}}); !ratios.empty()) {
    measured += fmt::format("; {}x shorter than Go's", rounded(mean_of(ratios)));
  }
  targets.push_back({"Worst pause", measured, longest_ms < max_pause_ms,
                     fmt::format("under {} ms on each", max_pause_ms), "50x shorter than Go's"});
}

/// Unlike the other ratios, this one is cyclegc's measurement divided by the peer's.
void add_heaps_target(const Results& results, std::vector<Target>& targets) {
  constexpr double max_ratio = 1.25;
  const auto ratios = ratios_of(results, {memory, {"boehm"}, is_heaps});
  if (ratios.empty()) return;
  const double inverse = ratios.front().ratio;
  targets.push_back({"`heaps`, peak memory as a multiple of Boehm's single heap",
                     inverse == 0 ? "timeout" : rounded(1 / inverse) + "x",
                     inverse * max_ratio >= 1, fmt::format("at most {}x", max_ratio), "1x"});
}

std::vector<Target> judge_bounded_targets(const Results& results) {
  std::vector<Target> targets;
  const auto add_ratio_target = [&](const char* claim, Over over, double required, double goal,
                                    const Comparison& comparison) {
    const std::vector<ShapeRatio> ratios = ratios_of(results, comparison);
    if (ratios.empty()) return;
    targets.push_back({claim,
                       over == average ? rounded(mean_of(ratios)) + "x" : describe_least(ratios),
                       reaches_ratio(ratios, over, required), fmt::format("{}x", required),
                       fmt::format("{}x", goal)});
  };
  add_ratio_target("Programs, speed against the faster of Boehm and Go", average, 1.5, 2,
                   {time, {"boehm", "go"}, is_program});
  add_ratio_target("Patterns, speed against Boehm", average, 1.5, 2, {time, {"boehm"}, is_pattern});
  add_ratio_target("The worst single workload against the best collector", every_shape, 0.8, 1,
                   {time, collectors, is_whole_run});
  add_ratio_target("Acyclic, against `new` and `delete` on mimalloc", average, 1, 1.2,
                   {time, {"manual"}, is_acyclic});
  add_ratio_target("Standard containers, against `shared_ptr` with weak back pointers", average, 1,
                   1.5, {time, {"shared"}, is_containers});
  add_pause_target(results, targets);
  add_ratio_target("Peak memory on programs, below Boehm's", average, 1.25, 1.5,
                   {memory, {"boehm"}, is_program});
  add_heaps_target(results, targets);
  return targets;
}

}  // namespace

std::vector<Target> judge_targets(const Results& results, std::string_view contender) {
  if (contender == "bounded") return judge_bounded_targets(results);
  std::vector<Target> targets;
  for (const Aim& aim : aims_of(contender, results.noise_ms())) {
    const std::vector<ShapeRatio> ratios = ratios_of(results, aim.comparison, contender);
    if (ratios.empty()) continue;
    targets.push_back(
        {fmt::format("{}, {}", aim.claim, aim.over == average ? "on average" : "on every shape"),
         describe(aim, ratios), reaches_ratio(ratios, aim.over, aim.least)});
  }
  return targets;
}

}  // namespace bench::shapes
