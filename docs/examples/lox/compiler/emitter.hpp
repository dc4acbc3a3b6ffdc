#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "objects/function.hpp"
#include "objects/runtime.hpp"
#include "syntax/ast.hpp"

namespace lox {

/// The positions of jumps that await one target.
using Jumps = std::vector<std::size_t>;

/// Makes `more` await the same target as `jumps`.
inline void append(Jumps& jumps, const Jumps& more) {
  jumps.insert(jumps.end(), more.begin(), more.end());
}

/// Builds one function: its instructions, its constants and its registers. Registers are handed
/// out as a stack, variables first and temporaries above them.
class Emitter {
 public:
  /// While one exists, code is attributed to its line. It frees the registers reserved meanwhile.
  class Scope {
   public:
    Scope(Emitter& emitter, std::size_t line);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Emitter& emitter_;
    Register top_;
    std::size_t line_;
  };

  Emitter(Runtime& runtime, const ast::Function& source);
  /// The finished function.
  [[nodiscard]] Ref<Function> finish();

  [[nodiscard]] std::size_t line() const { return line_; }
  void emit(Op op, Register a, std::size_t b = 0, Operand operand = {});
  /// Emits a jump, to be taken when its test comes out as `when`.
  [[nodiscard]] Jumps jump(Op op = Op::jump, bool when = true, Register a = 0,
                           Operand operand = {});
  [[nodiscard]] std::size_t position() const { return function_->code.size(); }
  void aim(const Jumps& jumps, std::size_t target);
  /// Aims the jumps at the next instruction.
  void land(const Jumps& jumps) { aim(jumps, position()); }

  /// The first free register.
  [[nodiscard]] Register top() const { return top_; }
  Register reserve();
  void bind(const ast::Variable& variable, Register home);
  /// Records that the variables whose registers are now free have gone out of scope.
  void retire_variables();
  [[nodiscard]] Register home_of(const ast::Name& local) const { return homes_.at(local.variable); }

  [[nodiscard]] Operand string(std::string_view text);
  [[nodiscard]] Operand site(std::string_view property);
  [[nodiscard]] Operand global(std::string_view name) { return {.global = &runtime_.global(name)}; }
  /// Adopts a nested function, and tells it where to find its captures.
  [[nodiscard]] Operand nest(Ref<Function> inner, const std::vector<ast::Name>& captures);

 private:
  Runtime& runtime_;
  Ref<Function> function_;
  std::unordered_map<const ast::Variable*, Register> homes_;
  std::vector<std::size_t> in_scope_;  // Places in the function's `locals`.
  Register top_ = 0;
  std::size_t line_ = 1;
};

}  // namespace lox
