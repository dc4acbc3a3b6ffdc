#include <algorithm>
#include <cmath>
#include <cyclegc/policy.hpp>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

using namespace std::chrono_literals;

CYCLEGC_CALM_SUITE(Idle);
CYCLEGC_CALM_SUITE(Phases);

TEST(IdlePolicy, ThatWantsAPauseAfterAnyAllocationHasNoWorkWithoutOne) {
  struct Eager final : Policy {
    [[nodiscard]] Needs needs() const override { return {.lists = true}; }
    [[nodiscard]] Trigger next_trigger(const Collector& /*collector*/) const override {
      return {.bytes = 0};
    }
    Outcome pause(Collector& /*collector*/, Request /*request*/) override { return {}; }
  };
  Heap heap{Config{.environment = false}, std::make_unique<Eager>()};
  const Ref<Node> node = heap.make<Node>();
  EXPECT_FALSE(heap.step());
}

TEST_P(Idle, EndsThoughTheCollectionNearTheLimitIsDue) {
  StrictHeap tight{config("safepoint=manual, memory_limit=1MiB")};
  const Ref<Blob> large = make_blob(tight, mebibyte / 16 * 15);
  int steps = 0;
  while (steps != 100 && tight.step()) ++steps;
  EXPECT_LT(steps, 100);
  const std::uint64_t collections = tight.stats().collections;
  tight.safepoint();
  EXPECT_EQ(tight.stats().collections, collections + 1);
}

TEST_P(Idle, CollectIfRunsTheNextCollectionOnceItIsNearEnough) {
  heap.disable();
  EXPECT_EQ(heap.collection_progress(), 0);
  EXPECT_FALSE(heap.collect_if(0));
  while (heap.collection_progress() < 0.4) litter(heap, 10);
  EXPECT_FALSE(heap.collect_if(0.5));
  EXPECT_EQ(heap.stats().pauses, 0);
  {
    const NoCollectScope scope{heap};
    EXPECT_FALSE(heap.collect_if(1.0 / 3));
  }
  EXPECT_TRUE(heap.collect_if(1.0 / 3));
  EXPECT_LT(heap.collection_progress(), 0.05);
  // `incremental` starts in debt, and skips its first collections.
  EXPECT_EQ(heap.live() == 0, GetParam().collector != "incremental");
}

TEST_P(Idle, CollectIfRefusesWhatIsNotAFraction) {
  for (const double fraction : {-0.1, 33.0, std::nan("")}) {
    EXPECT_THAT([&] { heap.collect_if(fraction); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("from 0 to 1")));
  }
}

