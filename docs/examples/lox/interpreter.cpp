#include "interpreter.hpp"

#include <new>

#include "compiler/compiler.hpp"
#include "vm/execute.hpp"
#include "vm/natives.hpp"

namespace lox {

Interpreter::Interpreter(const cyclegc::Config& config, std::ostream& output)
    : runtime_(config, natives()), output_(output) {
  [[maybe_unused]] static const bool named = (name_objects_for_tools(), true);
  heap().set_root_hints([this](cyclegc::RootKind kind, cyclegc::Visitor& visit) {
    if (kind == cyclegc::RootKind::globals) {
      runtime_.visit_globals(visit);
    } else {
      stack_.visit_registers(visit);
    }
  });
}

// The heap's last collection comes after the stack and the globals have gone.
Interpreter::~Interpreter() { heap().set_root_hints(nullptr); }

void Interpreter::run(std::string_view source) {
  try {
    const auto script =
        heap().make<Closure>(cyclegc::trailing<Value>(0), *compile(runtime_, source));
    execute(runtime_, stack_, output_, *script);
  } catch (const std::bad_alloc&) {
    throw RuntimeError{out_of_memory};
  }
}

}  // namespace lox
