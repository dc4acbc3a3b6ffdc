#include <format>
#include <thread>
#include <unordered_set>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

const Ref<std::string> static_text = make<std::string>("made before main");

TEST(DefaultHeap, ServesStaticInitializers) { EXPECT_EQ(*static_text, "made before main"); }

TEST(DefaultHeap, AScopeRedirectsMakeAndLocalContainers) {
  StrictHeap outer;
  StrictHeap inner;
  const HeapScope outer_scope{outer};
  {
    const HeapScope inner_scope{inner};
    const Ref<int> number = make<int>(7);
    const Vector<int> numbers{1, 2, 3};
    Map<int, int> squares;
    squares[3] = 9;
    EXPECT_EQ(*number, 7);
    EXPECT_EQ(inner.live(), 1);
    EXPECT_EQ(outer.stats().live_bytes, 0U);
  }
  EXPECT_EQ(&get_default_heap(), &outer);
}

TEST(DefaultHeap, CollectsWhenItsThreadExitsAndOutlivesItForWhatIsHeld) {
  bool is_destroyed = false;
  Ref<std::string> result;
  std::thread{[&] {
    make_ring<Mortal>(get_default_heap())->on_destroy = [&](Mortal&) {
      is_destroyed = *make<bool>(true);
    };
    result = make<std::string>("result");
  }}.join();
  EXPECT_TRUE(is_destroyed);
  EXPECT_EQ(*result, "result");
}

TEST(PlainValues, KeepTheirAlignmentAndHaveWeakReferences) {
  struct alignas(64) Line {
    int value;
  };
  StrictHeap heap;
  Ref<Line> line = heap.make<Line>(5);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(line.get()) % 64, 0U);
  const Weak<Line> weak{line};
  EXPECT_EQ(weak.lock()->value, 5);
  EXPECT_EQ(Ref{line.get()}, line);
  line = nullptr;
  EXPECT_TRUE(weak.expired());
}

TEST(PlainValues, ThatNoHeapMadeAreRefused) {
  const auto text = std::make_unique<std::string>();
  EXPECT_THROW(Ref{text.get()}, std::invalid_argument);
}

TEST(SharedPtrInterface, OfRef) {
  StrictHeap heap;
  const Ref<Node> node = heap.make<Node>();
  Ref<Node> copy;
  EXPECT_EQ(copy.use_count(), 0);
  copy.reset(node.get());
  EXPECT_EQ(node.use_count(), 2);
  EXPECT_TRUE(copy == node.get() && node.get() == copy && copy != nullptr && nullptr < copy);
  EXPECT_EQ(std::format("{}", node), std::format("{}", static_cast<const void*>(node.get())));
}

TEST(SharedPtrInterface, AWeakKeepsItsIdentityAfterItsTargetDies) {
  StrictHeap heap;
  Ref<Node> node = heap.make<Node>();
  const Weak<Node> weak{node};
  const std::unordered_set<Weak<Node>> set{weak, Weak<Node>{node}, Weak<Node>{}};
  EXPECT_EQ(set.size(), 2U);
  EXPECT_EQ(weak.use_count(), 1);
  node = nullptr;
  EXPECT_TRUE(set.contains(weak));
  EXPECT_EQ(weak.use_count(), 0);
}

}  // namespace
}  // namespace cyclegc::test
