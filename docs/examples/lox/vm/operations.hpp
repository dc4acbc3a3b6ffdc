#pragma once

#include <cstddef>
#include <ostream>
#include <string_view>

#include "objects/class.hpp"
#include "objects/runtime.hpp"

// The parts of instructions that are too rare or too long to belong in the dispatch loop. Each may
// throw `RuntimeError`.

namespace lox {

[[noreturn, gnu::cold]] void fail(const char* message);
/// "Undefined <what> '<name>'."
[[noreturn, gnu::cold]] void fail_undefined(const char* what, std::string_view name);
[[noreturn, gnu::cold]] void fail_arity(std::size_t expected, std::size_t given);

/// Fails unless both are numbers.
[[gnu::cold]] void require_numbers(const Value& left, const Value& right);

/// `+`, for when the sum of the two words was a NaN.
[[nodiscard]] Value add_slow(Runtime& runtime, const Value& left, const Value& right);

/// Begins a call of anything but a closure or a native. Replaces `callee` with the receiver, and
/// returns the method to run on it, if there is one.
[[nodiscard]] Closure* begin_call(Runtime& runtime, Value& callee, std::size_t arguments);

[[nodiscard]] Value bind(Runtime& runtime, const Value& receiver, Closure& method);

/// Puts a closure of `function` in `target`, and only then captures, so it may capture itself.
void close_over(Runtime& runtime, Value* registers, const Closure& enclosing, Function& function,
                Value& target);

void print_line(std::ostream& output, const Value& value);

}  // namespace lox
