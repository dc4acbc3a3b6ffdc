#include "syntax/expression_parser.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "syntax/limits.hpp"

namespace lox {
namespace {

using ast::ExpressionPtr;

Precedence precedence_of(const Token& token) {
  if (token.is("or")) return Precedence::disjunction;
  if (token.is("and")) return Precedence::conjunction;
  if (token.is("==") || token.is("!=")) return Precedence::equality;
  if (token.is("<") || token.is("<=") || token.is(">") || token.is(">=")) {
    return Precedence::comparison;
  }
  if (token.is("+") || token.is("-")) return Precedence::sum;
  if (token.is("*") || token.is("/")) return Precedence::product;
  if (token.is("(") || token.is(".")) return Precedence::postfix;
  return Precedence::none;
}

Precedence tighter_than(Precedence precedence) {
  return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

ast::Operation operation_of(const Token& token) {
  if (token.is("+")) return ast::Operation::add;
  if (token.is("-")) return ast::Operation::subtract;
  return token.is("*") ? ast::Operation::multiply : ast::Operation::divide;
}

ast::Relation relation_of(const Token& token) {
  if (token.is("<")) return ast::Relation::less;
  if (token.is("<=")) return ast::Relation::less_equal;
  if (token.is(">")) return ast::Relation::greater;
  return token.is(">=") ? ast::Relation::greater_equal : ast::Relation::equal;
}

// Calls `visit` on each operand of `node`, in the order of evaluation.
template <class Node>
void for_each_operand(const Node& node, const auto& visit) {
  if constexpr (requires { node.operand; }) visit(*node.operand);
  if constexpr (requires { node.left; }) visit(*node.left);
  if constexpr (requires { node.right; }) visit(*node.right);
  if constexpr (requires { node.object; }) visit(*node.object);
  if constexpr (requires { node.value; }) visit(*node.value);
  if constexpr (requires { node.callee; }) {
    visit(*node.callee);
    for (const ExpressionPtr& argument : node.arguments) visit(*argument);
  }
}

}  // namespace

ExpressionPtr ExpressionParser::parse(Precedence loosest) {
  const TokenStream::Nested nested{tokens_};
  const bool may_assign = loosest == Precedence::assignment;
  ExpressionPtr result = prefix(may_assign);
  if (!result) {
    tokens_.error("Expect expression.");
    return finish(ast::Literal{});
  }
  while (precedence_of(tokens_.next()) >= loosest) result = infix(std::move(result), may_assign);
  if (may_assign && tokens_.accept("=")) tokens_.error("Invalid assignment target.");
  return result;
}

ExpressionPtr ExpressionParser::read(std::string_view name) { return variable(name, false); }

// Null if the token cannot begin an expression.
ExpressionPtr ExpressionParser::prefix(bool may_assign) {
  const Token token = tokens_.take();
  if (token.kind == TokenKind::identifier) return variable(token.text, may_assign);
  if (token.is("-")) return finish(ast::Negate{parse(Precedence::unary)});
  if (token.is("!")) return finish(ast::Not{parse(Precedence::unary)});
  if (token.is("super")) return super();
  if (token.is("this")) {
    if (scopes_.current_class() == nullptr) tokens_.error("Can't use 'this' outside of a class.");
    return read("this");
  }
  if (token.is("(")) {
    ExpressionPtr inner = parse();
    tokens_.expect(")", "after expression");
    return inner;
  }
  return literal(token);
}

ExpressionPtr ExpressionParser::literal(const Token& token) {
  if (token.is("nil")) return finish(ast::Literal{});
  if (token.is("true") || token.is("false")) return finish(ast::Literal{token.is("true")});
  if (token.kind != TokenKind::number && token.kind != TokenKind::string) return nullptr;
  scopes_.count_literal();
  if (token.kind == TokenKind::string) {
    return finish(ast::Literal{token.text.substr(1, token.text.size() - 2)});
  }
  return finish(ast::Literal{std::strtod(std::string{token.text}.c_str(), nullptr)});
}

ExpressionPtr ExpressionParser::variable(std::string_view name, bool may_assign) {
  const ast::Name resolved = scopes_.resolve(name);
  if (!may_assign || !tokens_.accept("=")) return finish(resolved);
  if (resolved.variable != nullptr) resolved.variable->assigned = true;
  return finish(ast::Assign{resolved, parse()});
}

ExpressionPtr ExpressionParser::super() {
  if (scopes_.current_class() == nullptr) {
    tokens_.error("Can't use 'super' outside of a class.");
  } else if (!scopes_.current_class()->superclass) {
    tokens_.error("Can't use 'super' in a class with no superclass.");
  }
  tokens_.expect(".", "after 'super'");
  const std::string_view method = tokens_.expect_name("superclass method name");
  return finish(ast::Super{scopes_.resolve("this"), scopes_.resolve("super"), method});
}

ExpressionPtr ExpressionParser::infix(ExpressionPtr left, bool may_assign) {
  const bool ends_in_name = tokens_.last().kind == TokenKind::identifier;
  const Token symbol = tokens_.take();
  if (symbol.is(".")) return property(std::move(left), may_assign);
  if (symbol.is("(")) {
    const bool invokes = ends_in_name && !std::holds_alternative<ast::Name>(left->node);
    return call(std::move(left), invokes);
  }
  return binary(symbol, std::move(left), parse(tighter_than(precedence_of(symbol))));
}

ExpressionPtr ExpressionParser::binary(const Token& symbol, ExpressionPtr left,
                                       ExpressionPtr right) {
  const Precedence precedence = precedence_of(symbol);
  if (precedence <= Precedence::conjunction) {
    return logical(symbol.is("or"), std::move(left), std::move(right));
  }
  if (precedence >= Precedence::sum) {
    return arithmetic(operation_of(symbol), std::move(left), std::move(right));
  }
  ExpressionPtr test = finish(ast::Compare{relation_of(symbol), std::move(left), std::move(right)});
  if (symbol.is("!=")) return finish(ast::Not{std::move(test)});
  return test;
}

ExpressionPtr ExpressionParser::logical(bool stops_at, ExpressionPtr left, ExpressionPtr right) {
  const auto* const chain = std::get_if<ast::Logical>(&left->node);
  if (chain == nullptr || chain->stops_at != stops_at) {
    left = finish(ast::Logical{stops_at, std::move(left)});
  }
  include(*left, *right, 1);
  std::get<ast::Logical>(left->node).rest.push_back(std::move(right));
  return left;
}

ExpressionPtr ExpressionParser::arithmetic(ast::Operation operation, ExpressionPtr left,
                                           ExpressionPtr right) {
  if (!std::holds_alternative<ast::Arithmetic>(left->node)) {
    left = finish(ast::Arithmetic{std::move(left)});
  }
  include(*left, *right, 2);
  std::get<ast::Arithmetic>(left->node).steps.push_back({operation, std::move(right), left->line});
  return left;
}

ExpressionPtr ExpressionParser::property(ExpressionPtr object, bool may_assign) {
  const std::string_view name = tokens_.expect_name("property name after '.'");
  if (!may_assign || !tokens_.accept("=")) return finish(ast::Get{std::move(object), name});
  const auto* const owner = std::get_if<ast::Name>(&object->node);
  if (owner != nullptr && owner->text == "this" && scopes_.current_class() != nullptr) {
    scopes_.current_class()->fields.push_back(name);
  }
  return finish(ast::Set{std::move(object), name, parse()});
}

ExpressionPtr ExpressionParser::call(ExpressionPtr callee, bool invokes) {
  std::vector<ExpressionPtr> arguments;
  for (bool more = !tokens_.next().is(")"); more; more = tokens_.accept(",")) {
    arguments.push_back(parse());
    if (arguments.size() > limits::arguments) {
      tokens_.error("Can't have more than 255 arguments.");
      arguments.pop_back();
    }
  }
  tokens_.expect(")", "after arguments");
  return finish(ast::Call{std::move(callee), std::move(arguments), invokes});
}

ExpressionPtr ExpressionParser::finish(ast::Expression::Node node) {
  auto whole =
      std::make_unique<ast::Expression>(ast::Expression{std::move(node), tokens_.last().line});
  whole->assigns = std::holds_alternative<ast::Assign>(whole->node);
  std::size_t operands = 0;
  const auto add = [&](const ast::Expression& operand) { include(*whole, operand, ++operands); };
  std::visit([&](const auto& parts) { for_each_operand(parts, add); }, whole->node);
  return whole;
}

// Accounts for an operand of `whole` that needs `temporaries` registers beside its own.
void ExpressionParser::include(ast::Expression& whole, const ast::Expression& operand,
                               std::size_t temporaries) {
  whole.line = tokens_.last().line;
  whole.height = std::max(whole.height, operand.height + temporaries);
  whole.assigns |= operand.assigns;
  tokens_.check_nesting(whole.height, limits::height);
}

}  // namespace lox
