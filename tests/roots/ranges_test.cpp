// What a root holds, and what becomes of an object that only a root holds.

#include <cstring>

#include "roots/scanned_heap.hpp"
#include "support/nodes.hpp"
#include "support/puppet.hpp"

namespace cyclegc::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

CYCLEGC_SUITE(Ranges);
CYCLEGC_SUITE(Pinned);
CYCLEGC_CALM_SUITE(Parked);

TEST_P(Ranges, HoldObjectsAndCyclesUntilTheyAreClearedOrRemoved) {
  ScannedHeap scanned{config()};
  scanned.words[0] = address_of(scanned.make<Leaf>());
  scanned.words[3] = address_of(make_ring(scanned, 3));
  scanned.words[1] = scanned.words[3];
  EXPECT_EQ(scanned.survivors(), 4);
  EXPECT_EQ(scanned.stats().pinned_objects, 2);
  EXPECT_EQ(pinned_objects(scanned).size(), 2);
  scanned.words[0] = 0;
  EXPECT_EQ(scanned.survivors(), 3);
  remove_roots(scanned, scanned.words.data());
  EXPECT_EQ(scanned.survivors(), 0);
  EXPECT_EQ(scanned.stats().pinned_objects, 0);

  const Node* node = nullptr;
  {
    const RootRange range{scanned, &node, &node + 1};
    node = make_ring(scanned).get();
    EXPECT_EQ(scanned.survivors(), 2);
    EXPECT_TRUE(is_pinned(*node));
    EXPECT_EQ(use_count(*node), 2);
  }
  EXPECT_EQ(scanned.survivors(), 0);
}

TEST_P(Ranges, ThatAreNullReversedOrRegisteredTwiceAreRefused) {
  ScannedHeap scanned{config()};
  const std::uintptr_t* const words = scanned.words.data();
  const auto refused = [&](const void* begin, const void* end, const char* why) {
    for (const auto add : {add_roots, add_stack}) {
      EXPECT_THAT([&] { add(scanned, begin, end); },
                  ThrowsMessage<std::invalid_argument>(HasSubstr(why)));
    }
  };
  refused(nullptr, words, "has a null bound");
  refused(words, nullptr, "has a null bound");
  refused(words + 4, words, "is reversed");
  refused(words, words, "is empty");
  refused(words, words + 4, "is already registered");
  refused(words + 1, words + 2, "overlaps one that is already registered, from 0x");
  EXPECT_THROW(remove_roots(scanned, words + 1), std::invalid_argument);
  EXPECT_THAT([&] { add_roots(heap, words, words + 4); },
              ThrowsMessage<std::logic_error>(HasSubstr("this heap has roots=counted")));
  EXPECT_THROW(set_root_callback(heap, nullptr), std::logic_error);

  scanned.words[0] = address_of(scanned.make<Leaf>());
  EXPECT_EQ(scanned.survivors(), 1);
}

// Whether a word this far into an object with `size` trailing bytes holds it.
bool holds(const Config& config, std::size_t size, std::uintptr_t offset) {
  ScannedHeap scanned{config};
  scanned.words[0] = address_of(make_blob(scanned, size)) + offset;
  return scanned.survivors() == 1;
}

TEST_P(Ranges, HoldAnObjectByItsInteriorUnlessThatIsOff) {
  for (const std::size_t size : {100U, 20'000U, 90'000U}) {
    EXPECT_TRUE(holds(config(), size, sizeof(Blob) + size - 1)) << size;
    EXPECT_FALSE(holds(config(), size, 2 * size + 100)) << size;
    EXPECT_TRUE(holds(config("interior_pointers=off"), size, 0)) << size;
    EXPECT_FALSE(holds(config("interior_pointers=off"), size, 8)) << size;
  }
}

