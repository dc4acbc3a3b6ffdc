#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "cyclegc/collector.hpp"
#include "cyclegc/detail/slot_layout.hpp"
#include "cyclegc/object.hpp"

namespace cyclegc::detail {

class ObjectStore;

/// What a call of an object's destructor leaves.
enum class DestroyResult : std::uint8_t {
  cell,     ///< The caller must free it.
  object,   ///< It only shed some elements.
  nothing,  ///< The cell is not to be freed.
};

/// Destroys objects whose count has reached zero, without recursion and within a budget.
class ReleaseQueue {
  enum class AtZero : std::uint8_t { destroy, queue, park };

 public:
  explicit ReleaseQueue(ObjectStore& store) noexcept : store_(store) {}

  /// Takes an object at count zero.
  void dispose(Object& object) noexcept;

  /// Destroys those on top of the stack whose destructors need no call, within the budget.
  void drain_described() noexcept;
  /// Destroys waiting objects until the meter is spent.
  void drain() noexcept;
  /// The same without the objects that are parked.
  void drain_queued() noexcept;
  [[nodiscard]] bool empty() const noexcept;

  /// Whether destructors of this heap, or of any heap on this thread, may be on the stack.
  [[nodiscard]] bool held() const noexcept { return at_zero_ == AtZero::queue || open_holds_ != 0; }
  [[nodiscard]] static bool held_on_thread() noexcept { return thread_state.hold_count != 0; }

  /// From now on nothing is destroyed.
  void stop_for_good() noexcept { at_zero_ = AtZero::queue; }

  /// Whether an object that reaches zero outside a `ReleaseScope` is left to `Parking`.
  [[nodiscard]] bool parks() const noexcept { return at_rest_ == AtZero::park; }
  /// Nothing may be `held`.
  void set_parking(bool parks) noexcept;

  /// Adds to the debt for `bytes` of allocation, if objects are waiting.
  void accrue_debt(std::uint64_t bytes) noexcept {
    if (!empty()) set_debt(debt_ + release_work_per_byte * std::min(bytes, unlimited / 8));
  }
  [[nodiscard]] Work get_debt() const noexcept { return debt_; }
  [[nodiscard]] Work get_overdue_debt() const noexcept { return overdue_debt_; }
  /// The work that the next release or slice of releases may do.
  [[nodiscard]] Work get_payment() const noexcept { return std::max(budget, overdue_debt_); }

  /// The work that one dropped reference may do, unless more is overdue.
  Work budget = unlimited;

 private:
  friend class ReleaseScope;
  friend void release_slow(const Object& object) noexcept;

  void release_last(Object& object) noexcept;
  static void park(ReleaseQueue& queue, Object& object) noexcept;
  static void begin_cascade(ReleaseQueue& queue, Object& object) noexcept;
  void finish_cascade(std::size_t base, std::uint16_t type) noexcept;
  static void destroy_alone(ObjectStore& store, Object& object) noexcept;
  void continue_alone(Object& object, bool destroyed) noexcept;
  bool dispose_of(Object& object, DestroyResult remains) noexcept;
  void push(Object& object) noexcept;
  void overflow(Object& object) noexcept;
  bool retire(Object& object) noexcept;
  bool prepare_slow(Object& object) noexcept;
  void cascade(std::size_t base, std::uint16_t first_type) noexcept;
  void run(std::size_t base, Work stop, bool takes_backlog) noexcept;
  template <bool CallsDestructors>
  void run_ordinary(std::size_t base, Work max_work) noexcept;
  bool call_destructor(Object& object) noexcept;
  Work destroy_described(std::size_t base, Work max_work) noexcept;
  void add_to_backlog(Object& object) noexcept;
  void finish_step(Object& object, std::size_t index, std::uint16_t type, bool is_gone) noexcept;
  void requeue(Object& object, std::size_t index) noexcept;
  void enter_thread_hold() noexcept;
  void set_debt(Work debt) noexcept;
  void pay_debt(Work work) noexcept;
  void spill(std::size_t base) noexcept;
  void blame_if_large(std::uint16_t type) noexcept;

  struct ThreadState {
    std::uint32_t hold_count;
    /// The work of cascades inside another heap's destructors, which share one budget. Negative
    /// inside a full collection, which has none.
    std::int32_t foreign_work;
  };
  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local ThreadState thread_state{};

  ObjectStore& store_;
  AtZero at_zero_ = AtZero::destroy;
  AtZero at_rest_ = AtZero::destroy;
  // What `dispose` does unless it queues. A pointer, so that counted roots pay for no test.
  void (*dispose_first_)(ReleaseQueue&, Object&) noexcept = &begin_cascade;
  unsigned open_holds_ = 0;  // Those that do not queue.
  std::size_t size_ = 0;
  Work debt_ = 0;
  Work overdue_debt_ = 0;
  // Objects that did not fit the stack since the last destructor began.
  Work overflowed_ = 0;
  // The present cascade has put objects in the space's queue, and so may take from there.
  bool spilled_ = false;
  std::array<Object*, 256> stack_;
};

/// Marks code that may run destructors: no heap collects on this thread until it ends, because
/// whoever dropped the reference may have left a container half-changed. While `queues` is true,
/// objects that reach zero wait their turn.
class ReleaseScope {
 public:
  explicit ReleaseScope(ReleaseQueue& queue, bool queues = true) noexcept
      : queue_(queue),
        before_(std::exchange(queue.at_zero_, queues ? AtZero::queue : queue.at_rest_)) {
    if (!queues) ++queue_.open_holds_;
    queue_.enter_thread_hold();
  }
  ReleaseScope(const ReleaseScope&) = delete;
  ReleaseScope& operator=(const ReleaseScope&) = delete;
  ~ReleaseScope() {
    if (std::exchange(queue_.at_zero_, before_) != AtZero::queue) --queue_.open_holds_;
    --ReleaseQueue::thread_state.hold_count;
  }

 private:
  using AtZero = ReleaseQueue::AtZero;

  ReleaseQueue& queue_;
  AtZero before_;
};

}  // namespace cyclegc::detail
