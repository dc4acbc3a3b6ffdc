#include "vm/operations.hpp"

#include <format>
#include <string>

#include "errors.hpp"

namespace lox {

void fail(const char* message) { throw RuntimeError{message}; }

void fail_undefined(const char* what, std::string_view name) {
  throw RuntimeError{std::format("Undefined {} '{}'.", what, name)};
}

void fail_arity(std::size_t expected, std::size_t given) {
  throw RuntimeError{std::format("Expected {} arguments but got {}.", expected, given)};
}

void require_numbers(const Value& left, const Value& right) {
  if (!is_number(left) || !is_number(right)) fail("Operands must be numbers.");
}

Value add_slow(Runtime& runtime, const Value& left, const Value& right) {
  if (is<String>(left) && is<String>(right)) {
    return runtime.intern(left.object<String>().text(), right.object<String>().text());
  }
  if (!is_number(left) || !is_number(right)) fail("Operands must be two numbers or two strings.");
  return number(as_number(left) + as_number(right));
}

Closure* begin_call(Runtime& runtime, Value& callee, std::size_t arguments) {
  if (is<Class>(callee)) {
    auto& klass = callee.object<Class>();
    if (klass.initializer() == nullptr && arguments != 0) fail_arity(0, arguments);
    const auto fields = cyclegc::trailing<Value>(klass.inline_slots());
    callee = runtime.heap.make<Instance>(fields, klass);
    return klass.initializer();
  }
  if (!is<BoundMethod>(callee)) fail("Can only call functions and classes.");
  const auto& bound = callee.object<BoundMethod>();
  Closure* const method = bound.method.get();
  callee = bound.receiver;
  return method;
}

Value bind(Runtime& runtime, const Value& receiver, Closure& method) {
  return runtime.heap.make<BoundMethod>(receiver, method);
}

void close_over(Runtime& runtime, Value* registers, const Closure& enclosing, Function& function,
                Value& target) {
  const auto room = cyclegc::trailing<Value>(function.captures.size());
  target = runtime.heap.make<Closure>(room, function);
  Value* capture = target.object<Closure>().captures.begin();
  for (const Function::Capture& source : function.captures) {
    *capture++ = source.inherited ? enclosing.captures[source.index] : registers[source.index];
  }
}

void print_line(std::ostream& output, const Value& value) { output << to_string(value) << '\n'; }

}  // namespace lox
