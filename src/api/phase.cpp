#include "cyclegc/phase.hpp"

#include "api/heap_core.hpp"
#include "diagnostics/timeline/recorder.hpp"

namespace cyclegc {

using detail::HeapCore;

PhaseScope::PhaseScope(Heap& heap, std::string_view name, Latency latency)
    : state_(&heap.state()),
      phase_(HeapCore::of(state_).phases.named(name)),
      latency_(latency),
      before_(HeapCore::of(state_).scheduler.log.totals()) {
  HeapCore& core = HeapCore::of(state_);
  if (core.recorder) recorded_run_ = core.recorder->begin_phase(phase_.name);
  if (latency_ == Latency::critical) core.scheduler.begin_critical();
}

PhaseScope::~PhaseScope() {
  HeapCore& core = HeapCore::of(state_);
  detail::count_run(phase_, before_, core.scheduler.log.totals());
  if (core.recorder) core.recorder->end_phase(recorded_run_);
  if (latency_ == Latency::critical) core.scheduler.end_critical();
}

}  // namespace cyclegc