TEST_P(Idle, BringsACollectionForwardOnlyPastTheThreshold) {
  StrictHeap idler{config("idle_threshold=50%")};
  std::vector<Ref<Node>> kept{make_list(idler, 20'000)};  // A tiny heap waits for no threshold.
  idler.collect();
  const auto grow_and_idle = [&](double progress) {
    while (idler.collection_progress() < progress) kept.push_back(idler.make<Node>());
    idler.idle(1h);
    return idler.collection_progress();
  };
  EXPECT_GT(grow_and_idle(0.4), 0.35);
  EXPECT_LT(grow_and_idle(0.6), 0.05);
}

TEST_P(Idle, StartsNoPauseAfterItsDeadline) {
  heap.disable();
  make_ring(heap, scaled(400'000, 50));
  heap.enable();
  auto deadline = std::chrono::steady_clock::now();
  int late = 0;
  heap.on_pause([&](const PauseEvent& event) { late += event.start + event.duration > deadline; });
  for (bool more = true; more; late = 0) {
    deadline = std::chrono::steady_clock::now() + 200us;
    more = heap.idle(deadline);
    ASSERT_LE(late, 1);
  }
  EXPECT_GT(heap.stats().pauses, 0);
  heap.on_pause(nullptr);
}

TEST(BoundedIdle, SearchesTheWholeHeapOnlyOnceItIsQuiet) {
  StrictHeap heap;
  const Ref<Node> kept = make_ring(heap, 50'000);
  Ref<Node> doomed = make_ring(heap, 50'000);
  settle(heap);
  doomed = nullptr;
  const std::uint64_t surveys = heap.stats().full_surveys;
  for (int frame = 0; frame != 50; ++frame) {
    litter(heap, 100);
    EXPECT_TRUE(heap.idle(1h));
  }
  EXPECT_EQ(heap.stats().full_surveys, surveys);
  EXPECT_FALSE(heap.idle(1h));
  EXPECT_EQ(heap.live(), 50'000);
  EXPECT_EQ(heap.next_idle_work(), std::nullopt);
}

TEST(BoundedIdle, TakesTheWorkOutOfTheFramesAndGivesItBackIfIdleTimeEnds) {
  StrictHeap heap;
  for (int frame = 0; frame != 100; ++frame) {
    {
      const PhaseScope scope{heap, "frame"};
      litter(heap, 1000);
    }
    heap.idle(1h);
  }
  EXPECT_LT(heap.phases().at(0).work, heap.stats().work / 20);
  litter(heap, 200'000);
  EXPECT_LT(heap.stats().committed_bytes, 4 * mebibyte);
}

TEST_P(Phases, CountRunsWithOneCollectionAndWithSeveral) {
  {
    const PhaseScope outer{heap, "session"};
    for (const int collections : {0, 1, 1, 2, 5}) {
      const PhaseScope inner{heap, std::string{"com"} + "mand"};
      for (int done = 0; done != collections; ++done) heap.collect();
      heap.make<Leaf>();
      heap.trim();
    }
  }
  const auto row = [&](std::size_t index) {
    const PhaseStats phase = heap.phases().at(index);
    return std::tuple{phase.name, phase.runs, phase.with_one, phase.with_several,
                      phase.collections_in_several};
  };
  EXPECT_THAT(row(0), testing::FieldsAre("command", 5, 2, 2, 7));
  EXPECT_THAT(row(1), testing::FieldsAre("session", 1, 0, 1, 9));
  EXPECT_EQ(heap.phases().at(1).total_pause, heap.stats().total_pause);
  EXPECT_EQ(heap.idle_delay(), 1s + 10 * (heap.stats().collection_time / 9));
}

TEST_P(Phases, ThatAreCriticalHoldPausesAndCallbacksUntilTheOutermostEnds) {
  bool called = false;
  Weak<Leaf> weak;
  {
    const PhaseScope outer{heap, "frame", Latency::critical};
    weak = Weak{heap.make<Leaf>(), [&] { called = true; }};
    {
      const PhaseScope inner{heap, "draw", Latency::critical};
    }
    litter(heap, 20'000);
    heap.safepoint();
    EXPECT_FALSE(called);
  }
  EXPECT_EQ(heap.stats().pauses, 0);
  heap.safepoint();
  EXPECT_EQ(heap.stats().pauses, 1);
  settle(heap);
  EXPECT_TRUE(called);
}

TEST_P(Phases, ThatAreCriticalBoundMemoryThoughTheHostNeverIdles) {
  for (const std::size_t cycles_per_phase : {std::size_t{100}, std::size_t{200'000}}) {
    StrictHeap tight{config("critical_allowance=1MiB, budget_floor=young")};
    std::size_t most = 0;
    for (std::size_t made = 0; made != 200'000;) {
      const PhaseScope scope{tight, "frame", Latency::critical};
      for (const std::size_t end = made + cycles_per_phase; made != end; made += 100) {
        litter(tight, 100);
        most = std::max(most, tight.stats().live_bytes);
      }
    }
    EXPECT_GT(most, mebibyte * 9 / 10);
    EXPECT_LT(most, 3 * mebibyte);
  }
}

TEST_P(Phases, ThatAreCriticalYieldToTheLimitAndToExplicitCalls) {
  StrictHeap limited{config("memory_limit=1MiB, critical_allowance=all")};
  const PhaseScope scope{limited, "frame", Latency::critical};
  litter(limited, 100);
  EXPECT_EQ(limited.collect(), 200);
  EXPECT_NO_THROW(litter(limited, 100'000));
}

}  // namespace
}  // namespace cyclegc::test
