#pragma once

#include <concepts>

#include "shapes/programs/adjacency.hpp"
#include "shapes/programs/closures.hpp"
#include "shapes/programs/compiler.hpp"
#include "shapes/programs/containers.hpp"
#include "shapes/programs/dom.hpp"
#include "shapes/programs/gcbench.hpp"
#include "shapes/programs/heaps.hpp"
#include "shapes/programs/lru.hpp"
#include "shapes/programs/persistent.hpp"
#include "shapes/programs/queues.hpp"
#include "shapes/programs/server.hpp"
#include "shapes/programs/splay.hpp"
#include "shapes/programs/strings.hpp"
#include "shapes/workload/shape.hpp"

namespace bench::shapes {

/// Passes the program `shape`, which needs a cycle collector, to `perform`.
template <class M>
void run_cyclic_program(Stage<M>& stage, Shape shape, const auto& perform) {
  if (shape == Shape::gcbench_back) return perform(GcBench<M, true>{stage});
  if (shape == Shape::splay_back) return perform(Splay<M, true>{stage});
  if (shape == Shape::dom) return perform(Dom<M>{stage});
  if (shape == Shape::lru) return perform(Lru<M>{stage});
  if (shape == Shape::compiler) return perform(Compiler<M>{stage});
  if (shape == Shape::heaps) return perform(Heaps<M>{stage});
  if (shape == Shape::closures) return perform(Closures<M>{stage});
  if (shape == Shape::adjacency) return perform(Adjacency<M>{stage});
  if (shape == Shape::server) return perform(Server<M>{stage});
  refuse_shape();
}

/// Runs the program `shape`, and calls `finish` with the outcome while its objects still live.
template <class M>
void run_program(M& memory, Shape shape, double scale, const auto& finish) {
  Stage<M> stage{memory, scale};
  const auto perform = [&](auto program) { finish(stage.perform(program)); };
  if (shape == Shape::gcbench) return perform(GcBench<M, false>{stage});
  if (shape == Shape::splay) return perform(Splay<M, false>{stage});
  if (shape == Shape::strings) return perform(Strings<M>{stage});
  if (shape == Shape::queues) return perform(Queues<M>{stage});
  if constexpr (std::copyable<Ptr<M, typename M::Object>>) {
    if (shape == Shape::persistent) return perform(Persistent<M>{stage});
    if (shape == Shape::containers) return perform(Containers<M>{stage});
  }
  if constexpr (M::collects_cycles) return run_cyclic_program(stage, shape, perform);
  refuse_shape();
}

}  // namespace bench::shapes
