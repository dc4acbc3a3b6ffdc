#include "idle/workloads.hpp"

#include <algorithm>
#include <cmath>
#include <cyclegc/cyclegc.hpp>
#include <random>
#include <stdexcept>
#include <vector>

namespace bench::idle {
namespace {

using cyclegc::Ref;
using Clock = std::chrono::steady_clock;

struct Node : cyclegc::Object {
  Ref<Node> next;
  Ref<Node> other;
  std::uint64_t payload = 0;
};

// A program with a live heap of small and large cycles, and the record of its pauses.
class Host {
 public:
  Host(const Strategy& strategy, const char* options)
      : strategy_(strategy),
        heap_(cyclegc::Config::parse("environment=off, collector=" + strategy.collector)
                  .with(options)) {
    for (Ref<Node>& item : items_) item = ring(item_size);
    for (Ref<Node>& document : documents_) document = ring(document_size);
    heap_.collect();
    heap_.on_pause([this](const cyclegc::PauseEvent& pause) { record(pause); });
  }

  // Not the standard distributions, whose results differ between libraries.
  double uniform() { return static_cast<double>(random_()) / 0x1p32; }
  double log_uniform(double low, double high) { return low * std::pow(high / low, uniform()); }

  // One run of a phase, which makes about `objects`. They are all in cycles.
  void work(const char* phase, double objects) {
    phase_pause_ = {};
    {
      const cyclegc::PhaseScope scope{heap_, phase, strategy_.latency};
      for (auto rings = static_cast<std::size_t>(objects / item_size); rings != 0; --rings) {
        if (++rings_ % 50'000 == 0) {
          pick(documents_) = ring(document_size);
        } else if (rings_ % 20 == 0) {
          pick(items_) = ring(item_size);
        } else {
          ring(item_size)->other = pick(items_);
        }
      }
    }
    outcome_.worst_phase = std::max(outcome_.worst_phase, phase_pause_);
    peak_ = std::max(peak_, heap_.stats().committed_bytes);
  }

  // The gap is not slept through: only the collector's part of it takes real time.
  void gap(Milliseconds length) {
    const cyclegc::PhaseScope scope{heap_, "gap"};
    if (strategy_.gaps == Gaps::collect_if) {
      if (length > strategy_.delay.value_or(heap_.idle_delay())) {
        heap_.collect_if(strategy_.fraction);
      }
    } else if (strategy_.gaps == Gaps::idle) {
      late_pauses_ = 0;
      deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(length);
      heap_.idle(deadline_);
      outcome_.worst_overrun =
          std::max<Milliseconds>(outcome_.worst_overrun, Clock::now() - deadline_);
      outcome_.most_late_pauses = std::max(outcome_.most_late_pauses, late_pauses_);
    }
  }

  Outcome finish() {
    heap_.on_pause(nullptr);
    std::uint64_t work = 0;
    for (cyclegc::PhaseStats phase : heap_.phases()) {
      const std::string name{std::exchange(phase.name, {})};
      (name == "gap" ? outcome_.opportunistic : outcome_.forced) +=
          phase.with_one + phase.collections_in_several;
      work += phase.work;
      outcome_.total_pause += phase.total_pause;
      outcome_.phases[name] = phase;
    }
    outcome_.idle_share = static_cast<double>(outcome_.phases.at("gap").work) /
                          static_cast<double>(std::max<std::uint64_t>(work, 1));
    outcome_.peak_mib = static_cast<double>(peak_) / (1 << 20);
    heap_.collect();
    if (heap_.stats().live_objects !=
        items_.size() * item_size + documents_.size() * document_size) {
      throw std::runtime_error{"the wrong number of objects is left under " + strategy_.collector};
    }
    return outcome_;
  }

 private:
  static constexpr std::size_t item_size = 8;
  static constexpr std::size_t document_size = 20'000;

  Ref<Node> ring(std::size_t size) {
    const Ref<Node> first = heap_.make<Node>();
    Ref<Node> head = first;
    while (--size != 0) {
      Ref<Node> node = heap_.make<Node>();
      node->next = std::move(head);
      head = std::move(node);
    }
    first->next = head;
    return head;
  }

  Ref<Node>& pick(std::vector<Ref<Node>>& table) { return table[random_() % table.size()]; }

  void record(const cyclegc::PauseEvent& pause) {
    phase_pause_ += pause.duration;
    if (pause.start + pause.duration > deadline_) ++late_pauses_;
  }

  Strategy strategy_;
  cyclegc::Heap heap_;
  std::mt19937 random_{1};
  std::vector<Ref<Node>> items_{100'000};
  std::vector<Ref<Node>> documents_{10};
  std::size_t rings_ = 0;

  Outcome outcome_;
  Milliseconds phase_pause_{};
  Clock::time_point deadline_;
  std::size_t late_pauses_ = 0;
  std::size_t peak_ = 0;
};

}  // namespace

Outcome run_editor(const Strategy& strategy, std::size_t commands) {
  Host host{strategy, "threshold0=25000"};
  for (; commands != 0; --commands) {
    const bool is_long = host.uniform() < 0.02;
    host.work("command", is_long ? host.log_uniform(5'000, 200'000) : host.log_uniform(30, 1500));
    host.work("between commands", host.log_uniform(10, 200));
    host.work("redisplay", host.log_uniform(50, 1000));
    const bool thinks = host.uniform() < 0.15;
    host.gap(Milliseconds{thinks ? host.log_uniform(500, 30'000) : host.log_uniform(80, 400)});
  }
  return host.finish();
}

Outcome run_frames(const Strategy& strategy, std::size_t frames, Milliseconds spare) {
  Host host{strategy, ""};
  for (; frames != 0; --frames) {
    host.work("frame", host.log_uniform(2'500, 10'000));
    host.gap(spare);
  }
  return host.finish();
}

}  // namespace bench::idle
