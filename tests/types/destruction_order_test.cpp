#include <bitset>
#include <random>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

#ifdef __cpp_impl_reflection

namespace cyclegc::test {
namespace {

CYCLEGC_SUITE(DestructionOrder);

struct Vertex {
  ~Vertex() { on_destroy(*this); }

  std::size_t id;
  std::function<void(Vertex&)> on_destroy;
  Ref<Vertex> field{};
  std::vector<Ref<Vertex>> vector{};
  Vector<Ref<Vertex>> buffer{};

  Ref<Vertex>& get_slot(std::size_t index) {
    return index == 0 ? field : index == 1 ? vector[0] : buffer[index - 2];
  }
};

TEST_P(DestructionOrder, OnlyReferencesOnADeadCycleAreNull) {
  constexpr std::size_t count = 24;
  constexpr std::size_t slot_count = 4;
  constexpr std::size_t none = count;
  for (unsigned seed = 0; seed != 100; ++seed) {
    std::mt19937 random{seed};
    std::array<std::array<std::size_t, slot_count>, count> targets{};
    std::array<std::bitset<count + 1>, count + 1> reaches{};
    std::bitset<count> is_destroyed;
    const auto check_slots = [&](Vertex& vertex) {
      is_destroyed[vertex.id] = true;
      for (std::size_t slot = 0; slot != slot_count; ++slot) {
        const std::size_t target = targets[vertex.id][slot];
        if (target == none || reaches[target][vertex.id]) continue;
        ASSERT_TRUE(vertex.get_slot(slot)) << "seed " << seed;
        EXPECT_EQ(vertex.get_slot(slot)->id, target);
        EXPECT_FALSE(is_destroyed[target]);
      }
    };
    std::vector<Ref<Vertex>> vertices;
    for (std::size_t id = 0; id != count; ++id)
      vertices.push_back(heap.make<Vertex>(id, check_slots));
    for (const Ref<Vertex>& vertex : vertices) {
      vertex->vector.resize(1);
      vertex->buffer.resize(2);
      for (std::size_t slot = 0; slot != slot_count; ++slot) {
        const std::size_t target = targets[vertex->id][slot] =
            std::min(none, random() % (3 * count));
        if (target != none) vertex->get_slot(slot) = vertices[target];
        reaches[vertex->id][target] = true;
      }
    }
    for (std::size_t via = 0; via != count; ++via) {
      for (auto& row : reaches) row |= row[via] ? reaches[via] : 0;
    }
    for (const std::size_t kept_count : {1U, 0U}) {
      vertices.resize(kept_count);
      seed % 2 == 0 ? settle(heap) : void();
      heap.collect();
    }
    ASSERT_TRUE(is_destroyed.all()) << "seed " << seed;
  }
}

TEST(DestructionOrderPauses, ALargeDeadStructureIsOrderedInSlices) {
  StrictHeap heap;
  int destroyed_count = 0;
  make_ring<Mortal>(heap, 200'000)->on_destroy = [&](Mortal&) { ++destroyed_count; };
  settle(heap);
  EXPECT_EQ(destroyed_count, 1);
  EXPECT_EQ(heap.live(), 0);
  EXPECT_LT(heap.stats().max_pause_work, 12'500U);
}

}  // namespace
}  // namespace cyclegc::test
#endif
