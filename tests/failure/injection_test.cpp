// Fails the Nth request for each resource, for every N, in scenarios that use the whole API.

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "c/c_types.hpp"
#include "c_api/type.hpp"
#include "failure/drill.hpp"
#include "failure/scenarios.hpp"
#include "os/virtual_memory.hpp"
#include "support/puppet.hpp"

namespace cyclegc::test {
namespace {

CYCLEGC_SUITE(Exhaustion);
CYCLEGC_SUITE(EachFailure);

void expect_nothing_leaked_since(Outstanding before) {
  // Any later call ends the mappings that the system had refused to.
  detail::os::unmap(detail::os::map(detail::os::granule), detail::os::granule);
  const Outstanding after = outstanding();
  EXPECT_EQ(after.mapped_bytes, before.mapped_bytes);
  EXPECT_EQ(after.blocks, before.blocks);
  EXPECT_EQ(Counted::alive, 0);
}

// Gives the number of steps that failed.
std::size_t fail_each(Resource resources, Fault::Lasts lasts, const Config& config,
                      Drill::Scenario scenario) {
  Drill drill;
  bool struck = true;
  for (std::size_t first = 0; struck && !testing::Test::HasFailure(); ++first) {
    SCOPED_TRACE(testing::Message{} << "resource " << int{resources} << ", request " << first
                                    << (lasts == Fault::Lasts::once ? " alone" : " and on"));
    const Outstanding before = outstanding();
    struck = drill.run(config, scenario, resources, first, lasts);
    expect_nothing_leaked_since(before);
    EXPECT_TRUE(struck || first != 0) << "the scenario never asks for this";
  }
  return drill.failed_steps;
}

void fail_each_in_mode(const Config& config, Drill::Scenario scenario) {
  using enum Fault::Lasts;
  // Types are registered on first use, and stay.
  Drill{}.run(config, scenario, segments, 0, once);
  fail_each(mappings, once, config, scenario);
  fail_each(segments, for_good, config, scenario);
  for (const Resource resources : {mappings, blocks, cells, everything}) {
    EXPECT_GT(fail_each(resources, for_good, config, scenario), 0) << int{resources};
  }
  for (const Resource resources : {blocks, cells}) {
    EXPECT_GT(fail_each(resources, once, config, scenario), 0) << int{resources};
  }
  for (const Fault::Lasts lasts : {once, for_good}) {
    EXPECT_EQ(fail_each(returns, lasts, config, scenario), 0);
  }
}

void fail_each(Config config, Drill::Scenario scenario) {
  // Stress, and a sanitized build, run in only one mode.
  const RootMode plainest = scenario == scenarios::roots ? RootMode::precise : RootMode::counted;
  for (const RootMode roots : {RootMode::counted, RootMode::conservative, RootMode::precise}) {
    if (roots != plainest && (config.stress || slow_build || roots == RootMode::counted)) continue;
    SCOPED_TRACE(testing::Message{} << "root mode " << static_cast<int>(roots));
    config.roots = roots;
    fail_each_in_mode(config, scenario);
  }
}

TEST_P(EachFailure, InMakingAndCollecting) { fail_each(config(), scenarios::objects); }
TEST_P(EachFailure, InContainers) { fail_each(config(), scenarios::containers); }
TEST_P(EachFailure, InWeakReferences) { fail_each(config(), scenarios::weak_references); }
TEST_P(EachFailure, InFinalizers) { fail_each(config(), scenarios::finalizers); }
TEST_P(EachFailure, InDeferredFinalizers) {
  fail_each(config("finalizers=deferred"), scenarios::finalizers);
}
TEST_P(EachFailure, InTheControlsOfAHeap) { fail_each(config(), scenarios::controls); }
TEST_P(EachFailure, InTheDebuggingTools) { fail_each(config(), scenarios::debugging); }
TEST_P(EachFailure, InUncountedRoots) { fail_each(config(), scenarios::roots); }
TEST_P(EachFailure, InTheCApi) { fail_each(config(), scenarios::c_api); }

// The files of one test.
const std::string output_directory =
    testing::TempDir() + "cyclegc_failure_" + std::to_string(getpid());

class AFailureInWriting : public testing::Test {
 protected:
  AFailureInWriting() { std::filesystem::create_directory(output_directory); }
  ~AFailureInWriting() override { std::filesystem::remove_all(output_directory); }

