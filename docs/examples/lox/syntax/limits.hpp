#pragma once

#include <cstddef>

/// The most of each thing that a program may have. All but the last two are there to reject the
/// same programs as the book's bytecode interpreter.
namespace lox::limits {

inline constexpr std::size_t arguments = 255;
/// In one function, counting the callee or `this`.
inline constexpr std::size_t locals = 256;
inline constexpr std::size_t captures = 256;
/// Number and string literals in one function, repeats included.
inline constexpr std::size_t literals = 256;
inline constexpr std::size_t loop_tokens = 65'535;
/// Bounds the parser's recursion. With `height`, it keeps compiling within a 1 MiB native stack.
inline constexpr std::size_t nesting = 256;
/// Of an expression's tree. Bounds the compiler's recursion and the registers of a frame.
inline constexpr std::size_t height = 400;

}  // namespace lox::limits
