// The code of docs/roots.md.

#include <array>
#include <cassert>
#include <cyclegc/cyclegc.hpp>
#include <mutex>
#include <thread>
#include <vector>

using cyclegc::Config;
using cyclegc::Heap;
using cyclegc::Ref;

namespace {

struct Pair : cyclegc::Object {
  Pair(int number, Pair* tail) : first(number), rest(tail) {}

  int first;
  Ref<Pair> rest;  // A pointer inside an object is still counted.
};

Pair* cons(Heap& heap, int first, Pair* rest) { return heap.make<Pair>(first, rest).get(); }

void raw_pointers() {
  Heap heap{Config::parse("roots=conservative")};
  Pair* list = cons(heap, 1, cons(heap, 2, nullptr));
  heap.collect();
  assert(list->rest->first == 2);  // The local variable held it.

  static std::array<Pair*, 64> globals;
  const cyclegc::RootRange range{heap, globals.data(), globals.data() + globals.size()};
  globals[0] = cons(heap, 3, nullptr);
  heap.collect();
  assert(cyclegc::is_pinned(*globals[0]));
}

void threads() {
  Heap heap{Config::parse("roots=conservative")};
  std::mutex gil;
  const auto work = [&] {
    std::unique_lock lock{gil};
    const Pair* mine = cons(heap, 4, nullptr);
    cyclegc::while_away(heap, [&] {
      lock.unlock();
      std::this_thread::yield();  // Other threads may collect.
      lock.lock();
    });
    heap.collect();
    assert(mine->first == 4);
  };
  std::thread other{work};
  work();
  other.join();
}

void value_stack() {
  std::vector<Pair*> stack;
  Heap heap{Config::parse("roots=precise")};
  cyclegc::set_root_callback(heap, [&](cyclegc::RootVisitor& visit) {
    for (const Pair* value : stack) visit(value);
  });
  stack.push_back(cons(heap, 5, nullptr));
  stack.push_back(cons(heap, 6, nullptr));
  stack.pop_back();
  assert(heap.collect() == 1);
}

}  // namespace

int main() {
  raw_pointers();
  threads();
  value_stack();
}
