// The worker: runs one scenario of the pairs workload and prints its measurement.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <vector>

#include "common/memory.hpp"
#include "curves/json.hpp"
#include "curves/recorder.hpp"
#include "cyclegc/cyclegc.hpp"

namespace curves {
namespace {

using cyclegc::Ref;

/// Stands for a Python list of one item.
struct Cell : cyclegc::Object {
  Ref<Cell> item;
  explicit Cell(Ref<Cell> target = nullptr) : item{std::move(target)} {}
};

struct Ring : cyclegc::Object {
  std::vector<Ref<Cell>> slots;
  explicit Ring(std::int64_t size) : slots(static_cast<std::size_t>(size)) {}
};

cyclegc::Config config_for(const Scenario& scenario) {
  return cyclegc::Config::parse(
      fmt::format("collector={},safepoint=manual,{}", scenario.collector, scenario.options));
}

class Workload {
 public:
  explicit Workload(const Scenario& scenario) : scenario_{scenario}, heap_{config_for(scenario)} {
    if (!scenario.root_hints) return;
    heap_.set_root_hints([this](cyclegc::RootKind kind, cyclegc::Visitor& visit) {
      if (kind == cyclegc::RootKind::globals) {
        visit(head_);
        visit(ring_);
      } else {
        visit(pair_);
      }
    });
  }

  Measurement run() {
    set_up();
    const cyclegc::Stats before = heap_.stats();
    const double setup_peak = bench::peak_resident_mib();
    bench::reset_peak_resident();
    const double baseline = bench::resident_mib();

    heap_.on_pause([this](const cyclegc::PauseEvent& pause) { observe(pause); });
    const auto start = std::chrono::steady_clock::now();
    make_pairs();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    heap_.on_pause({});

    result_.seconds = elapsed.count();
    result_.extra_mib = bench::peak_resident_mib() - baseline;
    result_.peak_mib = std::max(setup_peak, bench::peak_resident_mib());
    check_survivors();
    result_.ring_mib =
        (static_cast<double>(heap_.stats().live_bytes) - static_cast<double>(before.live_bytes)) /
        (1024 * 1024);
    return result_;
  }

 private:
  void set_up() {
    for (std::int64_t i = 0; i < scenario_.live; ++i) {
      head_ = heap_.make<Cell>(std::move(head_));
      heap_.safepoint();
    }
    result_.setup_trial = heap_.stats().trial;
    ring_ = heap_.make<Ring>(scenario_.hold);
    // One old dead cycle stands for the objects that CPython's roots miss. With nothing pending
    // after the mark, the first increment would end the pass, and there would be one pile.
    const Ref<Cell> straggler = make_pair();
    heap_.collect();
  }

  Ref<Cell> make_pair() {
    Ref<Cell> first = heap_.make<Cell>();
    first->item = heap_.make<Cell>(first);
    return first;
  }

  void make_pairs() {
    std::vector<Ref<Cell>>& slots = ring_->slots;
    std::size_t slot = 0;
    for (step_ = 1; step_ <= scenario_.steps; ++step_) {
      pair_ = make_pair();
      if (!slots.empty()) {
        slots[slot] = pair_;
        if (++slot == slots.size()) slot = 0;
      }
      heap_.safepoint();
    }
    pair_ = nullptr;
  }

  void observe(const cyclegc::PauseEvent& pause) {
    if (scenario_.timeline) sample(result_, pause, step_);
    record(result_, pause, 2 * step_ - freed_);
    freed_ += static_cast<std::int64_t>(pause.freed);
  }

  // A collector that is fast because it is wrong must not get a point on the curves.
  void check_survivors() {
    heap_.collect();
    const std::int64_t held = scenario_.live + 1 + 2 * std::min(scenario_.hold, scenario_.steps);
    const auto found = static_cast<std::int64_t>(heap_.stats().live_objects);
    if (found != held) {
      throw std::logic_error(fmt::format("{} objects survived, but {} are held", found, held));
    }
  }

  Scenario scenario_;
  Measurement result_;
  std::int64_t step_ = 0;
  std::int64_t freed_ = 0;
  cyclegc::Heap heap_;
  Ref<Cell> head_;
  Ref<Ring> ring_;
  Ref<Cell> pair_;
};

}  // namespace
}  // namespace curves

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("expected one argument, a scenario in JSON");
  curves::Workload workload{curves::parse_scenario(argv[1])};
  fmt::print("{}\n", curves::to_json_text(workload.run()));
  // Taking millions of objects apart would only lengthen the benchmark.
  std::_Exit(std::fflush(stdout));
} catch (const std::exception& error) {
  std::cerr << "curves_pairs: " << error.what() << '\n';
  return 1;
}
