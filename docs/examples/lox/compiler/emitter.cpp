#include "compiler/emitter.hpp"

#include <algorithm>
#include <utility>

namespace lox {

Emitter::Scope::Scope(Emitter& emitter, std::size_t line)
    : emitter_(emitter), top_(emitter.top_), line_(std::exchange(emitter.line_, line)) {}

Emitter::Scope::~Scope() {
  emitter_.top_ = top_;
  emitter_.line_ = line_;
}

Emitter::Emitter(Runtime& runtime, const ast::Function& source)
    : runtime_(runtime),
      function_(runtime.heap.make<Function>(runtime.intern(source.name), source.arity)) {}

Ref<Function> Emitter::finish() {
  for (Instruction& instruction : function_->code) {
    if (instruction.op == Op::leave) {
      instruction.b = static_cast<std::int32_t>(function_->frame_size);
    }
  }
  return std::move(function_);
}

void Emitter::emit(Op op, Register a, std::size_t b, Operand operand) {
  function_->code.push_back({op, false, a, static_cast<std::int32_t>(b), operand});
  function_->lines.push_back(line_);
}

Jumps Emitter::jump(Op op, bool when, Register a, Operand operand) {
  emit(op, a, 0, operand);
  function_->code.back().flag = when;
  return {position() - 1};
}

void Emitter::aim(const Jumps& jumps, std::size_t target) {
  for (const std::size_t jump : jumps) {
    function_->code[jump].b = static_cast<std::int32_t>(target - (jump + 1));
  }
}

Register Emitter::reserve() {
  function_->frame_size = std::max(function_->frame_size, std::size_t{top_} + 1);
  return top_++;
}

void Emitter::bind(const ast::Variable& variable, Register home) {
  homes_[&variable] = home;
  in_scope_.push_back(function_->locals.size());
  function_->locals.push_back({std::string{variable.name}, home, position()});
}

void Emitter::retire_variables() {
  for (; !in_scope_.empty() && function_->locals[in_scope_.back()].home >= top_;
       in_scope_.pop_back()) {
    function_->locals[in_scope_.back()].end = position();
  }
}

Operand Emitter::string(std::string_view text) {
  Ref<String> string = runtime_.intern(text);
  function_->constants.emplace_back(string);
  return {.string = string.get()};
}

Operand Emitter::site(std::string_view property) {
  function_->sites.push_front({runtime_.intern(property)});
  return {.site = &function_->sites.front()};
}

Operand Emitter::nest(Ref<Function> inner, const std::vector<ast::Name>& captures) {
  for (const ast::Name& name : captures) {
    inner->captures.push_back({name.capture.has_value(),
                               name.capture ? *name.capture : home_of(name),
                               std::string{name.text}});
  }
  const Operand operand{.function = inner.get()};
  function_->constants.emplace_back(std::move(inner));
  return operand;
}

}  // namespace lox
