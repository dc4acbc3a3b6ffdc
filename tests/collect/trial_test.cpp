#include <gtest/gtest.h>

#include <stdexcept>

#include "policy/shapes.hpp"
#include "support/mapping_limit.hpp"
#include "support/puppet.hpp"

namespace cyclegc::test {
namespace {

struct Spoke : Object {
  Ref<Spoke> hub;
  Ref<Spoke> next;
  void trace(auto& visit) { visit(hub, next); }
};

TrialCounters try_young_list(Puppet& puppet) {
  const PauseRecord pauses{puppet.heap};
  puppet.pause([](Collector& collector) { collector.condemn(collector.trial(young_list)); });
  return pauses.at(0).trial;
}

TEST(Trial, SurvivorsInOrderAreNeverMoved) {
  Puppet puppet{{.lists = true}};
  const Ref<Item> first = puppet.heap.make<Item>();
  Item* last = first.get();
  for (int made = 1; made != 100; ++made) last = (last->next = puppet.heap.make<Item>()).get();
  const TrialCounters counters = try_young_list(puppet);
  EXPECT_EQ(counters.scanned, 100U);
  EXPECT_EQ(counters.moved, 0U);
  EXPECT_EQ(counters.movedback, 0U);
}

TEST(Trial, SurvivorsOutOfOrderAreMovedBackOnceAndThenStayInOrder) {
  Puppet puppet{{.lists = true}};
  const Ref<Item> newest = make_list<Item>(puppet.heap, 100);
  make_ring<Item>(puppet.heap, 7);
  const TrialCounters first = try_young_list(puppet);
  EXPECT_EQ(first.scanned, 107U + 99U);
  EXPECT_EQ(first.moved, 99U + 7U);
  EXPECT_EQ(first.movedback, 99U);

  const TrialCounters second = try_young_list(puppet);
  EXPECT_EQ(second.scanned, 100U);
  EXPECT_EQ(second.moved, 0U);
}

TEST(Trial, AProofLapsesOnceTheProgramHasRun) {
  Puppet puppet{{.lists = true}};
  const Weak<Item> weak = make_ring<Item>(puppet.heap, 2);
  std::optional<Garbage> proof;
  puppet.pause([&](Collector& collector) { proof.emplace(collector.trial(young_list)); });
  ASSERT_EQ(proof->dead, 2U);
  const Ref<Item> fetched = weak.lock();
  puppet.pause([&](Collector& collector) { collector.condemn(std::move(*proof)); });
  EXPECT_EQ(fetched->next->next, fetched);
}

TEST(Trial, AListOutOfRangeIsRefused) {
  Puppet puppet{{.lists = true}};
  puppet.pause([](Collector& collector) {
    EXPECT_THROW(static_cast<void>(collector.trial(List{list_count})), std::out_of_range);
  });
}

TEST(Trial, CapsStopTheSearchAndKeepEverything) {
  Puppet puppet;
  Ref<Item> ring = make_ring<Item>(puppet.heap, 1000);
  puppet.survey();
  ring = nullptr;
  puppet.pause([](Collector& collector) {
    const Garbage garbage = collector.trial_of_notes(NoteKind::dropped, {.seeds = 8, .work = 100});
    EXPECT_TRUE(garbage.capped);
    EXPECT_LE(garbage.tried, 50U);
    EXPECT_EQ(garbage.dead, 0U);
  });
}

TEST(Tally, IsExactAroundEachCarryAndPastSixteenBits) {
  for (const char* const collector : {"collector=generational", "collector=bounded"}) {
    for (const int spokes : {30, 31, 32, 33, 63, 64, 65, 65'535, 65'536, 70'000}) {
      Heap heap{Config::parse(collector)};
      Ref<Spoke> hub = heap.make<Spoke>();
      for (int made = 0; made != spokes; ++made) {
        Ref<Spoke> spoke = heap.make<Spoke>();
        spoke->hub = hub;
        spoke->next = std::exchange(hub->next, spoke);
      }
      // Exactly one carry's worth of references from outside.
      std::vector<Ref<Spoke>> outside(32, hub);
      hub = nullptr;
      EXPECT_EQ(heap.collect(), 0U) << spokes;
      outside.clear();
      EXPECT_EQ(heap.collect(), static_cast<std::size_t>(spokes + 1)) << spokes;
    }
  }
}

TEST(Survey, OfRecentPagesLeavesOlderOnesAlone) {
  Puppet puppet;
  make_ring<Item>(puppet.heap, 40'000);
  const std::uint64_t since = puppet.core().clock() + 1;
  const Ref<Spoke> recent = puppet.heap.make<Spoke>();
  recent->next = puppet.heap.make<Spoke>();
  recent->next->next = recent->next;
  recent->next = nullptr;
  const PauseRecord pauses{puppet.heap};
  puppet.survey(since);
  EXPECT_EQ(puppet.heap.stats().freed_objects, 1U);
  EXPECT_LT(pauses.size(), 500U);  // Mostly the empty words of one page.
}

struct Watched : Node {
  static inline std::size_t traces = 0;
  void trace(auto& visit) {
    ++traces;
    Node::trace(visit);
  }
};

TEST(Survey, TracesOnceWhatTheProgramTouchedBeforeTheCount) {
  constexpr std::size_t length = 1000;
  Puppet puppet;
  const Ref<Watched> live = make_ring<Watched>(puppet.heap, length);
  make_ring(puppet.heap, 10);
  puppet.start_survey();
  while (puppet.phase() != detail::SlicedTrial::Phase::count) puppet.step_survey();
  note_move(*live);
  Watched::traces = 0;
  puppet.survey();
  EXPECT_EQ(Watched::traces, length);
  EXPECT_EQ(puppet.heap.stats().live_objects, length);
}

TEST(Survey, SurvivesItsPagesBeingFreedAndReusedAtEveryStage) {
  for (int slices = 0;; ++slices) {
    Puppet puppet{{.notes = true}};
    Ref<Item> chain = make_list<Item>(puppet.heap, 20'000);
    make_ring<Item>(puppet.heap, 100);
    puppet.start_survey();
    puppet.pause([&](Collector& collector) {
      for (int slice = 0; slice != slices; ++slice) collector.advance_survey(7001);
    });
    const bool ended = puppet.phase() == detail::SlicedTrial::Phase::idle;
    chain = nullptr;
    std::vector<Ref<Spoke>> reusers(20'000);
    for (Ref<Spoke>& spoke : reusers) {
      spoke = puppet.heap.make<Spoke>();
      spoke->hub = spoke;
    }
    puppet.pause([](Collector& collector) { collector.advance_survey(unlimited); });
    ASSERT_EQ(puppet.heap.stats().live_objects, 20'000U) << slices;
    if (ended) break;
  }
}

TEST(Survey, CollectIsExactAtEveryStageOfOne) {
  for (int steps = 0, running = 1; running != 0; ++steps) {
    Puppet puppet;
    Ref<Item> dropped_later = make_ring<Item>(puppet.heap, 3);
    const Ref<Item> kept = make_ring<Item>(puppet.heap, 2);
    make_ring<Item>(puppet.heap, 3);
    puppet.start_survey();
    for (int step = 0; step != steps && running != 0; ++step)
      running = puppet.step_survey() ? 1 : 0;
    dropped_later = nullptr;
    puppet.heap.collect();
    ASSERT_EQ(puppet.heap.stats().live_objects, 2U) << steps;
  }
}

TEST(Survey, MarksAWideGraphWithNoMemory) {
  struct Fan : Object {
    std::vector<Ref<Item>> chains;
    void trace(Visitor& visit) {
      for (Ref<Item>& chain : chains) visit(chain);
    }
  };
  Puppet puppet;
  const Ref<Fan> fan = puppet.heap.make<Fan>();
  for (int made = 0; made != 5000; ++made) fan->chains.push_back(make_list<Item>(puppet.heap, 3));
  make_ring<Item>(puppet.heap, 10);
  detail::os::limit_maps(0);
  const std::size_t freed = puppet.heap.collect();
  detail::os::limit_maps(-1);
  EXPECT_EQ(freed, 10U);
}

}  // namespace
}  // namespace cyclegc::test
