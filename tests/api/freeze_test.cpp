#include <stdexcept>

#include "memory/segment.hpp"
#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

CYCLEGC_SUITE(Freezing);

TEST_P(Freezing, HidesObjectsFromCollectionUntilUnfrozen) {
  Ref<Node> ring = make_ring(heap, 100);
  heap.freeze();
  heap.freeze();
  ring = nullptr;
  std::uint64_t examined = 0;
  heap.on_pause([&](const PauseEvent& event) { examined += event.examined; });
  settle(heap);
  EXPECT_EQ(heap.collect(), 0);
  EXPECT_EQ(examined, 0);
  heap.unfreeze();
  heap.unfreeze();
  EXPECT_EQ(heap.collect(), 100);
}

TEST_P(Freezing, LetsObjectsDieByCountAndHoldNewOnes) {
  Ref<Node> frozen = heap.make<Node>();
  const Weak weak = frozen;
  heap.freeze();
  frozen->next = make_ring(heap);
  EXPECT_EQ(heap.collect(), 0);
  frozen = nullptr;
  EXPECT_TRUE(weak.expired());
  EXPECT_EQ(heap.collect(), 2);
}

TEST_P(Freezing, AgainVisitsOnlyWhatIsNewOrReused) {
  const Ref<Node> first = make_list(heap, 3);
  heap.freeze();
  const detail::Page& frozen_page = detail::page_of(first.get());
  Ref<Node> ring = make_ring(heap);
  EXPECT_TRUE(frozen_page.is_frozen);
  EXPECT_FALSE(detail::page_of(ring.get()).is_frozen);
  first->next = nullptr;
  Ref<Node> large_ring = make_ring(heap, 3000);  // Some take the cells just freed.
  heap.freeze();
  ring = large_ring = nullptr;
  EXPECT_EQ(heap.collect(), 0);
  heap.unfreeze();
  EXPECT_EQ(heap.collect(), 3002);
}

TEST(Unfreezing, MakesObjectsOldUnderTheCPythonCollectors) {
  for (const char* const options : {"collector=generational", "collector=incremental"}) {
    StrictHeap heap{Config::parse(options)};
    Ref<Node> ring = make_ring(heap, 3000);
    heap.freeze();
    ring = nullptr;
    heap.unfreeze();
    EXPECT_EQ(heap.collection_progress(), 0);
    EXPECT_EQ(heap.collect(0), 0);
    EXPECT_EQ(heap.collect(), 3000);
  }
}

TEST_P(Freezing, KeepsWeakMapsWorking) {
  WeakMap<Leaf, Ref<Leaf>> map{heap};
  Ref<Leaf> old_key = heap.make<Leaf>();
  map[old_key] = old_key;
  heap.freeze();
  Ref<Leaf> new_key = heap.make<Leaf>();
  map[new_key] = new_key;
  EXPECT_EQ(heap.collect(), 0);
  old_key = new_key = nullptr;
  EXPECT_EQ(heap.collect(), 1);
  heap.unfreeze();
  EXPECT_EQ(heap.collect(), 1);
}

TEST_P(Freezing, IsSafeWhateverIsUnderWay) {
  const Ref<Node> kept = make_ring(heap, 50);
  for (int steps = 0; steps != 40; ++steps) {
    make_ring<Mortal>(heap, 50);
    for (int step = 0; step != steps; ++step) heap.step();
    heap.freeze();
    litter(heap, 5);
    heap.unfreeze();
    heap.collect();
    ASSERT_EQ(heap.live(), 50);
  }
}

TEST_P(Freezing, IsRefusedWhereNothingMayCollect) {
  heap.make<Mortal>()->on_finalize = [&](Mortal&) {
    EXPECT_THROW(heap.immortalize(), std::logic_error);
  };
  const NoCollectScope scope{heap};
  EXPECT_THROW(heap.freeze(), std::logic_error);
  EXPECT_THROW(heap.unfreeze(), std::logic_error);
}

TEST_P(Freezing, AnImmortalIgnoresItsCountAndKeepsWhatItHolds) {
  Node* const node = heap.make<Node>().detach();
  make_immortal(*node);
  node->next = make_ring(heap);
  const std::uint32_t count = use_count(*node);
  for (int extra = 0; extra != 3; ++extra) release(*node);
  heap.freeze();
  heap.unfreeze();
  EXPECT_EQ(heap.collect(), 0);
  EXPECT_EQ(Weak{Ref{node}}.lock().get(), node);
  EXPECT_EQ(use_count(*node), count);
  node->next = nullptr;
  EXPECT_EQ(heap.collect(), 2);
}

TEST_P(Freezing, AnObjectMayBecomeImmortalInItsFinalizerOrMidCollection) {
  heap.on_held_at_exit([](auto) {});
  make_ring<Mortal>(heap, 2)->on_finalize = [](Mortal& self) { make_immortal(self); };
  heap.make<Mortal>()->on_finalize = [](Mortal& self) { make_immortal(self); };
  for (int steps = 0; steps != 30; ++steps) {
    const Ref<Node> ring = make_ring(heap, 10);
    for (int step = 0; step != steps; ++step) heap.step();
    make_immortal(*ring);
  }
  settle(heap);
  heap.collect();
  EXPECT_EQ(heap.stats().freed_objects, 0);
}

TEST_P(Freezing, ACountThatOverflowsMakesAnImmortal) {
  const Ref<Node> node = heap.make<Node>();
  detail::header(*node).count = INT32_MAX;
  EXPECT_FALSE(is_immortal(*node));
  node->next = node;
  node->next = nullptr;
  EXPECT_TRUE(is_immortal(*node));
  EXPECT_EQ(heap.collect(), 0);
}

}  // namespace
}  // namespace cyclegc::test
