// CPython 3.14.4's collector, faults included. A pass marks what the roots reach, in one piece,
// and then tries the other old objects an increment at a time. The mark is charged to a budget,
// twice, and while that is in debt not even young objects are collected.

#include <algorithm>

#include "cyclegc/policy.hpp"

namespace cyclegc {
namespace {

constexpr List pending{1};
constexpr List visited{2};
constexpr List increment{3};

std::int64_t as_work(std::uint64_t objects) { return static_cast<std::int64_t>(objects); }

class Incremental final : public Policy {
 public:
  explicit Incremental(const Config& config) : config_(config) {}

  [[nodiscard]] Needs needs() const override { return {.lists = true, .unfrozen_list = pending}; }

  [[nodiscard]] Trigger next_trigger(const Collector& /*collector*/) const override {
    return config_.threshold0 == 0 ? Trigger{} : Trigger{.young_count = config_.threshold0};
  }

  Outcome pause(Collector& collector, Request request) override {
    const Counters counters = collector.counters();
    collector.reset_young_count();
    const int generation = request.is_explicit() ? request.generation : 1;
    const PauseKind kind = generation == 0   ? collect_young(collector)
                           : generation == 1 ? collect_as_due(collector, counters)
                                             : collect_full(collector);
    return {.kind = kind, .budget = work_to_do_};
  }

 private:
  PauseKind collect_as_due(Collector& collector, const Counters& counters) {
    const std::uint64_t young = counters.young_count;
    const std::uint64_t share = counters.containers / 10 / std::max(config_.threshold1, 2U);
    work_to_do_ += as_work(young + std::min(share, 2 * young));
    if (config_.budget_floor == BudgetFloor::literal) {
      work_to_do_ = std::max(work_to_do_, as_work(young));
    }
    if (work_to_do_ < 0) {
      const bool floored = config_.budget_floor == BudgetFloor::young || config_.stress;
      return floored ? collect_young(collector) : PauseKind::nothing;
    }
    return std::exchange(marked_, true) || !config_.mark_at_start ? collect_increment(collector)
                                                                  : mark(collector);
  }

  PauseKind mark(Collector& collector) {
    const std::int64_t marked = as_work(collector.mark_from_roots({young_list, pending}, visited));
    work_to_do_ -= config_.mark_charge == MarkCharge::twice ? 2 * marked : marked;
    if (config_.stress) collect_young(collector);
    return PauseKind::mark;
  }

  PauseKind collect_increment(Collector& collector) {
    work_to_do_ -= as_work(collector.mark_from_stacks({young_list, pending}, visited));
    collector.splice(young_list, increment);
    collector.gather(pending, increment,
                     static_cast<std::size_t>(std::max<std::int64_t>(work_to_do_, 0)));
    work_to_do_ -= as_work(collector.size(increment));
    try_increment(collector);
    if (collector.size(pending) == 0) end_pass(collector);
    return PauseKind::increment;
  }

  static PauseKind collect_young(Collector& collector) {
    collector.splice(young_list, increment);
    try_increment(collector);
    return PauseKind::young;
  }

  PauseKind collect_full(Collector& collector) {
    for (const List list : {pending, visited, young_list}) collector.splice(list, increment);
    try_increment(collector);
    end_pass(collector);
    return PauseKind::full;
  }

  static void try_increment(Collector& collector) {
    collector.condemn(collector.trial(increment));
    collector.teardown();
    collector.splice(increment, visited);
  }

  void end_pass(Collector& collector) {
    collector.splice(visited, pending);
    work_to_do_ = 0;
    marked_ = false;
  }

  Config config_;
  std::int64_t work_to_do_ = -5000;
  bool marked_ = false;
};

}  // namespace

std::unique_ptr<Policy> make_incremental_policy(const Config& config) {
  return std::make_unique<Incremental>(config);
}

}  // namespace cyclegc
