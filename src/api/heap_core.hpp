#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <unordered_map>

#include "collect/collector_impl.hpp"
#include "cyclegc/heap.hpp"
#include "schedule/phase_table.hpp"
#include "schedule/scheduler.hpp"

namespace cyclegc::detail {

class PauseVerifier;
class Recorder;

/// All of a heap. It outlives its `Heap` for as long as any of its objects does.
class HeapCore final : public ObjectStore {
 public:
  HeapCore(Heap& owner, const Config& resolved, std::unique_ptr<Policy> policy);

  [[nodiscard]] static HeapCore& of(HeapState* state) noexcept {
    return *static_cast<HeapCore*>(state);
  }

  /// The work of `~Heap`. May destroy this.
  void close() noexcept;

  /// Throws `std::logic_error`, naming `function`, where `collect` could not run.
  void require_safe_point(const char* function) const;

  Heap* heap;
  Config config;
  CollectorImpl impl{*this};
  Scheduler scheduler;
  PhaseTable phases;
  /// Null unless there is a log or a timeline.
  std::unique_ptr<Recorder> recorder;
  /// Null unless `verify=on`.
  std::unique_ptr<PauseVerifier> verifier;
  std::function<void(std::span<const HeldType>)> held_handler;
  /// What every `ExternalAllocator` holds.
  Ref<Object> account;
  /// For each C object that is being destroyed in slices, the elements released so far.
  std::unordered_map<const Object*, std::size_t> shed_elements;
  bool abandoned = false;
  std::atomic<bool> in_use = false;

 private:
  ~HeapCore() override;

  void cascade_began() noexcept override { scheduler.cascade_began(); }
  void cascade_ended() noexcept override { scheduler.cascade_ended(); }
  void orphan_released() noexcept override;
  [[nodiscard]] bool accepts_foreign_trial(bool is_explicit) const noexcept override;

  void collect_for_exit();
  void report_held();
};

}  // namespace cyclegc::detail
