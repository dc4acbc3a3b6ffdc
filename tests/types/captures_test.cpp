#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

CYCLEGC_SUITE(LambdaCaptures);

struct Button : Node {
  Function<int()> on_click;
  void trace(auto& visit) {
    Node::trace(visit);
    visit(on_click);
  }
};

// The lambda that `make_lambda(button)` gives holds the button, and returns 1.
void expect_cycle_collected(StrictHeap& heap, const auto& make_lambda) {
  Ref<Button> button = heap.make<Button>();
  button->on_click = make_lambda(button);
  heap.collect();
  EXPECT_EQ(button->on_click(), 1);
  EXPECT_THAT(inspect::verify(heap), testing::IsEmpty());
  button = nullptr;
  heap.collect();
  EXPECT_EQ(heap.live(), 0) << __PRETTY_FUNCTION__;
}

TEST_P(LambdaCaptures, AreTraced) {
  using Self = const Ref<Button>&;
  expect_cycle_collected(heap, [](Self self) { return [self] { return self ? 1 : 0; }; });
  expect_cycle_collected(heap, [](Self self) { return [moved = self] { return moved ? 1 : 0; }; });
  expect_cycle_collected(heap, [](Self self) {
    return [raw = self.get(), self, again = self, text = std::string(100, 'x')] {
      return raw == self && self == again ? 1 : 0;
    };
  });
  expect_cycle_collected(heap, [](Self self) {
    return [all = Vector<Ref<Button>>{self}] { return static_cast<int>(all.size()); };
  });
  expect_cycle_collected(heap, [](Self self) {
    return [first = self, second = Ref<Button>{}]() mutable {
      second = std::move(first);
      return 1;
    };
  });
}

TEST_P(LambdaCaptures, ThatHoldNoCountAreNeverTakenForReferences) {
  struct NoDelete {
    void operator()(Node* /*node*/) const {}
  };
  const Ref<Node> live = heap.make<Node>();
  live->next = heap.make<Node>();
  {
    const Ref<Button> button = heap.make<Button>();
    button->on_click = [button, raw = live.get(),
                        handle = std::unique_ptr<Node, NoDelete>{live.get()}] {
      return raw == handle.get() ? 1 : 0;
    };
  }
  heap.collect();
  EXPECT_EQ(heap.live(), 2);
  EXPECT_EQ(live.use_count(), 1);
  EXPECT_TRUE(live->next);
}

}  // namespace
}  // namespace cyclegc::test
