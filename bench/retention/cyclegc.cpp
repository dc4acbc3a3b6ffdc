// The scenarios under cyclegc, configured by CYCLEGC_OPTIONS.

#include <cyclegc/cyclegc.hpp>
#include <vector>

#include "retention/workload.hpp"

namespace bench::retention {
namespace {

struct Node : cyclegc::Object {
  cyclegc::Ref<Node> next;
  std::array<std::uint64_t, 2> payload{};
};
static_assert(sizeof(Node) == 32);

struct CyclegcMemory {
  using Link = cyclegc::Ref<Node>;
  using Table = std::vector<Link>;

  void push(Link& list) {
    Link node = heap.make<Node>();
    node->next = std::move(list);
    list = std::move(node);
  }
  static void drop(Link& list) { list = nullptr; }
  void idle(std::chrono::nanoseconds spare, bool /*new_second*/) { heap.idle(spare); }

  cyclegc::Heap heap;
};

void work(shapes::Arguments& arguments) {
  CyclegcMemory memory;
  run_scenario(memory, arguments);
  fmt::print("returned {}\n", static_cast<double>(memory.heap.stats().returned_bytes) / (1 << 20));
}

}  // namespace
}  // namespace bench::retention

int main(int argc, char** argv) {
  return bench::shapes::worker_main(argc, argv, "retention_cyclegc SCENARIO [SCALE]",
                                    bench::retention::work);
}
