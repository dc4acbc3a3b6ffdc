#include "syntax/token_stream.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "errors.hpp"

namespace lox {
namespace {

bool starts_statement(const Token& token) {
  constexpr std::array starters{"class", "for", "fun", "if", "print", "return", "var", "while"};
  return std::ranges::any_of(starters, [&](const char* keyword) { return token.is(keyword); });
}

std::string describe_location(const Token& token) {
  if (token.kind == TokenKind::invalid) return "";
  if (token.kind == TokenKind::end) return " at end";
  return " at '" + std::string{token.text} + "'";
}

}  // namespace

TokenStream::TokenStream(std::string_view source) : scanner_(source) { scan(); }

void TokenStream::scan() {
  while ((next_ = scanner_.next()).kind == TokenKind::invalid) error_at(next_, next_.text);
}

Token TokenStream::take() {
  last_ = next_;
  ++position_;
  scan();
  return last_;
}

bool TokenStream::accept(std::string_view reserved) {
  if (!next_.is(reserved)) return false;
  take();
  return true;
}

void TokenStream::expect(std::string_view reserved, std::string_view where) {
  if (accept(reserved)) return;
  error_at(next_, "Expect '" + std::string{reserved} + "' " + std::string{where} + ".");
}

std::string_view TokenStream::expect_name(std::string_view what) {
  if (next_.kind == TokenKind::identifier) return take().text;
  error_at(next_, "Expect " + std::string{what} + ".");
  return {};
}

void TokenStream::error_at(const Token& token, std::string_view message) {
  if (muted_) return;
  muted_ = true;
  if (!errors_.empty()) errors_ += '\n';
  errors_ += std::format("[line {}] Error{}: {}", token.line, describe_location(token), message);
}

void TokenStream::check_nesting(std::size_t depth, std::size_t limit) {
  if (depth <= limit) return;
  error("Too much nesting.");
  throw_errors();
}

void TokenStream::recover() {
  if (!muted_) return;
  muted_ = false;
  while (!at_end() && !last_.is(";") && !starts_statement(next_)) take();
}

void TokenStream::throw_errors() const {
  if (!errors_.empty()) throw CompileError{errors_};
}

}  // namespace lox
