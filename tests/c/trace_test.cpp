// Trace functions, long arrays, and pointers that move without a note.

#include <algorithm>
#include <random>

#include "c/c_types.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

CYCLEGC_SUITE(CTracing);

// Tagged values in memory from malloc, in two arrays, beside a field and an offset.
struct Table {
  struct Entry {
    std::uintptr_t tagged;  // Odd for an object.
    void* plain;
  };

  cyclegc_object base;
  void* by_offset;
  void* by_visit;
  std::array<Entry*, 2> halves;
  std::size_t count;

  static void trace_entry(void* owner, cyclegc_visitor* visitor) {
    Entry& entry = *static_cast<Entry*>(owner);
    cyclegc_visit(visitor, &entry.plain);
    if (entry.tagged % 2 == 0) return;
    if (cyclegc_visit_target(visitor, std::bit_cast<void*>(entry.tagged - 1))) entry.tagged = 0;
  }

  static void trace(void* owner, cyclegc_visitor* visitor) {
    Table& table = *static_cast<Table*>(owner);
    cyclegc_visit(visitor, &table.by_visit);
    for (Entry* const half : table.halves) {
      cyclegc_visit_array(visitor, half, table.count, sizeof(Entry), trace_entry);
    }
  }

  static void destroy(void* owner) {
    const Table& table = *static_cast<Table*>(owner);
    for (Entry* const half : table.halves) {
      EXPECT_TRUE(std::all_of(half, half + table.count, [](const Entry& entry) {
        return entry.tagged == 0 && entry.plain == nullptr;
      }));
      delete[] half;
    }
  }

  // Each of its pairs points back to it if `cyclic`.
  static Table* make(Heap& heap, std::size_t count, bool cyclic, bool notes_moves) {
    static constexpr std::size_t offset = offsetof(Table, by_offset);
    const cyclegc_type_spec spec{.name = "Table",
                                 .size = sizeof(Table),
                                 .slots = &offset,
                                 .slot_count = 1,
                                 .trace = trace,
                                 .destroy = destroy};
    const cyclegc_type* const pair_type = registered(pair_spec, notes_moves);
    auto* const table =
        static_cast<Table*>(cyclegc_new(heap.c_handle(), registered(spec, notes_moves), nullptr));
    const auto member = [&] {
      Pair* const pair = new_pair(heap, pair_type);
      if (cyclic) cyclegc_set(&pair->other, table);
      return pair;
    };
    table->halves = {new Entry[count]{}, new Entry[count]{}};
    table->count = count;
    table->by_offset = member();
    table->by_visit = member();
    for (Entry* const half : table->halves) {
      for (Entry& entry : std::span{half, count}) {
        entry.plain = member();
        entry.tagged = std::bit_cast<std::uintptr_t>(member()) + 1;
      }
    }
    return table;
  }
};

TEST_P(CTracing, FindsAndReleasesEveryKindOfSlot) {
  for (const std::size_t count : {0U, 1U, 64U, 65U, 100U, 300U}) {
    for (const bool cyclic : {false, true}) {
      Table* const table = Table::make(heap, count, cyclic, count % 2 == 0);
      EXPECT_EQ(heap.collect(), 0);
      EXPECT_EQ(heap.live(), 3 + 4 * count);
      cyclegc_release(table);
      heap.collect();
      EXPECT_EQ(heap.live(), 0);
    }
  }
}

// Kernels take short arrays themselves, and must hand over at the right edge to a long one inside.
TEST_P(CTracing, ResumesInsideNestedArrays) {
  struct Rows {
    cyclegc_object base;
    std::array<std::array<void*, 200>, 2> rows;
  };
  static std::size_t width = 0;
  static constexpr cyclegc_trace_fn* trace_row = [](void* row, cyclegc_visitor* visitor) {
    cyclegc_visit(visitor, row);
    cyclegc_visit_slots(visitor, static_cast<void**>(row) + 1, width - 1);
  };
  const auto trace = [](void* owner, cyclegc_visitor* visitor) {
    auto& rows = static_cast<Rows*>(owner)->rows;
    cyclegc_visit_array(visitor, rows.data(), rows.size(), sizeof rows[0], trace_row);
  };
  const cyclegc_type* const type =
      registered({.name = "Rows", .size = sizeof(Rows), .trace = trace}, true);
  for (const std::size_t columns : {1U, 64U, 65U, 129U, 130U, 200U}) {
    width = columns;
    auto* const grid = static_cast<Rows*>(cyclegc_new(heap.c_handle(), type, nullptr));
    for (auto& row : grid->rows) {
      for (void*& slot : std::span{row}.first(width)) {
        Pair* const pair = new_pair(heap);
        cyclegc_set(&pair->other, grid);
        slot = pair;
      }
    }
    EXPECT_EQ(heap.collect(), 0);
    cyclegc_release(grid);
    heap.collect();
    ASSERT_EQ(heap.live(), 0);
  }
}

