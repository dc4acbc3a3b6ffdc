#include <array>
#include <deque>
#include <forward_list>
#include <list>
#include <set>
#include <tuple>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

CYCLEGC_SUITE(Trace);

using Link = Ref<Object>;

template <class Field>
struct Holder : Object {
  Field field;
  void trace(auto& visit) { visit(field); }
};

// `store(field, link)` must put the link in the field. A cycle through it must live while it is
// held, and then be found both by `collect` and by `bounded`'s slices.
template <class Field>
void expect_traced(StrictHeap& heap, const std::function<void(Field&, const Link&)>& store) {
  for (const bool sliced : {false, true}) {
    Ref<Holder<Field>> holder = heap.make<Holder<Field>>();
    Ref<Node> node = heap.make<Node>();
    node->other = holder;
    store(holder->field, node);
    node = nullptr;
    SCOPED_TRACE(type_name(*holder));
    heap.collect();
    EXPECT_EQ(heap.live(), 2);

    holder = nullptr;
    if (sliced && heap.config().collector == CollectorKind::bounded) {
      settle(heap);
    } else {
      heap.collect();
    }
    EXPECT_EQ(heap.live(), 0);
  }
}

TEST_P(Trace, FollowsSequences) {
  const auto fill = [](auto& field, const Link& link) { field.assign(300, link); };
  expect_traced<std::vector<Link>>(heap, fill);
  expect_traced<std::deque<Link>>(heap, fill);
  expect_traced<std::forward_list<Link>>(heap, fill);
  const auto put = [](auto& field, const Link& link) { field[1] = link; };
  expect_traced<std::array<Link, 200>>(heap, put);
  expect_traced<Link[2]>(heap, put);
}

TEST_P(Trace, FollowsKeysAndValues) {
  expect_traced<std::set<Link>>(heap, [](auto& set, const Link& link) { set.insert(link); });
  expect_traced<std::map<std::string, Link>>(heap,
                                             [](auto& map, const Link& link) { map["a"] = link; });
  expect_traced<std::unordered_map<Link, Link>>(
      heap, [](auto& map, const Link& link) { map[link] = link; });
}

TEST_P(Trace, FollowsWrappers) {
  const auto assign = [](auto& field, const Link& link) { field = link; };
  expect_traced<std::optional<Link>>(heap, assign);
  expect_traced<std::variant<std::monostate, std::string, Link>>(heap, assign);
  const auto second = [](auto& field, const Link& link) { std::get<1>(field) = link; };
  expect_traced<std::pair<double, Link>>(heap, second);
  expect_traced<std::tuple<std::string, Link, Link>>(heap, second);
}

struct Scope {
  std::vector<std::optional<std::pair<int, Link>>> slots;
  std::unique_ptr<Scope> inner;
  void trace(Visitor& visit) const { visit(slots, inner); }
};

TEST_P(Trace, FollowsNestedStructs) {
  expect_traced<Scope>(heap, [](Scope& scope, const Link& link) {
    scope.inner = std::make_unique<Scope>();
    scope.inner->slots = {std::nullopt, {{1, link}}};
  });
}

struct Stack {
  std::vector<Link> slots{1000};
  std::size_t top = 0;
  void trace(auto& visit) { visit.fixed(std::span{slots}.first(top)); }
};

TEST_P(Trace, FollowsAViewOfFixedSlots) {
  expect_traced<Stack>(heap, [](Stack& stack, const Link& link) {
    while (stack.top != 700) stack.slots[stack.top++] = link;
  });
}

// A host's value type that is copied as bits and counted by hand.
struct Word {
  Object* object;
};

}  // namespace
}  // namespace cyclegc::test

template <>
struct cyclegc::ValueTraits<cyclegc::test::Word> {
  static Object* target(const test::Word& word) { return word.object; }
  static void forget(test::Word& word) { word.object = nullptr; }
};

namespace cyclegc::test {
namespace {

struct OwnedWord {
  Word word{};
  ~OwnedWord() {
    if (word.object != nullptr) release(*word.object);
  }
  void trace(auto& visit) { visit(word); }
};

TEST_P(Trace, FollowsTheHostsOwnValues) {
  expect_traced<OwnedWord>(
      heap, [](OwnedWord& owned, const Link& link) { owned.word.object = Link{link}.detach(); });
}

TEST_P(Trace, TakesAnUnreportedReferenceForAnOutsideOne) {
  struct Forgetful : Object {
    Link hidden;
    void trace(Visitor& /*visit*/) {}
  };
  Ref<Node> node = heap.make<Node>();
  Ref<Forgetful> forgetful = heap.make<Forgetful>();
  forgetful->hidden = node;
  node->other = std::move(forgetful);
  Node& raw = *node;
  node = nullptr;
  EXPECT_EQ(heap.collect(), 0);
  raw.other = nullptr;
  EXPECT_EQ(heap.live(), 0);
}

struct Stutterer : Object {
  Ref<Stutterer> next;
  void trace(auto& visit) { visit(next, next); }
};

TEST_P(Trace, ThatReportsASlotTwiceGivesNullFieldsAndAReport) {
  heap.expect_errors();
  const Ref<Stutterer> held = heap.make<Stutterer>();
  held->next = held;
  heap.collect();
  EXPECT_EQ(held->next, nullptr);
  EXPECT_EQ(use_count(*held), 1);
  EXPECT_THAT(heap.errors, ElementsAre(AllOf(HasSubstr("Stutterer"), HasSubstr("trace()"))));
}

TEST_P(Trace, ThatReportsAnothersSlotFreesNothingThatIsHeld) {
  struct Borrower : Node {
    Ref<Node>* borrowed = nullptr;
    void trace(Visitor& visit) { visit(next, std::span{borrowed, borrowed != nullptr ? 1U : 0U}); }
  };
  heap.expect_errors();
  const Ref<Node> held = heap.make<Node>();
  Ref<Node> slot = held;
  heap.disable();
  for (int copy = 0; copy != 2; ++copy) make_ring<Borrower>(heap, 1)->borrowed = &slot;
  heap.collect();
  EXPECT_EQ(heap.live(), 1);
  EXPECT_EQ(use_count(*held), 1);
  EXPECT_THAT(heap.errors, ElementsAre(HasSubstr("Node")));
}

TEST_P(Trace, TakesAnEdgeFromAnotherHeapForAnOutsideOne) {
  StrictHeap second{config()};
  Ref<Node> owner = make_ring(heap);
  owner->other = make_ring(second, 3);
  EXPECT_EQ(Heap::of(*owner), &heap);
  EXPECT_EQ(Heap::of(*owner->other), &second);
  EXPECT_EQ(second.collect() + heap.collect(), 0);

  owner = nullptr;
  EXPECT_EQ(second.collect(), 0);
  EXPECT_EQ(heap.collect(), 2);
  EXPECT_EQ(second.collect(), 3);
}

}  // namespace
}  // namespace cyclegc::test
