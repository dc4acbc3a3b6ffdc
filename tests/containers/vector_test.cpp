#include <algorithm>
#include <iterator>
#include <list>
#include <memory>
#include <random>
#include <sstream>
#include <vector>

#include "containers/elements.hpp"

namespace cyclegc::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

CYCLEGC_SUITE(VectorTest);

struct Incomplete;
static_assert(sizeof(Vector<Ref<Incomplete>>) == sizeof(void*));
static_assert(std::ranges::contiguous_range<Vector<int>>);
static_assert(std::is_nothrow_move_constructible_v<Vector<Named>>);

template <class T>
struct VectorOwner : Object {
  Vector<T> items;
  void trace(auto& visit) { visit(items); }
};

// One operation, the same on either kind of vector. `at` and `to` are positions in it.
template <class Sequence, class T>
void apply(Sequence& items, unsigned operation, std::ptrdiff_t at, std::ptrdiff_t to,
           const T& item) {
  const auto count = static_cast<std::size_t>(to - at);
  const std::list<T> others(count % 5, item);
  const bool inside = at != std::ssize(items);
  switch (operation) {
    case 0:
      items.push_back(item);
      break;
    case 1:
      items.push_back(T{item});
      break;
    case 2:
      if (inside) items.push_back(items.begin()[at]);
      break;
    case 3:
      if (inside) items.insert(items.begin() + to, items.begin()[at]);
      break;
    case 4:
      items.insert(items.begin() + at, count % 40, item);
      break;
    case 5:
      items.insert(items.begin() + at, others.begin(), others.end());
      break;
    case 6:
      items.insert(items.begin() + at, {item, T{}, item});
      break;
    case 7:
      items.emplace(items.begin() + at);
      break;
    case 8:
      if (inside) items.erase(items.begin() + at);
      break;
    case 9:
      items.erase(items.begin() + at, items.begin() + std::min(to, at + 20));
      break;
    case 10:
      if (inside) items.pop_back();
      break;
    case 11:
      items.resize(static_cast<std::size_t>(to) + 60);
      break;
    case 12:
      items.resize(static_cast<std::size_t>(to) + 150, item);
      break;
    case 13:
      count % 2 == 0 ? items.reserve(3 * count) : items.shrink_to_fit();
      break;
    case 14:
      std::reverse(items.begin() + at, items.begin() + to);
      break;
    case 15:
      items = Sequence{items};
      break;
    case 16:
      if (count % 8 == 0) items.assign(count, item);
      break;
    case 17:
      if (count % 8 == 0) items.clear();
      break;
    default:
      erase(items, item);
      break;
  }
}

// The model holds numbers, so that only the vector keeps the boxes alive.
template <class T>
void compare_with_std(StrictHeap& heap, auto wrap, auto box_of) {
  std::mt19937 random{7};
  Ref<VectorOwner<T>> owner = heap.make<VectorOwner<T>>();
  std::vector<int> model;
  for (int round = 1; round <= 1500; ++round) {
    const Ref<Box> box = heap.make<Box>();
    box->numbers.push_back(round);
    box->values.emplace_back(owner);
    const auto operation = static_cast<unsigned>(random() % 19);
    std::uniform_int_distribution<std::ptrdiff_t> position{0, std::ssize(model)};
    const auto [at, to] = std::minmax({position(random), position(random)});
    apply(model, operation, at, to, round);
    apply(owner->items, operation, at, to, T{wrap(box)});
    heap.step();

    std::vector<int> seen;
    for (const T& item : owner->items) {
      const Box* const held = box_of(item);
      ASSERT_TRUE(held == nullptr || held->values.size() == 1) << "cleared in round " << round;
      seen.push_back(held != nullptr ? held->numbers[0] : 0);
    }
    ASSERT_EQ(seen, model) << "operation " << operation << " in round " << round;
  }
  owner = nullptr;
  heap.collect();
  EXPECT_EQ(heap.stats().live_bytes, 0U);
}

TEST_P(VectorTest, MatchesStdVectorWithRefs) {
  compare_with_std<Ref<Box>>(heap, std::identity{}, [](const Ref<Box>& box) { return box.get(); });
}

TEST_P(VectorTest, MatchesStdVectorWithElementsThatAreNotRelocatable) {
  compare_with_std<Named>(
      heap, [](const Ref<Box>& box) { return Named{box, std::string(40, 'x')}; },
      [](const Named& named) { return named.box.get(); });
}

