#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lox {

/// What a token is. Keywords and punctuation are all `reserved`, and differ by their text.
enum class TokenKind : std::uint8_t { reserved, identifier, number, string, invalid, end };

struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view text;  ///< The source text; for an `invalid` token, what is wrong with it.
  std::size_t line = 1;   ///< The line on which it ends.

  /// Whether it is this keyword or punctuation.
  [[nodiscard]] bool is(std::string_view reserved) const {
    return kind == TokenKind::reserved && text == reserved;
  }
};

/// Splits source text into tokens, which point into that text.
class Scanner {
 public:
  explicit Scanner(std::string_view source);

  /// The next token; at the end, `end` again and again.
  [[nodiscard]] Token next();

 private:
  void skip_blanks();
  Token string();
  Token number();
  Token word();
  Token punctuation();
  [[nodiscard]] char at(std::size_t index) const;
  [[nodiscard]] std::size_t end_of_run(std::size_t start, bool (*belongs)(char)) const;
  std::string_view consume(std::size_t length);
  Token take(TokenKind kind, std::size_t length);
  Token reject(std::size_t length, std::string_view reason);

  std::string_view rest_;
  std::size_t line_ = 1;
};

}  // namespace lox
