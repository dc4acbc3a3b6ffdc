#pragma once

// Short programs for a `Drill`, which between them use all that can run out of memory.

#include <array>
#include <cyclegc/roots.hpp>
#include <string>
#include <vector>

#include "c/c_types.hpp"
#include "failure/drill.hpp"

namespace cyclegc::test {

/// A node that shows whether its destructor ran.
struct Counted : Node {
  static inline int alive = 0;
  Counted() { ++alive; }
  ~Counted() { --alive; }
};

/// A survey must doubt its children.
struct Family : Counted {
  std::vector<Ref<Node>> children;
  void trace(auto& visit) { visit(next, other, children); }
};

namespace scenarios {

/// Collects, and checks what is left unless stale words on the stack could be holding more.
inline void expect_left(Drill& drill, int objects) {
  drill.heap().collect();
  expect_sound(drill.heap());
  if (drill.heap().config().roots != RootMode::conservative) {
    EXPECT_EQ(Counted::alive, objects);
  } else {
    EXPECT_GE(Counted::alive, objects);
  }
}

inline void objects(Drill& drill) {
  struct Parent : Counted {
    explicit Parent(Heap* heap) {
      next = heap->make<Counted>();
      other = make_blob(*heap, 200);
    }
  };
  const Ref<Counted> kept = drill.ring<Counted>(5);
  for (const std::size_t size : {1000U, 40'000U, 4U << 20}) {
    const Ref<Counted> garbage = drill.ring<Counted>();
    garbage->other = drill.make<Blob>(trailing<std::byte>(size));
    drill.heap().step();
  }
  kept->other = drill.make<Parent>(&drill.heap());
  {
    const Ref<Family> family = drill.ring<Family>();
    drill.must([&] { family->children = {family, kept}; });
  }
  if (const Ref<Counted> tried = drill.heap().try_make<Counted>()) tried->next = tried;
  for (int slice = 0; slice != 200 && drill.heap().step(); ++slice) {
  }
  drill.heap().collect(0);
  drill.heap().collect(1);
  expect_left(drill, 5 + 2);
}

inline void containers(Drill& drill) {
  struct Holder : Counted {
    Vector<Ref<Node>> items;
    Map<std::string, Ref<Node>> names;
    Function<std::size_t()> size;
    void trace(Visitor& visit) { visit(next, items, names, size); }
  };
  const auto name_of = [](std::size_t number) { return std::string(20 + number, 'x'); };
  const Ref<Holder> holder = drill.make<Holder>();
  for (std::size_t number = 0; number != 6; ++number) {
    const Ref<Node> item = drill.make<Counted>();
    drill.must([&] { holder->items.push_back(item); });
    EXPECT_TRUE(
        drill.must([&] { return holder->names.try_emplace(name_of(number), item).second; }));
  }
  drill.must([&] { holder->items.insert(holder->items.begin(), 40'000, nullptr); });
  holder->items.erase(holder->items.begin(), holder->items.end() - 6);
  drill.must([&] { holder->items.shrink_to_fit(); });
  const auto size_of = [](const Ref<Holder>& self) { return self->items.size(); };
  drill.must([&] { holder->size = {drill.heap(), size_of, holder}; });
  const Ref<Holder> copy = drill.make<Holder>();
  drill.must([&] { copy->items = holder->items; });
  drill.must([&] { copy->names = holder->names; });

  EXPECT_EQ(holder->size(), 6);
  EXPECT_TRUE(copy->items == holder->items && copy->names == holder->names);
  for (const auto& [name, item] : copy->names) EXPECT_EQ(item, holder->items[name.size() - 20]);
  expect_left(drill, 2 + 6);
}

inline void weak_references(Drill& drill) {
  using Table = WeakMap<Object, Ref<Node>>;
  int calls = 0;
  const Ref<Leaf> key = drill.make<Leaf>();
  Ref<Counted> target = drill.ring<Counted>();
  const Weak<Node> plain = drill.must([&] { return Weak<Node>{target}; });
  const Weak<Node> calling = drill.must([&] { return Weak<Node>{target, [&] { ++calls; }}; });
  // So many that the key's entries need an index.
  std::array<std::optional<Table>, 11> tables;
  for (std::optional<Table>& table : tables) {
    drill.must([&] { table.emplace(drill.heap()); });
    EXPECT_TRUE(drill.must([&] { return table->try_emplace(key).second; }));
  }
  drill.must([&] { tables[0]->insert_or_assign(target, target); });
  int visited = 0;
  drill.must([&] { tables[0]->for_each([&](auto&&...) { ++visited; }); });
  EXPECT_EQ(visited, 2);
  drill.must([&] { return RemoteRef{target}; }).reset();
  EXPECT_EQ(plain.lock(), target);

  target = nullptr;
  expect_left(drill, 0);
  EXPECT_EQ(calls, plain.expired() ? 1 : 0);
  for (std::optional<Table>& table : tables) {
    EXPECT_TRUE(table->contains(key) && table->erase(key));
  }
}

inline void finalizers(Drill& drill) {
  // A stale word on the stack can put a finalizer off until this function has returned.
  static Ref<Node>* open_nest = nullptr;
  // Its finalizer allocates, and revives it if that succeeds.
  struct Phoenix : Counted {
    bool revives = false;
    void finalize() {
      other = Heap::of(*this)->try_make<Blob>(trailing<std::byte>(100'000));
      if (other && revives && open_nest != nullptr) *open_nest = Ref{this};
    }
  };
  Ref<Node> nest;
  open_nest = &nest;
  {
    const Ref<Phoenix> phoenix = drill.ring<Phoenix>(3);
    drill.make<Phoenix>();
    phoenix->revives = true;
  }
  for (int round = 0; round != 2; ++round) {
    drill.heap().collect();
    drill.heap().run_finalizers();
  }
  expect_left(drill, nest ? 3 : 0);
  open_nest = nullptr;
  nest = nullptr;
  drill.ring<Phoenix>();  // For the heap's destructor.
}

inline void controls(Drill& drill) {
  using namespace std::chrono_literals;
  Heap& heap = drill.heap();
  const Ref<Counted> kept = drill.ring<Counted>();
  drill.must([&] {
    const PhaseScope phase{heap, "a name too long to be stored in place", Latency::critical};
    make_ring<Counted>(heap);
  });
  EXPECT_EQ(drill.must([&] { return heap.phases(); }).size(), 1);
  drill.must([&] {
    heap.on_pause(
        [padding = std::array<char, 100>{}](const PauseEvent&) { static_cast<void>(padding); });
  });
  drill.must([&] { heap.set_root_hints([&kept](RootKind, Visitor& visit) { visit(kept); }); });
  EXPECT_EQ(drill.must([&] { return Config::parse(heap.config().to_string()); }), heap.config());
  drill.must([&] { return std::vector<char, ExternalAllocator<char>>(1, heap); });
  EXPECT_EQ(heap.stats().external_bytes, 0);
  drill.must([&] { return to_string(heap.stats()) + to_json(heap.stats()); });
  heap.freeze();
  drill.ring<Counted>();
  drill.must([&] { heap.unfreeze(); });
  drill.make<Blob>(trailing<std::byte>(500'000));
  static_cast<void>(heap.next_idle_work());
  heap.collect_if(0);
  heap.idle(0ms);
  heap.trim();
  expect_left(drill, 2);
  heap.set_root_hints(nullptr);
}

inline void roots(Drill& drill) {
  Heap& heap = drill.heap();
  std::array<const Object*, 2> words{};
  const Object* reported = nullptr;
  drill.must([&] { add_roots(heap, words.begin(), words.end()); });
  drill.must([&] { set_root_callback(heap, [&](RootVisitor& visit) { visit(reported); }); });
  words[0] = drill.ring<Counted>().get();
  words[1] = drill.make<Counted>().get();
  reported = drill.ring<Counted>(3).get();
  drill.ring<Counted>()->other = drill.make<Blob>(trailing<std::byte>(4U << 20));
  // Its mapping is used again, and must read as zeroes whatever the system refused.
  for (int round = 0; round != 2; ++round) {
    drill.must([&] { while_away(heap, [&] { heap.collect(); }); });
    heap.trim();
    drill.ring<Counted>()->other = drill.make<Blob>(trailing<std::byte>(4U << 20));
  }
  expect_left(drill, 2 + 1 + 3);
  EXPECT_GE(drill.must([&] { return pinned_objects(heap); }).size(), 3);
  remove_roots(heap, words.begin());
  set_root_callback(heap, nullptr);
}

/// The answers must be whole, however many times they had to be asked for.
inline void debugging(Drill& drill) {
  Heap& heap = drill.heap();
  const Ref<Counted> kept = drill.ring<Counted>(3);
  const Object& far = *kept->next->next;
  // Each answer rescans the stack and reports what it pinned. With every object on the stack, stale
  // words from earlier calls cannot make two scans differ.
  const std::array<const Object* volatile, 3> on_stack{kept.get(), kept->next.get(), &far};
  const auto text = [&](auto answer) {
    const std::string first = drill.must(answer);
    const Reprieve reprieve;
    EXPECT_EQ(first, answer());
  };
  text([&] { return to_string(inspect::census(heap)); });
  text([&] { return inspect::draw_neighbourhood(far); });
  text([&] { return inspect::draw_cycles(heap); });
  // Without memory for the causes, it gives the numbers alone.
  const std::string leaks = drill.must([&] { return inspect::leak_report(heap); });
  EXPECT_NE(leaks.find("3 cyclegc::test::Counted"), leaks.npos);
  text([&] { return to_string(inspect::why_alive(far)); });
  EXPECT_EQ(drill.must([&] { return inspect::referrers(far); }).size(), 1);
  EXPECT_TRUE(drill.must([&] { return inspect::verify(heap); }).empty());
  drill.must([&] { inspect::walk(heap, [](Object& /*object*/) {}); });
  for (const Object* const object : on_stack) {
    EXPECT_EQ(is_pinned(*object), heap.config().roots == RootMode::conservative);
  }
  expect_left(drill, 3);
}

inline void c_api(Drill& drill) {
  static const cyclegc_type* const pair_type = registered(pair_spec);
  static const cyclegc_type* const tuple_type = registered(tuple_spec);
  cyclegc_heap_free(drill.call(cyclegc_heap_new, "memory_limit=1MiB, collector=generational"));
  cyclegc_heap* const heap = drill.heap().c_handle();
  int calls = 0;
  const cyclegc_handlers handlers{.data = &calls, .on_pause = [](auto*, void*) {}};
  cyclegc_heap* const other_heap = drill.call(cyclegc_heap_new, nullptr);
  drill.call(cyclegc_set_handlers, other_heap, &handlers);
  cyclegc_heap_free(other_heap);
  cyclegc_phase* const phase =
      drill.call(cyclegc_begin_phase, heap, "a name of some length", CYCLEGC_LATENCY_NORMAL);

  auto* const pair = static_cast<Pair*>(drill.call(cyclegc_new, heap, pair_type));
  cyclegc_set(&pair->next, pair);
  // Long enough to be released in slices, which the heap has to keep track of.
  auto* const tuple =
      static_cast<Tuple*>(drill.call(cyclegc_new_trailing, heap, tuple_type, 5000U));
  for (; tuple->count != 5000; ++tuple->count) cyclegc_set(tuple->items() + tuple->count, pair);
  const auto count_call = [](cyclegc_weak*, void* data) { ++*static_cast<int*>(data); };
  cyclegc_weak* const weak = drill.call(cyclegc_weak_new, pair, +count_call, &calls);
  cyclegc_weak_map* const map = drill.call(cyclegc_weak_map_new, heap);
  drill.call(cyclegc_weak_map_set, map, pair, pair);
  drill.call(cyclegc_weak_map_for_each, map, +[](void*, void*, void*) {}, nullptr);
  EXPECT_EQ(cyclegc_weak_map_get(map, pair), pair);

  cyclegc_end_phase(phase);
  EXPECT_EQ(drill.call(cyclegc_phases, heap, nullptr, 0U), 1);
  drill.call(cyclegc_heap_config, heap, nullptr, 0U);
  drill.call(cyclegc_freeze, heap);
  drill.call(cyclegc_unfreeze, heap);
  cyclegc_release(tuple);
  cyclegc_release(pair);
  cyclegc_step(heap);
  cyclegc_collect(heap);
  if (drill.heap().config().roots != RootMode::conservative) {
    EXPECT_TRUE(calls == 1 && cyclegc_weak_map_size(map) == 0);
  }
  cyclegc_release(weak);
  cyclegc_release(map);
}

}  // namespace scenarios
}  // namespace cyclegc::test