TEST_P(VectorTest, ComparesAndIndexesLikeStdVector) {
  Vector<int> numbers{heap, {3, 1, 2}};
  EXPECT_EQ(numbers, (Vector<int>{heap, {3, 1, 2}}));
  EXPECT_LT(numbers, (Vector<int>{heap, {3, 2}}));
  EXPECT_THAT(std::vector(numbers.rbegin(), numbers.rend()), ElementsAre(2, 1, 3));
  EXPECT_EQ(numbers.at(2), 2);
  EXPECT_THAT([&] { return numbers.at(3); },
              ThrowsMessage<std::out_of_range>(HasSubstr("index 3 is outside a Vector of size 3")));
  EXPECT_THROW(numbers.resize(SIZE_MAX), std::length_error);
  EXPECT_THROW(numbers.reserve(numbers.max_size() + 1), std::length_error);

  std::istringstream text{"8 9"};
  EXPECT_EQ(*numbers.insert(numbers.begin() + 1, std::istream_iterator<int>{text}, {}), 8);
  EXPECT_EQ(erase_if(numbers, [](int number) { return number < 3; }), 2U);
  EXPECT_THAT(numbers, ElementsAre(3, 8, 9));
}

TEST_P(VectorTest, TakesItsOwnElementsWhileGrowing) {
  Vector<std::string> words{heap, {std::string(30, 'a')}};
  words.shrink_to_fit();
  words.push_back(std::move(words[0]));
  words.erase(words.begin());
  while (words.size() < 100) words.insert(words.end(), words.begin(), words.end());
  EXPECT_EQ(std::count(words.begin(), words.end(), std::string(30, 'a')), 128);
}

TEST_P(VectorTest, HoldsMoveOnlyOverAlignedAndNestedElements) {
  struct alignas(256) Wide {
    int number;
  };
  Vector<Wide> wide{heap};
  Vector<std::unique_ptr<Named>> owned{heap};
  Vector<Vector<int>> nested{heap};
  for (int number = 0; number != 200; ++number) {
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(&wide.emplace_back(Wide{number})) % 256, 0U);
    owned.insert(owned.begin(), std::make_unique<Named>(Named{heap.make<Box>(), "name"}));
    nested.emplace_back().push_back(number);
  }
  heap.collect();
  EXPECT_EQ(heap.live(), 200U);
  EXPECT_EQ(wide[150].number, 150);
  EXPECT_THAT(nested[150], ElementsAre(150));
}

TEST_P(VectorTest, FindsItsHeap) {
  const Ref<Box> box = heap.make<Box>();
  box->numbers.push_back(1);
  Vector<Named> by_reference;
  by_reference.push_back({box, "first"});
  EXPECT_EQ((Vector<Ref<Box>>{nullptr, box}).size(), 2U);

  Vector<int> copy = box->numbers;
  const Vector<int> moved = std::move(copy);
  copy.push_back(2);  // NOLINT(bugprone-use-after-move): it keeps its heap
  copy = Vector<int>{};
  copy.push_back(3);
  EXPECT_THAT(copy, ElementsAre(3));

  Vector<int> unbound;
  const HeapScope scope{heap};
  const std::size_t bytes_before = heap.stats().live_bytes;
  unbound.push_back(1);
  EXPECT_GT(heap.stats().live_bytes, bytes_before);
}

TEST_P(VectorTest, AllocatesNothingWhileEmpty) {
  Vector<int> numbers{heap};
  EXPECT_EQ(heap.stats().live_bytes, 0U);
  numbers.resize(100);
  numbers.clear();
  EXPECT_GE(numbers.capacity(), 100U);
  numbers.shrink_to_fit();
  EXPECT_EQ(heap.stats().live_bytes, 0U);
}