TEST_P(Ranges, HoldALargeObjectByItsFirstPageOnly) {
  for (const std::size_t size : {200'000U, 9'000'000U}) {
    EXPECT_TRUE(holds(config(), size, page - 1)) << size;
    EXPECT_FALSE(holds(config(), size, page)) << size;
    EXPECT_TRUE(holds(config("interior_limit=all"), size, size)) << size;
  }
}

TEST_P(Ranges, HoldAnObjectByItsStartOrItsBaseWithoutInteriorPointers) {
  struct Shape : Object {
    virtual ~Shape() = default;
  };
  ScannedHeap scanned{config("interior_pointers=off")};
  scanned.words[0] = address_of(scanned.make<Shape>());
  scanned.words[1] = address_of(static_cast<Object*>(scanned.make<Shape>().get()));
  EXPECT_EQ(scanned.survivors(), 2);
}

TEST_P(Ranges, HoldTaggedValuesThroughTheMask) {
  constexpr std::uintptr_t nan = 0xFFFC'0000'0000'0000;
  EXPECT_FALSE(holds(config(), 8, nan));
  EXPECT_TRUE(holds(config("tag_mask=0xffff000000000000"), 8, nan));
  EXPECT_TRUE(holds(config("tag_mask=7,interior_pointers=off"), 8, 5));
  EXPECT_FALSE(holds(config("tag_mask=3,interior_pointers=off"), 8, 5));
}

TEST_P(Ranges, AreReadAtAlignedAddressesByDefault) {
  for (const bool unaligned : {false, true}) {
    ScannedHeap scanned{config(unaligned ? "unaligned_roots=on" : "")};
    const std::uintptr_t address = address_of(scanned.make<Leaf>());
    std::memcpy(reinterpret_cast<char*>(scanned.words.data()) + 3, &address, sizeof address);
    EXPECT_EQ(scanned.survivors(), unaligned ? 1 : 0);
  }
}

TEST_P(Ranges, MayHoldAnyValueAtAll) {
  ScannedHeap scanned{config(), 4096};
  const Ref<Node> foreign = heap.make<Node>();
  const std::uintptr_t base =
      address_of(make_blob(scanned, 5'000'000)) & ~std::uintptr_t{0x3F'FFFF};
  litter(scanned, 100);
  // Metadata, free pages and cells, other heaps' objects, and addresses that are not mapped.
  for (std::size_t index = 0; index != scanned.words.size(); ++index) {
    scanned.words[index] = base - 50'000 + index * 4099;
  }
  scanned.words[0] = address_of(foreign);
  scanned.words[1] = UINTPTR_MAX;
  scanned.collect();
  EXPECT_EQ(use_count(*foreign), 1);
  std::ranges::fill(scanned.words, 0);
  EXPECT_EQ(scanned.survivors(), 0);
}

TEST_P(Ranges, MayComeFromACallback) {
  ScannedHeap scanned{config("interior_pointers=off")};
  const Ref<Node> foreign = heap.make<Node>();
  std::vector<Node*> stack;
  const Node* accumulator = nullptr;
  set_root_callback(scanned, [&](RootVisitor& visit) {
    visit(accumulator);
    visit(foreign.get());
    visit.scan(stack.data(), stack.data() + stack.size());
  });
  for (int pushes = 0; pushes != 100; ++pushes) stack.push_back(make_ring(scanned).get());
  accumulator = scanned.make<Node>().get();
  EXPECT_EQ(scanned.survivors(), 201);
  stack.resize(10);
  EXPECT_EQ(scanned.survivors(), 21);
  EXPECT_FALSE(is_pinned(*foreign));
  set_root_callback(scanned, nullptr);
  EXPECT_EQ(scanned.survivors(), 0);
}

TEST_P(Pinned, ObjectsKeepTheirWeakReferencesAndEphemerons) {
  ScannedHeap scanned{config()};
  WeakMap<Node, Ref<Node>> map{scanned};
  int callbacks = 0;
  Ref<Node> key = scanned.make<Node>();
  const Weak<Node> weak{key, [&] { ++callbacks; }};
  map[key] = make_ring(scanned);
  scanned.words[0] = address_of(key);
  key = nullptr;
  EXPECT_EQ(scanned.survivors(), 3);
  EXPECT_NE(map.find(weak.lock()), nullptr);
  EXPECT_EQ(callbacks, 0);

  scanned.words[0] = 0;
  EXPECT_EQ(scanned.survivors(), 0);
  EXPECT_TRUE(weak.expired());
  EXPECT_TRUE(map.empty());
  EXPECT_EQ(callbacks, 1);
}

TEST_P(Pinned, ObjectsAreFinalizedOnlyOnceTheyAreLetGo) {
  for (const char* const mode : {"finalizers=prompt", "finalizers=deferred"}) {
    ScannedHeap scanned{config(mode)};
    int finalized = 0;
    const auto pin = [&](std::size_t index, const Ref<Mortal>& mortal) {
      mortal->on_finalize = [&](Mortal& /*self*/) { ++finalized; };
      scanned.words[index] = address_of(mortal);
    };
    pin(0, scanned.make<Mortal>());
    pin(1, make_ring<Mortal>(scanned, 1));
    scanned.collect();
    scanned.run_finalizers();
    EXPECT_EQ(finalized, 0);
    scanned.words = {0, 0, 0, 0};
    scanned.collect();
    scanned.run_finalizers();
    EXPECT_EQ(finalized, 2);
    EXPECT_EQ(scanned.survivors(), 0);
  }
}

TEST_P(Pinned, AFinalizerResurrectsByStoringARawPointer) {
  for (const bool cyclic : {false, true}) {
    for (const bool sliced : {false, true}) {
      ScannedHeap scanned{config()};
      Ref<Mortal> mortal = cyclic ? make_ring<Mortal>(scanned, 1) : scanned.make<Mortal>();
      mortal->other = scanned.make<Leaf>();
      mortal->on_finalize = [&](Mortal& self) {
        scanned.words[0] = address_of(&self);
        scanned.words[1] = address_of(self.other);
        self.other = nullptr;
      };
      mortal = nullptr;
      if (sliced) settle(scanned);
      EXPECT_EQ(scanned.survivors(), 2);
      scanned.words = {0, 0, 0, 0};
      EXPECT_EQ(scanned.survivors(), 0);
    }
  }
}

TEST_P(Pinned, AWeakCallbackMayMoveAReferenceIntoARoot) {
  ScannedHeap scanned{config()};
  Ref<Node> list = make_list(scanned, 3);
  const Weak<Leaf> weak{scanned.make<Leaf>(), [&] {
                          scanned.words[0] = address_of(list->next);
                          list = nullptr;
                        }};
  scanned.collect();
  EXPECT_EQ(list, nullptr);
  EXPECT_EQ(scanned.survivors(), 2);
}

TEST_P(Pinned, APointerToAnElementHoldsAVectorsBuffer) {
  ScannedHeap scanned{config("interior_pointers=off")};
  const int* last = nullptr;
  {
    const Vector<int> numbers{scanned, 100'000, 7};
    last = &numbers.back();
    scanned.words[0] = address_of(last);
  }
  scanned.collect();
  EXPECT_GE(scanned.stats().live_bytes, 400'000);
  EXPECT_EQ(*last, 7);
  scanned.words[0] = 0;
  scanned.collect();
  EXPECT_EQ(scanned.stats().live_bytes, 0);
}

struct Table : Object {
  Vector<Ref<Node>> rows;
  Map<std::size_t, Ref<Node>> index;
  void trace(auto& visit) { visit(rows, index); }
};

TEST_P(Pinned, ContainersOutgrowBuffersThatRootsStillHold) {
  ScannedHeap scanned{config(), 201};
  Table* const table = scanned.make<Table>().get();
  scanned.words[200] = address_of(table);
  for (std::size_t row = 0; row != 100; ++row) {
    const Ref<Node> node = scanned.make<Node>();
    node->other = Ref<Table>{table};
    scanned.words[2 * row] = address_of(&table->rows.emplace_back(node));
    scanned.words[2 * row + 1] = address_of(&(table->index[row] = node));
  }
  EXPECT_EQ(scanned.survivors(), 101);
  std::ranges::fill(scanned.words, 0);
  EXPECT_EQ(scanned.survivors(), 0);
}

TEST_P(Pinned, ObjectsSurviveFreezingAndDieWithTheHeap) {
  bool destroyed = false;
  {
    ScannedHeap scanned{config()};
    Mortal* const mortal = scanned.make<Mortal>().get();
    mortal->on_destroy = [&](Mortal& /*self*/) { destroyed = true; };
    scanned.words[0] = address_of(mortal);
    scanned.freeze();
    EXPECT_EQ(scanned.survivors(), 1);
  }
  EXPECT_TRUE(destroyed);
}

TEST_P(Parked, ObjectsWaitForAPauseAndMayBeTakenBack) {
  ScannedHeap scanned{config()};
  Node* const node = scanned.make<Node>().get();
  EXPECT_EQ(scanned.live(), 1);
  const Weak<Node> weak{Ref<Node>{node}};
  Ref<Node> again = weak.lock();
  EXPECT_EQ(again.get(), node);
  EXPECT_EQ(scanned.survivors(), 1);
  again = nullptr;
  EXPECT_FALSE(weak.expired());
  scanned.step();
  EXPECT_TRUE(weak.expired());
}

TEST_P(Parked, ObjectsDoNotPileUpEvenWithTheCollectorOff) {
  for (const bool enabled : {true, false}) {
    ScannedHeap scanned{config()};
    if (!enabled) scanned.disable();
    for (std::size_t made = 0; made != scaled(400'000, 4); ++made) scanned.make<Leaf>();
    for (int made = 0; made != 100; ++made) make_blob(scanned, 100'000);
    EXPECT_LT(scanned.stats().live_bytes, 512 << 10);
  }
}

TEST_P(Parked, ObjectsMakeWayAtTheMemoryLimit) {
  ScannedHeap scanned{config("memory_limit=96KiB")};
  for (int made = 0; made != 20'000; ++made) ASSERT_NE(scanned.try_make<Node>(), nullptr);
}

TEST_P(Parked, PausesGrowWithTheRangesAndNotWithTheHeap) {
  const auto work = [](std::size_t words, std::size_t objects) {
    ScannedHeap scanned{config(), words};
    scanned.disable();
    scanned.words[0] = address_of(make_list(scanned, objects));
    scanned.collect();
    std::uint64_t most = 0;
    scanned.on_pause([&](const PauseEvent& pause) { most = std::max(most, pause.work); });
    while (most == 0) make_blob(scanned, 30'000);
    return most;
  };
  EXPECT_LE(work(10'000, scaled(200'000)), work(10'000, 100) * 11 / 10);
  EXPECT_GT(work(100'000, 100), 8 * work(10'000, 100));
  EXPECT_LT(work(100'000, 100), 11 * work(10'000, 100));
}

TEST_P(Parked, LargeRangesAreScannedSeldomAndGarbageStillGoes) {
  ScannedHeap scanned{config(), 100'000};
  for (std::size_t made = 0; made != scaled(300'000, 2); ++made) make_ring<Node>(scanned);
  EXPECT_LT(scanned.stats().scanned_root_bytes,
            3 * sizeof(Node) * scanned.stats().allocated_objects);
  EXPECT_LT(scanned.live(), scanned.stats().allocated_objects / 2);
}

TEST(Unpinning, MakesASuspectOnlyOfWhatLostAReferenceMeanwhile) {
  Puppet puppet{Config{.roots = RootMode::precise}};
  const Ref<Node> keeper = puppet.heap.make<Node>();
  keeper->next = make_ring(puppet.heap);
  Node* root = keeper->next.get();
  const RootRange range{puppet.heap, &root, &root + 1};
  const auto suspects = [&] {
    puppet.pause([](Collector& collector) { collector.skip_notes(NoteKind::dropped, 64); });
    return !puppet.core().candidates.suspects.empty();
  };
  puppet.try_notes();
  root = nullptr;
  puppet.try_notes();
  for (Node* const next : {keeper->next.get(), static_cast<Node*>(nullptr), keeper->next.get()}) {
    root = next;
    EXPECT_FALSE(suspects());
  }
  keeper->next = nullptr;
  EXPECT_FALSE(suspects());
  root = nullptr;
  EXPECT_TRUE(suspects());
}

// Runs `pick_up` after each number of a survey's steps in turn. It is given a ring of four that
// only `root` holds, and the number that it returns must survive.
void at_every_step(const std::function<std::size_t(Node*& root, Node& outside)>& pick_up) {
  bool surveying = true;
  for (int steps = 0; surveying; ++steps) {
    Puppet puppet{Config{.roots = RootMode::precise}};
    Node* root = make_ring(puppet.heap, 4).get();
    const RootRange range{puppet.heap, &root, &root + 1};
    const Ref<Node> outside = puppet.heap.make<Node>();
    litter(puppet.heap, 1);
    puppet.start_survey();
    for (int step = 0; step != steps && surveying; ++step) surveying = puppet.step_survey();
    const std::size_t kept = pick_up(root, *outside);
    for (int survey = 0; survey != 3; ++survey) puppet.survey();
    for (int step = 0; step != 10; ++step) puppet.tear_down();
    ASSERT_EQ(puppet.heap.stats().live_objects, 1 + kept) << "after " << steps << " steps";
  }
}

TEST(MidSurvey, ARootMovesAlongACycle) {
  at_every_step([](Node*& root, Node& /*outside*/) {
    root = root->next->next.get();
    return 4;
  });
}

TEST(MidSurvey, ARootPicksUpWhatIsThenCutOff) {
  at_every_step([](Node*& root, Node& /*outside*/) {
    Node& before = *root->next;
    root = before.next.get();
    root->next->next = nullptr;
    before.next = nullptr;
    return 2;
  });
}

TEST(MidSurvey, ARootIsStoredAndForgottenBetweenTwoScans) {
  at_every_step([](Node*& root, Node& outside) {
    outside.next = Ref<Node>{std::exchange(root, nullptr)->next.get()};
    return 4;
  });
}

}  // namespace
}  // namespace cyclegc::test