// Every choice among five fields, so both the compiled layouts and those that are looked up.
TEST_P(CTracing, FollowsJustTheOffsetsThatAreListed) {
  struct Record {
    cyclegc_object base;
    std::array<void*, 5> fields;
  };
  for (unsigned chosen = 1; chosen != 64; ++chosen) {
    std::vector<std::size_t> words;
    std::vector<std::size_t> offsets;
    for (std::size_t word = 0; word != 5; ++word) {
      if ((chosen >> word) % 2 == 0) continue;
      words.push_back(word);
      offsets.insert(offsets.begin(), offsetof(Record, fields) + word * sizeof(void*));
    }
    const cyclegc_type* const type = registered({.name = "Record",
                                                 .size = sizeof(Record),
                                                 .slots = offsets.data(),
                                                 .slot_count = offsets.size()},
                                                chosen >= 32);
    for (const bool cyclic : {false, true}) {
      auto* const record = static_cast<Record*>(cyclegc_new(heap.c_handle(), type, nullptr));
      cyclegc_begin_no_collect(heap.c_handle());
      record->fields.fill(std::bit_cast<void*>(std::uintptr_t{1}));  // Fatal to follow.
      for (const std::size_t word : words) {
        Pair* const pair = new_pair(heap);
        if (cyclic) cyclegc_set(&pair->other, record);
        record->fields[word] = pair;
      }
      cyclegc_end_no_collect(heap.c_handle());
      EXPECT_EQ(heap.collect(), 0);
      cyclegc_release(record);
      heap.collect();
      ASSERT_EQ(heap.live(), 0);
    }
  }
}

// The most work in one pause, from when `make` has made a structure until it is gone.
std::uint64_t worst_pause_to_free(const std::function<void*(Heap&)>& make) {
  StrictHeap heap{Config::parse("collector=bounded")};
  void* const structure = make(heap);
  settle(heap);
  std::uint64_t worst = 0;
  heap.on_pause([&](const PauseEvent& pause) { worst = std::max(worst, pause.work); });
  cyclegc_release(structure);
  settle(heap);
  EXPECT_EQ(heap.live(), 0);
  return worst;
}

constexpr std::size_t many = 100'000;

TEST(CSlices, OnlyAPromiseBoundsThePauseForALargeCycle) {
  const auto ring = [](bool notes_moves) {
    return [=](Heap& heap) { return new_ring(heap, many, registered(pair_spec, notes_moves)); };
  };
  EXPECT_LT(worst_pause_to_free(ring(true)), many / 4);
  EXPECT_GT(worst_pause_to_free(ring(false)), many);
}

TEST(CSlices, LongArraysAreTracedAndReleasedInSlices) {
  EXPECT_LT(worst_pause_to_free([](Heap& heap) { return Table::make(heap, many / 4, true, true); }),
            many / 4);
  EXPECT_LT(
      worst_pause_to_free([](Heap& heap) { return Table::make(heap, many / 4, false, false); }),
      many / 4);
  EXPECT_LT(worst_pause_to_free([](Heap& heap) {
              Tuple* const tuple = new_tuple(heap, many);
              for (void*& item : std::span{tuple->items(), many}) item = new_pair(heap);
              return tuple;
            }),
            many / 4);
}

// Passes references around by plain assignment, with a pause after each move. No object ever
// becomes garbage, so any that dies, or loses a reference, was wrongly condemned.
class Shuffler {
 public:
  Shuffler(Heap& heap, bool promises, bool notes) : heap_(heap), notes_(notes) {
    const cyclegc_type* const type = registered(tuple_spec, promises);
    for (std::size_t index = 0; index != tuples; ++index) {
      Tuple* const tuple = new_tuple(heap, index % 8 == 0 ? 200 : 3, type);
      tuple->items()[0] = std::exchange(head_, tuple);
    }
  }
  ~Shuffler() { cyclegc_release(head_); }

  // False if the chain has been cut.
  bool run(int turns) {
    for (; turns != 0; --turns) {
      std::vector<void**> links{&head_};
      while (*links.back() != nullptr) links.push_back(link_in(*links.back()));
      if (links.size() != tuples + 1) return false;

      // Rotates the chain to start at a later tuple, and moves one link within its tuple.
      void** const link = links[1 + random_() % (tuples - 1)];
      auto* const first = static_cast<Tuple*>(head_);
      move(link, &spare_);
      move(&head_, links.back());
      move(&spare_, &head_);
      move(link_in(first), &first->items()[random_() % first->count]);
      cyclegc_release(new_ring(heap_, 1));
      heap_.step();
    }
    return true;
  }

 private:
  static constexpr std::size_t tuples = 24;

  // The one slot that is not null, or else the first.
  static void** link_in(void* object) {
    auto* const tuple = static_cast<Tuple*>(object);
    const std::span items{tuple->items(), tuple->count};
    const auto found = std::ranges::find_if(items, [](void* item) { return item != nullptr; });
    return found != items.end() ? &*found : items.data();
  }

  void move(void** from, void** to) const {
    *to = notes_ ? cyclegc_take(from) : std::exchange(*from, nullptr);
  }

  Heap& heap_;
  bool notes_;
  void* head_ = nullptr;
  void* spare_ = nullptr;
  std::mt19937 random_{1};
};

TEST_P(CTracing, IsSafeWhenPointersMoveSilently) {
  EXPECT_TRUE((Shuffler{heap, false, false}.run(5000)));
}

TEST_P(CTracing, IsSafeWhenThePromiseIsKept) {
  EXPECT_TRUE((Shuffler{heap, true, true}.run(5000)));
}

// This is what shows that the two tests above could fail.
TEST(CPromise, ThatIsBrokenIsReported) {
  StrictHeap heap{Config::parse("collector=bounded, stress=on")};
  heap.expect_errors();
  heap.on_held_at_exit([](std::span<const HeldType> /*held*/) {});
  Shuffler shuffler{heap, true, false};
  EXPECT_FALSE(shuffler.run(5000));
  settle(heap);
  EXPECT_THAT(heap.errors, testing::Contains(testing::HasSubstr("Tuple was taken for garbage")));
}

}  // namespace
}  // namespace cyclegc::test
