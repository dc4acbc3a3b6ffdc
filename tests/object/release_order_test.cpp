#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

TEST(ReleaseOrder, IsThatOfDeclaration) {
  Heap heap;
  std::vector<int> order;
  const auto make_recorder = [&](int index) {
    Ref<Mortal> object = heap.make<Mortal>();
    object->on_destroy = [&order, index](Mortal& /*self*/) { order.push_back(index); };
    return object;
  };
  struct Owner : Object {
    void trace(Visitor& visit) { visit(first, items, last); }
    Ref<Mortal> first;
    Vector<Ref<Mortal>> items;
    Ref<Mortal> last;
  };
  Ref<Node> root = heap.make<Node>();
  Ref<Owner> owner = heap.make<Owner>();
  owner->first = make_recorder(0);
  owner->items = {make_recorder(1), make_recorder(2)};
  owner->last = make_recorder(3);
  root->other = std::move(owner);
  root = nullptr;
  EXPECT_THAT(order, ::testing::ElementsAre(0, 1, 2, 3));
}

}  // namespace
}  // namespace cyclegc::test
