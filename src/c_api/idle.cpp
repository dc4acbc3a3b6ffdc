#include <algorithm>

#include "c_api/boundary.hpp"
#include "cyclegc/phase.hpp"

namespace c = cyclegc::detail::c;

struct cyclegc_phase {  // NOLINT(readability-identifier-naming): the C API's name
  cyclegc::PhaseScope scope;
};

int64_t cyclegc_next_idle_work(cyclegc_heap* heap) {
  return c::guarded(nullptr, [&] {
    return c::heap_at(heap).next_idle_work().value_or(std::chrono::nanoseconds{-1}).count();
  });
}

int64_t cyclegc_idle_delay(cyclegc_heap* heap) { return c::heap_at(heap).idle_delay().count(); }

double cyclegc_collection_progress(cyclegc_heap* heap) {
  return c::guarded(nullptr, [&] { return c::heap_at(heap).collection_progress(); });
}

bool cyclegc_collect_if(cyclegc_heap* heap, double fraction, bool* collected,
                        cyclegc_error* error) {
  return c::guarded(error, [&] {
    const bool ran = c::heap_at(heap).collect_if(fraction);
    if (collected != nullptr) *collected = ran;
  });
}

size_t cyclegc_trim(cyclegc_heap* heap) { return c::heap_at(heap).trim(); }

cyclegc_phase* cyclegc_begin_phase(cyclegc_heap* heap, const char* name, cyclegc_latency latency,
                                   cyclegc_error* error) {
  using cyclegc::Latency;
  return c::guarded(error, [&] {
    c::require(name != nullptr, "cyclegc: a phase's name must not be null");
    return new cyclegc_phase{
        {c::heap_at(heap), name,
         latency == CYCLEGC_LATENCY_CRITICAL ? Latency::critical : Latency::normal}};
  });
}

void cyclegc_end_phase(cyclegc_phase* phase) { delete phase; }

size_t cyclegc_phases(cyclegc_heap* heap, cyclegc_phase_stats* phases, size_t capacity,
                      cyclegc_error* error) {
  return c::guarded(error, [&] {
    c::require(phases != nullptr || capacity == 0, "cyclegc: the array of phases is null");
    const std::vector<cyclegc::PhaseStats> all = c::heap_at(heap).phases();
    for (std::size_t index = 0; index != std::min(capacity, all.size()); ++index) {
      const cyclegc::PhaseStats& phase = all[index];
      phases[index] = {.name = phase.name.data(),
                       .runs = phase.runs,
                       .with_one = phase.with_one,
                       .with_several = phase.with_several,
                       .collections_in_several = phase.collections_in_several,
                       .total_pause_ns = phase.total_pause.count(),
                       .work = phase.work};
    }
    return all.size();
  });
}
