#include "shapes/driver/contenders.hpp"

namespace bench::shapes {
namespace {

// ORC has no weak references, and the programs after `heaps` have no Nim port.
bool has_nim_port(Shape shape) { return shape <= Shape::heaps && shape != Shape::weak; }

}  // namespace

const std::vector<Contender>& all_contenders() {
  using enum Role;
  const std::string ours = "shapes_cyclegc";
  const std::string boehm = "shapes_boehm";
  // clang-format off
  static const std::vector<Contender> contenders{
    {"bounded", "cyclegc", subject, 2, is_any, ours, {"fields"}, "bounded"},
    {"vectors", "cyclegc, std::vector", subject, 5, is_pattern, ours, {"vectors"}, "bounded"},
    {"boehm", "Boehm", collector, 0, is_whole_run, boehm, {"plain"}},
    {"boehm-incremental", "Boehm incremental", collector, 6, is_whole_run, boehm, {"incremental"}},
    {"go", "Go", collector, 3, is_whole_run, "shapes_go"},
    {"nim", "Nim ORC", collector, 4, has_nim_port, "shapes_nim"},
    {"shared", "std::shared_ptr", owner, 7, needs_no_cycle_collector, "shapes_shared"},
    {"manual", "new and delete, mimalloc", owner, 1, is_acyclic, "shapes_manual"},
    {"boehm-serial", "Boehm, one thread", collector, 0, is_collection, boehm, {"serial"}},
    {"cpython", "CPython", collector, 4, is_collection,
     std::filesystem::absolute("build/tools/cpython/3.14.8/bin/python"),
     {"bench/peers/cpython/full_collection.py"}},
    {"generational", "generational", reference, 0, is_any, ours, {"fields"}, "generational"},
    {"incremental", "incremental", reference, 1, is_any, ours, {"fields"}, "incremental"},
    {"c", "C, offsets", reference, 3, is_pattern, ours, {"c"}, "bounded"},
    {"c-trace", "C, trace function", reference, 4, is_pattern, ours, {"c-trace"}, "bounded"},
    {"c-unpromised", "C, no promise", reference, 6, is_pattern, ours, {"c-unpromised"}, "bounded"},
    {"uncollected", "uncollected", reference, 7, is_pattern, "shapes_uncollected"},
  };
  // clang-format on
  return contenders;
}

}  // namespace bench::shapes
