#pragma once

#include <cstdint>
#include <vector>

#include "os/stack.hpp"

namespace cyclegc::detail {

/// The words of the program's stack during an automatic pause, for `is_in_use`. They are read only
/// if it is called.
class StackSnapshot {
 public:
  /// Runs `work` with a snapshot of the callers' frames and registers.
  template <class Body>
  static void run(Body work) {
    auto body = [&](os::StackMark mark) {
      StackSnapshot snapshot{mark.pointer};
      work();
    };
    os::call_below_mark(body);
  }

  StackSnapshot(const StackSnapshot&) = delete;
  StackSnapshot& operator=(const StackSnapshot&) = delete;

  /// Whether a word is in `[first, last]`. True if the stack cannot be read.
  [[nodiscard]] bool points_into(std::uintptr_t first, std::uintptr_t last) noexcept;

 private:
  enum class Status : std::uint8_t { unread, read, unreadable };

  explicit StackSnapshot(std::uintptr_t stack_pointer) noexcept;
  ~StackSnapshot();

  bool read_stack() noexcept;

  std::uintptr_t stack_pointer_;
  StackSnapshot* outer_snapshot_;
  Status status_ = Status::unread;
  std::vector<std::uintptr_t> words_;  // Sorted.
};

}  // namespace cyclegc::detail
