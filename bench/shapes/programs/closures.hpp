#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// A tree-walking evaluator whose script creates and calls event handlers. Each local function is
/// bound in the scope that it captures, which forms a cycle.
template <class M>
class Closures {
 public:
  explicit Closures(Stage<M>& stage) : stage_{stage}, handlers_(stage.scaled(25'000)) {}

  void run() {
    const Value make_handler = define_global(
        "make_handler",
        "fn depth let shift fn x + x depth "
        "if depth let next call make_handler - depth 1 fn x call next call shift x shift");
    const Value sum_range = define_global(
        "sum_range", "fn count let loop fn i if i + i call loop - i 1 0 call loop count");
    for (Value& handler : handlers_) handler = call_closure(make_handler, draw_number(12));
    for (std::size_t i = stage_.scaled(200'000); i > 0; --i) {
      Value& handler = handlers_[stage_.below(handlers_.size())];
      if (stage_.below(4) == 0) handler = call_closure(make_handler, draw_number(12));
      stage_.add(call_closure(handler, call_closure(sum_range, draw_number(16))).number);
    }
  }

  void digest() {
    for (const Value& handler : handlers_) stage_.add(handler.closure->scope->bindings.size());
  }

 private:
  enum class Kind : std::uint8_t { number, variable, add, subtract, branch, function, call, let };
  struct Scope;

  struct Expression : M::Object {
    Vector<M, Ptr<M, Expression>> operands;
    std::string_view name;
    Kind kind = Kind::variable;
  };

  struct Closure : M::Object {
    Ptr<M, Expression> function{};
    Ptr<M, Scope> scope{};
  };

  struct Value {
    std::uint64_t number = 0;
    Ptr<M, Closure> closure{};
  };

  struct Binding {
    std::string_view name;
    Value value;
  };

  struct Scope : M::Object {
    Ptr<M, Scope> parent{};
    Vector<M, Binding> bindings;
  };

  Value draw_number(std::size_t limit) { return {.number = stage_.below(limit)}; }

  static std::string_view read_token(std::string_view& source) {
    const std::string_view token = source.substr(0, source.find(' '));
    source.remove_prefix(std::min(source.size(), token.size() + 1));
    return token;
  }

  /// Consumes one expression of `source`, in prefix notation: a digit, a name, `+ A B`, `- A B`,
  /// `if TEST THEN ELSE`, `fn PARAMETER BODY`, `call FUNCTION ARGUMENT` or `let NAME VALUE BODY`.
  Ptr<M, Expression> parse_expression(std::string_view& source) {
    auto expression = stage_.template make<Expression>();
    const std::string_view token = read_token(source);
    expression->name = token == "fn" || token == "let" ? read_token(source) : token;
    const auto parse_operands = [&](Kind kind, int count) {
      expression->kind = kind;
      for (; count > 0; --count) expression->operands.push_back(parse_expression(source));
    };
    if (token[0] >= '0' && token[0] <= '9') parse_operands(Kind::number, 0);
    if (token == "+") parse_operands(Kind::add, 2);
    if (token == "-") parse_operands(Kind::subtract, 2);
    if (token == "if") parse_operands(Kind::branch, 3);
    if (token == "fn") parse_operands(Kind::function, 1);
    if (token == "call") parse_operands(Kind::call, 2);
    if (token == "let") parse_operands(Kind::let, 2);
    return expression;
  }

  Value define_global(std::string_view name, std::string_view source) {
    Value value = evaluate_expression(parse_expression(source), globals_);
    globals_->bindings.push_back({name, value});
    return value;
  }

  static Value find_variable(const Scope& scope, std::string_view name) {
    for (const Binding& binding : scope.bindings) {
      if (binding.name == name) return binding.value;
    }
    return find_variable(*scope.parent, name);
  }

  Value call_closure(const Value& callee, Value argument) {
    const Expression& function = *callee.closure->function;
    const auto scope = stage_.template make<Scope>();
    scope->parent = callee.closure->scope;
    scope->bindings.push_back({function.name, std::move(argument)});
    return evaluate_expression(function.operands[0], scope);
  }

  Value evaluate_expression(const Ptr<M, Expression>& expression, const Ptr<M, Scope>& scope) {
    const auto evaluate_operand = [&](std::size_t index) {
      return evaluate_expression(expression->operands[index], scope);
    };
    switch (expression->kind) {
      case Kind::number:
        return {.number = static_cast<std::uint64_t>(expression->name[0] - '0')};
      case Kind::variable:
        return find_variable(*scope, expression->name);
      case Kind::add:
      case Kind::subtract: {
        const std::uint64_t left = evaluate_operand(0).number;
        const std::uint64_t right = evaluate_operand(1).number;
        return {.number = expression->kind == Kind::add ? left + right : left - right};
      }
      case Kind::branch:
        return evaluate_operand(evaluate_operand(0).number != 0 ? 1 : 2);
      case Kind::function: {
        auto closure = stage_.template make<Closure>();
        closure->function = expression;
        closure->scope = scope;
        return {.closure = std::move(closure)};
      }
      case Kind::call: {
        const Value callee = evaluate_operand(0);
        return call_closure(callee, evaluate_operand(1));
      }
      case Kind::let:
        scope->bindings.push_back({expression->name, evaluate_operand(0)});
        return evaluate_operand(1);
    }
    std::unreachable();
  }

  Stage<M>& stage_;
  Roots<M, Value> handlers_;
  Ptr<M, Scope> globals_ = stage_.template make<Scope>();
};

}  // namespace bench::shapes
