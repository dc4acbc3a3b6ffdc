#pragma once

#include <stdexcept>

namespace lox {

/// The source is not a program. The message has one line for each mistake.
class CompileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A running program failed. By the time it leaves the machine, the message ends in a stack trace.
class RuntimeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr const char* out_of_memory = "Out of memory.";

}  // namespace lox
