// Checks that a heap may be traced, and hands each question to src/diagnostics/graph.

#include "cyclegc/inspect.hpp"

#include <format>
#include <memory>
#include <stdexcept>

#include "api/heap_core.hpp"
#include "diagnostics/graph/names.hpp"
#include "diagnostics/graph/pause_verifier.hpp"
#include "diagnostics/graph/questions.hpp"

namespace cyclegc {
namespace {

using detail::Graph;
using detail::HeapCore;

HeapCore& traceable(const Heap& heap, const char* function) {
  HeapCore& core = HeapCore::of(&heap.state());
  core.require_safe_point(function);
  return core;
}

HeapCore& traceable(const Object& object, const char* function) {
  const Heap* const heap = Heap::of(object);
  if (heap == nullptr || !detail::is_object_of(HeapCore::of(&heap->state()), &object)) {
    throw std::invalid_argument{std::format(
        "cyclegc: {} needs an object that a heap made, and that heap must exist", function)};
  }
  return traceable(*heap, function);
}

// `subject` is a heap or one of its objects.
Graph graph_of(const auto& subject, const char* function) {
  HeapCore& core = traceable(subject, function);
  core.scheduler.scan_roots();
  return Graph{core};
}

}  // namespace

void Heap::write_snapshot(const std::string& path) const {
  const Graph graph = graph_of(*this, "write_snapshot");
  std::unique_ptr<detail::CellIds>& ids = HeapCore::of(&state()).cell_ids;
  if (!ids) ids = std::make_unique<detail::CellIds>();
  detail::write_v8_snapshot(graph, *ids, path);
}

namespace inspect {

std::vector<Fault> verify(Heap& heap) {
  const HeapCore& core = traceable(heap, "verify");
  detail::FaultList faults;
  if (detail::verify_heap(core, faults) && core.verifier) core.verifier->check_watched(faults);
  return faults.take();
}

Census census(const Heap& heap) { return detail::take_census(HeapCore::of(&heap.state())); }

Explanation why_alive(const Object& object) {
  return detail::explain(graph_of(object, "why_alive"), object);
}

std::vector<Reference> referents(const Object& object) {
  traceable(object, "referents");
  std::vector<Reference> found;
  const auto add = [&](const Object& target, std::string field) {
    found.push_back({detail::mention(object), detail::mention(target), std::move(field)});
  };
  detail::for_each_referent(object, detail::Indexes::shown, add);
  return found;
}

std::vector<Reference> referrers(const Object& object) {
  std::vector<Reference> found;
  const auto add = [&](const Object& owner, const Object& target, std::string field) {
    found.push_back({detail::mention(owner), detail::mention(target), std::move(field)});
  };
  graph_of(object, "referrers").for_each_referrer({&object}, add);
  return found;
}

void walk(Heap& heap, const std::function<void(Object&)>& visit) {
  // Holding them all would make each look held from outside.
  std::vector<Object*> objects;
  const HeapCore& core = traceable(heap, "walk");
  detail::for_each_object(core, [&](Object& object) { objects.push_back(&object); });
  for (Object* const object : objects) {
    if (!detail::is_object_of(core, object) || detail::header(*object).type() == 0) continue;
    if (detail::role_of(*object) != detail::CellRole::host) continue;
    if (const Ref<Object> held = try_ref(object)) visit(*held);
  }
}

std::string draw_neighbourhood(const Object& object, unsigned radius, std::size_t max_objects) {
  const Graph graph = graph_of(object, "draw_neighbourhood");
  return detail::draw_neighbourhood(graph, object, radius, max_objects);
}

std::string draw_cycles(Heap& heap, std::size_t max_objects) {
  return detail::draw_garbage_cycles(graph_of(heap, "draw_cycles"), max_objects);
}

std::vector<MissingEdge> missing_edges(Heap& heap) {
  return detail::guess_missing_edges(graph_of(heap, "missing_edges"));
}

std::string leak_report(Heap& heap) {
  HeapCore& core = HeapCore::of(&heap.state());
  const bool traces = core.scheduler.can_pause();
  if (traces) core.scheduler.scan_roots();
  return detail::report_leaks(core, traces);
}

}  // namespace inspect
}  // namespace cyclegc
