#include <algorithm>
#include <cctype>
#include <map>
#include <memory>
#include <random>
#include <string_view>
#include <unordered_map>

#include "containers/elements.hpp"

namespace cyclegc::test {
namespace {

using ::testing::Pair;
using ::testing::UnorderedElementsAre;

CYCLEGC_SUITE(MapTest);

struct Incomplete;
static_assert(sizeof(Map<Ref<Incomplete>, Ref<Incomplete>>) == sizeof(void*));

template <class Table>
struct Owner : Object {
  Table table;
  void trace(auto& visit) { visit(table); }
};

// One operation, the same on either kind of map. Returns what the map answered.
template <class Table, class Key, class Mapped>
bool apply(Table& table, unsigned operation, const Key& key, const Mapped& value) {
  switch (operation) {
    case 0:
      return table.try_emplace(key, value).second;
    case 1:
      return table.insert_or_assign(key, value).second;
    case 2:
      return table.emplace(Key{key}, Mapped{value}).second;
    case 3:
      return table.insert({key, value}).second;
    case 4:
      table[key] = value;
      break;
    case 5:
    case 6:
      return table.erase(key) == 1;
    case 7:
      table.erase(table.equal_range(key).first, table.equal_range(key).second);
      break;
    case 8:
      if (table.contains(key)) table.erase(table.find(key));
      break;
    case 9:
      table.rehash(0);
      break;
    case 10:
      table.reserve(2 * table.size());
      break;
    default:
      table = Table{table};
      break;
  }
  return table.count(key) == 1;
}

// The model holds numbers, so that only the map keeps the boxes alive.
template <class Table>
void compare_with_std(StrictHeap& heap, auto key_for) {
  std::mt19937 random{11};
  Ref<Owner<Table>> owner = heap.make<Owner<Table>>();
  std::unordered_map<unsigned, int> model;
  for (const unsigned keys : {6U, 14U, 400U}) {
    for (int round = 1; round <= 800; ++round) {
      const Ref<Box> box = heap.make<Box>();
      box->numbers.push_back(round);
      box->values.emplace_back(owner);
      const auto operation = static_cast<unsigned>(random() % 12);
      const auto key = static_cast<unsigned>(random() % keys);
      ASSERT_EQ(apply(owner->table, operation, key_for(key), box),
                apply(model, operation, key, round));
      heap.step();
      ASSERT_EQ(owner->table.size(), model.size());
      for (const auto& [number, value] : model) {
        const Box& held = *owner->table.at(key_for(number));
        ASSERT_TRUE(held.numbers[0] == value && held.values.size() == 1) << "round " << round;
      }
    }
  }
  owner = nullptr;
  heap.collect();
}

TEST_P(MapTest, MatchesUnorderedMapWithRefKeys) {
  std::vector<Ref<Leaf>> keys(400);
  for (Ref<Leaf>& key : keys) key = heap.make<Leaf>();
  compare_with_std<Map<Ref<Leaf>, Ref<Box>>>(heap, [&](unsigned key) { return keys[key]; });
  EXPECT_EQ(heap.live(), keys.size());
}

// Long probes, which wrap around the end of the buckets.
struct FewHashes {
  std::size_t operator()(const std::string& key) const {
    return std::hash<std::string>{}(key) % 23;
  }
};

TEST_P(MapTest, MatchesUnorderedMapWithCollidingStringKeys) {
  compare_with_std<Map<std::string, Ref<Box>, FewHashes>>(
      heap, [](unsigned key) { return "a key too long to be inline " + std::to_string(key); });
  EXPECT_EQ(heap.stats().live_bytes, 0U);
}

TEST_P(MapTest, TakesARawPointerForARefKey) {
  const Ref<Leaf> name = heap.make<Leaf>();
  const Ref<Leaf> other = heap.make<Leaf>();
  Map<Ref<Leaf>, Value> fields;
  fields[name.get()] = 1.5;
  fields.insert_or_assign(name.get(), true);
  EXPECT_EQ(use_count(*name), 2U);
  EXPECT_EQ(*fields.get(name.get()), Value{true});
  EXPECT_EQ(fields.get(other.get()), nullptr);
  EXPECT_EQ(fields.erase(name.get()), 1U);
  EXPECT_EQ(use_count(*name), 1U);
}

TEST_P(MapTest, BehavesLikeUnorderedMapAtItsEdges) {
  Map<long, std::string> names{heap, {{0, "zero"}, {1, "one"}, {2, "two"}, {1, "again"}}};
  EXPECT_EQ(names, (Map<long, std::string>{heap, {{2, "two"}, {1, "one"}, {0, "zero"}}}));
  EXPECT_NE(names, (Map<long, std::string>{heap, {{2, "two"}, {1, "one"}, {0, "nil"}}}));
  EXPECT_EQ(names.erase(0), 1U);
  EXPECT_THROW(static_cast<void>(names.at(0)), std::out_of_range);
  EXPECT_THROW(names.reserve(SIZE_MAX), std::length_error);

  std::string unused = "kept";
  EXPECT_FALSE(names.try_emplace(1, std::move(unused)).second);
  EXPECT_EQ(unused, "kept");  // NOLINT(bugprone-use-after-move): the key was there
  for (long key = 3; key != 100; ++key) names.try_emplace(key, names.at(1));
  EXPECT_EQ(erase_if(names, [](const auto& entry) { return entry.first % 98 != 1; }), 97U);
  EXPECT_THAT(names, UnorderedElementsAre(Pair(1, "one"), Pair(99, "one")));

  Map<int, int> unbound;
  EXPECT_FALSE(unbound.contains(1));
  const HeapScope scope{heap};
  const std::size_t bytes_before = heap.stats().live_bytes;
  unbound[1];
  EXPECT_GT(heap.stats().live_bytes, bytes_before);
}

TEST_P(MapTest, CarriesItsFunctionsThroughCopiesAndSwaps) {
  struct Modulo {
    int base = 1;
    std::size_t operator()(int key) const { return static_cast<std::size_t>(key % base); }
    bool operator()(int left, int right) const { return left % base == right % base; }
  };
  Map<int, int, Modulo, Modulo> tens{heap, 0, {10}, {10}};
  Map<int, int, Modulo, Modulo> other{heap, 0, {7}, {7}};
  tens[3] = 1;
  swap(tens, other);
  tens = other;
  EXPECT_EQ(tens.at(13), 1);
  EXPECT_FALSE(tens.contains(10));
}

TEST_P(MapTest, IsSmallWhenEmptyOrTiny) {
  Map<Value, Value> fields{heap};
  EXPECT_EQ(heap.stats().live_bytes, 0U);
  for (int key = 0; key != 4; ++key) fields[key] = key;
  EXPECT_EQ(heap.stats().live_bytes, 80U);
  fields.clear();
  EXPECT_EQ(heap.stats().live_bytes, 0U);
}

// Linear probing at this load takes 1.5 probes on average when the hashes are random.
TEST(MapHash, SpreadsAddressesOfEveryStride) {
  constexpr std::size_t buckets = 1 << 14;
  for (const std::uint64_t stride : {1U, 16U, 24U, 40U, 48U, 64U, 4096U, 1U << 16, 1U << 22}) {
    std::vector<bool> taken(buckets);
    std::size_t probes = 0;
    for (std::uint64_t index = 0; index != buckets / 2; ++index) {
      std::size_t at = detail::mix(0x7F12'3440'0000 + index * stride) % buckets;
      for (++probes; taken[at]; ++probes) at = (at + 1) % buckets;
      taken[at] = true;
    }
    EXPECT_LT(probes, buckets) << "stride " << stride;
  }
}

TEST_P(MapTest, IsUnchangedWhenAValueThrowsOrMemoryRunsOut) {
  Map<int, Eager> table{heap};
  const Ref<Box> box = heap.make<Box>();
  EXPECT_THROW(table.try_emplace(1, box, [] { throw std::runtime_error{"value"}; }),
               std::runtime_error);
  EXPECT_TRUE(table.empty());

  heap.set_memory_limit(1 << 20);
  int key = 0;
  EXPECT_THROW(for (;; ++key) table.try_emplace(key, box, [] {}), std::bad_alloc);
  EXPECT_EQ(std::ssize(table), key);
  EXPECT_EQ(use_count(*box), table.size() + 1);
  EXPECT_TRUE(table.contains(key - 1));
}

TEST_P(MapTest, AValuesConstructorMayCollectAndAddTheSameKey) {
  const auto owner = heap.make<Owner<Map<int, Eager>>>();
  for (int key = 0; key != 20; ++key) {
    const Ref<Box> first = heap.make<Box>();
    const auto [entry, inserted] = owner->table.try_emplace(key, heap.make<Box>(), [&] {
      owner->table.try_emplace(key, first, [&] { heap.collect(); });
    });
    EXPECT_FALSE(inserted);
    EXPECT_EQ(entry->second.box, first);
  }
  heap.collect();
  EXPECT_EQ(heap.live(), 21U);
}

TEST_P(MapTest, AFinalizerAtTheMemoryLimitMayChangeIt) {
  Map<int, int> table{heap};
  for (int key = 0; key != 4096; ++key) table[key] = 1;
  finalize_at_next_growth(heap, [&] {
    for (int key = -1; key != 20'000; ++key) table[key] = 2;
  });
  EXPECT_FALSE(table.insert_or_assign(-1, 3).second);
  EXPECT_EQ(table.size(), 20'001U);
  EXPECT_EQ(table.at(-1), 3);
}

TEST_P(MapTest, ADestructorSeesTheFinishedRemovalAndMayInsert) {
  using Objects = Map<int, Ref<Object>>;
  const std::vector<std::function<void(Objects&)>> removals{
      [](Objects& table) { table.erase(0); }, [](Objects& table) { table.erase(table.begin()); },
      [](Objects& table) { table.insert_or_assign(0, nullptr); },
      [](Objects& table) { table.clear(); }};
  for (const auto& remove : removals) {
    Objects table{heap};
    table[0] = on_destroy(heap, [&] {
      EXPECT_TRUE(!table.contains(0) || table.at(0) == nullptr);
      table.erase(0);
      for (int key = 1; key <= 50; ++key) table[key] = nullptr;
    });
    table[1] = nullptr;
    remove(table);
    settle(heap);
    EXPECT_EQ(table.size(), 50U);
  }
}

}  // namespace
}  // namespace cyclegc::test
