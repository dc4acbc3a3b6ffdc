#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "objects/function.hpp"

namespace lox {

/// One call in progress.
struct Frame {
  const Instruction* next;
  Value* registers;
  Closure* closure;  ///< Kept alive by register 0, which is the closure or its `this`.
};

/// The registers of all calls in progress, and the frames of those that are waiting. A callee's
/// registers begin at its caller's copy of it, so the arguments are already in place.
///
/// Every register owns its value, which is all that keeps the program's objects alive.
class CallStack {
 public:
  /// Empties the stack, and returns the frame in which `script` begins.
  [[nodiscard]] Frame start(Closure& script);

  /// Suspends `caller`, and returns the frame of a call whose register 0 is the caller's `base`.
  /// Throws `RuntimeError` if the stack is full.
  [[gnu::always_inline]] Frame push(Frame caller, Register base, Closure& callee) {
    const Function& function = *callee.function;
    const std::size_t needed = base + function.frame_size;
    if (needed > static_cast<std::size_t>(end_ - caller.registers)) [[unlikely]] {
      caller.registers = grow(caller.registers, needed);
    }
    *waiting_end_++ = caller;
    return {function.code.data(), caller.registers + base, &callee};
  }

  /// The frame to return to.
  [[gnu::always_inline]] Frame pop() { return *--waiting_end_; }

  /// One line for `innermost` and for each waiting frame, each after a newline.
  [[nodiscard]] std::string backtrace(Frame innermost) const;

  /// A line for each of the first few registers that hold `object`, other than `except`.
  [[nodiscard]] std::vector<std::string> holders(Frame innermost, const cyclegc::Object& object,
                                                 const Value* except) const;

  /// Empties the registers from `first` on, which only keep values that are no longer in use.
  void clear_from(Value* first);
  /// Drops every frame and every value.
  void clear();

  void visit_registers(cyclegc::Visitor& visit) { visit(registers_); }

 private:
  Value* grow(Value* from, std::size_t needed);

  std::vector<Value> registers_;
  // Each call takes at least one register, so there is room for as many frames as registers.
  std::unique_ptr<Frame[]> waiting_;
  Frame* waiting_end_ = nullptr;
  Value* end_ = nullptr;
};

}  // namespace lox
