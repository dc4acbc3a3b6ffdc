#include "shapes/driver/measure.hpp"

#include <fmt/format.h>

#include <chrono>
#include <sstream>
#include <stdexcept>

#include "common/process.hpp"
#include "common/progress.hpp"
#include "common/statistics.hpp"

namespace bench::shapes {
namespace {

Command command_for(const Plan& plan, const Contender& contender, Shape shape) {
  // In the foreground, a worker still gets the user's Ctrl-C.
  Command command{{"timeout", "--foreground", fmt::to_string(plan.time_limit),
                   program_directory() / contender.worker}};
  auto& words = command.arguments;
  if (contender.is_cyclegc()) {
    words.emplace_back(plan.audit ? "audit" : "report");
    command.environment["CYCLEGC_OPTIONS"] =
        fmt::format("{},collector={}", plan.options, contender.collector);
  }
  words.insert(words.end(), contender.arguments.begin(), contender.arguments.end());
  words.insert(words.end(), {std::string{name_of(shape)}, fmt::to_string(plan.scale)});
  return command;
}

void run_once(const Plan& plan, const Contender& contender, Shape shape, Runs& runs) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>{plan.time_limit};
  std::istringstream report;
  try {
    report.str(run_child(command_for(plan, contender, shape)));
  } catch (const std::runtime_error&) {
    // An audit that was cut off has checked nothing.
    if (plan.audit || Clock::now() < deadline) throw;
    runs.timed_out = true;
    return;
  }
  runs.outcomes.push_back(read_report(report));
  if (contender.is_cyclegc()) runs.heaps.push_back(read_summary(report));
}

void check_agreement(const Plan& plan, const ShapeResults& shape) {
  const auto describe = [](const Outcome& outcome) {
    return fmt::format("checksum {:016x} after {} allocations and {} readings", outcome.checksum,
                       outcome.allocations, outcome.gaps.size());
  };
  std::string expected;
  std::string witness;
  for (std::size_t i = 0; i < shape.runs.size(); ++i) {
    for (const Outcome& outcome : shape.runs[i].outcomes) {
      if (expected.empty()) {
        expected = describe(outcome);
        witness = plan.contenders[i].name;
      }
      if (describe(outcome) == expected) continue;
      throw std::runtime_error(fmt::format("on {}, {} has {}, but {} has {}", name_of(shape.shape),
                                           witness, expected, plan.contenders[i].name,
                                           describe(outcome)));
    }
  }
}

// The floors last as long as the first contender's median shape, since a longer run meets more
// stalls.
void measure_floors(Results& results) {
  std::vector<double> seconds;
  for (const ShapeResults& shape : results.shapes) {
    const Runs& first = shape.runs.front();
    if (is_whole_run(shape.shape) && first.measured()) seconds.push_back(first.seconds());
  }
  const std::string duration = fmt::to_string(seconds.empty() ? 1 : median(seconds));
  const auto run_floor = [&](const char* loop, Runs& runs) {
    std::istringstream report{run_child({{program_directory() / "shapes_floor", loop, duration}})};
    runs.outcomes.push_back(read_report(report));
  };
  run_floor("idle", results.idle_floor);
  run_floor("fresh", results.fresh_floor);
}

// Asking first also finds a peer that cannot start before any time is spent.
void note_version(const Contender& peer, Results& results) {
  Command command{{program_directory() / peer.worker}};
  command.arguments.insert(command.arguments.end(), peer.arguments.begin(), peer.arguments.end());
  command.arguments.emplace_back("version");
  std::istringstream words{run_child(command)};
  std::string name;
  words >> name;
  words >> results.versions[name];
}

}  // namespace

Results measure(const Plan& plan) {
  Results results{plan};
  for (const Contender& contender : plan.contenders) {
    if (contender.is_peer()) note_version(contender, results);
  }
  for (const Shape shape : plan.shapes) {
    results.shapes.push_back({shape, std::vector<Runs>(plan.contenders.size())});
  }
  Progress progress{plan.repetitions * plan.shapes.size()};
  for (std::size_t repetition = 0; repetition < plan.repetitions; ++repetition) {
    for (ShapeResults& shape : results.shapes) {
      progress.begin(name_of(shape.shape));
      for (std::size_t i = 0; i < plan.contenders.size(); ++i) {
        if (!plan.contenders[i].can_run(shape.shape) || shape.runs[i].timed_out) continue;
        run_once(plan, plan.contenders[i], shape.shape, shape.runs[i]);
      }
      check_agreement(plan, shape);
    }
    measure_floors(results);
  }
  return results;
}

}  // namespace bench::shapes
