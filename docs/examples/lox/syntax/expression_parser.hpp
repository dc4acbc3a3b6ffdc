#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "syntax/ast.hpp"
#include "syntax/scopes.hpp"
#include "syntax/token_stream.hpp"

namespace lox {

/// How tightly an operator binds, loosest first.
enum class Precedence : std::uint8_t {
  none,
  assignment,
  disjunction,
  conjunction,
  equality,
  comparison,
  sum,
  product,
  unary,
  postfix,
};

/// Parses expressions by precedence climbing. After an error it returns a placeholder, never null.
class ExpressionParser {
 public:
  ExpressionParser(TokenStream& tokens, Scopes& scopes) : tokens_(tokens), scopes_(scopes) {}

  /// An expression with no operator looser than `loosest` outside parentheses.
  [[nodiscard]] ast::ExpressionPtr parse(Precedence loosest = Precedence::assignment);
  /// A read of the variable with this name.
  [[nodiscard]] ast::ExpressionPtr read(std::string_view name);

 private:
  ast::ExpressionPtr prefix(bool may_assign);
  ast::ExpressionPtr literal(const Token& token);
  ast::ExpressionPtr variable(std::string_view name, bool may_assign);
  ast::ExpressionPtr super();
  ast::ExpressionPtr infix(ast::ExpressionPtr left, bool may_assign);
  ast::ExpressionPtr binary(const Token& symbol, ast::ExpressionPtr left, ast::ExpressionPtr right);
  ast::ExpressionPtr logical(bool stops_at, ast::ExpressionPtr left, ast::ExpressionPtr right);
  ast::ExpressionPtr arithmetic(ast::Operation operation, ast::ExpressionPtr left,
                                ast::ExpressionPtr right);
  ast::ExpressionPtr property(ast::ExpressionPtr object, bool may_assign);
  ast::ExpressionPtr call(ast::ExpressionPtr callee, bool invokes);
  ast::ExpressionPtr finish(ast::Expression::Node node);
  void include(ast::Expression& whole, const ast::Expression& operand, std::size_t temporaries);

  TokenStream& tokens_;
  Scopes& scopes_;
};

}  // namespace lox
