#include <stdexcept>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

CYCLEGC_SUITE(Shutdown);

// Whether any heap still has a mapping at this address.
bool is_mapped(const Object* object) {
  return detail::heap_containing(reinterpret_cast<std::uintptr_t>(object)) != nullptr;
}

// A heap that is expected to be destroyed with objects held.
std::unique_ptr<Heap> quiet_heap(const Config& config) {
  auto heap = std::make_unique<Heap>(config);
  heap->on_held_at_exit([](auto) {});
  return heap;
}

TEST_P(Shutdown, FinalizesAndDestroysAllGarbage) {
  for (const char* const mode : {"finalizers=prompt", "finalizers=deferred"}) {
    std::string log;
    Weak<Mortal> weak;
    {
      StrictHeap closing{config(mode)};
      closing.disable();
      const Ref<Mortal> frozen = make_ring<Mortal>(closing);
      frozen->on_finalize = [&](Mortal& self) {
        log += 'F';
        litter(*Heap::of(self), 10);
      };
      frozen->on_destroy = [&](Mortal&) { log += 'D'; };
      weak = Weak{frozen, [&] { log += 'C'; }};
      const RemoteRef remote{frozen};
      closing.freeze();
    }
    EXPECT_EQ(log, "FDC") << mode;
  }
}

TEST_P(Shutdown, NamesWhatIsStillHeldAndLetsItLive) {
  std::vector<std::pair<std::string, std::size_t>> report;
  Ref<Node> list;
  {
    Heap closing{config()};
    closing.on_held_at_exit([&](std::span<const HeldType> held) {
      for (const HeldType& type : held) report.emplace_back(type.name, type.objects);
    });
    list = make_list(closing, 3);
    list->other = closing.make<Leaf>(8);
    make_ring<Mortal>(closing);
  }
  EXPECT_THAT(report, ElementsAre(Pair("cyclegc::test::Node", 3), Pair("cyclegc::test::Leaf", 1)));
  EXPECT_EQ(static_ref_cast<Leaf>(list->other)->value, 8);
  EXPECT_EQ(Heap::of(*list), nullptr);
  const Object* const address = list.object();
  EXPECT_TRUE(is_mapped(address));
  list = nullptr;
  EXPECT_FALSE(is_mapped(address));
}

TEST_P(Shutdown, PrintsWhatIsHeldByDefaultAndSurvivesAHandlerThatThrows) {
  testing::internal::CaptureStderr();
  const Ref<Leaf> first = Heap{config()}.make<Leaf>();
  auto closing = quiet_heap(config());
  closing->on_held_at_exit([](auto) { throw std::runtime_error{"oops"}; });
  const Ref<Leaf> second = closing->make<Leaf>();
  closing = nullptr;
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "cyclegc: a heap was destroyed with objects still held:\n"
            "  1 cyclegc::test::Leaf\n"
            "cyclegc: the report of held objects threw: oops\n");
}

TEST_P(Shutdown, LeavesWeakReferencesAllocatorsAndFinalizersWorking) {
  auto closing = quiet_heap(config("finalizers=deferred, memory_limit=1MiB"));
  Ref<Mortal> held = closing->make<Mortal>();
  const Object* const address = held.object();
  {
    bool finalized = false;
    held->on_finalize = [&](Mortal&) { finalized = true; };
    const Weak dead = make_ring(*closing);
    std::vector<int, ExternalAllocator<int>> numbers{*closing};
    closing = nullptr;

    numbers.resize(1 << 20);
    const Weak late{held, [] { ADD_FAILURE() << "there are no safe points now"; }};
    EXPECT_EQ(late.lock(), held);
    held = nullptr;
    EXPECT_TRUE(finalized && dead.expired() && late.expired());
  }
  EXPECT_FALSE(is_mapped(address));
}

