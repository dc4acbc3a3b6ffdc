// Large containers grow in place.

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>
#include <vector>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

// Windows cannot join mappings, and an emulator or a sanitizer may refuse their addresses.
#if defined(__linux__) && defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
constexpr bool grows_in_place = true;
#else
constexpr bool grows_in_place = false;
#endif

TEST(Growth, ALargeVectorKeepsItsElementsWhereTheyAre) {
  StrictHeap heap;
  Vector<std::string> texts{heap, 120'000, "text"};
  const std::string* const data = texts.data();
  for (int count = 0; count != 300'000; ++count) texts.push_back(texts[0]);
  EXPECT_TRUE(texts.data() == data || !grows_in_place);
  EXPECT_TRUE(texts.capacity() < texts.size() + 4096 || !grows_in_place);
  EXPECT_EQ(std::ranges::count(texts, std::string{"text"}), 420'000);
  EXPECT_GE(heap.stats().live_bytes, texts.capacity() * sizeof(std::string));
  texts = {};
  heap.collect();
  EXPECT_EQ(heap.stats().live_bytes, 0U);
}

TEST(Growth, ItStopsAtTheMemoryLimit) {
  StrictHeap heap{Config::parse("memory_limit=6MiB")};
  Vector<std::uint64_t> numbers{heap, 500'000, 1};
  EXPECT_THROW(numbers.resize(1'000'000), OutOfMemory);
  EXPECT_EQ(numbers.size(), 500'000U);
}

TEST(Growth, ADestructorThatAppendsDoesNotReuseTheDyingSlots) {
  StrictHeap heap;
  Vector<Ref<Node>> items{heap, 500'000};
  const Ref<Node> appended = heap.make<Node>();
  const Ref<Node> dying = heap.make<Node>();
  {
    const Ref<Mortal> mortal = heap.make<Mortal>();
    mortal->on_destroy = [&](Mortal& /*self*/) { items.insert(items.end(), 2, appended); };
    items[499'998] = mortal;
    items[499'999] = dying;
  }
  items.resize(499'998);
  EXPECT_EQ(use_count(*appended), 3U);
  EXPECT_EQ(use_count(*dying), 1U);
}

// Erasures are frequent enough to meet every stage of each doubling.
template <class Value>
void check_map_growth(std::uint32_t entry_count) {
  StrictHeap heap;
  Map<std::uint32_t, Value> map{heap};
  std::vector<std::uint32_t> keys;
  std::mt19937 random{entry_count};
  const void* large_data = nullptr;
  for (std::uint32_t key = 0; keys.size() != entry_count; ++key) {
    map[key][0] = key;
    keys.push_back(key);
    if (random() % 4 == 0) {
      const std::size_t distance = random() % 2 == 0 ? 0 : random() % keys.size();
      std::swap(keys[keys.size() - 1 - distance], keys.back());
      ASSERT_EQ(map.erase(keys.back()), 1U);
      keys.pop_back();
    }
    if (large_data == nullptr && map.capacity() * (sizeof(Value) + 16) >= (3U << 20))
      large_data = map.begin();
  }
  EXPECT_TRUE(map.begin() == large_data || !grows_in_place);
  ASSERT_EQ(map.size(), keys.size());
  for (const std::uint32_t key : keys) ASSERT_EQ(map.at(key)[0], key);
}

TEST(Growth, ALargeMapDoublesInPlaceAndLosesNoEntry) {
  check_map_growth<std::array<std::uint32_t, 1>>(300'000);
  check_map_growth<std::array<std::uint32_t, 256>>(20'000);
  check_map_growth<std::array<std::uint32_t, 40'000>>(200);
}

TEST(Growth, KeysInManyWeakMapsAreFoundAsTheIndexGrowsAndShrinks) {
  StrictHeap heap;
  std::vector<Ref<Node>> keys(500);
  for (Ref<Node>& key : keys) key = heap.make<Node>();
  std::vector<WeakMap<Node, std::size_t>> maps;
  for (std::size_t index = 0; index != 30; ++index) {
    WeakMap<Node, std::size_t>& map = maps.emplace_back(heap);
    for (const Ref<Node>& key : keys) map[key] = index;
  }
  for (; !keys.empty(); keys.resize(keys.size() - 100)) {
    for (std::size_t index = 0; index != maps.size(); ++index) {
      ASSERT_EQ(maps[index].size(), keys.size());
      for (const Ref<Node>& key : keys) ASSERT_EQ(*maps[index].find(key), index);
    }
  }
}

TEST(Growth, HugeTemporariesOfAnySizeReuseTheirPages) {
  StrictHeap heap;
  make_blob(heap, 12U << 20);
  for (std::size_t count = 0; count != 50; ++count) make_blob(heap, (3 + count * 7 % 10) << 20);
  EXPECT_EQ(heap.stats().returned_bytes, 0U);
  EXPECT_LT(heap.stats().committed_bytes, 13U << 20);
  heap.trim();
  EXPECT_EQ(heap.stats().committed_bytes, 0U);
}

}  // namespace
}  // namespace cyclegc::test
