#include "syntax/parser.hpp"

#include <utility>

#include "syntax/expression_parser.hpp"
#include "syntax/limits.hpp"

namespace lox {
namespace {

using ast::FunctionKind;

// Parses declarations and statements by recursive descent.
class Parser {
 public:
  explicit Parser(std::string_view source) : tokens_(source) {}

  std::unique_ptr<ast::Function> script() {
    auto result = std::make_unique<ast::Function>(ast::Function{FunctionKind::script, "", {}});
    scopes_.enter_function(*result);
    while (!tokens_.at_end()) result->body.statements.push_back(declaration());
    tokens_.throw_errors();
    return result;
  }

 private:
  ast::Statement finish(ast::Statement::Node node) {
    return {std::move(node), tokens_.last().line};
  }

  ast::Statement declaration() {
    ast::Statement result = finish(declaration_node());
    tokens_.recover();
    return result;
  }

  ast::Statement::Node declaration_node() {
    if (tokens_.accept("class")) return class_declaration();
    if (tokens_.accept("var")) return variable_declaration();
    if (!tokens_.accept("fun")) return statement_node();
    const ast::Name name = declare("function name");
    return ast::FunctionDeclaration{name, function(FunctionKind::function, name.text)};
  }

  ast::Name declare(std::string_view what) { return scopes_.declare(tokens_.expect_name(what)); }

  ast::VariableDeclaration variable_declaration() {
    ast::VariableDeclaration result{declare("variable name"), nullptr};
    scopes_.set_initializing(result.name.variable);
    if (tokens_.accept("=")) result.value = expressions_.parse();
    scopes_.set_initializing(nullptr);
    tokens_.expect(";", "after variable declaration");
    return result;
  }

  ast::ClassDeclaration class_declaration() {
    ast::ClassDeclaration result{declare("class name")};
    scopes_.enter_class(result);
    scopes_.enter_block();
    if (tokens_.accept("<")) {
      const std::string_view parent = tokens_.expect_name("superclass name");
      if (parent == result.name.text) tokens_.error("A class can't inherit from itself.");
      result.superclass = expressions_.read(parent);
      result.super = scopes_.declare("super");
    }
    tokens_.expect("{", "before class body");
    while (!at_closing_brace()) {
      const std::string_view name = tokens_.expect_name("method name");
      result.methods.push_back(
          function(name == "init" ? FunctionKind::initializer : FunctionKind::method, name));
    }
    tokens_.expect("}", "after class body");
    scopes_.leave_block();
    scopes_.leave_class();
    return result;
  }

  std::unique_ptr<ast::Function> function(FunctionKind kind, std::string_view name) {
    const TokenStream::Nested nested{tokens_};
    auto result = std::make_unique<ast::Function>(ast::Function{kind, name, {}});
    scopes_.enter_function(*result);
    tokens_.expect("(", "after function name");
    for (bool more = !tokens_.next().is(")"); more; more = tokens_.accept(",")) {
      if (++result->arity > limits::arguments) {
        tokens_.error_at(tokens_.next(), "Can't have more than 255 parameters.");
      }
      declare("parameter name");
    }
    tokens_.expect(")", "after parameters");
    tokens_.expect("{", "before function body");
    const std::size_t start = own_tokens();
    result->body = rest_of_block();
    tokens_in_functions_ += own_tokens() - start;
    scopes_.leave_function();
    return result;
  }

  [[nodiscard]] bool at_closing_brace() const { return tokens_.next().is("}") || tokens_.at_end(); }

  ast::Block rest_of_block() {
    ast::Block result;
    while (!at_closing_brace()) result.statements.push_back(declaration());
    tokens_.expect("}", "after block");
    return result;
  }

  ast::StatementPtr statement() {
    return std::make_unique<ast::Statement>(finish(statement_node()));
  }

  ast::Statement::Node statement_node() {
    const TokenStream::Nested nested{tokens_};
    if (tokens_.accept("print")) return ast::Print{expression_before(";", "after value")};
    if (tokens_.accept("return")) return return_statement();
    if (tokens_.accept("if")) return if_statement();
    if (tokens_.accept("while")) return while_statement();
    if (tokens_.accept("for")) return for_statement();
    if (!tokens_.accept("{")) return expression_statement();
    scopes_.enter_block();
    ast::Block block = rest_of_block();
    scopes_.leave_block();
    return block;
  }

  ast::ExpressionPtr expression_before(std::string_view closer, std::string_view where) {
    ast::ExpressionPtr result = expressions_.parse();
    tokens_.expect(closer, where);
    return result;
  }

  ast::Evaluate expression_statement() { return {expression_before(";", "after expression")}; }

  ast::Return return_statement() {
    if (scopes_.function_kind() == FunctionKind::script) {
      tokens_.error("Can't return from top-level code.");
    }
    if (tokens_.accept(";")) return {};
    if (scopes_.function_kind() == FunctionKind::initializer) {
      tokens_.error("Can't return a value from an initializer.");
    }
    return {expression_before(";", "after return value")};
  }

  ast::If if_statement() {
    ast::If result;
    while (true) {
      tokens_.expect("(", "after 'if'");
      ast::ExpressionPtr condition = expression_before(")", "after condition");
      result.branches.push_back({std::move(condition), statement()});
      if (!tokens_.accept("else")) return result;
      if (!tokens_.accept("if")) break;
    }
    result.otherwise = statement();
    return result;
  }

  ast::Loop while_statement() {
    tokens_.expect("(", "after 'while'");
    ast::Loop loop{expression_before(")", "after condition"), nullptr, nullptr};
    loop.body = loop_body();
    return loop;
  }

  ast::Block for_statement() {
    ast::Block result;
    scopes_.enter_block();
    tokens_.expect("(", "after 'for'");
    if (tokens_.accept("var")) {
      result.statements.push_back(finish(variable_declaration()));
    } else if (!tokens_.accept(";")) {
      result.statements.push_back(finish(expression_statement()));
    }
    ast::Loop loop;
    if (!tokens_.accept(";")) loop.condition = expression_before(";", "after loop condition");
    if (!tokens_.accept(")")) loop.increment = expression_before(")", "after for clauses");
    loop.body = loop_body();
    result.statements.push_back(finish(std::move(loop)));
    scopes_.leave_block();
    return result;
  }

  ast::StatementPtr loop_body() {
    const std::size_t start = own_tokens();
    ast::StatementPtr body = statement();
    if (own_tokens() - start > limits::loop_tokens) tokens_.error("Loop body too large.");
    return body;
  }

  // The tokens so far, less the bodies of finished functions, which do not enlarge a loop.
  [[nodiscard]] std::size_t own_tokens() const { return tokens_.position() - tokens_in_functions_; }

  TokenStream tokens_;
  Scopes scopes_{tokens_};
  ExpressionParser expressions_{tokens_, scopes_};
  std::size_t tokens_in_functions_ = 0;
};

}  // namespace

std::unique_ptr<ast::Function> parse(std::string_view source) { return Parser{source}.script(); }

}  // namespace lox
