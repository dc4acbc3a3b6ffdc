#pragma once

// The workloads that need no collector. An `Owner` supplies `Ptr<T>` and `make<T>()`, and if
// `Ptr<T>` is copyable, also `BackPtr<T>` and `lock_pointer`.

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shapes/programs/programs.hpp"
#include "shapes/workload/command_line.hpp"
#include "shapes/workload/plain_node.hpp"
#include "shapes/workload/workload.hpp"

namespace bench::shapes {

/// The memory of both the patterns and the programs.
template <class Owner>
struct OwnedMemory : Owner {
  struct Object {};
  using Text = std::string;
  template <class T>
  using Allocator = std::allocator<T>;
  template <class T>
  using Vector = std::vector<T>;
  template <class T>
  using Roots = std::vector<T>;
  static constexpr bool collects_cycles = false;

  struct Node;
  using Link = typename Owner::template Ptr<Node>;
  using Table = std::vector<Link>;
  struct Node : LinkedNode<Link> {};

  static Link make_node() { return Owner::template make<Node>(); }

  static Text make_text(std::string_view head, std::string_view tail) {
    if (tail.empty()) return Text{head};
    Text text;
    text.reserve(head.size() + tail.size());
    text.append(head).append(tail);
    return text;
  }
  static std::string_view view(const Text& text) { return text; }

  void on_stop() {}
};

template <class Owner>
void run_owned(Arguments& arguments) {
  const auto print = arguments.take_if("show") ? show_figures : print_report;
  const Shape shape = arguments.take_shape();
  const double scale = arguments.take_last_number();
  const auto finish = [&](const Outcome& outcome) {
    print(outcome);
    std::exit(EXIT_SUCCESS);  // Freeing the live list would overflow the stack.
  };
  OwnedMemory<Owner> memory;
  if (is_program(shape)) {
    run_program(memory, shape, scale, finish);
  } else {
    finish(Workload{memory, scale}.run(shape));
  }
}

}  // namespace bench::shapes
