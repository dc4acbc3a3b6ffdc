#include "compiler/expression_compiler.hpp"

#include <bit>
#include <type_traits>
#include <utility>

namespace lox {
namespace {

using ast::Operation;
using ast::Relation;

template <class Node, class... Kinds>
concept OneOf = (std::is_same_v<Node, Kinds> || ...);

// The instruction for `kind`, in a run that starts at `first` and is in the order of `kind`'s enum.
Op op_for(Op first, auto kind) {
  return static_cast<Op>(static_cast<int>(first) + static_cast<int>(kind));
}

const double* number_in(const ast::Expression& expression) {
  return std::get_if<double>(std::get_if<ast::Literal>(&expression.node));
}

bool is_in_register(const ast::Name& name) {
  return name.variable != nullptr && !name.capture && !name.variable->is_boxed();
}

}  // namespace

Register ExpressionCompiler::push(const ast::Expression& expression) {
  into(code_.top(), expression);
  return code_.reserve();
}

Register ExpressionCompiler::push(const ast::Name& name) {
  into(code_.top(), name);
  return code_.reserve();
}

Register ExpressionCompiler::operand(const ast::Expression& expression) {
  const auto* const name = std::get_if<ast::Name>(&expression.node);
  if (name != nullptr && is_in_register(*name)) return code_.home_of(*name);
  if (!std::holds_alternative<ast::Assign>(expression.node)) return push(expression);

  Register result = 0;
  {
    const Emitter::Scope scope{code_, expression.line};
    result = store(std::get<ast::Assign>(expression.node));
  }
  return result == code_.top() ? code_.reserve() : result;
}

// A variable can be read in place only if `second` will not change it first.
Register ExpressionCompiler::operand_before(const ast::Expression& first,
                                            const ast::Expression& second) {
  return second.assigns ? push(first) : operand(first);
}

void ExpressionCompiler::discard(const ast::Expression& expression) {
  const Emitter::Scope scope{code_, expression.line};
  if (const auto* const set = std::get_if<ast::Set>(&expression.node)) {
    store(*set);
  } else {
    operand(expression);
  }
}

void ExpressionCompiler::transfer(Op op, Register target, Register source) {
  if (target != source) code_.emit(op, target, source);
}

void ExpressionCompiler::into(Register target, const ast::Expression& expression) {
  const Emitter::Scope scope{code_, expression.line};
  std::visit(
      [&, this]<class Node>(const Node& node) {
        if constexpr (OneOf<Node, ast::Assign, ast::Set>) {
          transfer(Op::copy, target, store(node));
        } else if constexpr (OneOf<Node, ast::Not, ast::Compare>) {
          truth_into(target, expression);
        } else {
          into(target, node);
        }
      },
      expression.node);
}

Operand ExpressionCompiler::encode(const ast::Literal& literal) {
  if (const auto* const text = std::get_if<std::string_view>(&literal)) {
    return {.bits = Codec::encode(code_.string(*text).string)};
  }
  if (const auto* const number = std::get_if<double>(&literal))
    return {.bits = std::bit_cast<std::uint64_t>(*number)};
  if (const auto* const truth = std::get_if<bool>(&literal)) {
    return {.bits = *truth ? true_bits : false_bits};
  }
  return {.bits = nil_bits};
}

void ExpressionCompiler::into(Register target, const ast::Literal& literal) {
  if (const auto* const text = std::get_if<std::string_view>(&literal)) {
    code_.emit(Op::load_string, target, 0, code_.string(*text));
  } else {
    code_.emit(Op::load, target, 0, encode(literal));
  }
}

void ExpressionCompiler::into(Register target, const ast::Name& name) {
  if (name.variable == nullptr) {
    code_.emit(Op::get_global, target, 0, code_.global(name.text));
  } else if (name.capture) {
    code_.emit(name.variable->is_boxed() ? Op::get_captured_box : Op::get_capture, target,
               *name.capture);
  } else if (name.variable->is_boxed()) {
    code_.emit(Op::get_box, target, code_.home_of(name));
  } else {
    transfer(Op::copy, target, code_.home_of(name));
  }
}

void ExpressionCompiler::into(Register target, const ast::Negate& negate) {
  code_.emit(Op::negate, target, operand(*negate.operand));
}

void ExpressionCompiler::into(Register target, const ast::Arithmetic& arithmetic) {
  const Register partial = code_.top();
  for (const ast::Arithmetic::Step& step : arithmetic.steps) {
    const Emitter::Scope scope{code_, step.line};
    const bool is_first = &step == &arithmetic.steps.front();
    const ast::Expression* left = arithmetic.left.get();
    const ast::Expression* right = step.operand.get();
    const bool commutes = step.operation == Operation::add || step.operation == Operation::multiply;
    if (is_first && commutes && number_in(*left) != nullptr) std::swap(left, right);

    // After the first step, reserving gives `partial`, which holds the result so far.
    const Register source = is_first ? operand_before(*left, *right) : code_.reserve();
    const Register result = &step == &arithmetic.steps.back() ? target : partial;
    if (const double* const number = number_in(*right)) {
      code_.emit(op_for(Op::add_number, step.operation), result, source, {.number = *number});
    } else {
      code_.emit(op_for(Op::add, step.operation), result, source, {.c = operand(*right)});
    }
  }
}

void ExpressionCompiler::into(Register target, const ast::Logical& logical) {
  const Register result = code_.top();
  into(result, *logical.left);
  Jumps done;
  for (const ast::ExpressionPtr& term : logical.rest) {
    append(done, code_.jump(Op::jump_if_true, logical.stops_at, result));
    into(result, *term);
  }
  code_.reserve();
  code_.land(done);
  transfer(Op::take, target, result);
}

void ExpressionCompiler::into(Register target, const ast::Get& get) {
  code_.emit(Op::get_property, target, operand(*get.object), code_.site(get.property));
}

void ExpressionCompiler::into(Register target, const ast::Super& super) {
  const Register result = push(super.receiver);
  code_.emit(Op::get_super, result, push(super.superclass), code_.site(super.method));
  transfer(Op::take, target, result);
}

void ExpressionCompiler::into(Register target, const ast::Call& call) {
  const auto* const get = call.invokes ? std::get_if<ast::Get>(&call.callee->node) : nullptr;
  const auto* const super = call.invokes ? std::get_if<ast::Super>(&call.callee->node) : nullptr;
  const Register base =
      super != nullptr ? push(super->receiver) : push(get != nullptr ? *get->object : *call.callee);
  for (const ast::ExpressionPtr& argument : call.arguments) push(*argument);

  if (super != nullptr) {
    push(super->superclass);
    code_.emit(Op::invoke_super, base, call.arguments.size(), code_.site(super->method));
  } else if (get != nullptr) {
    code_.emit(Op::invoke, base, call.arguments.size(), code_.site(get->property));
  } else {
    code_.emit(Op::call, base, call.arguments.size());
  }
  transfer(Op::take, target, base);
}

void ExpressionCompiler::truth_into(Register target, const ast::Expression& condition) {
  const Jumps if_false = branch(condition, false);
  into(target, ast::Literal{true});
  const Jumps done = code_.jump();
  code_.land(if_false);
  into(target, ast::Literal{false});
  code_.land(done);
}

// Each `store` returns the register that is left with the value.
Register ExpressionCompiler::store(const ast::Assign& assign) {
  const ast::Name& name = assign.target;
  if (is_in_register(name)) {
    into(code_.home_of(name), *assign.value);
    return code_.home_of(name);
  }
  const Register value = operand(*assign.value);
  if (name.variable == nullptr) {
    code_.emit(Op::set_global, value, 0, code_.global(name.text));
  } else if (name.capture) {
    code_.emit(Op::set_captured_box, value, *name.capture);
  } else {
    code_.emit(Op::set_box, value, code_.home_of(name));
  }
  return value;
}

Register ExpressionCompiler::store(const ast::Set& set) {
  const Register object = operand_before(*set.object, *set.value);
  const Register value = operand(*set.value);
  code_.emit(Op::set_property, value, object, code_.site(set.property));
  return value;
}

Jumps ExpressionCompiler::branch(const ast::Expression& condition, bool when) {
  const Emitter::Scope scope{code_, condition.line};
  if (const auto* const negation = std::get_if<ast::Not>(&condition.node)) {
    return branch(*negation->operand, !when);
  }
  if (const auto* const logical = std::get_if<ast::Logical>(&condition.node)) {
    return branch(*logical, when);
  }
  if (const auto* const compare = std::get_if<ast::Compare>(&condition.node)) {
    return branch(*compare, when);
  }
  return code_.jump(Op::jump_if_true, when, operand(condition));
}

Jumps ExpressionCompiler::branch(const ast::Logical& logical, bool when) {
  Jumps early = branch(*logical.left, logical.stops_at);
  for (std::size_t index = 0; index + 1 < logical.rest.size(); ++index) {
    append(early, branch(*logical.rest[index], logical.stops_at));
  }
  Jumps taken = branch(*logical.rest.back(), when);
  if (logical.stops_at == when) {
    append(taken, early);
  } else {
    code_.land(early);
  }
  return taken;
}

Jumps ExpressionCompiler::branch(const ast::Compare& compare, bool when) {
  const Relation relation = compare.relation;
  const Register left = operand_before(*compare.left, *compare.right);
  if (const double* const number = number_in(*compare.right)) {
    return code_.jump(op_for(Op::jump_if_equal_number, relation), when, left, {.number = *number});
  }
  const auto* const literal = std::get_if<ast::Literal>(&compare.right->node);
  if (literal != nullptr && relation == Relation::equal) {
    return code_.jump(Op::jump_if_same, when, left, encode(*literal));
  }
  const Register right = operand(*compare.right);
  if (relation == Relation::greater || relation == Relation::greater_equal) {
    const Op mirrored = relation == Relation::greater ? Op::jump_if_less : Op::jump_if_less_equal;
    return code_.jump(mirrored, when, right, {.c = left});
  }
  return code_.jump(op_for(Op::jump_if_equal, relation), when, left, {.c = right});
}

}  // namespace lox
