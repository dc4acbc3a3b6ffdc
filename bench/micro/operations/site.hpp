#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "micro/node.hpp"

namespace micro {

/// Measures `work`, which deals with `items` items, by the clock or by callgrind.
using WorkBudget =
    std::function<void(const char* name, std::size_t items, const std::function<void()>& work)>;

/// Where a group of operations runs. It runs again on the same heap, so it must leave nothing.
struct Site {
  /// How often to repeat an operation that has no object of its own.
  static constexpr std::size_t calls = 200;

  Site(const cyclegc::Config& config, std::size_t objects, WorkBudget meter);

  /// Measures `count` calls of `operation(index)`. One that returns `bool` must return true.
  template <class Operation>
  void repeat(const char* name, std::size_t count, Operation operation) {
    std::size_t failures = 0;
    lap(name, count, [&failures, count, operation] {
      std::size_t failed = 0;
      for (std::size_t i = 0; i != count; ++i) {
        using Result = decltype(operation(i));
        if constexpr (std::is_same_v<Result, bool>) {
          failed += operation(i) ? 0U : 1U;
        } else if constexpr (std::is_void_v<Result>) {
          operation(i);
        } else {
          Result result = operation(i);
          benchmark::DoNotOptimize(result);
        }
        benchmark::ClobberMemory();
      }
      failures = failed;
    });
    expect(failures == 0, name);
  }

  /// The same, once for each object.
  template <class Operation>
  void each(const char* name, Operation operation) {
    repeat(name, size, operation);
  }

  /// Measures one call that deals with every object.
  void once(const char* name, const std::function<void()>& work) const { lap(name, size, work); }

  /// `size` objects that have survived a collection.
  [[nodiscard]] std::vector<cyclegc::Ref<Node>> old_nodes();

  /// Throws unless the operation called `name` did what it should.
  static void expect(bool holds, const char* name);

  cyclegc::Heap heap;
  std::size_t size;
  WorkBudget lap;
};

}  // namespace micro
