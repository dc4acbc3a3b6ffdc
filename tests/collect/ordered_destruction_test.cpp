#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/puppet.hpp"

namespace cyclegc::test {

/// Records its name, and those of the objects that its destructor still finds.
struct LoggingNode : Object {
  LoggingNode(std::vector<std::string>& destruction_log, char node_name)
      : log(destruction_log), name(node_name) {}
  LoggingNode(const LoggingNode&) = delete;
  LoggingNode& operator=(const LoggingNode&) = delete;
  ~LoggingNode() {
    std::string entry{name};
    if (next) entry += next->name;
    for (const Ref<LoggingNode>& child : children) entry += child ? child->name : '-';
    log.push_back(entry);
  }
  void trace(Visitor& visit) { visit(next, children); }

  std::vector<std::string>& log;
  char name;
  Ref<LoggingNode> next;
  Vector<Ref<LoggingNode>> children;
};

}  // namespace cyclegc::test

// What reflection finds, so that a compiler without it runs these tests too.
template <>
inline constexpr cyclegc::detail::DestructorEffect
    cyclegc::detail::destructor_effect<cyclegc::test::LoggingNode> =
        cyclegc::detail::DestructorEffect::resource;

namespace cyclegc::test {
namespace {

TEST(OrderedDestruction, ClearsOnlyTheReferencesOnACycleInEitherKindOfTrial) {
  for (const bool is_sliced : {false, true}) {
    std::vector<std::string> log;
    Puppet fixture;
    {
      const Ref<LoggingNode> owner = fixture.heap.make<LoggingNode>(log, 'a');
      const Ref<LoggingNode> child = fixture.heap.make<LoggingNode>(log, 'b');
      child->next = fixture.heap.make<LoggingNode>(log, 'c');
      owner->next = owner;
      owner->children = {child, owner};
    }
    fixture.core().settle_claims();
    is_sliced ? fixture.survey() : fixture.try_notes();
    EXPECT_THAT(log, ::testing::ElementsAre("ab-", "bc", "c")) << is_sliced;
    EXPECT_EQ(fixture.heap.stats().live_objects, 0U);
  }
}

}  // namespace
}  // namespace cyclegc::test
