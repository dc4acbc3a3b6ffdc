#pragma once

#include "compiler/emitter.hpp"
#include "syntax/ast.hpp"

namespace lox {

/// Turns expressions into instructions, in whichever form their user needs.
class ExpressionCompiler {
 public:
  explicit ExpressionCompiler(Emitter& code) : code_(code) {}

  /// Reserves the top register and puts the value there.
  Register push(const ast::Expression& expression);
  /// A register with the value: a variable's own where possible, or else a new temporary.
  Register operand(const ast::Expression& expression);
  /// Evaluates it for its effects.
  void discard(const ast::Expression& expression);
  /// Jumps if the value's truth is `when`, and otherwise falls through.
  [[nodiscard]] Jumps branch(const ast::Expression& condition, bool when);

 private:
  // `target` is either a variable or the first free register, which then serves as scratch.
  void into(Register target, const ast::Expression& expression);
  void into(Register target, const ast::Literal& literal);
  void into(Register target, const ast::Name& name);
  void into(Register target, const ast::Negate& negate);
  void into(Register target, const ast::Arithmetic& arithmetic);
  void into(Register target, const ast::Logical& logical);
  void into(Register target, const ast::Get& get);
  void into(Register target, const ast::Super& super);
  void into(Register target, const ast::Call& call);
  void truth_into(Register target, const ast::Expression& condition);

  Register store(const ast::Assign& assign);
  Register store(const ast::Set& set);
  Register push(const ast::Name& name);
  Register operand_before(const ast::Expression& first, const ast::Expression& second);
  Jumps branch(const ast::Logical& logical, bool when);
  Jumps branch(const ast::Compare& compare, bool when);
  Operand encode(const ast::Literal& literal);
  void transfer(Op op, Register target, Register source);

  Emitter& code_;
};

}  // namespace lox
