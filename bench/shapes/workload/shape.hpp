#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace bench::shapes {

/// All that a worker can run, in the order of the families. docs/shapes.md describes each.
enum class Shape : std::uint8_t {
  young,
  aged,
  tethered,
  acyclic,
  trees,
  giant,
  random,
  mixed,
  graph,
  array,
  weak,

  gcbench,
  gcbench_back,
  splay,
  splay_back,
  dom,
  lru,
  compiler,
  strings,
  heaps,
  closures,
  persistent,
  adjacency,
  containers,
  queues,
  server,

  ring_ordered,
  ring_shuffled,
  tree_ordered,
  tree_shuffled,
};

/// The name of each `Shape`, in order.
inline constexpr auto shape_names = std::to_array<std::string_view>(
    {"young",        "aged",   "tethered",     "acyclic",       "trees",        "giant",
     "random",       "mixed",  "graph",        "array",         "weak",         "gcbench",
     "gcbench-back", "splay",  "splay-back",   "dom",           "lru",          "compiler",
     "strings",      "heaps",  "closures",     "persistent",    "adjacency",    "containers",
     "queues",       "server", "ring-ordered", "ring-shuffled", "tree-ordered", "tree-shuffled"});

constexpr std::string_view name_of(Shape shape) {
  return shape_names.at(static_cast<std::size_t>(shape));
}

using ShapeFilter = bool (*)(Shape);

constexpr bool is_any(Shape /*shape*/) { return true; }
/// Plain nodes beside a live list: workload.hpp.
constexpr bool is_pattern(Shape shape) { return shape < Shape::gcbench; }
/// One full collection: full_collection.hpp.
constexpr bool is_collection(Shape shape) { return shape >= Shape::ring_ordered; }
/// Timed from start to end, as a pattern or a program is.
constexpr bool is_whole_run(Shape shape) { return !is_collection(shape); }
/// A program with types of its own: bench/shapes/programs.
constexpr bool is_program(Shape shape) { return is_whole_run(shape) && !is_pattern(shape); }
/// Whether the summary of cyclegc's one heap covers the shape's work.
constexpr bool has_one_heap(Shape shape) { return shape != Shape::heaps; }

/// Whether every object has one owner, so that the shape needs no collector.
constexpr bool is_acyclic(Shape shape) {
  return shape == Shape::acyclic || shape == Shape::gcbench || shape == Shape::splay ||
         shape == Shape::strings || shape == Shape::queues;
}
/// Whether reference counting alone frees every object, given weak back pointers.
constexpr bool needs_no_cycle_collector(Shape shape) {
  return is_acyclic(shape) || shape == Shape::persistent || shape == Shape::containers;
}

[[noreturn]] inline void refuse_shape() {
  throw std::invalid_argument("this contender cannot run that shape");
}

}  // namespace bench::shapes
