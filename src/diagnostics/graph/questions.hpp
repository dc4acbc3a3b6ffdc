#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "diagnostics/graph/graph.hpp"
#include "memory/cell_ids.hpp"

// The work of inspect.hpp, census.hpp and `Heap::write_snapshot`, on a heap that may be traced.

namespace cyclegc::detail {

[[nodiscard]] inspect::Census take_census(const ObjectStore& store);

[[nodiscard]] inspect::Explanation explain(const Graph& graph, const Object& object);

[[nodiscard]] std::string draw_neighbourhood(const Graph& graph, const Object& centre,
                                             unsigned radius, std::size_t max_objects);
[[nodiscard]] std::string draw_garbage_cycles(const Graph& graph, std::size_t max_objects);

[[nodiscard]] std::vector<inspect::MissingEdge> guess_missing_edges(const Graph& graph);
/// A heading and a line for each; empty if there are none.
[[nodiscard]] std::string describe(const std::vector<inspect::MissingEdge>& edges);

/// The host's mortal objects by type, commonest first.
[[nodiscard]] std::vector<HeldType> held_types(const ObjectStore& store);
/// Unless it `traces`, it only counts.
[[nodiscard]] std::string report_leaks(const ObjectStore& store, bool traces);

void write_v8_snapshot(const Graph& graph, CellIds& ids, const std::string& path);

}  // namespace cyclegc::detail
