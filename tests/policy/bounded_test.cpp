#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <list>
#include <set>

#include "policy/shapes.hpp"
#include "support/scale.hpp"

namespace cyclegc::test {
namespace {

constexpr std::size_t shrink = 50;

// The default pause target, in units of work, and the most by which a slice may pass it.
constexpr std::uint64_t slice = 8333;
constexpr std::uint64_t most_work = slice * 3 / 2;

struct Holder : Object {
  std::vector<Ref<Object>> items;
  void trace(auto& visit) { visit(items); }
};

void finish(Heap& heap) {
  while (heap.step()) {
  }
}

// Allocates, with no call to the collector, until `done` or for `steps`.
template <class Done>
bool churn_until(Heap& heap, std::size_t steps, Done done) {
  for (std::size_t step = 0; step != steps; ++step) {
    make_ring<Item>(heap, 2);
    if (step % 1024 == 0 && done()) return true;
  }
  return false;
}

TEST(Bounded, WorkPerSliceIsTheSameWhateverTheLiveHeap) {
  std::vector<std::uint64_t> most;
  for (const std::size_t live :
       {std::size_t{100'000}, scaled(4'000'000, shrink), scaled(40'000'000, shrink)}) {
    Heap heap;
    const Ref<Item> list = make_list<Item>(heap, live);
    churn_until(heap, 100'000, [] { return false; });
    finish(heap);
    EXPECT_EQ(heap.stats().live_objects, live);
    EXPECT_GE(heap.stats().full_surveys, 1U);
    most.push_back(heap.stats().max_pause_work);
  }
  EXPECT_LE(std::ranges::max(most), most_work);
  EXPECT_LE(std::ranges::max(most) - std::ranges::min(most), slice / 8);
}

TEST(Bounded, ADroppedListOfTenMillionGoesInSlices) {
  Heap heap;
  make_list<Item>(heap, scaled(10'000'000, shrink));
  EXPECT_TRUE(churn_until(heap, 10'000'000, [&] { return heap.stats().live_objects < 50'000; }));
  EXPECT_LE(heap.stats().max_pause_work, most_work);
}

TEST(Bounded, ADeadRingOfTenMillionIsFoundInAHeapThatHasStoppedGrowing) {
  constexpr std::size_t length = scaled(10'000'000, shrink);
  Heap heap;
  Ref<Item> ring = make_ring<Item>(heap, length);
  finish(heap);
  ring = nullptr;
  EXPECT_TRUE(churn_until(heap, 4 * length + 2'000'000,
                          [&] { return heap.stats().live_objects < 50'000; }));
  EXPECT_LE(heap.stats().max_pause_work, most_work);
}

TEST(Bounded, AGrowingHeapCostsLinearWork) {
  for (const std::size_t live : {scaled(1'000'000, shrink), scaled(10'000'000, shrink)}) {
    Heap heap;
    const Ref<Item> list = make_list<Item>(heap, live);
    EXPECT_LT(heap.stats().work, 30 * live);
  }
}

TEST(Bounded, SmallCyclesNeedNoSurveyHoweverOldTheyGet) {
  Heap heap;
  std::vector<Ref<Item>> window(100'000);
  for (Ref<Item>& pair : window) pair = make_ring<Item>(heap, 2);
  finish(heap);
  const std::uint64_t surveys = heap.stats().surveys;
  std::uint64_t most = 0;
  for (std::size_t step = 0; step != 5 * window.size(); ++step) {
    window[step % window.size()] = make_ring<Item>(heap, 2);
    if (step % 256 == 0) most = std::max(most, heap.stats().live_objects);
  }
  EXPECT_EQ(heap.stats().surveys, surveys);
  EXPECT_LT(most, 2 * window.size() * 12 / 10);
}

TEST(Bounded, CyclesThatPointIntoAGrowingLiveGraphKeepSlicesFlat) {
  struct Tethered : Item {
    Ref<Item> tether;
    void trace(Visitor& visit) { visit(next, tether); }
  };
  Heap heap;
  Ref<Item> graph;
  constexpr std::size_t steps = scaled(2'000'000, shrink);
  for (std::size_t step = 0; step != steps; ++step) {
    Ref<Item> grown = heap.make<Item>();
    grown->next = std::exchange(graph, grown);
    const Ref<Tethered> garbage = heap.make<Tethered>();
    garbage->next = garbage;
    garbage->tether = graph;
  }
  EXPECT_LE(heap.stats().max_pause_work, most_work);
  EXPECT_LT(heap.stats().live_objects, steps * 3 / 2 + 200'000);
}

struct Owner : Item {
  static constexpr std::ptrdiff_t bytes = 1 << 20;
  explicit Owner(Heap& owner) : heap(owner) { heap.adjust_external(bytes); }
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  ~Owner() { heap.adjust_external(-bytes); }
  Heap& heap;
};

TEST(Bounded, CyclesThatOwnExternalMemoryStayWithinABoundInBytes) {
  Heap heap;
  const Ref<Item> live = make_list<Item>(heap, scaled(1'000'000, shrink));
  std::size_t most = 0;
  for (int step = 0; step != 20'000; ++step) {
    const Ref<Item> first = heap.make<Owner>(heap);
    first->next = heap.make<Owner>(heap);
    first->next->next = first;
    most = std::max(most, heap.stats().external_bytes);
  }
  EXPECT_LE(most, std::size_t{8} << 20);
}

TEST(Bounded, SlicesLengthenWhenGarbageTooLargeForTrialsOutrunsTheSurvey) {
  Heap heap;
  const Ref<Item> live = make_list<Item>(heap, scaled(1'000'000, shrink));
  const PauseRecord pauses{heap};
  std::size_t most = 0;
  for (int step = 0; step != 100; ++step) {
    const Ref<Item> ring = make_ring<Item>(heap, 2000);
    for (int owned = 0; owned != 100; ++owned) {
      const Ref<Item> owner = heap.make<Owner>(heap);
      owner->next = std::exchange(ring->next, owner);
    }
    most = std::max(most, heap.stats().external_bytes);
  }
  EXPECT_LT(most, std::size_t{1200} << 20);  // Of 10,000 MiB, with 100 MiB live.
  EXPECT_GT(std::ranges::count(pauses, PauseReason::memory_pressure, &PauseEvent::reason), 0);
}

TEST(Bounded, OneHugeAllocationEarnsNoLongSlice) {
  Heap heap;
  const Ref<Item> live = make_list<Item>(heap, 1'000'000);
  heap.adjust_external(std::ptrdiff_t{8} << 30);
  churn_until(heap, 200'000, [] { return false; });
  EXPECT_LE(heap.stats().max_pause_work, most_work);
}

TEST(Bounded, ALargeLiveStandardVectorIsTracedInSlices) {
  Heap heap;
  const Ref<Holder> holder = heap.make<Holder>();
  for (std::size_t made = 0; made != scaled(2'000'000, shrink); ++made) {
    holder->items.emplace_back(heap.make<Item>());
  }
  finish(heap);
  EXPECT_EQ(heap.stats().live_objects, holder->items.size() + 1);
  EXPECT_LE(heap.stats().max_pause_work, most_work);
}

Ref<Holder> make_holder_ring(Heap& heap, std::size_t length) {
  Ref<Holder> first = heap.make<Holder>();
  Ref<Holder> last = first;
  for (std::size_t made = 1; made != length; ++made) {
    Ref<Holder> next = heap.make<Holder>();
    next->items.emplace_back(std::exchange(last, next));
  }
  first->items.emplace_back(last);
  return first;
}

TEST(Bounded, SmallAndMediumStructuresInStandardContainersMeetTheBound) {
  Heap heap;
  for (std::size_t step = 0; step != scaled(20'000, shrink); ++step)
    make_holder_ring(heap, 1 + step % 500);
  finish(heap);
  EXPECT_EQ(heap.stats().live_objects, 0U);
  EXPECT_LE(heap.stats().max_pause_work, most_work);
}

TEST(Bounded, ManyWeakReferencesEntriesAndFinalizersGoInSlices) {
  struct Mortal : Item {
    void finalize() { next.reset(); }
  };
  constexpr std::size_t count = scaled(200'000, shrink);
  Heap heap;
  WeakMap<Item, Ref<Item>> one_map{heap};
  std::vector<WeakMap<Item, int>> many_maps;
  std::vector<Weak<Item>> watchers;
  std::size_t calls = 0;
  Ref<Item> hub = make_ring<Item>(heap, 1);
  for (std::size_t made = 0; made != count; ++made) {
    const Ref<Item> mortal = heap.make<Mortal>();
    mortal->next = std::exchange(hub->next, mortal);
    one_map[mortal] = mortal;
    many_maps.emplace_back(heap)[hub] = 1;
    watchers.emplace_back(hub, [&] { ++calls; });
  }
  finish(heap);
  hub = nullptr;
  finish(heap);
  EXPECT_EQ(heap.stats().live_objects, 0U);
  EXPECT_EQ(calls, count);
  EXPECT_LE(heap.stats().max_pause_work, most_work);
}

std::set<std::pair<PauseReason, std::string_view>> overruns(const PauseRecord& pauses) {
  std::set<std::pair<PauseReason, std::string_view>> found;
  for (const PauseEvent& pause : pauses) {
    if (pause.reason < PauseReason::large_object) {
      EXPECT_LE(pause.work, 3 * slice);
    } else {
      found.emplace(pause.reason, pause.culprit.substr(pause.culprit.rfind(':') + 1));
    }
  }
  return found;
}

TEST(Overrun, ALargeDeadStructureInStandardContainersIsNamed) {
  Heap heap;
  const PauseRecord pauses{heap};
  make_holder_ring(heap, 20'000);
  finish(heap);
  EXPECT_EQ(overruns(pauses),
            (std::set{std::pair{PauseReason::doubtful_structure, std::string_view{"Holder"}}}));
  EXPECT_EQ(heap.stats().largest_doubtful, 20'000U);
  EXPECT_TRUE(heap.stats().largest_doubtful_type.ends_with("Holder"));
  EXPECT_EQ(heap.stats().live_objects, 0U);
}

TEST(Overrun, APromiseThatAContainerStaysPutAvoidsThat) {
  struct Fixed : Object {
    std::vector<Ref<Fixed>> items;
    void trace(Visitor& visit) { visit.fixed(items); }
  };
  Heap heap;
  {
    const Ref<Fixed> hub = heap.make<Fixed>();
    for (int made = 0; made != 20'000; ++made) {
      hub->items.emplace_back(heap.make<Fixed>())->items.push_back(hub);
    }
  }
  finish(heap);
  EXPECT_EQ(heap.stats().live_objects, 0U);
  EXPECT_EQ(heap.stats().largest_doubtful, 0U);
  EXPECT_LE(heap.stats().max_pause_work, most_work);
}

TEST(Overrun, ALargeContainerOfNodesIsNamed) {
  struct Linked : Object {
    std::list<Ref<Item>> items;
    void trace(Visitor& visit) { visit(items); }
  };
  Heap heap;
  const Ref<Linked> linked = heap.make<Linked>();
  for (int made = 0; made != 20'000; ++made) linked->items.push_back(heap.make<Item>());
  const PauseRecord pauses{heap};
  finish(heap);
  EXPECT_EQ(overruns(pauses),
            (std::set{std::pair{PauseReason::large_object, std::string_view{"Linked"}}}));
}

TEST(Overrun, ADestructorThatFreesAGreatManyIsNamed) {
  Heap heap;
  Ref<Holder> holder = heap.make<Holder>();
  for (int made = 0; made != 20'000; ++made) holder->items.emplace_back(heap.make<Item>());
  const PauseRecord pauses{heap};
  holder = nullptr;
  EXPECT_EQ(overruns(pauses),
            (std::set{std::pair{PauseReason::large_destructor, std::string_view{"Holder"}}}));
}

TEST(Bounded, RunsRepeatExactly) {
  const auto run = [] {
    Heap heap;
    std::vector<Ref<Item>> window(1000);
    for (std::size_t step = 0; step != 20'000; ++step) {
      window[step * step % window.size()] = make_ring<Item>(heap, 1 + step % 97 * (step % 7));
    }
    const Stats stats = heap.stats();
    return std::array{stats.pauses, stats.work, stats.freed_objects, stats.surveys};
  };
  EXPECT_EQ(run(), run());
}

TEST(Bounded, ThePauseTargetSetsTheSlice) {
  Heap heap{Config::parse("pause_target=10us")};
  make_ring<Item>(heap, 100'000);
  finish(heap);
  EXPECT_EQ(heap.stats().live_objects, 0U);
  EXPECT_LE(heap.stats().max_pause_work, most_work / 8);
}

TEST(Bounded, MoreMemoryBuysLessWork) {
  const auto run = [](const char* options) {
    Heap heap{Config::parse(options)};
    // Each ring leads to much that is alive, so only a survey of pages finds it cheaply.
    const Ref<Node> live = make_list(heap, 600'000);
    std::array<Ref<Node>, 100> rings;
    for (std::size_t step = 0; step != 600; ++step) {
      Ref<Node> ring = make_ring(heap, 10'000);
      ring->other = live;
      rings[step * 37 % 101 % rings.size()] = std::move(ring);
    }
    return heap.stats();
  };
  if (slow_build) GTEST_SKIP() << "needs a heap well above the least headroom";
  const Stats tight = run("memory_overhead=25%");
  const Stats loose = run("memory_overhead=200%");
  EXPECT_LT(tight.committed_bytes, loose.committed_bytes);
  EXPECT_GT(tight.work, loose.work);
}

TEST(Bounded, ALargeDeadStructureCostsTheSameWhateverTheLiveHeap) {
  const auto work_beside = [](std::size_t live) {
    Heap heap;
    const Ref<Item> list = make_list<Item>(heap, live);
    heap.collect();
    const Stats before = heap.stats();
    for (int round = 0; round != 20; ++round) make_ring<Item>(heap, 50'000);
    EXPECT_LT(heap.stats().live_objects, live + 4 * 50'000);
    EXPECT_EQ(heap.stats().full_surveys, before.full_surveys);
    return heap.stats().work - before.work;
  };
  const std::uint64_t small = work_beside(400'000);
  EXPECT_LT(work_beside(scaled(4'000'000, 5)), small + small / 4);
}

TEST(Bounded, AHeapThatOnlyGrowsIsMostlySpared) {
  constexpr std::size_t length = scaled(10'000'000, 5);
  Heap heap;
  std::uint64_t examined = 0;
  heap.on_pause([&](const PauseEvent& pause) { examined += pause.examined; });
  const Ref<Item> list = make_list<Item>(heap, length);
  heap.on_pause(nullptr);
  EXPECT_LT(examined, 2 * length);
}

TEST(Bounded, ATinyHeapStaysTinyWhenItsGarbageLeadsToAllThatIsAlive) {
  Heap heap;
  const Ref<Node> live = make_ring(heap, 1000);
  std::size_t most = 0;
  for (int round = 0; round != 5000; ++round) {
    make_ring(heap, 30)->other = live;
    most = std::max(most, heap.stats().live_bytes);
  }
  EXPECT_LT(most, 160U << 10);
}

TEST(Bounded, GarbageInStandardContainersDoesNotPileUp) {
  constexpr std::size_t length = 100'000;
  Heap heap;
  const Ref<Item> live = make_list<Item>(heap, 4 * length);
  std::size_t most = 0;
  for (int round = 0; round != 20; ++round) {
    const Ref<Holder> first = heap.make<Holder>();
    Ref<Holder> last = first;
    for (std::size_t index = 1; index != length; ++index) {
      const Ref<Holder> before = std::exchange(last, heap.make<Holder>());
      before->items.emplace_back(last);
    }
    last->items.emplace_back(first);
    most = std::max(most, heap.stats().live_objects);
  }
  EXPECT_LE(most, 7 * length);
}

TEST(Bounded, AnIdleHeapWithNothingToDoNeverPauses) {
  Heap heap;
  const Ref<Item> live = make_ring<Item>(heap, 1000);
  make_ring<Item>(heap, 5000);
  while (heap.idle(std::chrono::milliseconds{1})) {
  }
  EXPECT_EQ(heap.stats().live_objects, 1000U);
  const PauseRecord pauses{heap};
  EXPECT_FALSE(heap.idle(std::chrono::seconds{10}));
  EXPECT_TRUE(pauses.empty());
}

}  // namespace
}  // namespace cyclegc::test
