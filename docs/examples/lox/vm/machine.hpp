#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <ostream>
#include <type_traits>
#include <utility>

#include "vm/call_stack.hpp"
#include "vm/natives.hpp"
#include "vm/operations.hpp"

namespace lox {

/// What each instruction does: one member for each line of `LOX_OPS`, which documents them.
///
/// It is meant to be a local of the dispatch loop with every member inlined there, so that the
/// current frame stays in the processor's registers.
class Machine {
 public:
  using In = const Instruction&;

  Machine(Runtime& runtime, CallStack& stack, std::ostream& output, Closure& script)
      : frame_(stack.start(script)), stack_(stack), runtime_(runtime), output_(output) {}

  [[nodiscard]] Frame frame() const { return frame_; }
  /// Steps over the next instruction, and returns it.
  In fetch() { return *frame_.next++; }
  /// The instruction that was fetched last.
  [[nodiscard]] In current() const { return frame_.next[-1]; }

  void copy(In in) { a(in) = b(in); }
  void take(In in) { a(in) = std::move(b(in)); }
  void load(In in) { a(in) = plain(in.operand.bits); }
  void load_string(In in) { a(in) = Value{in.operand.string}; }

  void get_global(In in) { a(in) = defined_global(in); }
  void set_global(In in) { defined_global(in) = a(in); }
  void define_global(In in) { in.operand.global->value = std::move(a(in)); }

  void get_capture(In in) { a(in) = capture(in); }
  void get_captured_box(In in) { a(in) = capture(in).object<Box>().value; }
  void set_captured_box(In in) { capture(in).object<Box>().value = a(in); }
  void get_box(In in) { a(in) = b(in).object<Box>().value; }
  void set_box(In in) { b(in).object<Box>().value = a(in); }
  void make_box(In in) { a(in) = runtime_.heap.make<Box>(std::move(a(in))); }

  void get_property(In in) {
    Instance& object = instance(b(in), "Only instances have properties.");
    if (const Value* const field = object.find(*in.operand.site)) [[likely]] {
      a(in) = *field;
    } else {
      a(in) = bind(runtime_, b(in), method(in));
    }
  }
  void set_property(In in) {
    instance(b(in), "Only instances have fields.").field(*in.operand.site) = a(in);
  }
  void get_super(In in) {
    b(in).object<Class>().resolve(*in.operand.site);
    a(in) = bind(runtime_, a(in), method(in));
  }

  void negate(In in) {
    if (!is_number(b(in))) fail("Operand must be a number.");
    a(in) = number(-as_number(b(in)));
  }
  void add(In in) { compute(in, c(in), std::plus{}); }
  void subtract(In in) { compute(in, c(in), std::minus{}); }
  void multiply(In in) { compute(in, c(in), std::multiplies{}); }
  void divide(In in) { compute(in, c(in), std::divides{}); }
  void add_number(In in) { compute(in, in.operand.number, std::plus{}); }
  void subtract_number(In in) { compute(in, in.operand.number, std::minus{}); }
  void multiply_number(In in) { compute(in, in.operand.number, std::multiplies{}); }
  void divide_number(In in) { compute(in, in.operand.number, std::divides{}); }

  void jump(In in) { frame_.next += in.b; }
  void jump_if_true(In in) { branch(in, is_true(a(in))); }
  void jump_if_same(In in) { branch(in, a(in).word() == in.operand.bits); }
  void jump_if_equal(In in) { branch(in, equal(a(in), c(in))); }
  void jump_if_less(In in) { compare(in, c(in), std::less{}); }
  void jump_if_less_equal(In in) { compare(in, c(in), std::less_equal{}); }
  void jump_if_equal_number(In in) { branch(in, as_number(a(in)) == in.operand.number); }
  void jump_if_less_number(In in) { compare(in, in.operand.number, std::less{}); }
  void jump_if_less_equal_number(In in) { compare(in, in.operand.number, std::less_equal{}); }
  void jump_if_greater_number(In in) { compare(in, in.operand.number, std::greater{}); }
  void jump_if_greater_equal_number(In in) { compare(in, in.operand.number, std::greater_equal{}); }

