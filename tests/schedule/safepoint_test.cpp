#include <stdexcept>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

using namespace std::chrono_literals;

CYCLEGC_SUITE(Collecting);

// Enough garbage to pass any collector's trigger several times.
constexpr std::size_t plenty = 10'000;

TEST_P(Collecting, IsCompleteAndExactWhateverIsUnderWay) {
  const Ref<Node> kept = make_ring(heap, 100);
  for (int steps = 0; steps != 40; ++steps) {
    make_ring(heap, 100)->other = make_list(heap, 100);
    for (int step = 0; step != steps; ++step) heap.step();
    const std::uint64_t before = heap.live();
    ASSERT_EQ(heap.collect(), before - 100);
    ASSERT_EQ(heap.live(), 100);
  }
}

TEST_P(Collecting, HappensByItselfAsTheProgramAllocates) {
  litter(heap, 3 * plenty);
  EXPECT_LT(heap.live(), plenty);
}

TEST_P(Collecting, OfAGenerationFreesYoungGarbageAndNothingLive) {
  heap.disable();
  const Ref<Node> kept = make_ring(heap, 10);
  heap.collect();
  for (const int generation : {0, 2}) {
    litter(heap, 50);
    EXPECT_EQ(heap.collect(generation), 100);
  }
  // `incremental` spends its first call on the mark.
  litter(heap, 50);
  EXPECT_EQ(heap.collect(1) + heap.collect(1), 100);
  EXPECT_EQ(heap.live(), 10);
}

TEST_P(Collecting, RefusesAGenerationThatDoesNotExist) {
  EXPECT_THROW(heap.collect(-1), std::invalid_argument);
  EXPECT_THAT([&] { heap.collect(3); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("0, 1 and 2")));
}

TEST_P(Collecting, StepsOnceThoughTheDeadlineHasPassed) {
  heap.step(std::chrono::steady_clock::now() - 1h);
  EXPECT_EQ(heap.stats().pauses, 1);
  EXPECT_FALSE(heap.step(std::chrono::steady_clock::time_point::max()));
}

TEST_P(Collecting, WhenIdleUsesNoTimeThatItDoesNotHaveOrNeed) {
  StrictHeap manual{config("safepoint=manual, stress=off")};
  litter(manual, plenty);
  EXPECT_TRUE(manual.idle(0ns));
  EXPECT_TRUE(manual.idle(-1h));
  EXPECT_EQ(manual.stats().pauses, 0);

  EXPECT_FALSE(manual.idle(std::chrono::nanoseconds::max()));
  const std::uint64_t pauses = manual.stats().pauses;
  EXPECT_GT(pauses, 0);
  EXPECT_FALSE(manual.idle(1h));
  EXPECT_EQ(manual.stats().pauses, pauses);
}

TEST_P(Collecting, StopsWhileDisabledExceptOnRequest) {
  heap.disable();
  EXPECT_FALSE(heap.enabled());
  litter(heap, plenty);
  heap.safepoint();
  EXPECT_EQ(heap.stats().pauses, 0);
  EXPECT_EQ(heap.collect(), 2 * plenty);

  litter(heap, plenty);
  heap.enable();
  EXPECT_EQ(heap.stats().pauses, 2);
}

TEST_P(Collecting, IsNotNeededForLongListsToDieWhileDisabled) {
  heap.disable();
  for (int round = 0; round != 20; ++round) make_list(heap, plenty);
  EXPECT_LT(heap.live(), 2 * plenty);
}

TEST_P(Collecting, WaitsForTheOutermostNoCollectScope) {
  bool called = false;
  Weak<Leaf> weak;
  {
    const NoCollectScope outer{heap};
    weak = Weak{heap.make<Leaf>(), [&] { called = true; }};
    {
      const NoCollectScope inner{heap};
    }
    litter(heap, plenty);
    EXPECT_EQ(heap.collect(), 0);
    EXPECT_FALSE(heap.step() || heap.idle(1h));
    heap.safepoint();
    EXPECT_EQ(heap.stats().pauses, 0);
    EXPECT_FALSE(called);
  }
  heap.safepoint();
  EXPECT_EQ(heap.live(), 0);
  EXPECT_TRUE(called);
}

TEST_P(Collecting, WaitsForASafePointWhenTheyAreManual) {
  StrictHeap manual{config("safepoint=manual")};
  bool called = false;
  const Weak weak{manual.make<Leaf>(), [&] { called = true; }};
  litter(manual, plenty);
  EXPECT_EQ(manual.stats().pauses, 0);
  EXPECT_FALSE(called);
  manual.safepoint();
  EXPECT_EQ(manual.stats().pauses, 1);
  EXPECT_TRUE(called);
}

TEST_P(Collecting, NeverTracesAContainerThatADestructorInterrupted) {
  struct Dictionary : Object {
    std::map<int, Ref<Mortal>> entries;
    bool clearing = false;
    void trace(Visitor& visit) {
      EXPECT_FALSE(clearing);
      visit(entries);
    }
  };
  StrictHeap second{config()};
  const Ref<Dictionary> dictionary = heap.make<Dictionary>();
  for (int key = 0; key != 10; ++key) {
    Ref<Mortal> value = (key % 2 == 0 ? heap : second).make<Mortal>();
    value->on_destroy = value->on_finalize = [&](Mortal&) {
      litter(heap, 500);
      heap.step();
      EXPECT_EQ(heap.collect(), 0);
    };
    dictionary->entries[key] = std::move(value);
  }
  dictionary->clearing = true;
  dictionary->entries.clear();
  dictionary->clearing = false;
  heap.safepoint();
  EXPECT_EQ(heap.live(), 1);
}

TEST_P(Collecting, UnderStressPausesAtEveryAllocation) {
  const Ref<Node> list = make_list(heap, 20);
  EXPECT_EQ(heap.stats().pauses, GetParam().stress ? 20 : 0);
}

TEST_P(Collecting, UnderStressLooksForCyclesAtEverySafePoint) {
  // With no stress, a large live heap puts `incremental` in debt, and a threshold of 0 stops it.
  StrictHeap stressed{config("stress=on, threshold0=0")};
  stressed.disable();
  const Ref<Node> list = make_list(stressed, 1000);
  stressed.enable();
  const std::uint64_t before = stressed.stats().collections;
  for (int round = 0; round != 100; ++round) {
    static_cast<void>(stressed.make<Leaf>());
    static_cast<void>(stressed.try_make<Node>());
    stressed.safepoint();
  }
  EXPECT_EQ(stressed.stats().collections - before, 300);
}

TEST(Stress, TakesTheSmallestSlices) {
  StrictHeap heap{Config::parse("stress=on, pause_target=1s")};
  make_ring(heap, 2000);
  litter(heap, 2000);
  settle(heap);
  EXPECT_EQ(heap.live(), 0);
  EXPECT_GT(heap.stats().surveys, 0);
  EXPECT_LT(heap.stats().max_pause_work, 200);
}

}  // namespace
}  // namespace cyclegc::test
