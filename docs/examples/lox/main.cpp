#include <iostream>
#include <string_view>
#include <vector>

#include "command_line.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  return static_cast<int>(lox::run_command_line(arguments, {std::cin, std::cout, std::cerr}));
}