  static void fail_each_block(const Config& config, Drill::Scenario scenario) {
    Drill{}.run(config, scenario, Resource{}, 0, Fault::Lasts::once);
    for (const Fault::Lasts lasts : {Fault::Lasts::once, Fault::Lasts::for_good}) {
      EXPECT_GT(fail_each(blocks, lasts, config, scenario), 0);
    }
  }
};

TEST_F(AFailureInWriting, ASnapshotLeavesOnlyAWholeFile) {
  fail_each_block({}, [](Drill& drill) {
    const Ref<Counted> kept = drill.ring<Counted>();
    drill.must([&] { drill.heap().write_snapshot(output_directory + "/snapshot"); });
    const Reprieve reprieve;
    EXPECT_TRUE(nlohmann::json::accept(std::ifstream{output_directory + "/snapshot"}));
    EXPECT_EQ(std::filesystem::remove_all(output_directory), 2);
    std::filesystem::create_directory(output_directory);
  });
}

TEST_F(AFailureInWriting, PausesLeavesTheLogAndTheTimelineWellFormed) {
  const Config config{
      .verify = true, .log = output_directory + "/log", .timeline = output_directory + "/timeline"};
  fail_each_block(config, [](Drill& drill) {
    drill.must([&] {
      drill.heap().on_error([](std::string_view message) {
        const Reprieve reprieve;
        EXPECT_THAT(message, testing::HasSubstr("pauses are going unrecorded"));
      });
    });
    drill.must([&] {
      const PhaseScope phase{drill.heap(), "a name too long to be stored in place"};
      drill.ring<Counted>();
      scenarios::expect_left(drill, 0);
    });
  });
  EXPECT_TRUE(nlohmann::json::accept(std::ifstream{output_directory + "/timeline"}));
  std::ifstream log{output_directory + "/log"};
  for (std::string line; std::getline(log, line);) {
    EXPECT_TRUE(line.starts_with("cyclegc: pause=") && line.find(" heap=") != line.npos) << line;
  }
}

TEST(AFailure, InRegisteringATypeMakesTryMakeGiveNull) {
  struct Newcomer : Object {};
  StrictHeap heap;
  {
    const Fault fault{blocks};
    EXPECT_EQ(heap.try_make<Newcomer>(), nullptr);
  }
  EXPECT_THAT(type_name(*heap.try_make<Newcomer>()), testing::EndsWith("Newcomer"));
}

TEST(AFailure, InRegisteringATypeLeavesItsIndexFree) {
  const auto index_of = [](const cyclegc_type* type) {
    return detail::Header{.bits = type->birth_bits}.type();
  };
  int last = index_of(registered(pair_spec));
  Drill drill;
  for (std::size_t first = 0; drill.failed_steps == first; ++first) {
    const Fault fault{blocks, first};
    EXPECT_EQ(index_of(drill.call(cyclegc_register_type, &pair_spec)), ++last);
  }
  EXPECT_GT(drill.failed_steps, 1);
}

// Stops all memory after `steps` units of a survey. False if the survey had ended by then.
bool starve_survey_after(std::size_t steps, bool of_suspects,
                         std::set<detail::SlicedTrial::Phase>& phases) {
  Puppet puppet;
  Heap& heap = puppet.heap;
  const Ref<Node> kept = make_ring<Counted>(heap, 3);
  WeakMap<Node, Ref<Node>> map{heap};
  map[kept] = make_ring<Counted>(heap);
  map[make_ring<Mortal>(heap)] = kept;
  const Weak weak = make_ring<Counted>(heap);
  const Ref<Family> parent = heap.make<Family>();
  parent->children.emplace_back(parent);
  make_ring<Family>(heap)->children.emplace_back(make_ring<Counted>(heap));

  make_blob(heap, 1);  // Registers its type.
  std::vector<const Object*> suspects;
  inspect::walk(heap, [&](Object& object) { suspects.push_back(&object); });
  of_suspects ? puppet.start_survey_of(suspects) : puppet.start_survey();
  bool running = true;
  for (; running && steps != 0; --steps) running = puppet.step_survey();
  phases.insert(puppet.phase());
  {
    const Fault fault{everything};
    for (int more = 0; more != 3; ++more) puppet.step_survey();
    expect_sound(heap);
    EXPECT_EQ(heap.try_make<Blob>(trailing<std::byte>(std::size_t{4} << 20)), nullptr);
    expect_sound(heap);
  }
  EXPECT_TRUE(weak.expired());
  EXPECT_EQ(map.size(), 1);
  EXPECT_EQ(heap.stats().live_objects, 3 + 2 + 1);
  return running;
}

TEST(AFailure, InEachStepOfASurvey) {
  std::set<detail::SlicedTrial::Phase> phases;
  for (const bool of_suspects : {false, true}) {
    std::size_t steps = 0;
    while (starve_survey_after(steps, of_suspects, phases) && !HasFailure()) {
      steps += slow_build ? 1 + steps / 8 : 1;
    }
  }
  if (slow_build) return;
  using enum detail::SlicedTrial::Phase;
  EXPECT_THAT(phases, testing::IsSupersetOf({count, gather, mark, doubt, teardown, idle}));
}

TEST_P(Exhaustion, IsNamedAsTheCause) {
  const auto make_one = [&] {
    const Fault fault{mappings};
    heap.make<Node>();
  };
  EXPECT_THAT(make_one, testing::ThrowsMessage<std::bad_alloc>(
                            testing::HasSubstr("system has no more memory")));
  EXPECT_NE(heap.try_make<Node>(), nullptr);
}

TEST_P(Exhaustion, DoesNotStopACollectionWith30000WeakEntries) {
  constexpr std::size_t count = 30'000;
  heap.disable();
  WeakMap<Node, Ref<Node>> map{heap};
  std::vector<Weak<Node>> weaks;
  std::size_t calls = 0;
  while (weaks.size() != count) {
    const Ref<Node> key = heap.make<Mortal>();
    map[key] = key;
    weaks.emplace_back(key, [&] { ++calls; });
  }
  std::size_t freed = 0;
  {
    const Fault fault{everything};
    freed = heap.collect();
  }
  EXPECT_EQ(freed, count);
  EXPECT_EQ(calls, count);
  EXPECT_TRUE(map.empty());
  litter(heap, 10);
  EXPECT_EQ(heap.collect(), 20);
}

TEST_P(Exhaustion, IsSurvivedByCollectingGarbage) {
  heap.disable();
  litter(heap, 10'000);
  const Fault fault{mappings};
  for (int count = 0; count != 100; ++count) make_ring(heap)->other = make_blob(heap, 500'000);
  EXPECT_GT(heap.stats().freed_objects, 20'000);
}

}  // namespace
}  // namespace cyclegc::test
