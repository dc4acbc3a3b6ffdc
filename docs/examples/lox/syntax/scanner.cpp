#include "syntax/scanner.hpp"

#include <algorithm>
#include <array>

namespace lox {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr auto keywords = std::to_array<std::string_view>(
    {"and", "class", "else", "false", "for", "fun", "if", "nil", "or", "print", "return", "super",
     "this", "true", "var", "while"});

bool is_one_of(std::string_view set, char c) { return set.find(c) != std::string_view::npos; }
bool is_blank(char c) { return is_one_of(" \t\r\n", c); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_part(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

}  // namespace

Scanner::Scanner(std::string_view source) : rest_(source) {
  if (rest_.starts_with(byte_order_mark)) consume(byte_order_mark.size());
}

Token Scanner::next() {
  skip_blanks();
  if (rest_.empty()) return take(TokenKind::end, 0);
  if (at(0) == '"') return string();
  if (is_digit(at(0))) return number();
  if (is_word_part(at(0))) return word();
  return punctuation();
}

void Scanner::skip_blanks() {
  for (;;) {
    consume(end_of_run(0, is_blank));
    if (!rest_.starts_with("//")) return;
    consume(rest_.find('\n'));
  }
}

Token Scanner::string() {
  const std::size_t quote = rest_.find('"', 1);
  if (quote == std::string_view::npos) return reject(rest_.size(), "Unterminated string.");
  return take(TokenKind::string, quote + 1);
}

Token Scanner::number() {
  std::size_t length = end_of_run(0, is_digit);
  if (at(length) == '.' && is_digit(at(length + 1))) length = end_of_run(length + 1, is_digit);
  return take(TokenKind::number, length);
}

Token Scanner::word() {
  const std::size_t length = end_of_run(0, is_word_part);
  const bool keyword = std::ranges::binary_search(keywords, rest_.substr(0, length));
  return take(keyword ? TokenKind::reserved : TokenKind::identifier, length);
}

Token Scanner::punctuation() {
  if (is_one_of("!=<>", at(0))) return take(TokenKind::reserved, at(1) == '=' ? 2 : 1);
  if (is_one_of("(){},.;+-*/", at(0))) return take(TokenKind::reserved, 1);
  return reject(1, "Unexpected character.");
}

char Scanner::at(std::size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }

std::size_t Scanner::end_of_run(std::size_t start, bool (*belongs)(char)) const {
  while (belongs(at(start))) ++start;
  return start;
}

std::string_view Scanner::consume(std::size_t length) {
  const std::string_view text = rest_.substr(0, length);
  rest_.remove_prefix(text.size());
  line_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
  return text;
}

Token Scanner::take(TokenKind kind, std::size_t length) { return {kind, consume(length), line_}; }

Token Scanner::reject(std::size_t length, std::string_view reason) {
  consume(length);
  return {TokenKind::invalid, reason, line_};
}

}  // namespace lox
