#include "syntax/scopes.hpp"

#include <algorithm>

#include "syntax/limits.hpp"

namespace lox {

ast::Variable* Scopes::Frame::find(std::string_view name, std::size_t first) const {
  for (std::size_t index = locals.size(); index-- > first;) {
    if (locals[index]->name == name) return locals[index];
  }
  return nullptr;
}

void Scopes::enter_function(ast::Function& function) {
  const bool has_receiver =
      function.kind == ast::FunctionKind::method || function.kind == ast::FunctionKind::initializer;
  function.variables.push_back({has_receiver ? "this" : "(callee)"});
  frames_.push_back({&function, {&function.variables.back()}});
  if (function.kind != ast::FunctionKind::script) enter_block();
}

void Scopes::enter_block() {
  Frame& frame = frames_.back();
  frame.block_starts.push_back(frame.locals.size());
}

void Scopes::leave_block() {
  Frame& frame = frames_.back();
  frame.locals.resize(frame.block_starts.back());
  frame.block_starts.pop_back();
}

ast::Name Scopes::declare(std::string_view name) {
  Frame& frame = frames_.back();
  if (frame.block_starts.empty()) return {name};
  if (frame.find(name, frame.block_starts.back()) != nullptr) {
    tokens_.error("Already a variable with this name in this scope.");
  }
  if (frame.locals.size() == limits::locals) {
    tokens_.error("Too many local variables in function.");
    return {name};
  }
  frame.function->variables.push_back({name});
  frame.locals.push_back(&frame.function->variables.back());
  return {name, frame.locals.back()};
}

ast::Name Scopes::resolve(std::string_view name) {
  const ast::Name found = resolve_in(frames_.size() - 1, name);
  if (found.variable != nullptr && found.variable == initializing_) {
    tokens_.error("Can't read local variable in its own initializer.");
  }
  return found;
}

ast::Name Scopes::resolve_in(std::size_t level, std::string_view name) {
  ast::Variable* const local = frames_[level].find(name, 0);
  if (local != nullptr || level == 0) return {name, local};
  const ast::Name outer = resolve_in(level - 1, name);
  if (outer.variable == nullptr) return outer;
  return {name, outer.variable, capture(*frames_[level].function, outer)};
}

std::size_t Scopes::capture(ast::Function& function, const ast::Name& outer) {
  std::vector<ast::Name>& captures = function.captures;
  const auto known = std::ranges::find(captures, outer.variable, &ast::Name::variable);
  if (known != captures.end()) return static_cast<std::size_t>(known - captures.begin());
  if (captures.size() == limits::captures) {
    tokens_.error("Too many closure variables in function.");
    return 0;
  }
  outer.variable->captured = true;
  captures.push_back(outer);
  return captures.size() - 1;
}

void Scopes::count_literal() {
  if (++frames_.back().literals > limits::literals) {
    tokens_.error("Too many constants in one chunk.");
  }
}

}  // namespace lox
