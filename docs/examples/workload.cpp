// A workload for `bench/run host`: a server that keeps its newest sessions and makes a small tree
// for each request. Its argument is the number of sessions.

#include <cstddef>
#include <cyclegc/cyclegc.hpp>
#include <string>
#include <vector>

namespace {

struct Node : cyclegc::Object {
  cyclegc::Ref<Node> parent, left, right;
};

cyclegc::Ref<Node> make_tree(cyclegc::Heap& heap, int depth) {
  cyclegc::Ref<Node> node = heap.make<Node>();
  if (depth == 0) return node;
  node->left = make_tree(heap, depth - 1);
  node->right = make_tree(heap, depth - 1);
  node->left->parent = node->right->parent = node;
  return node;
}

}  // namespace

int main(int argc, char** argv) {
  const std::size_t count = argc == 2 ? std::stoul(argv[1]) : 100;

  cyclegc::Heap heap;  // CYCLEGC_OPTIONS chooses the collector.
  std::vector<cyclegc::Ref<Node>> sessions(count);
  for (std::size_t request = 0; request < 10 * count; ++request) {
    make_tree(heap, 3);
    sessions[request % count] = make_tree(heap, 3);
  }
  heap.abandon();  // Or the last collection would be the worst pause.
}
