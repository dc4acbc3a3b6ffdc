// CPython 3.13's collector: three generations, each collected with all those younger.

#include <array>

#include "cyclegc/policy.hpp"

namespace cyclegc {
namespace {

class Generational final : public Policy {
 public:
  explicit Generational(const Config& config)
      : thresholds_{config.threshold0, config.threshold1, config.threshold2} {}

  [[nodiscard]] Needs needs() const override {
    return {.lists = true, .unfrozen_list = list_of(oldest)};
  }

  [[nodiscard]] Trigger next_trigger(const Collector& /*collector*/) const override {
    return thresholds_[0] == 0 ? Trigger{} : Trigger{.young_count = thresholds_[0]};
  }

  Outcome pause(Collector& collector, Request request) override {
    const std::size_t generation =
        request.is_explicit() ? static_cast<std::size_t>(request.generation) : due_generation();
    collect(collector, generation);
    return {.kind = std::array{PauseKind::young, PauseKind::middle, PauseKind::full}[generation]};
  }

 private:
  static constexpr std::size_t oldest = Request::oldest_generation;

  static List list_of(std::size_t generation) { return static_cast<List>(generation); }

  [[nodiscard]] std::size_t due_generation() const {
    // Waiting for a quarter more long-lived objects keeps the work of a growing heap linear.
    if (counts_[2] > thresholds_[2] && long_lived_pending_ >= long_lived_total_ / 4) return 2;
    return counts_[1] > thresholds_[1] ? 1 : 0;
  }

  void collect(Collector& collector, std::size_t generation) {
    const List set = list_of(generation);
    collector.reset_young_count();
    for (std::size_t younger = 0; younger <= generation; ++younger) {
      counts_[younger] = 0;
      collector.splice(list_of(younger), set);
    }

    Garbage garbage = collector.trial(set);
    const std::size_t survivors = garbage.tried - garbage.dead;
    collector.condemn(std::move(garbage));
    if (generation == oldest) {
      long_lived_pending_ = 0;
      long_lived_total_ = survivors;
    } else {
      // Promoted first, so that what finalizers make stays young.
      collector.splice(set, list_of(generation + 1));
      ++counts_[generation + 1];
      if (generation == 1) long_lived_pending_ += survivors;
    }
    collector.teardown();
  }

  std::array<std::uint64_t, 3> thresholds_;
  // Collections of the generation below. The heap keeps generation 0's count.
  std::array<std::uint64_t, 3> counts_{};
  std::size_t long_lived_pending_ = 0;
  std::size_t long_lived_total_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_generational_policy(const Config& config) {
  return std::make_unique<Generational>(config);
}

}  // namespace cyclegc
