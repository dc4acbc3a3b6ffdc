#pragma once

#include <cstddef>
#include <span>

#include "objects/runtime.hpp"
#include "vm/call_stack.hpp"

namespace lox {

/// `clock`, and the functions that put cyclegc's debugging tools in a script's hands.
[[nodiscard]] std::span<const Native> natives();

/// Replaces `callee` with its result on the registers after it. Throws `RuntimeError`.
[[gnu::noinline]] void call_native(Runtime& runtime, CallStack& stack, Frame caller, Value& callee,
                                   std::size_t arguments);

}  // namespace lox
