// What each tool costs on a large heap. docs/debugging.md gives the method.

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cyclegc/cyclegc.hpp>
#include <filesystem>
#include <functional>
#include <random>
#include <stdexcept>

#include "common/memory.hpp"
#include "common/mode.hpp"
#include "common/process.hpp"
#include "common/table.hpp"

namespace bench {
namespace {

using cyclegc::Heap;
using cyclegc::Ref;
namespace inspect = cyclegc::inspect;

struct Node : cyclegc::Object {
  Ref<Node> left;
  Ref<Node> right;
};

struct Tree {
  Ref<Node> root;
  const Node* leaf;
};

// Every edge of a shuffled tree misses the cache.
Tree make_tree(Heap& heap, std::size_t size, bool shuffled) {
  std::vector<Ref<Node>> nodes(size);
  for (Ref<Node>& node : nodes) node = heap.make<Node>();
  if (shuffled) std::ranges::shuffle(nodes, std::mt19937{1});
  for (std::size_t child = 1; child != size; ++child) {
    Node& parent = *nodes[(child - 1) / 2];
    (child % 2 == 1 ? parent.left : parent.right) = nodes[child];
  }
  return {nodes.front(), nodes.back().get()};
}

struct Cost {
  double seconds;
  double extra_percent;  ///< Of the heap's live bytes.
};

Cost cost_of(const Heap& heap, const std::function<bool()>& tool) {
  malloc_trim(0);
  reset_peak_resident();
  const double resident = resident_mib();
  const auto start = std::chrono::steady_clock::now();
  if (!tool()) throw std::runtime_error{"a tool gave a wrong answer"};
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  const double heap_mib = static_cast<double>(heap.stats().live_bytes) / (1 << 20);
  return {time.count(), 100 * std::max(0.0, peak_resident_mib() - resident) / heap_mib};
}

std::vector<std::pair<std::string, Cost>> costs_on_tree(std::size_t size, bool shuffled) {
  Heap heap;
  heap.disable();
  const Tree tree = make_tree(heap, size, shuffled);
  const std::filesystem::path file = program_directory() / "tree.heapsnapshot";
  const auto snapshot = [&] {
    heap.write_snapshot(file);
    return file_size(file) > size;
  };
  std::vector<std::pair<std::string, Cost>> costs{{"write_snapshot", cost_of(heap, snapshot)}};
  remove(file);
  const std::vector<std::pair<std::string, std::function<bool()>>> tools{
      {"why_alive", [&] { return !inspect::why_alive(*tree.leaf).path.empty(); }},
      {"referrers", [&] { return inspect::referrers(*tree.leaf).size() == 1; }},
      {"census", [&] { return std::cmp_equal(inspect::census(heap).rows.at(0).objects, size); }},
      {"verify", [&] { return inspect::verify(heap).empty(); }},
      {"leak_report", [&] { return !inspect::leak_report(heap).empty(); }}};
  for (const auto& [name, tool] : tools) costs.emplace_back(name, cost_of(heap, tool));
  return costs;
}

Report measure_tools(Mode mode) {
  const std::int64_t large = mode == Mode::quick ? 200'000 : 10'000'000;
  Report report;
  Table::Row headings{"Tool"};
  std::vector<Table::Row> rows;
  for (const bool shuffled : {false, true}) {
    for (const std::int64_t size : {large / 10, large}) {
      const std::string tree = abbreviated(size) + (shuffled ? " shuffled" : " in order");
      headings.push_back(tree);
      std::size_t row = 0;
      for (const auto& [tool, cost] : costs_on_tree(static_cast<std::size_t>(size), shuffled)) {
        if (row == rows.size()) rows.push_back({verbatim(tool)});
        rows[row++].push_back(
            fmt::format("{} / {:.0f}%", rounded(cost.seconds), cost.extra_percent));
        const std::string name = fmt::format("{}/{}/", tree, tool);
        report.metrics.push_back({name + "time", "s", {cost.seconds}});
        report.metrics.push_back({name + "extra memory", "%", {cost.extra_percent}});
      }
    }
  }
  Table table{headings};
  for (const Table::Row& row : rows) table.add(row);
  report.sections.push_back({"tools", "Seconds / extra memory", table.to_string()});
  return report;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::benchmark_main(argc, argv, "inspect", "docs/debugging.md", bench::measure_tools);
}
