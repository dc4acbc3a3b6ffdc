#pragma once

#include <string_view>

#include "objects/function.hpp"
#include "objects/runtime.hpp"

namespace lox {

/// The function that runs `source` as a script. Throws `CompileError`.
[[nodiscard]] Ref<Function> compile(Runtime& runtime, std::string_view source);

}  // namespace lox
