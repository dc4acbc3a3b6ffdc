#include <array>
#include <map>
#include <set>
#include <unordered_set>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

CYCLEGC_SUITE(Refs);

static_assert(sizeof(Object) == 8 && sizeof(Ref<Node>) == 8 && sizeof(Weak<Node>) == 8);
static_assert(std::is_nothrow_move_constructible_v<Ref<Node>>);
static_assert(std::is_convertible_v<Ref<Mortal>, Ref<const Node>>);
static_assert(!std::is_constructible_v<Ref<Mortal>, Ref<Node>>);
static_assert(!std::is_constructible_v<Ref<Node>, Ref<const Node>>);
static_assert(!std::is_convertible_v<Node*, Ref<Node>>);

TEST_P(Refs, CountCopiesAndNotMoves) {
  Ref<Leaf> first = heap.make<Leaf>(7);
  Ref<Leaf> copy = first;
  const Ref<Leaf> from_pointer{first.get()};
  EXPECT_EQ(use_count(*first), 3);

  Ref<const Object> moved = std::move(copy);
  EXPECT_EQ(copy, nullptr);  // NOLINT(bugprone-use-after-move): that is the promise
  moved.reset();
  first = nullptr;
  EXPECT_EQ(use_count(*from_pointer), 1);
  EXPECT_EQ(from_pointer->value, 7);
}

TEST_P(Refs, SurviveAssignmentFromThemselvesAndFromWhatTheyOwn) {
  Ref<Node> head = make_list(heap, 3);
  Ref<Node>& alias = head;
  head = alias;
  head = std::move(alias);
  swap(head, alias);
  EXPECT_EQ(use_count(*head), 1);

  head = head->next;
  EXPECT_EQ(heap.live(), 2);
  head = std::move(head->next);
  EXPECT_EQ(heap.live(), 1);
}

TEST_P(Refs, UpdateTheSlotBeforeTheOldTargetDies) {
  Ref<Mortal> slot = heap.make<Mortal>();
  const Ref<Mortal> successor = heap.make<Mortal>();
  Ref<Mortal> seen;
  slot->on_destroy = [&](Mortal&) { seen = slot; };
  slot = successor;
  EXPECT_EQ(seen, successor);
}

TEST_P(Refs, CompareAndHashByIdentity) {
  const Ref<Leaf> one = heap.make<Leaf>(1);
  const Ref<Leaf> twin = heap.make<Leaf>(1);
  EXPECT_EQ(one, Ref<Object>{one});
  EXPECT_NE(one, twin);
  EXPECT_EQ((std::set{one, twin, one}.size()), 2);
  EXPECT_EQ((std::unordered_set{one, twin, one}.size()), 2);
}

TEST_P(Refs, HoldTheirCycleWhileCountedByHand) {
  Node* const raw = make_ring(heap).detach();
  EXPECT_EQ(heap.collect(), 0);
  retain(*raw);
  Ref<Node>::adopt(raw).reset();
  EXPECT_EQ(heap.collect(), 0);
  release(*raw);
  EXPECT_EQ(heap.collect(), 2);
  EXPECT_EQ(Ref<Node>::adopt(nullptr).detach(), nullptr);
}

TEST_P(Refs, AreNotPartOfACopiedObjectsValue) {
  const Ref<Node> original = make_ring(heap, 1);
  const Ref<Node> copy = heap.make<Node>(*original);
  EXPECT_EQ(use_count(*copy), 1);
  *copy = *original;
  EXPECT_EQ(use_count(*copy), 1);
  EXPECT_EQ(use_count(*original), 3);
}

TEST_P(Refs, MayPointToAnObjectThatNoHeapMade) {
  Leaf on_stack{3};
  make_ring(heap)->other = Ref{&on_stack};
  EXPECT_EQ(heap.collect(), 2);
  EXPECT_EQ(use_count(on_stack), 1);
  EXPECT_EQ(Heap::of(on_stack), nullptr);
}

struct Opaque;
struct OpaqueHolder : Object {
  Ref<Opaque> held;
  Weak<Opaque> watched;
  void trace(auto& visit) { visit(held, watched); }
};
Ref<Opaque> make_opaque(Heap& heap, Ref<Object> owner);

