#include "vm/execute.hpp"

#include <array>
#include <new>
#include <string>

#include "errors.hpp"
#include "vm/machine.hpp"

// Each instruction jumps straight to the next, through a table of labels: a GNU extension.
#pragma GCC diagnostic ignored "-Wpedantic"

namespace lox {
namespace {

[[noreturn, gnu::noinline]] void unwind(CallStack& stack, Frame innermost, const char* message) {
  const std::string report = message + stack.backtrace(innermost);
  stack.clear();
  throw RuntimeError{report};
}

}  // namespace

[[gnu::flatten]] void execute(Runtime& runtime, CallStack& stack, std::ostream& output,
                              Closure& script) {
// NOLINTBEGIN(bugprone-macro-parentheses): a label cannot be in parentheses
#define LOX_ADDRESS(name) &&name,
#define LOX_NEXT goto* labels[static_cast<std::size_t>(machine.fetch().op)]
#define LOX_STEP(name)             \
  name:                            \
  machine.name(machine.current()); \
  LOX_NEXT;
  // NOLINTEND(bugprone-macro-parentheses)

  Machine machine{runtime, stack, output, script};
  try {
    static const std::array labels{LOX_OPS(LOX_ADDRESS) LOX_ADDRESS(stop)};
    LOX_NEXT;
    LOX_OPS(LOX_STEP)
  stop:
    stack.clear();
  } catch (const RuntimeError& error) {
    unwind(stack, machine.frame(), error.what());
  } catch (const std::bad_alloc&) {
    unwind(stack, machine.frame(), out_of_memory);
  }
}

}  // namespace lox
