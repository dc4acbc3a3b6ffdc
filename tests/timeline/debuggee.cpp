// A program for gdb to stop in. Each `// gdb:` line is an expression and, after ` => `, a pattern
// for how it prints; see check-printers. A `// whatis:` line does the same for its type.

#include <cyclegc/cyclegc.hpp>

using cyclegc::Ref;

struct Node : cyclegc::Object {
  explicit Node(int label = 0) : number(label) {}
  int number;
  Ref<Node> next;
  void trace(auto& visit) { visit(next); }
};

struct Padding {
  long padding = -1;
};

template <class T>
struct Größe : Padding, Node {  // NOLINT(readability-identifier-naming): not ASCII, on purpose
  using Node::Node;
  T extra = 9;
};

struct Tuple : cyclegc::Object {
  explicit Tuple(cyclegc::TrailingSpace<short> space) : items(space) {}
  cyclegc::Trailing<short> items;
};

struct alignas(64) Wide {
  int number;
};

struct Unknown;

[[gnu::noinline]] void stop_here() {}

int main() {
  cyclegc::Heap heap;

  const Ref<Node> cycle = heap.make<Node>(7);
  cycle->next = cycle;
  // gdb: cycle => Ref to Node at 0x[0-9a-f]+, count 2
  // gdb: *cycle => .* = Node at .*, count 2, number = 7, next = Ref to Node at .*
  // gdb: cycle->next->next->number => 7
  // gdb: cycle.get() == &*cycle => true
  const Ref<Unknown> incomplete;
  // gdb: incomplete => null Ref
  const Ref<Größe<int>> offset = heap.make<Größe<int>>(8);
  const Ref<Node> base = offset;
  // gdb: base => Ref to Größe<int> at .*, count 2
  // gdb: base->number * 10 + offset->extra => 89

  const cyclegc::Weak<Node> weak = cycle;
  const cyclegc::Weak<Node> expired = heap.make<Node>();
  const cyclegc::Weak<Node> no_weak;
  // gdb: weak => Weak to Node at .*, count 2
  // gdb: expired => expired Weak
  // gdb: no_weak => null Weak

  const cyclegc::Vector<int> empty;
  const cyclegc::Vector<int> numbers{heap, {1, 2, 3}};
  const cyclegc::Vector<Wide> wide{heap, {{4}, {5}}};
  const cyclegc::Vector<Ref<Node>> nodes{heap, {heap.make<Node>(6), nullptr}};
  // gdb: empty => Vector of size 0, capacity 0
  // gdb: numbers => Vector of size 3, capacity 4 = \{1, 2, 3\}
  // gdb: numbers[2] + numbers.size() => 6
  // gdb: wide => Vector of size 2, .* = \{\{number = 4\}, \{number = 5\}\}
  // gdb: nodes => Vector of size 2, .* = \{Ref to Node at .*, count 1, null Ref\}
  // gdb: nodes[0]->number => 6
  // whatis: numbers.size() => unsigned long
  // whatis: empty[5] => int
  // whatis: cycle.get() => Node \*
  // whatis: *cycle => Node
  // whatis: nodes[0]->number => int

  cyclegc::Map<short, double> map{heap};
  map[1] = 0.5;
  map[2] = 1.5;
  // gdb: map => Map of size 2 = \{\[1\] = 0.5, \[2\] = 1.5\}

  const cyclegc::WeakMap<Node, int> no_entries{heap};
  cyclegc::WeakMap<Node, int> entries{heap};
  entries[cycle] = 11;
  entries[base] = 12;
  // gdb: no_entries => WeakMap of size 0
  // gdb: entries => WeakMap of size 2 = \{\[0x[0-9a-f]+\] = 12, \[0x[0-9a-f]+\] = 11\}

  const Ref<Tuple> tuple = heap.make<Tuple>(cyclegc::trailing<short>(2));
  tuple->items[1] = 13;
  // gdb: tuple->items => Trailing of size 2 = \{0, 13\}

  stop_here();
}
