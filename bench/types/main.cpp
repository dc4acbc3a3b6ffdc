// The compile time and code size that each traced type adds. docs/micro.md gives the method.

#include <fmt/format.h>
#include <sys/resource.h>

#include <array>
#include <span>
#include <sstream>
#include <stdexcept>

#include "common/mode.hpp"
#include "common/process.hpp"
#include "common/progress.hpp"
#include "common/table.hpp"

namespace bench::types {
namespace {

/// A template in sample.cpp.
struct Kind {
  const char* name;
  const char* description;
  Better better = Better::lower;
};

constexpr std::array kinds{
    Kind{"TwoRefs", "Two `Ref`s"},
    Kind{"Shared", "Two `std::shared_ptr`s, for comparison", Better::neither},
    Kind{"Leaf", "No references"},
    Kind{"EightRefs", "Eight `Ref`s"},
    Kind{"WithVector", "A `Vector` of `Ref`s to itself"},
    Kind{"WithMap", "A `Map` from `int` to `Ref`s to itself"},
    Kind{"WithStdVector", "A `std::vector` of `Ref`s to itself"}};

struct Cost {
  double milliseconds = 0;
  double bytes = 0;
};

double children_milliseconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

double text_bytes(const std::string& object) {
  std::istringstream output{run_child({{"size", "--format=berkeley", object}})};
  std::string headings;
  double bytes = 0;
  if (!(std::getline(output, headings) >> bytes)) {
    throw std::runtime_error("`size` gave no size for " + object);
  }
  return bytes;
}

Cost compile(const Kind& kind, int count) {
  const std::string top = TYPES_TOP;
  const std::string object = program_directory() / "sample.o";
  const double before = children_milliseconds();
  run_child({{TYPES_COMPILER, "-std=c++26", "-O2", "-DNDEBUG", "-I" + top + "/include",
              fmt::format("-DSAMPLE_KIND={}", kind.name), fmt::format("-DSAMPLE_COUNT={}", count),
              "-c", top + "/bench/types/sample.cpp", "-o", object}});
  return {children_milliseconds() - before, text_bytes(object)};
}

Report measure(Mode mode) {
  const std::span chosen = std::span{kinds}.first(mode == Mode::quick ? 1 : kinds.size());
  const int added = mode == Mode::quick ? 4 : 16;
  // With a single type the compiler inlines what later ones share.
  constexpr int first = 2;

  Report report;
  Table table{{"The type holds", "Compile time, ms", "Code, bytes"}};
  Progress progress{chosen.size()};
  for (const Kind& kind : chosen) {
    progress.begin(kind.name);
    const Cost few = compile(kind, first);
    const Cost many = compile(kind, first + added);
    const Cost each{(many.milliseconds - few.milliseconds) / added,
                    (many.bytes - few.bytes) / added};
    table.add({kind.description, rounded(each.milliseconds), rounded(each.bytes)});
    const std::string name = kind.name;
    report.metrics.push_back(
        {name + "/compile time", "ms", {each.milliseconds}, Noise::some, kind.better});
    report.metrics.push_back({name + "/code", "bytes", {each.bytes}, Noise::none, kind.better});
  }
  const Cost headers = compile(kinds.front(), 0);
  table.add({"The headers, once for each file", rounded(headers.milliseconds), ""});
  report.metrics.push_back({"headers/compile time", "ms", {headers.milliseconds}});
  report.sections.push_back({"types", "What one more type adds", table.to_string()});
  return report;
}

}  // namespace
}  // namespace bench::types

int main(int argc, char** argv) {
  return bench::benchmark_main(argc, argv, "types", "docs/micro.md", bench::types::measure);
}
