#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "objects/bytecode.hpp"
#include "objects/string.hpp"
#include "objects/value.hpp"

namespace lox {

struct Closure;

/// One place in the code that names a property, and what the name meant in the last class seen
/// there.
struct Site {
  static constexpr std::size_t no_slot = SIZE_MAX;

  Ref<String> name;
  std::uint64_t layout = 0;    ///< Identifies that class and its fields.
  std::size_t slot = no_slot;  ///< Of the field with this name.
  Closure* method = nullptr;   ///< Borrowed from that class, so valid only while `layout` matches.
};

/// Compiled code. It holds only strings and the functions inside it, so it needs no `trace`.
struct Function : cyclegc::Object {
  /// Where a new closure finds one of its captures, in the frame that makes it.
  struct Capture {
    bool inherited;  ///< `index` is that of a capture, not of a register.
    std::size_t index;
    std::string name;
  };

  /// A variable, and the instructions during which it has a register.
  struct Local {
    std::string name;
    Register home;
    std::size_t first;
    std::size_t end = SIZE_MAX;
  };

  Function(Ref<String> function_name, std::size_t parameters)
      : name(std::move(function_name)), arity(parameters) {}

  Ref<String> name;  ///< Empty for a script.
  std::size_t arity;
  std::size_t frame_size = 0;
  std::vector<Instruction> code;
  std::vector<std::size_t> lines;  ///< One for each instruction.
  std::vector<Capture> captures;
  std::vector<Local> locals;
  std::vector<Ref<cyclegc::Object>> constants;
  std::forward_list<Site> sites;
};

/// A variable that closures share.
struct Box : cyclegc::Object {
  static constexpr Tag tag = Tag::box;

  explicit Box(Value initial) : value(std::move(initial)) {}
  void trace(auto& visit) { visit.named("value", value); }

  Value value;
};

/// A function with the values, or the boxes, of the variables that it uses from outside.
struct Closure : cyclegc::Object {
  static constexpr Tag tag = Tag::closure;

  Closure(cyclegc::TrailingSpace<Value> space, Function& code) : function(&code), captures(space) {}
  void trace(auto& visit) {
    visit.named("(code)", function);
    visit.fixed([this](std::size_t index) { return capture_name(index); }, captures);
  }

  [[nodiscard]] std::string_view capture_name(std::size_t index) const {
    return function ? function->captures[index].name : std::string_view{"?"};
  }

  Ref<Function> function;
  cyclegc::Trailing<Value> captures;
};

}  // namespace lox
