// The hazards of keeping the sliced trial's state apart from the objects.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/nodes.hpp"
#include "support/puppet.hpp"

namespace cyclegc::test {
namespace {

void step_until(Puppet& fixture, detail::SlicedTrial::Phase phase) {
  while (fixture.phase() != phase) ASSERT_TRUE(fixture.step_survey());
}

TEST(TrialSet, AnObjectInTheCellOfAWhiteOneIsNotWhite) {
  Config config;
  config.quarantine = 0;
  Puppet fixture{config};
  const Ref<Node> neighbor = fixture.heap.make<Node>();
  Ref<Node> node = fixture.heap.make<Node>();
  const Node* const cell = node.get();
  fixture.start_survey();
  step_until(fixture, detail::SlicedTrial::Phase::count);
  ASSERT_TRUE(detail::TrialSet::is_white(*node));

  node = nullptr;
  fixture.core().settle_claims();
  node = fixture.heap.make<Node>();
  ASSERT_EQ(node.get(), cell);
  EXPECT_FALSE(detail::TrialSet::is_white(*node));
}

TEST(TrialSet, FindsANoteThatWasTakenDuringItsObjectsConstructor) {
  struct SelfCycle : Node {
    explicit SelfCycle(Puppet& fixture) {
      next = Ref<Node>{this};
      fixture.core().settle_claims();
      fixture.try_notes();
    }
  };
  Puppet fixture;
  fixture.heap.make<SelfCycle>(fixture);
  ASSERT_EQ(fixture.heap.stats().live_objects, 1U);
  fixture.survey();
  EXPECT_EQ(fixture.heap.stats().live_objects, 0U);
}

TEST(TrialSet, AFrozenKeyThatWasWhitenedKeepsItsEntry) {
  Config config;
  config.quarantine = 0;
  for (int delay = 0, is_running = 1; is_running != 0 && !HasFailure(); ++delay) {
    Puppet fixture{config};
    const Ref<Node> key = fixture.heap.make<Node>();
    Ref<Node> neighbor = fixture.heap.make<Node>();
    fixture.heap.freeze();
    WeakMap<Node, Ref<Leaf>> map{fixture.heap};
    map[key] = fixture.heap.make<Leaf>(7);
    // This makes the key's page collectable again, and the last to be counted.
    neighbor = nullptr;
    neighbor = fixture.heap.make<Node>();
    ASSERT_TRUE(detail::in_same_page(key.get(), neighbor.get()));

    fixture.start_survey();
    for (int step = 0; step != delay && is_running != 0; ++step) is_running = fixture.step_survey();
    const auto moved_map = std::move(map);
    fixture.survey();
    ASSERT_TRUE(moved_map.contains(key));
    EXPECT_NE(*moved_map.find(key), nullptr) << delay;
  }
}

TEST(TrialSet, TalliesBeyondOneByteAreExact) {
  for (const std::size_t edge_count : {62U, 63U, 64U, 255U, 256U, 257U, 1000U}) {
    Puppet fixture;
    Ref<Node> hub = fixture.heap.make<Node>();
    hub->next = make_list(fixture.heap, edge_count);
    for (Node* node = hub->next.get(); node != nullptr; node = node->next.get()) node->other = hub;
    fixture.survey();
    EXPECT_EQ(fixture.heap.stats().live_objects, edge_count + 1);
    hub = nullptr;
    fixture.survey();
    EXPECT_EQ(fixture.heap.stats().live_objects, 0U) << edge_count;
  }
}

TEST(TrialSet, CellsThatWouldBeFreedByBitmapStayIfAReferenceIsUnaccountedFor) {
  struct MissingEdgeNode : Object {
    void trace(Visitor& visit) {
      if (reports_items) visit(items);
    }
    Vector<Ref<Leaf>> items;
    bool reports_items = true;
  };
  std::vector<std::string> errors;
  Puppet fixture;
  fixture.heap.on_error([&](std::string_view message) { errors.emplace_back(message); });
  const Ref<MissingEdgeNode> owner = fixture.heap.make<MissingEdgeNode>();
  owner->items.push_back(fixture.heap.make<Leaf>());
  fixture.start_survey();
  step_until(fixture, detail::SlicedTrial::Phase::mark);
  owner->reports_items = false;
  fixture.survey();

  EXPECT_THAT(errors, ::testing::ElementsAre(::testing::HasSubstr("stopped reporting")));
  EXPECT_THAT(owner->items, ::testing::ElementsAre(nullptr));
}

}  // namespace
}  // namespace cyclegc::test
