#include "shapes/worker/c/shapes.h"

#include "shapes/worker/c/structures.h"

enum { sample_interval = 64 };

// What the host holds. Each shape uses some of it.
static Node* live_list;
static void** held;
static size_t held_count;
static uint64_t random_state = 1;

static size_t random_below(size_t limit) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return ((random_state >> 32U) * limit) >> 32U;
}

static void add(uint64_t number) { run->checksum = (run->checksum ^ number) * 1099511628211U + 1; }

static void start(size_t slots) {
  held_count = slots;
  held = malloc(slots * sizeof *held);
  check(held);
  // As `std::vector` would, and `calloc` would not, touch the pages before the clock starts.
  for (size_t slot = 0; slot < slots; ++slot) ((void* volatile*)held)[slot] = nullptr;
  run->start(run->harness);
  live_list = make_list(run->list);
}

static void stop(void) { run->stop(run->harness); }

static bool has_nodes_left(void) { return run->allocations < run->list + run->nodes; }

static void drop_pairs(void) {
  while (has_nodes_left()) cyclegc_release(make_pair(node_type));
}

static void add_chains(size_t count) {
  for (size_t slot = 0; slot < count; ++slot) add(chain_length(held[slot]));
}

static void young(void) {
  start(1);
  drop_pairs();
  stop();
}

static void age_pairs(bool tethered) {
  start(run->held);
  for (size_t slot = 0; has_nodes_left(); slot = slot + 1 == held_count ? 0 : slot + 1) {
    Node* pair = make_pair(node_type);
    if (tethered) pair->second = cyclegc_retain(live_list);
    cyclegc_give(&held[slot], pair);
  }
  stop();
  add_chains(held_count);
  add(chain_length(((Node*)held[0])->second));
}

static void aged(void) { age_pairs(false); }
static void tethered(void) { age_pairs(true); }

static void replace_trees(bool with_parents) {
  start(1);
  while (has_nodes_left()) cyclegc_give(&held[0], make_tree(run->tree_depth, with_parents));
  stop();
  add(tree_weight(held[0]));
}

static void acyclic(void) { replace_trees(false); }
static void trees(void) { replace_trees(true); }

static void giant(void) {
  start(1);
  while (has_nodes_left()) cyclegc_give(&held[0], make_ring(run->giant_ring));
  stop();
  add_chains(1);
}

static void random_rings(void) {
  start(run->held);
  while (has_nodes_left()) {
    const size_t slot = random_below(held_count);
    cyclegc_give(&held[slot], make_ring(1 + random_below(4)));
  }
  stop();
  add_chains(held_count);
}

static void mixed(void) {
  const size_t rarest = (size_t)1 << (run->largest_order - 1);
  start(run->mixed_slots);
  while (has_nodes_left()) {
    const int order = 1 + __builtin_ctzll(random_below(rarest) | rarest);
    const size_t slot = random_below(held_count);
    cyclegc_give(&held[slot],
                 slot % 2 == 0 ? make_ring((size_t)1 << order) : make_tree(order - 1, true));
  }
  stop();
  for (size_t slot = 0; slot < held_count; ++slot) {
    add(slot % 2 == 0 ? chain_length(held[slot]) : tree_weight(held[slot]));
  }
}

static void add_vertex(Node** vertices, size_t slot, size_t choices) {
  cyclegc_give(&vertices[slot], make_pair(node_type));
  vertices[slot]->second = cyclegc_retain(vertices[random_below(choices)]);
  vertices[slot]->third = cyclegc_retain(vertices[random_below(choices)]);
}

static void graph(void) {
  const size_t count = run->vertices;
  Array* index = make_array(count);
  Node** vertices = index->slots;
  start(1);
  held[0] = index;
  for (size_t slot = 0; slot < count; ++slot) add_vertex(vertices, slot, slot + 1);
  for (size_t step = 0; step < 2 * count; ++step) {
    const size_t slot = random_below(count);
    cyclegc_set(&vertices[slot]->third, nullptr);
    add_vertex(vertices, slot, count);
    cyclegc_set(&vertices[random_below(count)]->second, vertices[slot]);
  }
  stop();
  for (size_t slot = 0; slot < count; slot += sample_interval) add(retired_nearby(vertices[slot]));
}

static void array(void) {
  const size_t count = run->array_slots;
  Array* big = make_array(count);
  start(1);
  for (size_t slot = 0; slot < count; ++slot) big->slots[slot] = make_node(node_type);
  for (size_t step = 0; step < count / 4; ++step) {
    const size_t slot = random_below(count);
    if (step % sample_interval == 0) add(chain_length(big->slots[slot]));
    cyclegc_give(&big->slots[slot], make_pair(node_type));
  }
  cyclegc_release(big);
  drop_pairs();
  stop();
}

static void set_weak(void* slot, Node* target) {
  cyclegc_weak* weak = cyclegc_weak_new(target, nullptr, nullptr, &error);
  check(weak);
  cyclegc_give(slot, weak);
}

static void weak(void) {
  const size_t count = run->weak_held;
  const size_t weak_count = 4 * count;
  start(count + weak_count);
  void** weak_links = held + count;
  for (size_t step = 0; step < 5 * count; ++step) {
    Node* pair = make_pair(finalized_type);
    run->finalizable += 2;
    set_weak(&weak_links[2 * step % weak_count], pair);
    set_weak(&weak_links[(2 * step + 1) % weak_count], pair->first);
    cyclegc_give(&held[step % count], pair);
    const size_t still_held = step - random_below(step < count ? step + 1 : count);
    Node* locked = cyclegc_weak_lock(weak_links[2 * still_held % weak_count]);
    add(chain_length(locked));
    cyclegc_release(locked);
  }
  stop();
  add_chains(count);
}

void run_c_shape(CRun* given, size_t shape, bool cleans_up) {
  static void (*const shapes[])(void) = {young,        aged,  tethered, acyclic, trees, giant,
                                         random_rings, mixed, graph,    array,   weak};
  run = given;
  register_types();
  shapes[shape]();
  add(chain_length(live_list));
  if (!cleans_up) return;
  for (size_t slot = 0; slot < held_count; ++slot) cyclegc_release(held[slot]);
  free(held);
  cyclegc_release(live_list);
}
