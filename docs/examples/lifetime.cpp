// The code of docs/lifetime.md.

#include <cassert>
#include <cyclegc/cyclegc.hpp>
#include <map>
#include <string>
#include <vector>

using cyclegc::Heap;
using cyclegc::Object;
using cyclegc::Ref;
using cyclegc::Weak;

namespace {

struct Node : Object {
  Ref<Node> next;
};

void weak_references(Heap& heap) {
  std::map<std::string, Weak<Node>> cache;
  Ref<Node> node = heap.make<Node>();
  cache["a"] = Weak{node, [&cache] { cache.erase("a"); }};
  assert(cache["a"].lock() == node);

  node = nullptr;
  assert(cache["a"].expired());  // At once.
  heap.safepoint();              // The callback waits for this, or for a later make.
  assert(cache.empty());
}

struct Symbol : Object {
  static inline std::map<std::string, Symbol*> table;

  static Ref<Symbol> intern(Heap& heap, const std::string& text) {
    if (const auto found = table.find(text); found != table.end()) {
      if (Ref<Symbol> symbol = cyclegc::try_ref(found->second)) return symbol;
    }
    return heap.make<Symbol>(text);
  }

  explicit Symbol(std::string text) : name(std::move(text)) { table[name] = this; }
  ~Symbol() {
    // A successor may have taken the entry while this one was dying.
    const auto found = table.find(name);
    if (found != table.end() && found->second == this) table.erase(found);
  }

  std::string name;
};

void interning(Heap& heap) {
  Ref<Symbol> symbol = Symbol::intern(heap, "x");
  assert(Symbol::intern(heap, "x") == symbol);
  symbol = nullptr;
  assert(Symbol::table.empty());
}

void weak_maps(Heap& heap) {
  cyclegc::WeakMap<Node, Ref<Node>> wrappers{heap};
  Ref<Node> key = heap.make<Node>();
  wrappers.insert_or_assign(key, heap.make<Node>());
  wrappers[key]->next = key;  // The value holds its own key.

  key = nullptr;
  heap.collect();
  assert(wrappers.empty());
}

struct Connection : Object {
  explicit Connection(std::vector<Ref<Connection>>& spares) : pool(spares) {}

  void finalize() {
    if (!healthy) return;
    pool.emplace_back(this);          // Resurrects it.
    cyclegc::rearm_finalizer(*this);  // Or the next death would be silent.
  }

  std::vector<Ref<Connection>>& pool;
  bool healthy = true;
};

void deferred_finalizers() {
  Heap heap{cyclegc::Config::parse("finalizers=deferred")};
  std::vector<Ref<Connection>> pool;
  heap.make<Connection>(pool);  // Dropped at once.
  assert(pool.empty());
  heap.run_finalizers();
  assert(pool.size() == 1);
  pool.front()->healthy = false;
}

}  // namespace

int main() {
  Heap heap;
  weak_references(heap);
  interning(heap);
  weak_maps(heap);
  deferred_finalizers();
}
