// Programs that once outran the collector, each of one kind. tests/bounds has generated ones.

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "policy/shapes.hpp"
#include "support/heap_test.hpp"

namespace cyclegc::test {
namespace {

constexpr std::uint64_t max_slice_work = 8333 * 3 / 2;

// Runs `step` repeatedly, and gives the most bytes that were in use after it.
std::size_t measure_peak_bytes(Heap& heap, std::size_t step_count,
                               const std::function<void()>& step) {
  std::size_t peak_bytes = 0;
  for (; step_count != 0; --step_count) {
    step();
    peak_bytes = std::max(peak_bytes, heap.stats().live_bytes);
  }
  return peak_bytes;
}

TEST(Debt, CopiesOfContainersAreReleasedWithNoSafePoint) {
  StrictHeap heap;
  const Ref<Node> node = heap.make<Node>();
  const Vector<Ref<Node>> items{heap, 20'000, node};
  const Vector<Tagged<NanBox>> values{heap, 20'000, node};
  Map<int, Ref<Node>> entries{heap};
  for (int key = 0; key != 4000; ++key) entries[key] = node;
  const auto copy = [](const auto& container) { EXPECT_FALSE(auto(container).empty()); };
  EXPECT_LT(measure_peak_bytes(heap, 40, [&] { copy(items); }), mebibyte);
  EXPECT_LT(measure_peak_bytes(heap, 40, [&] { copy(values); }), mebibyte);
  EXPECT_LT(measure_peak_bytes(heap, 40, [&] { copy(entries); }), mebibyte);
}

TEST(Debt, TheDropOfAnyObjectPaysForPendingReleases) {
  StrictHeap heap;
  make_list(heap, 100'000);
  ASSERT_GT(heap.live(), 90'000U);
  for (int count = 0; count != 8; ++count) Vector<char>{heap}.reserve(100'000);
  EXPECT_EQ(heap.live(), 0U);
}

TEST(Debt, SafePointsFinishPendingReleasesWithNoAllocation) {
  for (const char* const options : {"", "safepoint=manual"}) {
    StrictHeap heap{Config::parse(options)};
    make_list(heap, 100'000);
    for (int count = 0; count != 100; ++count) heap.safepoint();
    EXPECT_EQ(heap.live(), 0U);
    EXPECT_LE(heap.stats().max_pause_work, max_slice_work);
  }
}

TEST(Debt, TheEndOfAGuardedRegionIsASafePoint) {
  StrictHeap heap;
  const auto run_in_scope = [&] {
    const NoCollectScope scope{heap};
    litter(heap, 10);
  };
  const auto run_disabled = [&] {
    heap.disable();
    litter(heap, 10);
    heap.enable();
  };
  EXPECT_LT(measure_peak_bytes(heap, 5000, run_in_scope), mebibyte / 4);
  EXPECT_LT(measure_peak_bytes(heap, 5000, run_disabled), mebibyte / 4);
}

TEST(Debt, ItIsNotOneUnderManualSafePoints) {
  StrictHeap heap{Config::parse("safepoint=manual")};
  {
    const NoCollectScope scope{heap};
    litter(heap, 5000);
  }
  heap.enable();
  EXPECT_EQ(heap.stats().pauses, 0U);
}

TEST(Debt, LargePayloadsOfCyclesThatReachTheLiveHeapStayWithinTheBound) {
  StrictHeap heap;
  const Ref<Node> live = make_list(heap, 50'000);
  const auto step = [&] {
    const Ref<Node> ring = make_ring(heap);
    ring->other = live;
    ring->next->other = make_blob(heap, mebibyte);
  };
  EXPECT_LT(measure_peak_bytes(heap, 300, step), 12 * mebibyte);
}

TEST(Debt, LargeLeavesThatNoGarbageCanHoldLengthenNoSlice) {
  struct Bytes : Object {
    explicit Bytes(TrailingSpace<char> /*space*/) {}
  };
  StrictHeap heap;
  const Ref<Node> live = make_list(heap, 500'000);
  std::vector<Ref<Bytes>> buffers;
  for (int count = 0; count != 50; ++count)
    buffers.push_back(heap.make<Bytes>(trailing<char>(8 * mebibyte)));
  EXPECT_LE(heap.stats().max_pause_work, 2 * max_slice_work);
}

#ifdef __cpp_impl_reflection
TEST(Debt, ContainersThatGrowBetweenTwoSafePointsAreOneAllocation) {
  struct Vertex : Object {
    void trace(Visitor& visit) { visit(neighbors); }
    Vector<Ref<Vertex>> neighbors;
  };
  StrictHeap heap;
  std::vector<Ref<Vertex>> vertices(60'000);
  for (Ref<Vertex>& vertex : vertices) vertex = heap.make<Vertex>();
  for (const Ref<Vertex>& vertex : vertices) vertex->neighbors.resize(24, vertex);
  const std::size_t heap_bytes = heap.stats().live_bytes;
  litter(heap, 10'000);
  // The pause only takes the new objects' notes. Their debt would be several units for each word.
  EXPECT_LE(heap.stats().max_pause_work, max_slice_work + heap_bytes / 128);
}

TEST(Debt, YoungCyclesWithDestructorsGoPromptlyWhileTheHeapGrows) {
  struct File : Node {
    explicit File(int& count) : open_count(++count) {}
    ~File() { --open_count; }
    int& open_count;
  };
  for (const std::size_t growth : {0U, 1U, 20U}) {
    int open_count = 0;
    int max_open_count = 0;
    StrictHeap heap;
    std::vector<Ref<Node>> live{make_list(heap, 200'000)};
    for (int count = 0; count != 10'000; ++count) {
      const Ref<File> file = heap.make<File>(open_count);
      file->next = file;
      live.push_back(make_list(heap, growth));
      max_open_count = std::max(max_open_count, open_count);
    }
    EXPECT_LT(max_open_count, 700) << growth;
  }
}
#endif

class Polling : public testing::Test {
 protected:
  // Each frame makes a ring that is too large for an atomic trial, and drops it. They add up to
  // twice the bound.
  void expect_bounded_memory(const std::function<void(const Ref<Node>&)>& run_frame) {
    const auto step = [&] {
      const Ref<Node> ring = make_ring(heap, 5000);
      ring->other = live;
      run_frame(ring);
    };
    EXPECT_LT(measure_peak_bytes(heap, 170, step), 10 * mebibyte);
  }

  void expect_bounded_memory_with_callback(const std::function<void(const Ref<Node>&)>& callback) {
    WeakMap<Node, Ref<Node>> registry{heap};
    expect_bounded_memory([&](const Ref<Node>& ring) {
      registry[ring] = ring->next;
      registry.for_each([&](const Ref<Node>& key, Ref<Node>& /*value*/) { callback(key); });
    });
  }

  StrictHeap heap;
  Ref<Node> live = make_list(heap, 50'000);
};

TEST_F(Polling, LockDoesNotKeepDeadStructures) {
  std::vector<Weak<Node>> observers;
  expect_bounded_memory([&](const Ref<Node>& ring) {
    observers.emplace_back(ring);
    std::erase_if(observers, [](const Weak<Node>& observer) { return !observer.lock(); });
  });
}

TEST_F(Polling, NorDoesAWalkThroughThem) {
  expect_bounded_memory_with_callback([](Ref<Node> node) {
    for (int count = 0; count != 10; ++count) node = node->next;
  });
}

TEST_F(Polling, NorACallbackThatAddsToThem) {
  expect_bounded_memory_with_callback([&](const Ref<Node>& key) {
    const Ref<Node> node = heap.make<Node>();
    node->other = key;
    node->next = std::exchange(key->next, node);
  });
}

TEST_F(Polling, NorOneThatReplacesTheirObjects) {
  expect_bounded_memory_with_callback([&](const Ref<Node>& key) {
    const Ref<Node> node = heap.make<Node>();
    node->next = key;
    key->next->other = node;
  });
}

TEST_F(Polling, ALiveStructureThatIsPolledAndChangedIsNeverTriedInOnePiece) {
  const Weak<Node> weak{live};
  Node* last = live.get();
  for (int count = 0; count != 500'000; ++count) {
    const Ref<Node> node = heap.make<Node>();
    node->other = live;
    node->next = std::exchange(last->next, node);
    last = count % 64 == 0 ? weak.lock().get() : node.get();
    node->other = count % 1024 == 0 ? live : nullptr;
  }
  EXPECT_GT(heap.stats().full_surveys, 2U);
  EXPECT_LE(heap.stats().max_pause_work, max_slice_work);
}

}  // namespace
}  // namespace cyclegc::test