  void call(In in) {
    if (is<Closure>(a(in))) {
      enter(in, a(in).object<Closure>());
    } else if (!a(in).is_object()) [[unlikely]] {
      call_native(runtime_, stack_, frame_, a(in), count(in));
    } else if (Closure* const method = begin_call(runtime_, a(in), count(in))) {
      enter(in, *method);
    }
  }
  void invoke(In in) {
    Instance& receiver = instance(a(in), "Only instances have methods.");
    if (const Value* const field = receiver.find(*in.operand.site)) [[unlikely]] {
      a(in) = *field;
      call(in);
    } else {
      enter(in, method(in));
    }
  }
  void invoke_super(In in) {
    frame_.registers[in.a + count(in) + 1].object<Class>().resolve(*in.operand.site);
    enter(in, method(in));
  }
  void leave(In in) {
    // Overwriting register 0 may destroy the function, and `in` with it.
    std::size_t left = count(in);
    frame_.registers[0] = std::move(a(in));
    while (--left != 0) {
      if (frame_.registers[left].is_object()) frame_.registers[left].reset();
    }
    frame_ = stack_.pop();
  }

  void make_closure(In in) {
    close_over(runtime_, frame_.registers, *frame_.closure, *in.operand.function, a(in));
  }
  void make_class(In in) { a(in) = runtime_.heap.make<Class>(*in.operand.string); }
  void inherit(In in) {
    if (!is<Class>(b(in))) fail("Superclass must be a class.");
    a(in).object<Class>().inherit(b(in).object<Class>());
  }
  void add_field(In in) { a(in).object<Class>().add_field(Ref{in.operand.string}); }
  void add_method(In in) { a(in).object<Class>().add_method(b(in).object<Closure>()); }
  void print(In in) { print_line(output_, a(in)); }

 private:
  [[nodiscard]] Value& a(In in) const { return frame_.registers[in.a]; }
  [[nodiscard]] Value& b(In in) const { return frame_.registers[in.b]; }
  [[nodiscard]] Value& c(In in) const { return frame_.registers[in.operand.c]; }
  [[nodiscard]] Value& capture(In in) const { return frame_.closure->captures[count(in)]; }
  static std::size_t count(In in) { return static_cast<std::size_t>(in.b); }

  static Value& defined_global(In in) {
    Global& global = *in.operand.global;
    if (global.value.is_null()) fail_undefined("variable", global.name);
    return global.value;
  }
  static Instance& instance(const Value& value, const char* otherwise) {
    if (!is<Instance>(value)) fail(otherwise);
    return value.object<Instance>();
  }
  // The site must have just been resolved.
  static Closure& method(In in) {
    const Site& site = *in.operand.site;
    if (site.method == nullptr) fail_undefined("property", site.name->text());
    return *site.method;
  }

  // The right operand of arithmetic is a register or a literal.
  static double number_in(const Value& operand) { return as_number(operand); }
  static double number_in(double operand) { return operand; }
  static const Value& value_in(const Value& operand) { return operand; }
  static Value value_in(double operand) { return number(operand); }

  // All but numbers are NaNs, so one test of the result stands for two of the operands.
  void compute(In in, const auto& right, auto operation) {
    const double result = operation(as_number(b(in)), number_in(right));
    if (!std::isnan(result)) [[likely]] {
      a(in) = number(result);
    } else if constexpr (std::is_same_v<decltype(operation), std::plus<>>) {
      a(in) = add_slow(runtime_, b(in), value_in(right));
    } else {
      require_numbers(b(in), value_in(right));
      a(in) = number(std::numeric_limits<double>::quiet_NaN());
    }
  }
  void compare(In in, const auto& right, auto relation) {
    if (relation(as_number(a(in)), number_in(right))) return branch(in, true);
    if (std::isunordered(as_number(a(in)), number_in(right))) {
      require_numbers(a(in), value_in(right));
    }
    branch(in, false);
  }
  void branch(In in, bool outcome) {
    if (outcome == in.flag) jump(in);
  }

  void enter(In in, Closure& callee) {
    if (callee.function->arity != count(in)) fail_arity(callee.function->arity, count(in));
    frame_ = stack_.push(frame_, in.a, callee);
  }

  Frame frame_;
  CallStack& stack_;
  Runtime& runtime_;
  std::ostream& output_;
};

}  // namespace lox
