#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "api/heap_core.hpp"
#include "cyclegc/cyclegc.hpp"
#include "cyclegc/policy.hpp"

namespace cyclegc::test {

/// A heap that never pauses by itself, and whose collector a test drives by hand.
class Puppet {
 public:
  explicit Puppet(Needs needs = {.notes = true, .release_budget = 1}) : Puppet(Config{}, needs) {}
  explicit Puppet(const Config& config, Needs needs = {.notes = true, .release_budget = 1})
      : heap(config, std::make_unique<Strings>(needs, strings_)) {}

  /// Runs `move` as one pause.
  void pause(std::function<void(Collector&)> move) {
    strings_->move = std::move(move);
    heap.step();
    strings_->move = nullptr;
  }

  void start_survey(std::uint64_t since = 0) {
    pause([&](Collector& collector) { collector.start_survey(since); });
  }

  /// Starts a survey of these objects and what they reach.
  void start_survey_of(const auto& suspects) {
    for (const Object* const object : suspects) core().candidates.add_suspect(*object);
    pause([](Collector& collector) { collector.start_survey_of_suspects(); });
  }

  /// One unit of the survey: one object or one slot. False once it has ended.
  bool step_survey() {
    pause([](Collector& collector) { collector.advance_survey(1); });
    return phase() != detail::SlicedTrial::Phase::idle;
  }

  /// Finishes the running survey, or else runs a whole one.
  void survey(std::uint64_t since = 0) {
    start_survey(since);
    while (step_survey()) {
    }
  }

  void try_notes(Caps caps = {.seeds = 64, .work = 1024}) {
    pause([&](Collector& collector) {
      for (const NoteKind kind : {NoteKind::fresh, NoteKind::dropped}) {
        collector.condemn(collector.trial_of_notes(kind, caps));
        collector.teardown();
      }
    });
  }

  void tear_down() {
    pause([](Collector& collector) { collector.teardown(); });
  }

  /// Drops a reference, and leaves its target in the release queue if that was the last.
  template <class T>
  void drop_queued(Ref<T>& ref) {
    {
      const detail::ReleaseScope hold{core().releases};
      ref = nullptr;
    }
    core().meter.allow(0);
    core().releases.drain();
  }

  [[nodiscard]] detail::HeapCore& core() const { return detail::HeapCore::of(&heap.state()); }
  [[nodiscard]] detail::SlicedTrial::Phase phase() const {
    return core().impl.sliced_trial.phase();
  }

 private:
  struct Strings final : Policy {
    Strings(Needs needed, Strings*& handle) : wanted(needed) { handle = this; }
    [[nodiscard]] Needs needs() const override { return wanted; }
    [[nodiscard]] Trigger next_trigger(const Collector& /*collector*/) const override { return {}; }
    Outcome pause(Collector& collector, Request /*request*/) override {
      if (move) move(collector);
      return {};
    }

    Needs wanted;
    std::function<void(Collector&)> move;
  };

  Strings* strings_ = nullptr;

 public:
  Heap heap;
};

}  // namespace cyclegc::test
