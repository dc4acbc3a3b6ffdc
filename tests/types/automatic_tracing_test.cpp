#include <any>
#include <deque>
#include <expected>
#include <flat_map>
#include <flat_set>
#include <forward_list>
#include <list>
#include <map>
#include <queue>
#include <set>
#include <stack>
#include <unordered_map>
#include <unordered_set>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

#ifdef __cpp_impl_reflection
#include <inplace_vector>

namespace cyclegc::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using AnyRef = Ref<Object>;

CYCLEGC_SUITE(AutomaticTracing);

template <class Member>
struct Holder {
  Member member{};
};

// `store(member, self)` closes a cycle, which must live while it is held and then die.
template <class Member>
void expect_traced(StrictHeap& heap, const auto& store) {
  Ref<Holder<Member>> holder = heap.make<Holder<Member>>();
  store(holder->member, AnyRef{holder});
  const long count = holder.use_count();
  heap.collect();
  EXPECT_EQ(holder.use_count(), count) << type_name(*holder.object());
  EXPECT_GT(count, 1);
  holder = nullptr;
  heap.collect();
  EXPECT_EQ(heap.live(), 0) << __PRETTY_FUNCTION__;
}

TEST_P(AutomaticTracing, FindsReferencesInStandardTypes) {
  const auto assign = [](auto& member, const AnyRef& self) { member = self; };
  const auto append = [](auto& member, const AnyRef& self) { member.push_back(self); };
  const auto insert = [](auto& member, const AnyRef& self) { member.insert(self); };
  const auto push = [](auto& member, const AnyRef& self) { member.push(self); };
  const auto index = [](auto& member, const AnyRef& self) { member[1] = self; };
  expect_traced<AnyRef>(heap, assign);
  expect_traced<std::optional<AnyRef>>(heap, assign);
  expect_traced<std::variant<int, AnyRef>>(heap, assign);
  expect_traced<std::expected<AnyRef, int>>(heap, assign);
  expect_traced<std::expected<void, AnyRef>>(
      heap, [](auto& member, const AnyRef& self) { member = std::unexpected{self}; });
  expect_traced<std::indirect<AnyRef>>(heap, assign);
  expect_traced<std::unique_ptr<AnyRef>>(
      heap, [](auto& member, const AnyRef& self) { member = std::make_unique<AnyRef>(self); });
  expect_traced<std::tuple<int, AnyRef>>(
      heap, [](auto& member, const AnyRef& self) { std::get<1>(member) = self; });
  expect_traced<AnyRef[2]>(heap, index);
  expect_traced<std::array<AnyRef, 2>>(heap, index);
  expect_traced<std::vector<AnyRef>>(heap, append);
  expect_traced<std::inplace_vector<AnyRef, 2>>(heap, append);
  expect_traced<std::deque<AnyRef>>(heap, append);
  expect_traced<std::list<AnyRef>>(heap, append);
  expect_traced<Vector<AnyRef>>(heap, append);
  expect_traced<std::forward_list<AnyRef>>(
      heap, [](auto& member, const AnyRef& self) { member.push_front(self); });
  expect_traced<std::set<AnyRef>>(heap, insert);
  expect_traced<std::unordered_set<AnyRef>>(heap, insert);
  expect_traced<std::flat_set<AnyRef>>(heap, insert);
  expect_traced<std::map<int, AnyRef>>(heap, index);
  expect_traced<std::unordered_map<int, AnyRef>>(heap, index);
  expect_traced<std::flat_map<int, AnyRef>>(heap, index);
  expect_traced<Map<int, AnyRef>>(heap, index);
  expect_traced<std::stack<AnyRef>>(heap, push);
  expect_traced<std::queue<AnyRef>>(heap, push);
  expect_traced<std::priority_queue<AnyRef>>(heap, push);
}

class Secret {
 public:
  void set(AnyRef target) { nested_.target = std::move(target); }

 private:
  struct {
    int padding = 0;
    AnyRef target;
  } nested_;
};

class PrivatelyDerived : Secret {
 public:
  using Secret::set;
};

struct Tree {
  AnyRef target;
  std::vector<Tree> children;
};