// Makes, and later drops, a weak map, its key and the key's owner in the orders given. In
// `dropping`, 3 stands for the heap.
void make_and_drop(const Config& config, std::array<int, 3> making, std::array<int, 4> dropping) {
  auto heap = quiet_heap(config);
  std::optional<WeakMap<Leaf, Ref<Mortal>>> map;
  Ref<Leaf> key;
  Ref<Node> owner;
  for (const int part : making) {
    if (part == 0) map.emplace(*heap);
    if (part == 1) key = heap->make<Leaf>();
    if (part == 2) owner = heap->make<Node>();
  }
  int destroyed = 0;
  const Object* const address = key.object();
  owner->other = key;
  map->insert_or_assign(key, heap->make<Mortal>());
  (*map)[key]->on_destroy = [&](Mortal&) { ++destroyed; };
  for (const int part : dropping) {
    if (part == 0) map.reset();
    if (part == 1) key = nullptr;
    if (part == 2) owner = nullptr;
    if (part == 3) heap = nullptr;
    ASSERT_EQ(destroyed, map && (key || owner) ? 0 : 1);
  }
  ASSERT_FALSE(is_mapped(address));
}

TEST_P(Shutdown, IsSafeWithAWeakMapInEveryOrder) {
  std::array making{0, 1, 2};
  std::array dropping{0, 1, 2, 3};
  do {
    do {
      make_and_drop(config(), making, dropping);
    } while (std::ranges::next_permutation(dropping).found);
  } while (std::ranges::next_permutation(making).found);
}

TEST_P(Shutdown, IsSafeWhateverIsUnderWay) {
  for (int steps = 0; steps != 40; ++steps) {
    const Object* address = nullptr;
    {
      StrictHeap closing{config()};
      address = make_ring<Mortal>(closing, 50).object();
      make_list(closing, 100);
      for (int step = 0; step != steps; ++step) closing.step();
    }
    ASSERT_FALSE(is_mapped(address));
  }
}

TEST_P(Shutdown, MayRunInADestructorOfAnotherHeapOrItsOwn) {
  struct Realm : Node {
    std::unique_ptr<Heap> inner;
  };
  bool destroyed = false;
  {
    const Ref<Realm> realm = make_ring<Realm>(heap);
    realm->inner = quiet_heap(config());
    make_ring<Mortal>(*realm->inner)->on_destroy = [&](Mortal&) { destroyed = true; };
  }
  heap.collect();
  EXPECT_TRUE(destroyed);

  auto own = quiet_heap(config());
  Ref<Realm> realm = own->make<Realm>();
  realm->inner = std::move(own);
  const Object* const address = realm.object();
  realm = nullptr;
  EXPECT_FALSE(is_mapped(address));
}

void breed(Heap& heap, int& generations) {
  make_ring<Mortal>(heap, 1)->on_finalize = [&](Mortal&) {
    ++generations;
    breed(heap, generations);
  };
}

TEST_P(Shutdown, EndsThoughFinalizersKeepMakingGarbage) {
  int generations = 0;
  {
    const auto closing = quiet_heap(config());
    closing->disable();
    breed(*closing, generations);
  }
  EXPECT_EQ(generations, 100);
}

TEST_P(Shutdown, AfterAbandonRunsNoneOfTheHostsCode) {
  int calls = 0;
  std::vector<Ref<Mortal>> held;
  Weak<Mortal> weak;
  {
    StrictHeap closing{config()};
    closing.disable();
    for (int count = 0; count != 1000; ++count) {
      const Ref<Mortal> mortal = count == 0 ? make_ring<Mortal>(closing) : closing.make<Mortal>();
      mortal->on_destroy = mortal->on_finalize = [&](Mortal&) { ++calls; };
      if (count != 0) held.push_back(mortal);
    }
    weak = held.back();
    closing.abandon();
  }
  held.clear();
  EXPECT_EQ(calls, 0);
  EXPECT_TRUE(weak.expired());
}

}  // namespace
}  // namespace cyclegc::test
