#include "api/heap_core.hpp"

#include <cstdio>
#include <format>
#include <stdexcept>
#include <string>
#include <vector>

#include "collect/freeze.hpp"
#include "diagnostics/graph/pause_verifier.hpp"
#include "diagnostics/graph/questions.hpp"
#include "diagnostics/timeline/recorder.hpp"

namespace cyclegc::detail {
namespace {

// Finalizers that make new garbage every time must not keep a program from ending.
constexpr int most_exit_collections = 100;

}  // namespace

HeapCore::HeapCore(Heap& owner, const Config& resolved, std::unique_ptr<Policy> policy)
    : heap(&owner), config(resolved), scheduler(impl, config, std::move(policy)) {
  set_quarantine(config.quarantine);
  finalizers.defers = config.finalizers == FinalizerMode::deferred;
  if (!config.log.empty() || !config.timeline.empty()) {
    recorder = std::make_unique<Recorder>(*this, config);
    scheduler.log.listener = recorder.get();
  }
  if (config.verify) {
    verifier = std::make_unique<PauseVerifier>(*this);
    scheduler.before_pause = [this] { verifier->before_pause(); };
    scheduler.after_pause = [this] { verifier->after_pause(); };
  }
}

HeapCore::~HeapCore() = default;

void HeapCore::require_safe_point(const char* function) const {
  if (scheduler.can_pause()) return;
  throw std::logic_error{std::format(
      "cyclegc: {} cannot run inside a destructor, finalizer, callback or NoCollectScope",
      function)};
}

void HeapCore::close() noexcept {
  if (abandoned) {
    releases.stop_for_good();
    heap = nullptr;
    orphaned = true;
    return;
  }
  // The host's functions may hold references, and may not outlive the `Heap` that they belong to.
  impl.list_work.hints = nullptr;
  account = nullptr;
  scheduler.close();
  call_host("the collection at exit", {}, [this] { collect_for_exit(); });
  scheduler.end_parking();
  call_host("the report of held objects", {}, [this] { report_held(); });
  held_handler = nullptr;
  error_handler = nullptr;
  heap = nullptr;
  orphaned = true;
  if (!releases.held()) orphan_released();
}

void HeapCore::collect_for_exit() {
  scheduler.begin_closing();
  finalizers.defers = false;
  if (pages.empty() || !scheduler.can_pause()) return;
  scheduler.finish_work();
  static_cast<void>(unfreeze(*this));
  for (int round = 0; round != most_exit_collections; ++round) {
    const std::size_t finalized = finalizers.run_deferred(SIZE_MAX);
    const std::size_t freed = scheduler.collect({PauseReason::manual});
    if (finalized + freed == 0 || usage().cell_bytes == 0) break;
  }
}

void HeapCore::report_held() {
  if (held_handler) {
    if (const std::vector<HeldType> held = held_types(*this); !held.empty()) held_handler(held);
  } else if (const std::string text = report_leaks(*this, scheduler.can_pause()); !text.empty()) {
    static_cast<void>(std::fprintf(stderr, "cyclegc: a heap was destroyed with %s", text.c_str()));
  }
}

bool HeapCore::accepts_foreign_trial(bool is_explicit) const noexcept {
  return scheduler.accepts_foreign_trial(is_explicit);
}

void HeapCore::orphan_released() noexcept {
  {
    const ReleaseScope hold{releases, /*queues=*/false};
    while (!inbox.empty()) inbox.drop_one();
  }
  if (usage().cell_bytes == 0 && anchor.holders == 0) delete this;
}

}  // namespace cyclegc::detail
