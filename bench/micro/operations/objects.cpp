// Making objects, and references to them of every strength.

#include <string_view>
#include <utility>

#include "micro/operations/catalogue.hpp"

namespace micro {
namespace {

using cyclegc::Object;
using cyclegc::Ref;
using std::size_t;

struct Leaf : Object {
  double number = 0;
};

struct Wide : Node {
  std::array<char, 112> data{};
};

struct Text : Object {
  Text(cyclegc::TrailingSpace<char> space, std::string_view text) : letters(space, text) {}
  cyclegc::Trailing<char> letters;
};

struct Tuple : Object {
  explicit Tuple(cyclegc::TrailingSpace<Ref<Object>> space) : items(space) {}
  cyclegc::Trailing<Ref<Object>> items;
};

}  // namespace

void exercise_making(Site& site) {
  cyclegc::Heap& heap = site.heap;
  std::vector<Ref<Object>> made(site.size);
  const auto make_and_release = [&](const std::string& what, auto make) {
    site.each(("make " + what).c_str(), [&](size_t i) { made[i] = make(); });
    site.each(("release " + what).c_str(), [&](size_t i) { made[i].reset(); });
  };
  make_and_release("a node", [&] { return heap.make<Node>(); });
  make_and_release("a leaf", [&] { return heap.make<Leaf>(); });
  make_and_release("a node of 128 bytes", [&] { return heap.make<Wide>(); });
  make_and_release("12 trailing letters",
                   [&] { return heap.make<Text>(cyclegc::trailing<char>(12), "twelve bytes"); });
  make_and_release("4 trailing `Ref`s",
                   [&] { return heap.make<Tuple>(cyclegc::trailing<Ref<Object>>(4)); });
  size_t finalized = 0;
  make_and_release("a node with a finalizer", [&] { return heap.make<Finalized>(finalized); });
  Site::expect(finalized == site.size, "finalize");
  site.each("`try_make` and drop", [&](size_t) { return heap.try_make<Node>(); });

  Ref<Node> list = heap.make<Node>();
  const cyclegc::Weak<Node> end = list;
  site.each("push on a list", [&](size_t) {
    Ref<Node> node = heap.make<Node>();
    node->next = std::move(list);
    list = std::move(node);
  });
  site.once("release the list", [&] {
    list.reset();
    while (!end.expired() && heap.step()) continue;
  });
  Site::expect(end.expired(), "step");
  site.each("make a dead cycle", [&](size_t) { return make_cycle<Node>(heap); });
  heap.collect();
}

void exercise_references(Site& site) {
  const std::vector<Ref<Node>> nodes = site.old_nodes();
  std::vector<Ref<Node>> copies(site.size);
  const auto mirror = [&](size_t i) { return site.size - 1 - i; };
  site.each("copy", [&](size_t i) { copies[i] = nodes[i]; });
  site.each("first drop since a collection", [&](size_t i) { copies[i].reset(); });
  site.each("`Ref{pointer}` and drop", [&](size_t i) { return Ref<Node>{nodes[i].get()}; });
  site.each("`try_ref` and drop", [&](size_t i) { return cyclegc::try_ref(nodes[i].get()); });
  site.each("`static_ref_cast` and drop",
            [&](size_t i) { return cyclegc::static_ref_cast<Object>(nodes[i]); });
  site.each("`retain`", [&](size_t i) { cyclegc::retain(*nodes[i]); });
  site.each("`release`", [&](size_t i) { cyclegc::release(*nodes[i]); });
  site.each("store in a field", [&](size_t i) { nodes[i]->next = nodes[mirror(i)]; });
  site.each("`swap`", [&](size_t i) { nodes[i]->next.swap(copies[i]); });
  site.each("`detach` and `adopt`",
            [&](size_t i) { copies[i] = Ref<Node>::adopt(copies[i].detach()); });
  site.each("`use_count`", [&](size_t i) { return cyclegc::use_count(*nodes[i]) == 2; });
  site.each("`type_name`", [&](size_t i) { return cyclegc::type_name(*nodes[i]); });
  site.each("`Heap::of`", [&](size_t i) { return cyclegc::Heap::of(*nodes[i]) == &site.heap; });

  std::vector<cyclegc::RemoteRef<Node>> remotes(site.size);
  site.each("make a `RemoteRef`", [&](size_t i) { remotes[i] = cyclegc::RemoteRef{nodes[i]}; });
  site.each("drop it, and a safe point", [&](size_t i) {
    remotes[i].reset();
    site.heap.safepoint();
  });
}

void exercise_weak_references(Site& site) {
  std::vector<Ref<Node>> nodes = site.old_nodes();
  std::vector<cyclegc::Weak<Node>> weaks(site.size);
  site.each("first `Weak` to an object", [&](size_t i) { weaks[i] = nodes[i]; });
  site.each("another, and drop", [&](size_t i) { return cyclegc::Weak<Node>{nodes[i]}; });
  site.each("`lock` and drop", [&](size_t i) { return weaks[i].lock() == nodes[i]; });
  site.each("`expired`", [&](size_t i) { return !weaks[i].expired(); });
  site.each("release the target", [&](size_t i) { nodes[i].reset(); });
  site.each("drop the last `Weak`", [&](size_t i) { weaks[i].reset(); });

  nodes = site.old_nodes();
  size_t calls = 0;
  site.each("`Weak` with a callback",
            [&](size_t i) { weaks[i] = {nodes[i], [&calls] { ++calls; }}; });
  site.each("release the target, and call back", [&](size_t i) {
    nodes[i].reset();
    site.heap.safepoint();
  });
  Site::expect(calls == site.size, "a weak callback");
  weaks.clear();

  nodes = site.old_nodes();
  const Ref<Node> value = site.heap.make<Node>();
  cyclegc::WeakMap<Node, Ref<Node>> map{site.heap};
  site.each("`WeakMap::try_emplace`", [&](size_t i) { return map.try_emplace(nodes[i]).second; });
  site.each("`WeakMap::insert_or_assign`",
            [&](size_t i) { map.insert_or_assign(nodes[i], value); });
  site.each("`WeakMap::find`", [&](size_t i) { return *map.find(nodes[i]) == value; });
  site.once("`WeakMap::for_each`", [&] { map.for_each([&](auto&&...) { --calls; }); });
  Site::expect(calls == 0, "for_each");
  site.each("`WeakMap::erase`", [&](size_t i) { return map.erase(nodes[i]); });
  for (const Ref<Node>& key : nodes) map[key] = value;
  site.once("`WeakMap::clear`", [&] { map.clear(); });
  for (const Ref<Node>& key : nodes) map[key] = value;
  site.each("release a `WeakMap`'s key", [&](size_t i) { nodes[i].reset(); });
  Site::expect(map.empty(), "releasing keys");
}

}  // namespace micro
