// A workload is a series of phases. Each keeps a window of structures, whose length grows or stays
// the same, and draws how they are built, how large their payloads are and how they are accessed.

#include "bounds/workload.hpp"

#include <algorithm>
#include <cyclegc/cyclegc.hpp>
#include <deque>
#include <format>
#include <optional>
#include <random>
#include <stdexcept>
#include <vector>

namespace cyclegc::bounds {
namespace {

// The terms of the guarantee under the default config.
constexpr std::size_t min_headroom = std::size_t{4} << 20;
constexpr std::uint64_t max_slice_work = 8333 * 3 / 2;
constexpr double max_work_per_byte = 34;
constexpr std::size_t small_allocation = 4096;

constexpr int phase_count = 8;
constexpr std::size_t max_payload_size = std::size_t{64} << 20;

struct Node : Object {
  Ref<Node> next;
  Ref<Object> other;
  void trace(auto& visit) { visit(next, other); }
};

struct Bytes : Object {
  explicit Bytes(TrailingSpace<char> /*space*/) {}
};

struct External : Object {
  External(Heap& owner, std::size_t size) : heap(owner), bytes(static_cast<std::ptrdiff_t>(size)) {
    heap.adjust_external(bytes);
  }
  External(const External&) = delete;
  External& operator=(const External&) = delete;
  ~External() { heap.adjust_external(-bytes); }
  Heap& heap;
  std::ptrdiff_t bytes;
};

struct Containers : Object {
  Vector<Ref<Node>> items;
  Vector<Tagged<NanBox>> values;
  Map<std::size_t, Ref<Node>> entries;
  void trace(auto& visit) { visit(items, values, entries); }
};

struct Tuple : Object {
  explicit Tuple(TrailingSpace<Ref<Node>> space) : items(space) {}
  void trace(auto& visit) { visit(items); }
  bool shed(std::size_t count) { return items.shed(count); }
  Trailing<Ref<Node>> items;
};

enum class Payload : std::uint8_t { bytes, external, vector, tagged, map, tuple, count };
enum class Guard : std::uint8_t { none, scope, disabled, count };
enum class Polling : std::uint8_t { none, lock, for_each, mutate, count };

struct Phase {
  std::size_t target_bytes;
  std::size_t node_count;
  std::size_t payload_size;
  Payload payload;
  Guard guard;
  Polling polling;
  bool is_cyclic;
  bool is_tethered;
  bool is_retained;  ///< Otherwise new structures die at once.
};

struct Structure {
  Ref<Node> head;
  std::size_t bytes;
};

class Workload {
 public:
  Workload(std::uint64_t seed, std::size_t live_bytes) : random_(seed), live_bytes_(live_bytes) {
    heap_.on_pause([this](const PauseEvent& pause) { check_pause(pause); });
  }
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  ~Workload() { heap_.on_pause(nullptr); }

  Measurement run() {
    while (reachable_bytes_ < live_bytes_ / 2) {
      Ref<Node> node = make_node();
      node->next = std::exchange(tether_, node);
    }
    for (int index = 0; index != phase_count; ++index) run_phase(draw_phase(index));
    return result_;
  }

 private:
  template <class Enum>
  Enum draw_enum() {
    return static_cast<Enum>(random_() % static_cast<std::uint64_t>(Enum::count));
  }

  // Uniform in the logarithm.
  std::size_t draw_size(std::size_t min, std::size_t max) {
    const auto doublings = static_cast<unsigned>(std::bit_width(max / min));
    const std::size_t base = min << random_() % doublings;
    return std::min(max, base + random_() % base);
  }

