#pragma once

#include <ostream>

#include "objects/runtime.hpp"
#include "vm/call_stack.hpp"

namespace lox {

/// Runs `script` to its end or to a `RuntimeError`, and leaves `stack` empty either way.
void execute(Runtime& runtime, CallStack& stack, std::ostream& output, Closure& script);

}  // namespace lox
