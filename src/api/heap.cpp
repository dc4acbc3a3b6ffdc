#include "cyclegc/heap.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <stdexcept>

#include "api/heap_core.hpp"
#include "collect/freeze.hpp"
#include "memory/refusal.hpp"
#include "schedule/idle_rules.hpp"

namespace cyclegc {
namespace {

using detail::HeapCore;
using Clock = std::chrono::steady_clock;

std::unique_ptr<Policy> built_in_policy(const Config& config) {
  switch (config.collector) {
    case CollectorKind::generational:
      return make_generational_policy(config);
    case CollectorKind::incremental:
      return make_incremental_policy(config);
    case CollectorKind::bounded:
      break;
  }
  return make_bounded_policy(config);
}

HeapCore* new_core(Heap& heap, const Config& config, std::unique_ptr<Policy> policy) {
  const Config resolved = config.resolved();
  return new HeapCore{heap, resolved, policy ? std::move(policy) : built_in_policy(resolved)};
}

// A core in which nothing is dying or on trial.
HeapCore& at_rest(detail::HeapState* state, const char* function) {
  HeapCore& core = HeapCore::of(state);
  core.require_safe_point(function);
  core.scheduler.finish_work();
  return core;
}

// Out of line, or its strings would be unwritten slots in a frame that a scan of the stack reads.
[[noreturn, gnu::noinline]] void refuse_generation(int generation) {
  throw std::invalid_argument{std::format(
      "cyclegc: cannot collect generation {}; the generations are 0, 1 and 2", generation)};
}

}  // namespace

Heap::Heap(const Config& config) : state_(new_core(*this, config, nullptr)) {}

Heap::Heap(const Config& config, std::unique_ptr<Policy> policy)
    : state_(policy ? new_core(*this, config, std::move(policy))
                    : throw std::invalid_argument{"cyclegc: a heap's policy must not be null"}) {}

Heap::~Heap() { HeapCore::of(state_).close(); }

Heap* Heap::of(const Object& object) noexcept {
  detail::HeapState* const state =
      detail::heap_containing(reinterpret_cast<std::uintptr_t>(&object));
  return state != nullptr ? HeapCore::of(state).heap : nullptr;
}

std::size_t Heap::collect() { return collect(Request::oldest_generation); }

std::size_t Heap::collect(int generation) {
  if (generation < 0 || generation > Request::oldest_generation) refuse_generation(generation);
  return HeapCore::of(state_).scheduler.collect({PauseReason::manual, generation});
}

bool Heap::step() { return step(Clock::time_point::min()); }

bool Heap::step(Clock::time_point deadline) {
  return HeapCore::of(state_).scheduler.step(deadline);
}

bool Heap::idle(std::chrono::nanoseconds spare) {
  const Clock::time_point now = Clock::now();
  return idle(now + std::clamp<Clock::duration>(spare, {}, Clock::time_point::max() - now));
}

bool Heap::idle(Clock::time_point deadline) {
  return HeapCore::of(state_).scheduler.idle(deadline);
}

std::optional<std::chrono::nanoseconds> Heap::next_idle_work() {
  return HeapCore::of(state_).scheduler.next_idle_work();
}

std::chrono::nanoseconds Heap::idle_delay() const noexcept {
  return detail::suggested_idle_delay(HeapCore::of(state_).scheduler.log.totals());
}

double Heap::collection_progress() const { return HeapCore::of(state_).scheduler.progress(); }

bool Heap::collect_if(double fraction) {
  if (std::isnan(fraction) || fraction < 0 || fraction > 1) {
    throw std::invalid_argument{
        std::format("cyclegc: collect_if needs a fraction from 0 to 1, not {}", fraction)};
  }
  return HeapCore::of(state_).scheduler.collect_if(fraction);
}

std::size_t Heap::trim() noexcept { return HeapCore::of(state_).scheduler.trim(); }

void Heap::disable() noexcept {
  detail::Scheduler& scheduler = HeapCore::of(state_).scheduler;
  scheduler.enabled = false;
  scheduler.ask_again();
}

void Heap::enable() noexcept {
  detail::Scheduler& scheduler = HeapCore::of(state_).scheduler;
  scheduler.enabled = true;
  scheduler.check_trigger();
  scheduler.resume_collection();
}

bool Heap::enabled() const noexcept { return HeapCore::of(state_).scheduler.enabled; }

std::size_t Heap::run_finalizers(std::size_t most) {
  return HeapCore::of(state_).finalizers.run_deferred(most);
}

void Heap::adjust_external(std::ptrdiff_t bytes) noexcept {
  HeapCore::of(state_).scheduler.adjust_external(bytes);
}

void Heap::freeze() { detail::freeze(at_rest(state_, "freeze")); }

void Heap::unfreeze() {
  if (!detail::unfreeze(at_rest(state_, "unfreeze"))) detail::throw_table_refused();
}

void Heap::immortalize() { detail::immortalize(at_rest(state_, "immortalize")); }

void Heap::abandon() noexcept { HeapCore::of(state_).abandoned = true; }

Stats Heap::stats() const noexcept {
  const HeapCore& core = HeapCore::of(state_);
  const HeapCore::Usage usage = core.usage();
  const detail::SlicedTrial& sliced_trial = core.impl.sliced_trial;
  Stats stats = core.scheduler.log.summary();
  stats.allocated_objects = usage.allocated_objects;
  stats.freed_objects = core.freed_objects();
  stats.live_objects = stats.allocated_objects - stats.freed_objects;
  stats.live_bytes = usage.cell_bytes;
  stats.external_bytes = core.external_bytes();
  stats.committed_bytes = core.source.committed_bytes();
  stats.retained_bytes = core.source.retained_bytes();
  stats.returned_bytes = core.source.returned_bytes();
  stats.pinned_objects = core.root_counters.pinned_objects;
  stats.blacklisted_pages = core.root_counters.blacklisted_pages;
  stats.scanned_root_bytes = core.root_counters.scanned_bytes;
  stats.surveys = sliced_trial.finished;
  stats.full_surveys = sliced_trial.finished_full;
  stats.largest_doubtful = sliced_trial.validation_set.largest;
  if (stats.largest_doubtful != 0) {
    stats.largest_doubtful_type = detail::name_of_type(sliced_trial.validation_set.largest_type);
  }
  return stats;
}

std::vector<PhaseStats> Heap::phases() const { return HeapCore::of(state_).phases.all(); }

const Config& Heap::config() const noexcept { return HeapCore::of(state_).config; }

void Heap::on_pause(std::function<void(const PauseEvent&)> observer) {
  HeapCore::of(state_).scheduler.log.observer = std::move(observer);
}

void Heap::on_memory_limit(std::function<bool(std::size_t)> handler) {
  HeapCore::of(state_).scheduler.limit_handler = std::move(handler);
}

void Heap::on_error(std::function<void(std::string_view)> handler) {
  HeapCore::of(state_).error_handler = std::move(handler);
}

void Heap::on_held_at_exit(std::function<void(std::span<const HeldType>)> handler) {
  HeapCore::of(state_).held_handler = std::move(handler);
}

void Heap::set_memory_limit(std::size_t bytes) noexcept {
  HeapCore& core = HeapCore::of(state_);
  core.config.memory_limit = bytes;
  core.scheduler.set_limit(bytes);
}

void Heap::set_root_hints(std::function<void(RootKind, Visitor&)> hints) {
  HeapCore::of(state_).impl.list_work.hints = std::move(hints);
}

NoCollectScope::NoCollectScope(Heap& heap) noexcept : state_(&heap.state()) {
  ++HeapCore::of(state_).scheduler.no_collect_scopes;
}

NoCollectScope::~NoCollectScope() { HeapCore::of(state_).scheduler.end_no_collect_scope(); }

}  // namespace cyclegc
