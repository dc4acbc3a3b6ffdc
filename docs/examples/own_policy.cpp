#include <cassert>
#include <memory>

#include <cyclegc/cyclegc.hpp>

#include "doubling_policy.hpp"

struct Node : cyclegc::Object {
  cyclegc::Ref<Node> next;
};

int main() {
  cyclegc::Heap heap{cyclegc::Config{}, std::make_unique<Doubling>()};
  for (int step = 0; step != 100'000; ++step) {
    const auto node = heap.make<Node>();
    node->next = node;
  }
  assert(heap.stats().live_objects < 2000);
}
