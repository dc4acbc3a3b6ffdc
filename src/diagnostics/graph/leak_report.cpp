#include <algorithm>
#include <format>
#include <map>
#include <new>

#include "diagnostics/graph/cycle_finder.hpp"
#include "diagnostics/graph/names.hpp"
#include "diagnostics/graph/questions.hpp"

namespace cyclegc::detail {
namespace {

using CountsByType = std::map<std::uint16_t, std::size_t>;

bool is_mortal_of_host(const Object& object) noexcept {
  return page_of(&object).object_weight != 0 && !is_immortal(object) && use_count(object) != 0 &&
         !is_dead(object);
}

// `name_of(type)` must outlive the result.
template <class NameOf>
std::vector<HeldType> commonest_first(const CountsByType& counts, const NameOf& name_of) {
  std::map<std::string_view, std::size_t> by_name;
  for (const auto& [type, objects] : counts) by_name[name_of(type)] += objects;
  std::vector<HeldType> types;
  types.reserve(by_name.size());
  for (const auto& [name, objects] : by_name) types.push_back({name, objects});
  std::ranges::sort(types, [](const HeldType& left, const HeldType& right) {
    return left.objects != right.objects ? left.objects > right.objects : left.name < right.name;
  });
  return types;
}

std::string lines_of(const std::vector<HeldType>& types) {
  std::string text;
  for (const HeldType& type : types) {
    text += std::format("  {} {}\n", type.objects, printable(type.name));
  }
  return text;
}

std::string lines_of(const CountsByType& counts) {
  std::map<std::uint16_t, std::string> names;
  return lines_of(commonest_first(counts, [&](std::uint16_t type) -> std::string_view {
    return names[type] = shown_name(type);
  }));
}

std::string causes(const Graph& graph, const std::string& all_held) {
  CountsByType roots;
  graph.index.for_each([&](const Object& object, Graph::Id id) {
    if (graph.count_external_references(object, id) == 0 || may_go_unreported(object)) return;
    ++roots[header(object).type()];
  });
  CountsByType in_cycles;
  for_each_cycle(
      graph, [](const Object& object, Graph::Id /*id*/) { return !is_immortal(object); },
      [&](std::span<const Object* const> members) {
        for (const Object* const member : members) {
          if (is_mortal_of_host(*member)) ++in_cycles[header(*member).type()];
        }
      });
  std::string text;
  if (const std::string lines = lines_of(roots); !lines.empty() && lines != all_held) {
    text += "with references that no trace() explains:\n" + lines;
  }
  if (!in_cycles.empty()) {
    text += "in cycles, which only a living heap can collect:\n" + lines_of(in_cycles);
  }
  return text + describe(guess_missing_edges(graph));
}

}  // namespace

std::vector<HeldType> held_types(const ObjectStore& store) {
  CountsByType counts;
  for_each_object(store, [&](const Object& object) {
    if (is_mortal_of_host(object)) ++counts[header(object).type()];
  });
  return commonest_first(counts, name_of_type);
}

std::string report_leaks(const ObjectStore& store, bool traces) {
  const std::string held = lines_of(held_types(store));
  if (held.empty()) return {};
  std::string text = "objects still held:\n" + held;
  try {
    if (traces) text += causes(Graph{store}, held);
  } catch (const std::bad_alloc&) {  // The numbers alone are better than nothing.
  }
  return text;
}

}  // namespace cyclegc::detail
