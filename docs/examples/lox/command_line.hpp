#pragma once

#include <iosfwd>
#include <span>
#include <string_view>

namespace lox {

/// How the program ends; the numbers are those of sysexits.h.
enum class Status : unsigned char {
  success = 0,
  usage = 64,
  compile_error = 65,
  runtime_error = 70,
  io_error = 74,
};

struct Streams {
  std::istream& input;
  std::ostream& output;
  std::ostream& errors;
};

/// The whole `lox` program, given the arguments after its name.
[[nodiscard]] Status run_command_line(std::span<const std::string_view> arguments, Streams streams);

}  // namespace lox
