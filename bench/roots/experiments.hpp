#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

#include "common/memory.hpp"
#include "shapes/workload/command_line.hpp"
#include "shapes/workload/recorder.hpp"

// The experiments of docs/roots.md, written once for any conservative memory manager `M`:
//
//   Object, Link<T>, raw(link)   the base of its objects, and a pointer that one may hold
//   make<T>()                    a raw pointer to a new T, which only a scan keeps alive
//   window(bytes)                the start of the addresses from which it will allocate
//   add_roots(words)             has them scanned
//   before_first_allocation()    is called once the false pointers are in place
//   survivors()                  collects, and counts the objects that are left
//   most_work()                  that of the longest pause since the last call, if it is counted

namespace bench::roots {

template <class M>
class Experiments {
 public:
  static constexpr std::string_view usage =
      "roots_WORKER lists|late-lists|recursion|queue|cleared-queue|embedded|cells NUMBER\n"
      "       roots_WORKER small-heap|large-heap KIB";

  /// Runs the experiment that `arguments` name, and prints its figures and the peak in MiB.
  static void work(shapes::Arguments& arguments) {
    constexpr auto names = std::to_array<std::string_view>({"lists", "late-lists", "recursion",
                                                            "queue", "cleared-queue", "embedded",
                                                            "cells", "small-heap", "large-heap"});
    const std::string_view name = names.at(arguments.take_choice(names));
    const auto number = static_cast<std::size_t>(arguments.take_last_number());
    Experiments run;
    if (name.ends_with("lists")) run.lists(number, name == "late-lists");
    if (name == "recursion") run.recursion(number);
    if (name.ends_with("queue")) run.queue(number, name == "cleared-queue");
    if (name == "embedded" || name == "cells") run.grids(number, name == "embedded");
    if (name.ends_with("heap")) run.pauses(number << 10, name == "small-heap" ? 40'000 : 4'000'000);
    fmt::print("{}\n", peak_resident_mib());
  }

 private:
  // 32 bytes under both collectors, since Boehm adds a byte and rounds up to 16.
  struct Node : M::Object {
    typename M::template Link<Node> next{};
    typename M::template Link<Node> other{};
    std::uint64_t number = 0;
  };
  using Link = decltype(Node::next);
  static constexpr std::size_t node_size = 32;

  // Makes the compiler keep `pointer` until here.
  static void keep(const void* pointer) {
    asm volatile("" : : "r"(pointer) : "memory");  // NOLINT(hicpp-no-assembler)
  }

  static void print_share(std::size_t part, std::size_t whole) {
    fmt::print("{} ", 100 * static_cast<double>(part) / static_cast<double>(whole));
  }

  // So that what survives is the false pointers' doing, and no stale slot's.
  [[gnu::noinline]] static void clear_dead_frames() {
    std::array<char, std::size_t{64} << 10> frames{};
    keep(&frames);
  }

  Node* make(Node* next = nullptr, Node* other = nullptr) {
    Node* const node = memory_.template make<Node>();
    node->next = Link{next};
    node->other = Link{other};
    return node;
  }

  [[gnu::noinline]] Node* make_ring(std::size_t length) {
    Node* const last = make();
    Node* first = last;
    while (--length != 0) first = make(first);
    last->next = Link{first};
    return first;
  }

  void use_words(std::size_t count) {
    words_.resize(count);
    memory_.add_roots(words_);
  }

  // The share of 200 dropped cyclic lists of 100 KB that `false_pointers` random values keep.
  void lists(std::size_t false_pointers, bool late) {
    constexpr std::size_t count = 200;
    constexpr std::size_t length = 100'000 / node_size;
    constexpr std::size_t window_size = std::size_t{64} << 20;
    const std::uintptr_t window = memory_.window(window_size);
    use_words(count + false_pointers);
    const auto seed = [&] {
      std::generate(words_.begin() + count, words_.end(),
                    [&] { return window + random_() % window_size; });
    };
    if (!late) seed();
    memory_.before_first_allocation();
    for (std::size_t list = 0; list != count; ++list) {
      words_[list] = reinterpret_cast<std::uintptr_t>(make_ring(length));
    }
    if (late) seed();
    std::fill_n(words_.begin(), count, 0);
    clear_dead_frames();
    print_share(memory_.survivors(), count * length);
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  [[gnu::noinline]] void recurse(std::size_t depth, std::size_t length) {
    const Node* const ring = make_ring(length);
    words_[depth - 1] = reinterpret_cast<std::uintptr_t>(ring);
    if (depth != 1) recurse(depth - 1, length);
    keep(ring);
  }

  [[gnu::noinline]] std::size_t survivors_below_a_buffer() {
    std::array<char, std::size_t{1} << 20> buffer;  // Never written, so the stale words show.
    keep(&buffer);
    const std::size_t survivors = memory_.survivors();
    keep(&buffer);
    return survivors;
  }

  // The share of a recursion's objects that its dead frames keep, after 32 MB of other allocation.
  void recursion(std::size_t depth) {
    constexpr std::size_t length = 32;
    use_words(depth);
    recurse(depth, length);
    for (std::size_t made = 0; made != 32'000'000 / node_size; ++made) make();
    std::ranges::fill(words_, 0);
    print_share(survivors_below_a_buffer(), depth * length);
  }

  // The objects that are left of a queue of 1,000, when a false pointer holds its first element.
  void queue(std::size_t pushes, bool clears_links) {
    use_words(1);
    Node* head = make();
    Node* tail = head;
    words_[0] = reinterpret_cast<std::uintptr_t>(head);
    for (std::size_t pushed = 1; pushed != pushes; ++pushed) {
      tail->next = Link{make()};
      tail = M::raw(tail->next);
      if (pushed < 1000) continue;
      Node* const popped = std::exchange(head, M::raw(head->next));
      if (clears_links) popped->next = nullptr;
    }
    fmt::print("{} ", memory_.survivors());
    keep(head);
  }

  // Each vertex is linked to its right and lower neighbours, in itself or through cells. It leaves
  // only a pointer to one object, chosen at random, and returns how many there were.
  [[gnu::noinline]] std::size_t make_grid(std::size_t side, bool embedded) {
    const std::size_t objects = side * side * (embedded ? 1 : 3);
    std::size_t until_chosen = random_() % objects;
    const auto link = [&](std::size_t word, Node* next, Node* other) {
      Node* const node = make(next, other);
      words_[word] = reinterpret_cast<std::uintptr_t>(node);
      if (until_chosen-- == 0) words_.back() = words_[word];
      return node;
    };
    // The heads of the columns, then those of the rows.
    const auto head = [&](std::size_t word) {
      return reinterpret_cast<Node*>(words_[word]);  // NOLINT(performance-no-int-to-ptr)
    };
    for (std::size_t row = side; row != 2 * side; ++row) {
      for (std::size_t column = 0; column != side; ++column) {
        if (embedded) {
          link(row, head(row), head(column));
          words_[column] = words_[row];
        } else {
          Node* const vertex = link(2 * side, nullptr, nullptr);
          link(row, head(row), vertex);
          link(column, head(column), vertex);
        }
      }
    }
    std::fill(words_.begin(), words_.end() - 1, 0);
    return objects;
  }

  // The mean share of a dropped grid that one false pointer keeps.
  void grids(std::size_t side, bool embedded) {
    use_words(2 * side + 2);
    std::size_t made = 0;
    std::size_t kept = 0;
    for (int grid = 0; grid != 100; ++grid) {
      made += make_grid(side, embedded);
      clear_dead_frames();
      kept += memory_.survivors();
      words_.back() = 0;
    }
    print_share(kept, made);
  }

  // Seconds, the longest gap in ms and the most work in a pause, while small cycles are made and
  // dropped beside `live` objects and a range of random bits.
  void pauses(std::size_t range_bytes, std::size_t live) {
    constexpr std::size_t cycles = 4'000'000;
    use_words(range_bytes / sizeof(std::uintptr_t));
    std::ranges::generate(words_, std::ref(random_));
    const Node* const ring = make_ring(live);
    static_cast<void>(memory_.survivors());
    static_cast<void>(memory_.most_work());
    shapes::Recorder recorder{cycles};
    recorder.start();
    for (std::size_t made = 0; made != cycles; ++made) {
      make_ring(2);
      recorder.count_allocation();
    }
    keep(ring);
    fmt::print("{} {} {} ", std::reduce(recorder.gaps().begin(), recorder.gaps().end(), 0.0) / 1e9,
               std::ranges::max(recorder.gaps()) / 1e6F, memory_.most_work());
  }

  std::vector<std::uintptr_t> words_;
  M memory_;
  std::mt19937_64 random_{1993};  // NOLINT(cert-msc*): runs should repeat
};

}  // namespace bench::roots
