#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "syntax/limits.hpp"
#include "syntax/scanner.hpp"

namespace lox {

/// The parser's view of the source: one token of lookahead, and the errors found so far.
///
/// After an error, parsing goes on but further errors are muted until `recover`.
class TokenStream {
 public:
  /// Held by each recursive step of the parser. Throws `CompileError` if there are too many.
  class Nested {
   public:
    explicit Nested(TokenStream& tokens) : tokens_(tokens) {
      tokens_.check_nesting(++tokens_.depth_, limits::nesting);
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --tokens_.depth_; }

   private:
    TokenStream& tokens_;
  };

  explicit TokenStream(std::string_view source);

  [[nodiscard]] const Token& next() const { return next_; }
  /// The token that was taken most recently.
  [[nodiscard]] const Token& last() const { return last_; }
  [[nodiscard]] bool at_end() const { return next_.kind == TokenKind::end; }
  /// How many tokens have been taken.
  [[nodiscard]] std::size_t position() const { return position_; }

  Token take();
  /// Takes the next token if it is this keyword or punctuation.
  bool accept(std::string_view reserved);
  /// Like `accept`, but otherwise reports "Expect '<reserved>' <where>."
  void expect(std::string_view reserved, std::string_view where);
  /// Takes an identifier, or else reports "Expect <what>." and gives an empty name.
  std::string_view expect_name(std::string_view what);

  /// Reports an error at the last token.
  void error(std::string_view message) { error_at(last_, message); }
  void error_at(const Token& token, std::string_view message);
  /// Gives up, by throwing `CompileError`, if `depth` is over `limit`.
  void check_nesting(std::size_t depth, std::size_t limit);
  /// If errors are muted, skips to what looks like the start of a statement and unmutes them.
  void recover();
  /// Throws `CompileError` if any error was reported.
  void throw_errors() const;

 private:
  void scan();

  Scanner scanner_;
  Token last_;
  Token next_;
  std::size_t position_ = 0;
  std::size_t depth_ = 0;
  std::string errors_;
  bool muted_ = false;
};

}  // namespace lox
