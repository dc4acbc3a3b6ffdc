#include "shapes/driver/report.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "shapes/driver/targets.hpp"

namespace bench::shapes {
namespace {

using enum Shape;
using testing::_;
using testing::Contains;
using testing::ContainsRegex;
using testing::Each;
using testing::Field;
using testing::FieldsAre;
using testing::HasSubstr;

/// A run that is one gap, so that its time and its pause are the same.
Runs lasting(float milliseconds) {
  return {.outcomes = {{.peak_mib = 1, .gaps = {milliseconds * 1e6F}}}, .heaps = {{}}};
}

const Runs timed_out{.outcomes = {}, .heaps = {}, .timed_out = true};

/// Each shape has the runs of `bounded` and then those of `peers`, in the order of the tables.
Results against(const std::vector<std::string_view>& peers, std::vector<ShapeResults> shapes) {
  Results results{{}, std::move(shapes), lasting(0.25), lasting(0.5)};
  for (const Contender& contender : all_contenders()) {
    if (contender.name == "bounded" || std::ranges::count(peers, contender.name) > 0) {
      results.plan.contenders.push_back(contender);
    }
  }
  return results;
}

auto has_target(const char* claim, const char* measured, bool met) {
  return Contains(FieldsAre(HasSubstr(claim), measured, met, _, _));
}

std::string section(const Results& results, std::string_view name) {
  const Report report = make_report(results);
  const auto found = std::ranges::find(report.sections, name, &Section::name);
  return found == report.sections.end() ? "" : found->text;
}

TEST(ShapesRuns, ThePauseIsTheMedianOfTheRunsWorstPauses) {
  const Runs runs{.outcomes = {{.gaps = {1e6F}}, {.gaps = {9e6F}}, {.gaps = {1e6F, 4e6F}}},
                  .heaps = {}};
  EXPECT_DOUBLE_EQ(runs.pause_ms(), 4);
  EXPECT_EQ(runs.find_median_pause_run(), 2U);
}

TEST(ShapesTargets, AGoodAverageDoesNotExcuseOneLongPause) {
  const Results results =
      against({"go"}, {{young, {lasting(0.25), lasting(250)}}, {giant, {lasting(1), lasting(10)}}});
  EXPECT_THAT(judge_targets(results, "bounded"),
              has_target("Worst pause", "1.00 ms on giant; 100x shorter than Go's", false));
}

TEST(ShapesTargets, ProgramsAndPatternsAreJudgedSeparately) {
  const auto targets =
      judge_targets(against({"boehm", "go"}, {{young, {lasting(1), lasting(3), lasting(1)}},
                                              {dom, {lasting(2), lasting(1), lasting(9)}},
                                              {lru, {lasting(1), lasting(9), lasting(8)}}}),
                    "bounded");
  EXPECT_THAT(targets, has_target("Patterns, speed", "3.00x", true));
  EXPECT_THAT(targets, has_target("Programs, speed", "2.00x", true));
}

TEST(ShapesTargets, OnlyContainersIsComparedWithSharedPtr) {
  const Results results = against(
      {"shared"}, {{splay, {lasting(1), lasting(9)}}, {containers, {lasting(2), lasting(1)}}});
  EXPECT_THAT(judge_targets(results, "bounded"),
              has_target("Standard containers", "0.500x", false));
}

TEST(ShapesTargets, TheMemoryOfHeapsIsAMultipleOfBoehms) {
  Results results = against({"boehm"}, {{heaps, {lasting(1), lasting(1)}}});
  double& peak_mib = results.shapes[0].runs[0].outcomes[0].peak_mib;
  peak_mib = 1.2;
  EXPECT_THAT(judge_targets(results, "bounded"), has_target("`heaps`", "1.20x", true));
  peak_mib = 1.3;
  EXPECT_THAT(judge_targets(results, "bounded"), has_target("`heaps`", "1.30x", false));
}

TEST(ShapesTargets, TheBestPeerIsChosenForEachShape) {
  const Results results =
      against({"boehm", "boehm-incremental", "go", "nim"},
              {{young, {lasting(2), lasting(9), lasting(9), lasting(9), lasting(3)}},
               {lru, {lasting(2), lasting(9), lasting(9), lasting(1), timed_out}}});
  EXPECT_THAT(judge_targets(results, "bounded"),
              has_target("worst single workload", "0.500x on lru", false));
}

TEST(ShapesTargets, OrcCountsOnlyAboveTheMachinesStalls) {
  const Results results = against({"vectors", "nim"}, {{young, {Runs{}, lasting(1), lasting(0.5)}},
                                                       {giant, {Runs{}, lasting(1), lasting(2)}},
                                                       {weak, {Runs{}, lasting(1), Runs{}}}});
  EXPECT_THAT(judge_targets(results, "vectors"),
              has_target("Pause no longer", "1 of 1; least 2.00x on giant", true));
}

TEST(ShapesTargets, RunningOutOfTimeIsAMissAndALoss) {
  const Results results = against(
      {"boehm"}, {{young, {lasting(0.25), lasting(1000)}}, {giant, {timed_out, lasting(1000)}}});
  EXPECT_THAT(judge_targets(results, "bounded"),
              testing::AllOf(testing::SizeIs(2), Each(Field(&Target::met, false))));
  EXPECT_THAT(section(results, "peers"), HasSubstr("loses 1, worst 0.000x on giant"));
}

TEST(ShapesReport, OnlyCyclegcsMetricsAreJudged) {
  const Report report = make_report(against({"go"}, {{dom, {lasting(500), lasting(2000)}}}));
  EXPECT_THAT(report.metrics,
              Contains(FieldsAre("dom/bounded/time", "s", std::vector{0.5}, _, Better::lower)));
  EXPECT_THAT(report.metrics,
              Contains(FieldsAre("dom/go/pause", "ms", std::vector{2000.0}, _, Better::neither)));
}

TEST(ShapesReport, TheManualHasAPlaceForEveryTable) {
  Results results = against({}, {});
  results.plan.contenders = all_contenders();
  for (const Shape shape : {acyclic, dom, ring_ordered}) {
    ShapeResults& measured = results.shapes.emplace_back(ShapeResults{shape, {}});
    for (const Contender& contender : all_contenders()) {
      measured.runs.push_back(contender.can_run(shape) ? lasting(contender.is_peer() ? 7 : 1)
                                                       : Runs{});
    }
  }
  const auto copy = std::filesystem::path{testing::TempDir()} / "cyclegc_shapes_manual";
  for (const char* page : {"README.md", "docs/shapes.md", "docs/c-api.md"}) {
    write_file(copy / page, read_file(std::filesystem::path{PROJECT_FOLDER} / page));
  }
  publish_tables(make_report(results), copy);
  publish_c_api_tables(make_report(results), copy);
  EXPECT_THAT(read_file(copy / "README.md"), ContainsRegex("Go +. +2 +. ..7.00x"));
  EXPECT_THAT(read_file(copy / "docs/shapes.md"), ContainsRegex("ring-ordered +. +1.00 / 1.00"));
  EXPECT_THAT(read_file(copy / "docs/c-api.md"), HasSubstr("1 of 1; least 1.00x on acyclic"));
  std::filesystem::remove_all(copy);
}

}  // namespace
}  // namespace bench::shapes
