// Neighbourhoods and cycles, in Graphviz's DOT.

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <tuple>
#include <unordered_set>

#include "diagnostics/graph/cycle_finder.hpp"
#include "diagnostics/graph/names.hpp"
#include "diagnostics/graph/questions.hpp"
#include "diagnostics/json_text.hpp"

namespace cyclegc::detail {
namespace {

using Objects = std::vector<const Object*>;

// Graphviz rejects a string of over 16 KiB, and cannot lay out a node that is nearly so wide.
constexpr std::size_t max_dot_name_size = 512;

// For the inside of a quoted label, where Graphviz also reads HTML's entities.
std::string dot_text(std::string_view text) {
  std::size_t size = 0;
  while (size < std::min(text.size(), max_dot_name_size))
    size += decode_code_point(text.substr(size)).size;
  std::string escaped;
  for (const char byte : printable(text.substr(0, size))) {
    if (byte == '"' || byte == '\\') escaped += '\\';
    escaped += byte;
    if (byte == '&') escaped += "amp;";
  }
  return size == text.size() ? escaped : escaped + "...";
}

std::string dot_graph(std::string_view title, std::string_view body) {
  return std::format("digraph {{\n  label=\"{}\"; labelloc=t; node [shape=box];\n{}}}\n", title,
                     body);
}

std::string dot_node(const Graph& graph, const Object& object, bool filled) {
  std::string status;
  std::string style = filled ? ", style=filled" : "";
  if (!graph.index.find(&object)) {
    status = "\\nnot of this heap";
  } else if (const auto standing = graph.standing_of(object);
             standing.hold != inspect::Hold::none) {
    status = standing.unexplained != 0 ? std::format("\\n{} unexplained", standing.unexplained)
             : is_immortal(object)     ? "\\nimmortal"
                                       : "\\npinned";
    style += ", penwidth=3";
  }
  return std::format("  \"{0:#x}\" [label=\"{1}\\n{0:#x}{2}\"{3}];\n", address_of(&object),
                     dot_text(mention(object).type), status, style);
}

// The objects and the references among them. Those between one pair share an arrow.
std::string dot_objects(const Graph& graph, const Objects& objects, const Object* filled) {
  std::map<const Object*, std::size_t> indices;
  std::string text;
  for (const Object* const object : objects) {
    indices.emplace(object, indices.size());
    text += dot_node(graph, *object, object == filled);
  }
  for (const Object* const owner : objects) {
    if (!graph.index.find(owner)) continue;
    std::map<std::size_t, std::pair<std::string, std::size_t>> arrows;
    for_each_referent(*owner, Indexes::shown, [&](const Object& target, const std::string& field) {
      const auto found = indices.find(&target);
      if (found == indices.end()) return;
      ++arrows.try_emplace(found->second, field, 0).first->second.second;
    });
    for (const auto& [index, arrow] : arrows) {
      const auto& [field, times] = arrow;
      text += std::format("  \"{:#x}\" -> \"{:#x}\" [label=\" {}{}\"];\n", address_of(owner),
                          address_of(objects[index]), dot_text(field),
                          times > 1 ? std::format(" and {} more", times - 1) : "");
    }
  }
  return text;
}

// Cycles have one shape if they are made of the same fields between the same types.
using CycleShape = std::set<std::tuple<std::uint16_t, std::string, std::uint16_t>>;

struct CycleKind {
  Objects smallest;
  std::size_t cycles = 0;
  std::size_t objects = 0;
};

CycleShape shape_of(const Objects& members) {
  const std::unordered_set<const Object*> inside(members.begin(), members.end());
  CycleShape shape;
  for (const Object* const owner : members) {
    for_each_referent(*owner, Indexes::hidden, [&](const Object& target, std::string field) {
      if (!inside.contains(&target)) return;
      shape.emplace(header(*owner).type(), std::move(field), header(target).type());
    });
  }
  return shape;
}

std::vector<CycleKind> garbage_cycles(const Graph& graph) {
  const Reach reach{graph};
  std::map<CycleShape, CycleKind> by_shape;
  const auto is_garbage = [&](const Object& object, Graph::Id id) {
    return reach.before(id) == nullptr && !is_dead(object);
  };
  for_each_cycle(graph, is_garbage, [&](std::span<const Object* const> cells) {
    Objects members(cells.begin(), cells.end());
    std::erase_if(members, [](const Object* cell) { return is_inside(role_of(*cell)); });
    if (members.empty()) members.push_back(cells.front());
    CycleKind& kind = by_shape[shape_of(members)];
    kind.objects += members.size();
    if (kind.cycles++ == 0 || members.size() < kind.smallest.size()) kind.smallest = members;
  });
  std::multimap<std::size_t, CycleKind, std::greater<>> by_number;
  for (auto& [shape, kind] : by_shape) by_number.emplace(kind.cycles, std::move(kind));
  std::vector<CycleKind> kinds;
  kinds.reserve(by_number.size());
  for (auto& [cycles, kind] : by_number) kinds.push_back(std::move(kind));
  return kinds;
}

}  // namespace

std::string draw_neighbourhood(const Graph& graph, const Object& centre, unsigned radius,
                               std::size_t max_objects) {
  Objects chosen{&centre};
  std::unordered_set<const Object*> known{&centre};
  bool truncated = false;
  const auto choose = [&](const Object& object) {
    if (known.contains(&object)) return;
    truncated = chosen.size() >= max_objects;
    if (!truncated) chosen.push_back(*known.insert(&object).first);
  };
  for (std::size_t rim = 0; radius != 0 && rim != chosen.size() && !truncated; --radius) {
    const auto first = chosen.begin() + static_cast<std::ptrdiff_t>(rim);
    const std::unordered_set<const Object*> outermost(first, chosen.end());
    const std::size_t end = chosen.size();
    // Referrers first: they are what the user cannot see from the object itself.
    graph.for_each_referrer(outermost, [&](const Object& owner, const Object& /*target*/,
                                           const std::string& /*field*/) { choose(owner); });
    for (; rim != end; ++rim) {
      if (!graph.index.find(chosen[rim])) continue;
      for_each_referent(
          *chosen[rim], Indexes::hidden,
          [&](const Object& target, const std::string& /*field*/) { choose(target); });
    }
  }
  return dot_graph(
      std::format("Around {} {:#x}{}", dot_text(mention(centre).type), address_of(&centre),
                  truncated ? "; only the nearest " + counted(chosen.size(), "object") : ""),
      dot_objects(graph, chosen, &centre));
}

std::string draw_garbage_cycles(const Graph& graph, std::size_t max_objects) {
  std::vector<CycleKind> kinds = garbage_cycles(graph);
  std::string body;
  std::size_t cycles = 0;
  std::size_t drawn = 0;
  for (CycleKind& kind : kinds) {
    cycles += kind.cycles;
    if (max_objects == 0) continue;
    std::string title = counted(kind.cycles, "cycle") + ", " + counted(kind.objects, "object");
    // A large cycle takes at most half, so that later shapes are drawn too.
    const std::size_t limit = &kind == &kinds.back() ? max_objects : (max_objects + 1) / 2;
    if (kind.smallest.size() > limit) {
      title += std::format("; only {} of {}", limit, kind.smallest.size());
      kind.smallest.resize(limit);
    }
    max_objects -= kind.smallest.size();
    body += std::format("  subgraph cluster_{} {{ label=\"{}\";\n{}  }}\n", drawn++, title,
                        dot_objects(graph, kind.smallest, nullptr));
  }
  return dot_graph(counted(cycles, "garbage cycle") + " of " + counted(kinds.size(), "shape") +
                       (drawn != kinds.size() ? "; only " + counted(drawn, "shape") : ""),
                   body);
}

}  // namespace cyclegc::detail