TEST_P(Refs, NeedNoCompleteType) {
  Ref<OpaqueHolder> holder = heap.make<OpaqueHolder>();
  holder->held = make_opaque(heap, holder);
  holder->watched = holder->held;
  holder = nullptr;
  EXPECT_EQ(heap.collect(), 2);
}

struct Opaque : Node {};
Ref<Opaque> make_opaque(Heap& heap, Ref<Object> owner) {
  Ref<Opaque> opaque = heap.make<Opaque>();
  opaque->other = std::move(owner);
  return opaque;
}

struct Shape : Object {
  virtual ~Shape() = default;
  virtual void trace(Visitor& /*visit*/) {}
};
struct Circle : Shape {};
struct Group : Shape {
  Ref<Shape> member;
  void trace(Visitor& visit) override { visit(member); }
};

TEST_P(Refs, CastWithinAHierarchy) {
  Ref<Shape> shape = heap.make<Group>();
  EXPECT_EQ(dynamic_ref_cast<Circle>(shape), nullptr);
  EXPECT_EQ(dynamic_ref_cast<Group>(Ref<Shape>{}), nullptr);
  dynamic_ref_cast<Group>(shape)->member = shape;
  EXPECT_EQ(const_ref_cast<Shape>(Ref<const Shape>{shape}), shape);
  EXPECT_EQ(static_ref_cast<Group>(Ref<Object>{shape})->member, shape);
  EXPECT_THAT(std::string{type_name(*shape)}, testing::EndsWith("::Group"));

  EXPECT_EQ(use_count(*static_ref_cast<Group>(std::move(shape))), 2);
  EXPECT_EQ(heap.collect(), 1);
}

TEST_P(Refs, RunTheDerivedDestructorThoughItIsNotVirtual) {
  int destroyed = 0;
  Ref<Mortal> mortal = heap.make<Mortal>();
  mortal->on_destroy = [&](Mortal&) { ++destroyed; };
  Ref<Object> base = std::move(mortal);
  base = nullptr;
  EXPECT_EQ(destroyed, 1);
}

TEST_P(Refs, WorkOnAConstObject) {
  const Ref<const Node> node = heap.make<const Node>();
  const Weak<const Node> weak = node;
  heap.collect();
  EXPECT_EQ(weak.lock(), node);
}

struct Symbol : Object {
  using Table = std::map<int, Symbol*>;
  Symbol(Table& owner, int number) : table(owner), name(number) { table[name] = this; }
  ~Symbol() {
    if (const auto found = table.find(name); found != table.end() && found->second == this)
      table.erase(found);
  }
  void trace(auto& visit) { visit(next); }

  Table& table;
  int name;
  Ref<Symbol> next;
};

TEST_P(Refs, FromAnInternTableAreNeverDying) {
  Symbol::Table table;
  const auto intern = [&](int name) {
    const auto found = table.find(name);
    Ref<Symbol> symbol = found == table.end() ? nullptr : try_ref(found->second);
    return symbol ? symbol : heap.make<Symbol>(table, name);
  };
  std::array<Ref<Symbol>, 7> held;
  for (int turn = 0; turn != 5000; ++turn) {
    const Ref<Symbol> symbol = intern(turn * 31 % 997);
    if (!symbol->next) symbol->next = symbol;
    held.at(static_cast<std::size_t>(turn % 7)) = symbol;
    if (turn % 50 == 0) heap.step();
    for (const Ref<Symbol>& kept : held) ASSERT_TRUE(!kept || kept->next == kept);
  }
  held = {};
  heap.collect();
  EXPECT_THAT(table, testing::IsEmpty());
}

TEST_P(Refs, CannotBeTriedOnceTheObjectIsDying) {
  int refusals = 0;
  for (const bool cyclic : {false, true}) {
    const Ref<Mortal> mortal = cyclic ? make_ring<Mortal>(heap, 1) : heap.make<Mortal>();
    EXPECT_EQ(try_ref(mortal.get()), mortal);
    mortal->on_destroy = mortal->on_finalize = [&](Mortal& self) { refusals += !try_ref(&self); };
  }
  heap.collect();
  EXPECT_EQ(refusals, 4);
  EXPECT_EQ(try_ref<Node>(nullptr), nullptr);
}

}  // namespace
}  // namespace cyclegc::test
