// Garbage that one heap's trial cannot see: behind untraced references, and through other heaps.

#include <gtest/gtest.h>

#include <functional>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

CYCLEGC_CALM_SUITE(HiddenChain);
CYCLEGC_CALM_SUITE(CrossHeap);

struct Link : Node {
  std::function<void()> callback;
};

// Each link is a cycle that holds the one before through a capture, and also through `other` if
// `is_also_traced`. Otherwise `other` is `live`.
void make_chain(Heap& heap, std::size_t length, const Ref<Node>& live, bool is_also_traced) {
  Ref<Link> previous;
  for (; length != 0; --length) {
    const Ref<Link> link = heap.make<Link>();
    link->next = heap.make<Node>();
    link->next->next = link;
    link->other = is_also_traced ? Ref<Node>{previous} : live;
    link->callback = [previous] {};
    previous = link;
  }
}

TEST_P(HiddenChain, CollectFinishesItInLinearWork) {
  heap.disable();
  const Ref<Node> live = make_ring(heap, 1000);
  for (const bool is_also_traced : {false, true}) {
    const auto measure_work = [&](std::size_t length) {
      make_chain(heap, length, live, is_also_traced);
      const std::uint64_t before = heap.stats().work;
      EXPECT_EQ(heap.collect(), 2 * length);
      return heap.stats().work - before;
    };
    measure_work(2);
    const std::uint64_t short_work = measure_work(scaled(10'000, 100));
    EXPECT_LT(measure_work(scaled(100'000, 100)), 11 * short_work);
  }
}

TEST_P(HiddenChain, SoDoesTheHeapsDestructor) {
  StrictHeap local{config()};
  local.disable();
  make_chain(local, 1000, nullptr, false);
  EXPECT_EQ(local.live(), 2000U);
}

TEST_P(HiddenChain, ALinkThatIsHeldKeepsTheRest) {
  heap.disable();
  Ref<Link> held;
  Ref<Link> previous;
  for (int index = 0; index != 20; ++index) {
    const Ref<Link> link = heap.make<Link>();
    link->next = link;
    link->callback = [previous] {};
    previous = link;
    if (index == 4) held = link;
  }
  previous = nullptr;
  EXPECT_EQ(heap.collect(), 15U);
  EXPECT_EQ(held->next, held);
}

TEST_P(HiddenChain, GarbageThatRefersToLiveObjectsNeedsNoSecondRound) {
  heap.disable();
  const Ref<Node> live = make_list(heap, 1000);
  make_ring(heap)->other = live;
  std::uint64_t examined = 0;
  heap.on_pause([&](const PauseEvent& pause) { examined += pause.examined; });
  EXPECT_EQ(heap.collect(), 2U);
  heap.on_pause(nullptr);
  EXPECT_EQ(examined, 1002U);
}

// A cycle of `length` objects in each heap.
Ref<Node> make_cross_cycle(Heap& first, Heap& second, std::size_t length) {
  Ref<Node> head = make_ring(first, length);
  const Ref<Node> peer = make_ring(second, length);
  head->other = peer;
  peer->next->other = head->next;
  return head;
}

TEST_P(CrossHeap, CollectOfEitherHeapFindsTheCycle) {
  StrictHeap other{config()};
  for (Heap* const collected : {&heap, &other}) {
    Ref<Node> held = make_cross_cycle(heap, other, 3000);
    collected->collect();
    EXPECT_EQ(heap.live() + other.live(), 6000U);
    held = nullptr;
    collected->collect();
    EXPECT_EQ(heap.live() + other.live(), 0U);
  }
}

TEST_P(CrossHeap, CyclesOfAnySizeGoWhileTheProgramRuns) {
  for (const std::size_t length : {1U, 5000U}) {
    StrictHeap first{config()};
    StrictHeap second{config()};
    std::size_t peak_bytes = 0;
    for (std::size_t made = 0; made < scaled(700'000, 50); made += length) {
      make_cross_cycle(first, second, length);
      if (made % 1000 == 0) peak_bytes = std::max(peak_bytes, first.stats().live_bytes);
    }
    EXPECT_LT(peak_bytes, 8U << 20) << length;
    if (length == 1 && GetParam().collector == "bounded") {
      EXPECT_LE(first.stats().max_pause_work, 8333U * 3 / 2);
    }
  }
}

TEST_P(CrossHeap, ObjectsDieInTheUsualOrder) {
  StrictHeap other{config()};
  Ref<Node> resurrected;
  int destroyed_count = 0;
  Weak<Node> weak;
  {
    const Ref<Mortal> mortal = other.make<Mortal>();
    mortal->next = heap.make<Node>();
    mortal->next->next = mortal;
    weak = mortal->next;
    mortal->on_finalize = [&](Mortal& self) {
      EXPECT_TRUE(weak.expired());
      resurrected = self.next;
    };
    mortal->on_destroy = [&](Mortal& self) { destroyed_count += self.next ? 100 : 1; };
  }
  heap.collect();
  ASSERT_NE(resurrected, nullptr);
  EXPECT_EQ(resurrected->next->next, resurrected);
  resurrected = nullptr;
  heap.collect();
  EXPECT_EQ(destroyed_count, 1);
}

TEST_P(CrossHeap, AHeapInANoCollectScopeIsNotTraced) {
  StrictHeap other{config()};
  make_cross_cycle(heap, other, 1);
  const NoCollectScope scope{other};
  EXPECT_EQ(heap.collect(), 0U);
}

TEST_P(CrossHeap, ACycleThroughADestroyedHeapIsStillFound) {
  Ref<Node> held;
  {
    Heap other{config()};
    other.on_held_at_exit([](std::span<const HeldType> /*held*/) {});
    held = make_cross_cycle(heap, other, 2);
  }
  held = nullptr;
  EXPECT_EQ(heap.collect(), 2U);
}

TEST(CrossHeapRelease, NestedCascadesShareOneBudget) {
  StrictHeap first;
  StrictHeap second;
  Ref<Node> list = make_list(first, 200);
  for (Node* node = list.get(); node != nullptr; node = node->next.get()) {
    node->other = make_list(second, 1000);
  }
  list = nullptr;
  EXPECT_GT(second.live(), 195'000U);
  second.collect();
  EXPECT_EQ(second.live(), 0U);
}

}  // namespace
}  // namespace cyclegc::test
