// Allocates from inside the operations of standard containers, with a pause at each allocation.

#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

CYCLEGC_CALM_SUITE(ContainerOperations);

void allocate() { make<Node>(); }

// All that a container can do with one allocates.
struct Element {
  Element(int number = 0) : key(number) {}  // NOLINT(google-explicit-constructor)
  Element(const Element& other) : key(other.key) {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies only the key
  Element& operator=(const Element& other) {
    key = other.key;
    target = make<Node>();
    return *this;
  }
  ~Element() { allocate(); }

  void trace(Visitor& visit) { visit(target); }
  bool operator==(const Element& other) const { return allocate(), key == other.key; }
  bool operator<(const Element& other) const { return allocate(), key < other.key; }

  int key;
  Ref<Node> target = make<Node>();
};

struct Hash {
  std::size_t operator()(const Element& element) const {
    return allocate(), static_cast<std::size_t>(element.key);
  }
};

template <class Container>
struct Owner : Object {
  void trace(Visitor& visit) { visit(items); }
  Container items;
};

const Element& get_key(const Element& element) { return element; }
const Element& get_key(const std::pair<const Element, Element>& entry) { return entry.first; }

template <class Container>
void fill(Container& items) {
  for (int count = 0; count != 8; ++count) {
    const int key = count * 5 % 8;
    if constexpr (requires { typename Container::mapped_type; }) {
      items.emplace(key, key);
    } else if constexpr (requires { items.before_begin(); }) {
      items.emplace_front(key);
    } else {
      items.insert(items.begin(), key);
    }
  }
}

// Each operation that the container has.
template <class Container>
void run_operations(Container& items, Container& other, const auto& check) {
  const auto run = [&](const auto& operation) {
    if constexpr (std::is_invocable_v<decltype(operation), Container&>) {
      items.clear();
      other.clear();
      fill(items);
      fill(other);
      operation(items);
      check();
    }
  };
#define CYCLEGC_RUN(...) run([&](auto& self) -> decltype(void(__VA_ARGS__)) { __VA_ARGS__; })
  const auto is_odd = [](const auto& element) { return allocate(), get_key(element).key % 2 != 0; };
  CYCLEGC_RUN(self = other);
  CYCLEGC_RUN(self = std::move(other));
  CYCLEGC_RUN(self.swap(other));
  CYCLEGC_RUN(self.assign(3, Element{}));
  CYCLEGC_RUN(self.resize(2));
  CYCLEGC_RUN(self.resize(40));
  CYCLEGC_RUN(self.reserve(100));
  CYCLEGC_RUN(self.shrink_to_fit());
  CYCLEGC_RUN(self.pop_back());
  CYCLEGC_RUN(self.pop_front());
  CYCLEGC_RUN(self.erase(self.begin()));
  CYCLEGC_RUN(self.erase(std::next(self.begin()), self.end()));
  CYCLEGC_RUN(self.erase_after(self.begin(), self.end()));
  CYCLEGC_RUN(self.insert(other.begin(), other.end()));
  CYCLEGC_RUN(self.insert(std::next(self.begin()), other.begin(), other.end()));
  CYCLEGC_RUN(self.insert(self.extract(self.begin())));
  CYCLEGC_RUN(self.sort(), self.unique());
  CYCLEGC_RUN(self.sort(), static_cast<decltype(self)>(other).sort(), self.merge(other));
  CYCLEGC_RUN(self.count(Element{}), self.merge(other));
  CYCLEGC_RUN(std::erase_if(self, is_odd));
#undef CYCLEGC_RUN
}

template <class Container>
void expect_safe_operations(const Config& config) {
  StrictHeap heap{config};
  const HeapScope scope{heap};
  const auto owner = make<Owner<Container>>();
  const auto other = make<Owner<Container>>();
  run_operations(owner->items, other->items, [&] {
    for (const auto& element : owner->items) ASSERT_EQ(get_key(element).target.use_count(), 1);
  });
}

TEST_P(ContainerOperations, MayAllocateAtAnyPoint) {
  const Config stressed = config("stress=on");
  expect_safe_operations<std::vector<Element>>(stressed);
  expect_safe_operations<std::deque<Element>>(stressed);
  expect_safe_operations<std::list<Element>>(stressed);
  expect_safe_operations<std::forward_list<Element>>(stressed);
  expect_safe_operations<std::set<Element>>(stressed);
  expect_safe_operations<std::multimap<Element, Element>>(stressed);
  expect_safe_operations<std::unordered_set<Element, Hash>>(stressed);
  expect_safe_operations<std::unordered_map<Element, Element, Hash>>(stressed);
}

TEST_P(ContainerOperations, CyclesThroughSuchContainersAreStillCollectedAutomatically) {
  const HeapScope scope{heap};
  for (int count = 0; count != 30'000; ++count) {
    const auto owner = make<Owner<std::list<Element>>>();
    owner->items.emplace_back().target->other = owner;
  }
  EXPECT_LT(heap.live(), 15'000);
}

}  // namespace
}  // namespace cyclegc::test
