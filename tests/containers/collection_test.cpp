// What the containers owe the collectors: cycles go, and pauses stay short.

#include <functional>

#include "containers/elements.hpp"

namespace cyclegc::test {
namespace {

CYCLEGC_SUITE(ContainerCycles);

TEST_P(ContainerCycles, AreKeptWhileHeldAndThenCollectedByStepsAlone) {
  const std::vector<std::function<void(const Ref<Box>&)>> ties{
      [](const Ref<Box>& box) { box->boxes.resize(300, box); },
      [](const Ref<Box>& box) { box->values = {1.5, box}; },
      [](const Ref<Box>& box) { box->links[box] = nullptr; },
      [](const Ref<Box>& box) { box->fields[1] = box; },
      [this](const Ref<Box>& box) {
        box->function = {heap, [](const Ref<Box>&, int number) { return number; }, box};
      }};
  for (const auto& tie : ties) {
    Ref<Box> box = heap.make<Box>();
    tie(box);
    const std::uint32_t count = use_count(*box);
    heap.collect();
    EXPECT_EQ(use_count(*box), count);
    box = nullptr;
    heap.config().collector == CollectorKind::bounded ? settle(heap) : void(heap.collect());
    EXPECT_EQ(heap.stats().live_bytes, 0U);
  }
}

// Fills one container with a million slots, surveys it alive, and lets it die.
void expect_short_pauses(bool cyclic, const std::function<void(Box&, int, Ref<Box>)>& add) {
  StrictHeap heap;
  std::int64_t slice = INT64_MAX;
  heap.on_pause([&](const PauseEvent& event) {
    if (event.kind == PauseKind::slice) slice = std::min(slice, event.budget);
  });
  Ref<Box> owner = heap.make<Box>();
  for (int index = 0; index != static_cast<int>(scaled(1'000'000)); ++index) {
    Ref<Box> box = heap.make<Box>();
    if (cyclic) box->values.emplace_back(owner);
    add(*owner, index, std::move(box));
  }
  settle(heap);
  ASSERT_GT(heap.stats().full_surveys, 0U);
  owner = nullptr;
  settle(heap);
  EXPECT_EQ(heap.stats().live_bytes, 0U);
  EXPECT_EQ(heap.stats().largest_doubtful, 0U);
  EXPECT_LE(heap.stats().max_pause_work, static_cast<std::uint64_t>(3 * slice));
}

TEST(ContainerPauses, StayShortWithAMillionSlotsInAVector) {
  for (const bool cyclic : {false, true}) {
    expect_short_pauses(
        cyclic, [](Box& owner, int, Ref<Box> box) { owner.boxes.push_back(std::move(box)); });
  }
}

TEST(ContainerPauses, StayShortWithAMillionEntriesInAMap) {
  for (const bool cyclic : {false, true}) {
    expect_short_pauses(
        cyclic, [](Box& owner, int key, Ref<Box> box) { owner.fields[key] = std::move(box); });
  }
}

}  // namespace
}  // namespace cyclegc::test
