#pragma once

#include <ostream>
#include <string_view>

#include "errors.hpp"
#include "objects/runtime.hpp"
#include "vm/call_stack.hpp"

namespace lox {

/// Runs Lox scripts, one after another, in one heap and with one set of globals.
class Interpreter {
 public:
  /// `print` writes to `output`. Throws `cyclegc::ConfigError`.
  Interpreter(const cyclegc::Config& config, std::ostream& output);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  /// Throws `CompileError` or `RuntimeError`, and can be used again after either.
  void run(std::string_view source);

  [[nodiscard]] cyclegc::Heap& heap() { return runtime_.heap; }

 private:
  Runtime runtime_;
  CallStack stack_;
  std::ostream& output_;
};

}  // namespace lox
