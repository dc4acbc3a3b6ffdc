#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

/// The syntax tree, with every name resolved. Its text points into the source.
namespace lox::ast {

/// A local variable or a parameter.
struct Variable {
  std::string_view name;
  bool captured = false;
  bool assigned = false;

  /// Closures copy a variable that never changes, and share any other through a box.
  [[nodiscard]] bool is_boxed() const { return captured && assigned; }
};

/// A use or a declaration of a variable.
struct Name {
  std::string_view text;
  Variable* variable = nullptr;          ///< Null for a global.
  std::optional<std::size_t> capture{};  ///< Its index, if it belongs to an enclosing function.
};

struct Expression;
using ExpressionPtr = std::unique_ptr<Expression>;

/// `nil`, a Boolean, a number or a string.
using Literal = std::variant<std::monostate, bool, double, std::string_view>;

enum class Operation : std::uint8_t { add, subtract, multiply, divide };
enum class Relation : std::uint8_t { equal, less, less_equal, greater, greater_equal };

struct Assign {
  Name target;
  ExpressionPtr value;
};
struct Negate {
  ExpressionPtr operand;
};
struct Not {
  ExpressionPtr operand;
};
/// Applies each step to the result so far. Chains are flat, so that their length takes no stack.
struct Arithmetic {
  struct Step {
    Operation operation;
    ExpressionPtr operand;
    std::size_t line;  ///< Of its last token.
  };

  ExpressionPtr left;
  std::vector<Step> steps{};
};
struct Compare {
  Relation relation;
  ExpressionPtr left, right;
};
/// A chain of `or` stops at its first true term, and one of `and` at its first false one.
struct Logical {
  bool stops_at;
  ExpressionPtr left;
  std::vector<ExpressionPtr> rest{};
};
struct Get {
  ExpressionPtr object;
  std::string_view property;
};
struct Set {
  ExpressionPtr object;
  std::string_view property;
  ExpressionPtr value;
};
struct Super {
  Name receiver, superclass;
  std::string_view method;
};
struct Call {
  ExpressionPtr callee;
  std::vector<ExpressionPtr> arguments;
  bool invokes;  ///< The callee is a `Get` or a `Super` with no parentheses around it.
};

struct Expression {
  using Node = std::variant<Literal, Name, Assign, Negate, Not, Arithmetic, Compare, Logical, Get,
                            Set, Super, Call>;

  Node node;
  std::size_t line;        ///< Of its last token.
  std::size_t height = 1;  ///< At least its depth, and about the temporaries that it needs.
  bool assigns = false;    ///< It contains an `Assign`.
};

struct Statement;
using StatementPtr = std::unique_ptr<Statement>;

struct Block {
  std::vector<Statement> statements;
};

enum class FunctionKind : std::uint8_t { script, function, method, initializer };

struct Function {
  FunctionKind kind;
  std::string_view name;
  Block body;
  std::size_t arity = 0;
  std::deque<Variable> variables{};  ///< First `this` or the callee, and then the parameters.
  std::vector<Name> captures{};      ///< As the enclosing function knows them.
};

struct Evaluate {
  ExpressionPtr value;
};
struct Print {
  ExpressionPtr value;
};
struct Return {
  ExpressionPtr value;  ///< May be null.
};
/// An `if` with each `else if` that follows it.
struct If {
  struct Branch {
    ExpressionPtr condition;
    StatementPtr body;
  };

  std::vector<Branch> branches;
  StatementPtr otherwise;  ///< May be null.
};
struct Loop {
  ExpressionPtr condition, increment;  ///< Either may be null.
  StatementPtr body;
};
struct VariableDeclaration {
  Name name;
  ExpressionPtr value;  ///< May be null.
};
struct FunctionDeclaration {
  Name name;
  std::unique_ptr<Function> function;
};
struct ClassDeclaration {
  Name name;
  ExpressionPtr superclass{};  ///< May be null.
  Name super{};                ///< The hidden local that holds the superclass.
  std::vector<std::unique_ptr<Function>> methods{};
  std::vector<std::string_view> fields{};  ///< What its methods assign on `this`.
};

struct Statement {
  using Node = std::variant<Block, Evaluate, Print, Return, If, Loop, VariableDeclaration,
                            FunctionDeclaration, ClassDeclaration>;

  Node node;
  std::size_t line;  ///< Of its last token.
};

}  // namespace lox::ast