  Phase draw_phase(int index) {
    Phase phase{.target_bytes = live_bytes_ / 2 +
                                live_bytes_ / 2 * static_cast<std::size_t>(index + 1) / phase_count,
                .node_count = draw_size(1, 30'000),
                .payload_size = draw_size(8, max_payload_size),
                .payload = draw_enum<Payload>(),
                .guard = draw_enum<Guard>(),
                .polling = draw_enum<Polling>(),
                .is_cyclic = random_() % 4 != 0,
                .is_tethered = random_() % 2 != 0,
                .is_retained = random_() % 2 != 0};
    // Containers are filled, which takes time, and so are all the structures that are polled.
    if (phase.payload > Payload::external) phase.payload_size = phase.payload_size / 16 + 8;
    if (phase.polling != Polling::none)
      phase.node_count = std::max(phase.node_count, live_bytes_ >> 13);
    return phase;
  }

  void run_phase(const Phase& phase) {
    for (const std::size_t start = allocated_bytes_; allocated_bytes_ - start < 3 * live_bytes_;) {
      window_.push_back(build_guarded(phase));
      if (phase.polling != Polling::none) poll(phase.polling, window_.back().head);
      if (!phase.is_retained) {
        reachable_bytes_ -= window_.back().bytes;
        window_.pop_back();
      }
      while (reachable_bytes_ > phase.target_bytes && !window_.empty()) {
        reachable_bytes_ -= window_.front().bytes;
        window_.pop_front();
      }
      check_memory();
    }
    observers_.clear();
    registry_.clear();
  }

  Structure build_guarded(const Phase& phase) {
    const std::size_t start = allocated_bytes_;
    Ref<Node> head;
    {
      std::optional<NoCollectScope> scope;
      if (phase.guard == Guard::scope) scope.emplace(heap_);
      if (phase.guard == Guard::disabled) heap_.disable();
      head = build(phase);
      check_memory();
      // A guarded region is one allocation to the collector.
      if (phase.guard != Guard::none) record_step(allocated_bytes_ - start);
    }
    heap_.enable();
    return {std::move(head), allocated_bytes_ - start};
  }

  Ref<Node> build(const Phase& phase) {
    Ref<Node> head = make_node();
    Node* last = head.get();
    for (std::size_t count = 1; count < phase.node_count; ++count)
      last = (last->next = make_node()).get();
    if (phase.is_cyclic) last->next = head;
    if (phase.is_tethered) head->other = tether_;
    if (last != head.get() || !phase.is_tethered)
      last->other = make_payload(phase, phase.is_cyclic ? head : tether_);
    return head;
  }

  Ref<Node> make_node() {
    record_allocation(sizeof(Node));
    return heap_.make<Node>();
  }

  Ref<Object> make_payload(const Phase& phase, const Ref<Node>& element) {
    const std::size_t size = phase.payload_size;
    const std::size_t count = size / sizeof(Ref<Node>);
    const std::size_t entry_count = std::bit_ceil(count / 4 + 4);
    // Cells are at most a quarter larger than their objects.
    const std::size_t bytes = phase.payload == Payload::map ? 28 * entry_count + 80 : size + 64;
    record_allocation(bytes + (bytes <= 32 << 10 ? bytes / 4 : 0));
    if (phase.payload == Payload::bytes) return heap_.make<Bytes>(trailing<char>(size));
    if (phase.payload == Payload::external) return heap_.make<External>(heap_, size);
    if (phase.payload == Payload::tuple) {
      Ref<Tuple> tuple = heap_.make<Tuple>(trailing<Ref<Node>>(count));
      std::ranges::fill(tuple->items, element);
      return tuple;
    }
    Ref<Containers> containers = heap_.make<Containers>();
    record_step(bytes);
    if (phase.payload == Payload::vector) containers->items.assign(count, element);
    if (phase.payload == Payload::tagged) containers->values.assign(count, element);
    if (phase.payload == Payload::map) {
      containers->entries.reserve(entry_count);
      for (std::size_t key = 0; key != entry_count / 2; ++key) containers->entries[key] = element;
    }
    return containers;
  }

  void poll(Polling polling, const Ref<Node>& newest) {
    if (polling == Polling::lock) {
      observers_.emplace_back(newest);
      std::erase_if(observers_, [](const Weak<Node>& observer) { return !observer.lock(); });
      return;
    }
    registry_[newest] = 0;
    registry_.for_each([polling](const Ref<Node>& key, int& visit_count) {
      ++visit_count;
      if (polling != Polling::mutate || !key->next || !key->next->next) return;
      // Swaps the second and third nodes.
      Ref<Node> second = std::move(key->next);
      key->next = std::move(second->next);
      second->next = std::move(key->next->next);
      key->next->next = std::move(second);
    });
  }

  void record_allocation(std::size_t bytes) {
    allocated_bytes_ += bytes;
    reachable_bytes_ += bytes;
    peak_bytes_ = std::max(peak_bytes_, reachable_bytes_);
    largest_allocation_ = std::max(largest_allocation_, bytes);
    record_step(bytes);
  }

  void record_step(std::size_t bytes) { step_bytes_ = std::max(step_bytes_, bytes); }

  void check_memory() {
    if (!failure_.empty()) throw std::runtime_error{failure_};
    if (allocated_bytes_ < next_check_) return;
    next_check_ = allocated_bytes_ + small_allocation;
    const Stats stats = heap_.stats();
    const std::size_t used = stats.live_bytes + stats.external_bytes;
    const std::size_t bound =
        peak_bytes_ + 2 * std::max(min_headroom, peak_bytes_ / 2) + largest_allocation_;
    result_.memory_share =
        std::max(result_.memory_share, static_cast<double>(used) / static_cast<double>(bound));
    if (used > bound)
      throw std::runtime_error{
          std::format("{} bytes are in use; expected at most {}", used, bound)};
  }

  void check_pause(const PauseEvent& pause) {
    if (pause.kind == PauseKind::page_return) return;
    // Validating a polled structure is atomic, and is reported as an overrun.
    if (pause.work > max_slice_work && pause.reason != PauseReason::doubtful_structure) {
      const double ratio = static_cast<double>(pause.work - max_slice_work) /
                           static_cast<double>(std::max(step_bytes_, small_allocation));
      result_.work_per_byte = std::max(result_.work_per_byte, ratio);
      if (ratio > max_work_per_byte) {
        failure_ = std::format("a pause did {} units of work after an allocation of {} bytes",
                               pause.work, step_bytes_);
      }
    }
    if (step_bytes_ <= small_allocation && pause.reason != PauseReason::doubtful_structure) {
      result_.small_pause_work = std::max(result_.small_pause_work, pause.work);
    }
    // A release leaves the debt of the collection to the next slice.
    if (pause.kind == PauseKind::slice) step_bytes_ = 0;
  }

  std::mt19937_64 random_;
  std::size_t live_bytes_;
  Heap heap_;
  Ref<Node> tether_;
  std::deque<Structure> window_;
  std::vector<Weak<Node>> observers_;
  WeakMap<Node, int> registry_{heap_};
  std::size_t allocated_bytes_ = 0;
  std::size_t reachable_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
  std::size_t largest_allocation_ = 0;
  std::size_t step_bytes_ = 0;  // The largest allocation or guarded region since the last slice.
  std::size_t next_check_ = 0;
  std::string failure_;
  Measurement result_;
};

}  // namespace

Measurement run_workload(std::uint64_t seed, std::size_t live_bytes) {
  return Workload{seed, live_bytes}.run();
}

}  // namespace cyclegc::bounds
