#include <cyclegc/cyclegc.hpp>

struct Node {
  cyclegc::Ref<Node> next;
};

int main() {
  for (int count = 0; count != 10'000'000; ++count) {
    const cyclegc::Ref<Node> node = cyclegc::make<Node>();
    node->next = node;  // A cycle, which counting alone would leak.
  }
  return cyclegc::get_default_heap().stats().live_objects < 100'000 ? 0 : 1;
}
