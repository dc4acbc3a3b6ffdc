// Pauses and memory with large standard containers.

#include <deque>
#include <list>
#include <map>
#include <random>
#include <set>
#include <unordered_map>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"
#include "support/scale.hpp"

namespace cyclegc::test {
namespace {

constexpr std::uint64_t max_slice_work = 12'500;

template <class Container>
struct Table : Object {
  void trace(Visitor& visit) { visit(self, items); }
  Ref<Table> self;
  Container items;
};

// Each element refers back to the table, so one that is missed would keep it.
template <class Container>
void expect_sliced(const auto& add) {
  StrictHeap heap;
  auto table = heap.make<Table<Container>>();
  for (int key = 0; key != 30'000; ++key) {
    const Ref<Node> node = heap.make<Node>();
    node->other = table;
    add(table->items, key, node);
  }
  settle(heap);
  EXPECT_EQ(heap.live(), 30'001);
  EXPECT_LE(heap.stats().max_pause_work, max_slice_work) << __PRETTY_FUNCTION__;
  table = nullptr;
  settle(heap);
  EXPECT_EQ(heap.live(), 0) << __PRETTY_FUNCTION__;
}

TEST(LargeStandardContainers, AreTracedInSlices) {
  const auto add_entry = [](auto& items, int key, const Ref<Node>& node) { items[key] = node; };
  const auto add_element = [](auto& items, int /*key*/, const Ref<Node>& node) {
    items.insert(items.end(), node);
  };
  expect_sliced<std::map<int, Ref<Node>>>(add_entry);
  expect_sliced<std::unordered_map<int, Ref<Node>>>(add_entry);
  expect_sliced<std::set<Ref<Node>>>(add_element);
  expect_sliced<std::deque<Ref<Node>>>(add_element);
}

TEST(LargeStandardContainers, MayChangeBetweenSlices) {
  StrictHeap heap{Config::parse("pause_target=2us")};
  const auto table = heap.make<Table<std::map<unsigned, Ref<Node>>>>();
  const auto hashed = heap.make<Table<std::unordered_map<unsigned, Ref<Node>>>>();
  std::mt19937 random{1};
  for (int step = 0; step != 50'000; ++step) {
    const auto key = static_cast<unsigned>(random() % 3000);
    if (step % 3 == 0) table->items.erase(key / 2), hashed->items.erase(key / 3);
    (step % 2 == 0 ? table->items[key] : hashed->items[key]) = make_ring(heap);
    heap.step();
  }
  for (const auto& [key, node] : table->items) ASSERT_EQ(node->next->next, node);
  for (const auto& [key, node] : hashed->items) ASSERT_EQ(node->next->next, node);
}

TEST(LargeStandardContainers, AListIsReportedAsAnOverrun) {
  StrictHeap heap;
  std::string culprit;
  heap.on_pause([&](const PauseEvent& event) {
    if (event.reason == PauseReason::large_object)
      culprit = std::format("{}.{}", event.culprit, event.culprit_member);
  });
  const auto table = heap.make<Table<std::list<Ref<Node>>>>();
  table->items.resize(50'000);
  settle(heap);
  EXPECT_THAT(culprit, testing::HasSubstr("Table"));
  EXPECT_EQ(culprit.ends_with(".items"), detail::has_reflection);
}

struct Branch : Object {
  void trace(Visitor& visit) { visit(parent, children); }
  Ref<Branch> parent;
  std::vector<Ref<Branch>> children;
};

Ref<Branch> make_tree(Heap& heap, int depth, const Ref<Branch>& parent = nullptr) {
  Ref<Branch> branch = heap.make<Branch>();
  branch->parent = parent;
  for (int count = 0; depth != 0 && count != 2; ++count)
    branch->children.push_back(make_tree(heap, depth - 1, branch));
  return branch;
}

TEST(LargeStandardContainers, ADeadTreeOfVectorsNeedsOnlyASmallAtomicStep) {
  StrictHeap heap;
  make_tree(heap, 17);
  settle(heap);
  EXPECT_EQ(heap.live(), 0);
  EXPECT_LT(heap.stats().max_pause_work, (1U << 18) / 3);
}

// The only reference from outside is in a local vector, which trades buffers with the ring's own.
// No `Ref` is touched, so no barrier runs.
TEST(LargeStandardContainers, ARingThatIsHeldOnlyByMovingVectorsSurvives) {
  for (unsigned seed = 0; seed != 20; ++seed) {
    StrictHeap heap{Config::parse("pause_target=1us")};
    constexpr std::size_t length = 200;
    std::vector<Ref<Branch>> held{heap.make<Branch>()};
    Branch* last = held[0].get();
    for (std::size_t count = 1; count != length; ++count)
      last = last->children.emplace_back(heap.make<Branch>()).get();
    std::mt19937 random{seed};
    for (int step = 0; step != 1000; ++step) {
      for (auto count = random() % (2 * seed + 2); count != 0; --count) {
        Branch* const first = held[0].get();
        last->children.swap(held);
        held.swap(first->children);
        last = first;
      }
      heap.make<Leaf>();
      heap.step();
      ASSERT_EQ(heap.live(), length) << "seed " << seed;
    }
  }
}

#ifdef __cpp_impl_reflection
struct Document {
  explicit Document(std::size_t& count) : live_count(++count) {}
  ~Document() { --live_count; }
  std::size_t& live_count;
  Ref<Document> self;
  Ref<Node> context;
  std::string text;
};

TEST(MallocMemory, PacesCollectionEvenIfItIsFilledLate) {
  for (const std::size_t batch_size : {1U, 20U}) {
    StrictHeap heap{Config::parse("quarantine=off")};
    const Ref<Node> context = make_list(heap, 100'000);
    std::size_t live_count = 0;
    std::size_t max_live_count = 0;
    for (std::size_t count = 0; count < 5000; count += batch_size) {
      std::vector<Ref<Document>> batch(batch_size);
      for (Ref<Document>& document : batch) document = heap.make<Document>(live_count);
      for (const Ref<Document>& document : batch) {
        document->self = document;
        document->context = context;
        document->text.reserve(64 << 10);
      }
      if (count > 2500 || batch_size == 1) max_live_count = std::max(max_live_count, live_count);
    }
    EXPECT_LT(max_live_count * (64 << 10), 12U << 20) << batch_size;
    EXPECT_EQ(heap.stats().external_bytes, 0U);
    heap.collect();
  }
}
#endif

}  // namespace
}  // namespace cyclegc::test
