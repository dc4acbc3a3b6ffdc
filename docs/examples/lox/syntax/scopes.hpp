#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "syntax/ast.hpp"
#include "syntax/token_stream.hpp"

namespace lox {

/// The classes, functions and blocks that the parser is inside. Resolves names as they are read,
/// and reports a broken scoping rule or limit at the last token.
class Scopes {
 public:
  explicit Scopes(TokenStream& tokens) : tokens_(tokens) {}

  void enter_class(ast::ClassDeclaration& declaration) { classes_.push_back(&declaration); }
  void leave_class() { classes_.pop_back(); }
  /// The innermost class, or null.
  [[nodiscard]] ast::ClassDeclaration* current_class() const {
    return classes_.empty() ? nullptr : classes_.back();
  }

  void enter_function(ast::Function& function);
  void leave_function() { frames_.pop_back(); }
  [[nodiscard]] ast::FunctionKind function_kind() const { return frames_.back().function->kind; }

  void enter_block();
  void leave_block();

  /// Declares a variable in the innermost block, or else a global.
  ast::Name declare(std::string_view name);
  /// Names the variable whose initial value is being read, which may not be used yet; or null.
  void set_initializing(const ast::Variable* variable) { initializing_ = variable; }
  [[nodiscard]] ast::Name resolve(std::string_view name);

  /// Counts a number or string against the current function's limit.
  void count_literal();

 private:
  struct Frame {
    ast::Function* function;
    std::vector<ast::Variable*> locals{};
    std::vector<std::size_t> block_starts{};  // Indexes into `locals`.
    std::size_t literals = 0;

    [[nodiscard]] ast::Variable* find(std::string_view name, std::size_t first) const;
  };

  ast::Name resolve_in(std::size_t level, std::string_view name);
  std::size_t capture(ast::Function& function, const ast::Name& outer);

  TokenStream& tokens_;
  std::vector<ast::ClassDeclaration*> classes_;
  std::vector<Frame> frames_;
  const ast::Variable* initializing_ = nullptr;
};

}  // namespace lox
