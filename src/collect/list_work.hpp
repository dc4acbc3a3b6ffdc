#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>

#include "collect/atomic_trial.hpp"
#include "collect/reserved_stack.hpp"
#include "cyclegc/heap.hpp"

namespace cyclegc::detail {

/// Traversals that sort objects from one list into another. They only choose what a trial will
/// see, so one that runs out of memory simply moves less.
class ListWork {
 public:
  ListWork(ObjectStore& store, AtomicTrial& trial) noexcept : store_(store), trial_(trial) {}

  /// See the functions of the same names in `Collector`.
  void gather(List from, List to, std::size_t size) noexcept;
  std::size_t mark_from_roots(std::initializer_list<List> from, List to) noexcept;
  std::size_t mark_from_stacks(std::initializer_list<List> from, List to) noexcept;

  /// Runs a trial of these lists, and leaves it to be ended. False if there is no memory.
  [[nodiscard]] bool prove(std::initializer_list<List> lists, bool reorders) noexcept;

  std::function<void(RootKind, Visitor&)> hints;

 private:
  struct Moving;

  template <class Seed>
  std::size_t move_closure(std::initializer_list<List> from, List to, Seed seed) noexcept;
  std::size_t mark_from_hints(RootKind kind, std::initializer_list<List> from, List to) noexcept;

  ObjectStore& store_;
  AtomicTrial& trial_;
  ObjectBuffer untraced_{store_};
};

}  // namespace cyclegc::detail
