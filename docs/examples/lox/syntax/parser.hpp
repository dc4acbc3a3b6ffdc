#pragma once

#include <memory>
#include <string_view>

#include "syntax/ast.hpp"

namespace lox {

/// A script as a function with no parameters. Throws `CompileError`.
[[nodiscard]] std::unique_ptr<ast::Function> parse(std::string_view source);

}  // namespace lox