struct Wide {
  AnyRef first, second, third, fourth, fifth;
  Vector<AnyRef> buffer;
  std::vector<AnyRef> vector;
};

TEST_P(AutomaticTracing, FindsPrivateMembersBasesAndRecursiveTypes) {
  expect_traced<PrivatelyDerived>(heap, [](auto& member, const AnyRef& self) { member.set(self); });
  expect_traced<Tree>(heap, [](Tree& tree, const AnyRef& self) {
    tree.children.emplace_back().children.emplace_back(self);
  });
  expect_traced<Wide>(heap, [](Wide& wide, const AnyRef& self) {
    wide = {self, self, self, self, self, {self}, std::vector<AnyRef>(1000, self)};
  });
}

TEST_P(AutomaticTracing, AddsToAnInheritedTrace) {
  struct Derived : Node {
    AnyRef added;
    std::vector<AnyRef> vector;
  };
  {
    const Ref<Derived> object = heap.make<Derived>();
    object->vector = {object->added = object->next = object};
    EXPECT_THAT(inspect::verify(heap), testing::IsEmpty());
  }
  heap.collect();
  EXPECT_EQ(heap.live(), 0);
}

TEST_P(AutomaticTracing, NeverFollowsAViewOrAHandle) {
  struct Handle {
    [[nodiscard]] auto begin() const { return list->member.begin(); }
    [[nodiscard]] auto end() const { return list->member.end(); }
    Ref<Holder<std::vector<AnyRef>>> list;
  };
  struct Owner {
    AnyRef self;
    std::span<AnyRef> view;
    AnyRef* pointer;
    Handle handle;
  };
  const auto live = heap.make<Holder<std::vector<AnyRef>>>();
  live->member.emplace_back(heap.make<Node>());
  {
    const auto owner = heap.make<Owner>(nullptr, live->member, live->member.data(), Handle{live});
    owner->self = owner;
  }
  heap.collect();
  EXPECT_EQ(heap.live(), 2);
  EXPECT_EQ(live->member[0].use_count(), 1);
}

TEST(Reflection, NamesFieldsInRetainingPaths) {
  StrictHeap heap;
  const auto root = heap.make<Tree>();
  const Ref<Node> node = heap.make<Node>();
  root->target = node;
  node->other = heap.make<Leaf>();
  EXPECT_THAT(inspect::referents(*root.object()),
              ElementsAre(Field(&inspect::Reference::field, "target")));
  EXPECT_THAT(inspect::referents(*node), ElementsAre(Field(&inspect::Reference::field, "other")));
}

TEST(Reflection, TheVerifierAndTheLeakReportNameWhatATraceOmits) {
  struct Forgetful {
    void trace(Visitor& visit) { visit(reported); }
    AnyRef reported;
    std::map<int, AnyRef> forgotten;
  };
  StrictHeap heap;
  const auto object = heap.make<Forgetful>();
  object->forgotten[0] = object;
  EXPECT_THAT(inspect::verify(heap),
              ElementsAre(Field(&inspect::Fault::message, HasSubstr("omits field forgotten"))));
  EXPECT_THAT(inspect::leak_report(heap), HasSubstr("Forgetful.forgotten"));
  object->forgotten.clear();
}

TEST(Reflection, TheLeakReportNamesOpaqueMembersAndTheirReplacements) {
  struct Widget {
    AnyRef parent;
    std::function<void()> on_click;
    std::any payload;
  };
  StrictHeap heap;
  std::vector<Widget*> widgets;
  for (int count = 0; count != 10; ++count) {
    const auto widget = heap.make<Widget>();
    widget->on_click = [widget] {};
    widget->payload = widget;
    widgets.push_back(widget.get());
  }
  const auto edges = inspect::missing_edges(heap);
  EXPECT_THAT(edges, Contains(Field(&inspect::MissingEdge::member, "on_click")));
  EXPECT_THAT(edges, Contains(Field(&inspect::MissingEdge::member, "payload")));
  EXPECT_THAT(inspect::leak_report(heap), HasSubstr("cyclegc::Function"));
  for (Widget* const widget : widgets) *Ref{widget} = {};
}

}  // namespace
}  // namespace cyclegc::test
#endif
