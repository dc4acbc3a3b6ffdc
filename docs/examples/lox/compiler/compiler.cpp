#include "compiler/compiler.hpp"

#include "compiler/expression_compiler.hpp"
#include "syntax/parser.hpp"

namespace lox {
namespace {

// Turns the statements of one function into instructions.
class FunctionCompiler {
 public:
  FunctionCompiler(Runtime& runtime, const ast::Function& source)
      : runtime_(runtime), source_(source), code_(runtime, source) {}

  Ref<Function> compile() {
    for (std::size_t index = 0; index <= source_.arity; ++index) {
      const ast::Variable& parameter = source_.variables[index];
      const Register home = code_.reserve();
      code_.bind(parameter, home);
      if (parameter.is_boxed()) code_.emit(Op::make_box, home);
    }
    compile(source_.body);
    if (source_.kind == ast::FunctionKind::script) {
      code_.emit(Op::stop, 0);
    } else {
      compile(ast::Return{});
    }
    return code_.finish();
  }

 private:
  void compile(const ast::Statement& statement) {
    {
      const Emitter::Scope scope{code_, statement.line};
      std::visit([this](const auto& node) { this->compile(node); }, statement.node);
    }
    if (std::visit([](const auto& node) { return declares_local(node); }, statement.node)) {
      code_.reserve();
    }
    code_.retire_variables();
  }

  static bool declares_local(const auto& node) {
    if constexpr (requires { node.name; }) return node.name.variable != nullptr;
    return false;
  }

  void compile(const ast::Block& block) {
    for (const ast::Statement& statement : block.statements) compile(statement);
  }

  void compile(const ast::Evaluate& evaluate) { expressions_.discard(*evaluate.value); }

  void compile(const ast::Print& print) {
    code_.emit(Op::print, expressions_.operand(*print.value));
  }

  void compile(const ast::Return& result) {
    if (result.value) {
      code_.emit(Op::leave, expressions_.operand(*result.value));
    } else {
      code_.emit(Op::leave, source_.kind == ast::FunctionKind::initializer ? 0 : push_nil());
    }
  }

  void compile(const ast::If& choice) {
    Jumps done;
    for (const ast::If::Branch& branch : choice.branches) {
      const Jumps skip = expressions_.branch(*branch.condition, false);
      compile(*branch.body);
      if (choice.otherwise || &branch != &choice.branches.back()) append(done, code_.jump());
      code_.land(skip);
    }
    if (choice.otherwise) compile(*choice.otherwise);
    code_.land(done);
  }

  // The test comes after the body, so that each turn takes one jump.
  void compile(const ast::Loop& loop) {
    const Jumps entry = loop.condition ? code_.jump() : Jumps{};
    const std::size_t start = code_.position();
    compile(*loop.body);
    if (loop.increment) expressions_.discard(*loop.increment);
    code_.land(entry);
    code_.aim(loop.condition ? expressions_.branch(*loop.condition, true) : code_.jump(), start);
  }

  void compile(const ast::VariableDeclaration& declaration) {
    define(declaration.name,
           [&] { return declaration.value ? expressions_.push(*declaration.value) : push_nil(); });
  }

  void compile(const ast::FunctionDeclaration& declaration) {
    define(declaration.name, [&] { return push_closure(*declaration.function); });
  }

  void compile(const ast::ClassDeclaration& declaration) {
    define(declaration.name, [&] { return push_class(declaration); });
  }

  // A local gets its register, and its box, before its value, which may capture it.
  void define(const ast::Name& name, const auto& push_value) {
    if (name.variable == nullptr) {
      code_.emit(Op::define_global, push_value(), 0, code_.global(name.text));
      return;
    }
    code_.bind(*name.variable, code_.top());
    if (name.variable->is_boxed()) {
      const Register box = push_nil();
      code_.emit(Op::make_box, box);
      code_.emit(Op::set_box, push_value(), box);
    } else {
      push_value();
    }
  }

  Register push_nil() {
    code_.emit(Op::load, code_.top(), 0, {.bits = nil_bits});
    return code_.reserve();
  }

  Register push_closure(const ast::Function& source) {
    const Operand function =
        code_.nest(FunctionCompiler{runtime_, source}.compile(), source.captures);
    code_.emit(Op::make_closure, code_.top(), 0, function);
    return code_.reserve();
  }

  Register push_class(const ast::ClassDeclaration& declaration) {
    const Register home = code_.reserve();
    code_.emit(Op::make_class, home, 0, code_.string(declaration.name.text));
    if (declaration.superclass) {
      const Register parent = expressions_.push(*declaration.superclass);
      code_.bind(*declaration.super.variable, parent);
      const Emitter::Scope scope{code_, declaration.superclass->line};
      code_.emit(Op::inherit, home, parent);
    }
    for (const std::string_view field : declaration.fields) {
      code_.emit(Op::add_field, home, 0, code_.string(field));
    }
    for (const auto& method : declaration.methods) {
      const Emitter::Scope scope{code_, code_.line()};
      code_.emit(Op::add_method, home, push_closure(*method));
    }
    return home;
  }

  Runtime& runtime_;
  const ast::Function& source_;
  Emitter code_;
  ExpressionCompiler expressions_{code_};
};

}  // namespace

Ref<Function> compile(Runtime& runtime, std::string_view source) {
  return FunctionCompiler{runtime, *parse(source)}.compile();
}

}  // namespace lox