TEST_P(VectorTest, OutlivesItsHeapEvenWhenEmpty) {
  auto mortal = std::make_unique<Heap>(config());
  Vector<int> empty{*mortal};
  Vector<int> full{*mortal, {1, 2}};
  mortal.reset();
  full.push_back(3);
  EXPECT_THAT(full, ElementsAre(1, 2, 3));
  full = Vector<int>{};
  empty.resize(100'000, 7);
  EXPECT_EQ(empty.back(), 7);
}

// Has no move constructor, and a copy that fails on request.
struct Fragile {
  Fragile(Ref<Box> held, int& allowed) : box(std::move(held)), copies_left(&allowed) {}
  Fragile(const Fragile& other) : box(other.box), copies_left(other.copies_left) {
    if ((*copies_left)-- == 0) throw std::runtime_error{"copy"};
  }
  Fragile& operator=(const Fragile&) = default;
  void trace(auto& visit) { visit(box); }

  Ref<Box> box;
  int* copies_left;
};

TEST_P(VectorTest, IsUnchangedWhenAnyCopyThrows) {
  const Ref<Box> box = heap.make<Box>();
  int copies_left = -1;
  const Fragile original{box, copies_left};
  Vector<Fragile> items{heap, 5, original};
  const auto until_it_succeeds = [&](const std::function<void()>& change) {
    const std::size_t size = items.size();
    for (int allowed = 0;; ++allowed) {
      copies_left = allowed;
      try {
        change();
        return allowed;
      } catch (const std::runtime_error&) {
        EXPECT_EQ(items.size(), size);
        EXPECT_EQ(use_count(*box), size + 2);
      }
    }
  };
  EXPECT_GT(until_it_succeeds([&] { items.push_back(original); }), 1);
  EXPECT_GT(until_it_succeeds([&] { items.resize(30, original); }), 20);
  EXPECT_GT(until_it_succeeds([&] { items.assign(9, original); }), 8);
  EXPECT_EQ(use_count(*box), 11U);
}

TEST_P(VectorTest, IsUnchangedAtTheMemoryLimit) {
  heap.set_memory_limit(1 << 20);
  Vector<Ref<Box>> boxes{heap, 100'000, heap.make<Box>()};
  Ref<Box> last = heap.make<Box>();
  EXPECT_THROW(boxes.push_back(std::move(last)), std::bad_alloc);
  EXPECT_NE(last, nullptr);  // NOLINT(bugprone-use-after-move): a failure leaves it alone
  EXPECT_EQ(use_count(*boxes[0]), 100'000U);
}

TEST_P(VectorTest, AFinalizerAtTheMemoryLimitMayChangeIt) {
  Vector<int> numbers{heap, 10'000, 1};
  finalize_at_next_growth(heap, [&] { numbers.resize(50'000, 2); });
  numbers.push_back(numbers[0]);
  ASSERT_EQ(numbers.size(), 50'001U);
  EXPECT_EQ(numbers[49'999], 2);
  EXPECT_EQ(numbers.back(), 1);
}

TEST_P(VectorTest, AnElementsConstructorMayCollectAndAppend) {
  const Ref<VectorOwner<Eager>> owner = heap.make<VectorOwner<Eager>>();
  for (int round = 0; round != 20; ++round) {
    owner->items.emplace_back(heap.make<Box>(), [&] {
      owner->items.emplace_back(heap.make<Box>(), [&] { heap.collect(); });
    });
  }
  heap.collect();
  EXPECT_EQ(owner->items.size(), 40U);
  EXPECT_EQ(heap.live(), 41U);
}

TEST_P(VectorTest, ADestructorSeesTheFinishedRemovalAndMayAppend) {
  using Objects = Vector<Ref<Object>>;
  const std::vector<std::pair<std::size_t, std::function<void(Objects&)>>> removals{
      {3, [](Objects& items) { items.pop_back(); }},
      {3, [](Objects& items) { items.erase(items.begin()); }},
      {2, [](Objects& items) { items.erase(items.begin() + 1, items.begin() + 3); }},
      {1, [](Objects& items) { items.resize(1); }},
      {0, [](Objects& items) { items.clear(); }},
      {0, [](Objects& items) { items = {}; }}};
  const Ref<Object> filler = heap.make<Leaf>();
  for (const auto& [left, remove] : removals) {
    Objects items{heap};
    std::vector<std::size_t> sizes;
    bool armed = true;
    while (items.size() != 4) {
      items.push_back(on_destroy(heap, [&] {
        if (!armed) return;
        sizes.push_back(items.size());
        items.insert(items.end(), 10, filler);
      }));
    }
    remove(items);
    settle(heap);
    armed = false;
    ASSERT_EQ(sizes.size(), 4 - left);
    EXPECT_EQ(sizes[0], left);
    EXPECT_EQ(items.size(), left + 10 * sizes.size());
    EXPECT_EQ(use_count(*filler), 1 + 10 * sizes.size());
    items.clear();
    settle(heap);
  }
}

}  // namespace
}  // namespace cyclegc::test
