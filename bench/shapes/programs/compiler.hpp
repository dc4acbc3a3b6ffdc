#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// A compiler that keeps recompiling the functions of a module. Each is a graph of blocks and
/// instructions, linked both ways, in which it folds constants and removes dead code.
template <class M>
class Compiler {
 public:
  explicit Compiler(Stage<M>& stage) : stage_{stage}, symbols_(stage.scaled(3'000)) {}

  void run() {
    for (auto& symbol : symbols_) symbol = stage_.template make<Symbol>();
    for (const auto& symbol : symbols_) symbol->definition = compile();
    for (std::size_t i = stage_.scaled(7'000); i > 0; --i) {
      Symbol& symbol = *symbols_[stage_.below(symbols_.size())];
      symbol.definition = compile();
    }
  }

  void digest() {
    for (const auto& symbol : symbols_) {
      for (const auto& block : symbol->definition->blocks) {
        stage_.add(block->predecessors.size());
        for (const Value& value : block->code) stage_.add(value->number + value->users.size());
      }
    }
  }

 private:
  enum class Opcode : std::uint8_t { constant, add, store, call };
  struct Block;
  struct Function;

  struct Symbol : M::Object {
    Ptr<M, Function> definition{};
  };

  struct Instruction : M::Object {
    Vector<M, Ptr<M, Instruction>> operands, users;
    Ptr<M, Block> block{};
    Ptr<M, Symbol> callee{};
    std::uint64_t number = 0;
    Opcode opcode = Opcode::constant;
  };
  using Value = Ptr<M, Instruction>;

  struct Block : M::Object {
    Vector<M, Value> code;
    Vector<M, Ptr<M, Block>> successors, predecessors;
    Ptr<M, Function> function{};
  };

  struct Function : M::Object {
    Vector<M, Ptr<M, Block>> blocks;
  };

  static void connect(const Ptr<M, Block>& from, const Ptr<M, Block>& to) {
    from->successors.push_back(to);
    to->predecessors.push_back(from);
  }

  static void drop_operands(const Value& user) {
    for (const Value& operand : user->operands) {
      operand->users.erase(std::ranges::find(operand->users, user));
    }
    user->operands.clear();
  }

  Value make_constant(const Ptr<M, Block>& block, std::uint64_t number) {
    Value value = stage_.template make<Instruction>();
    value->block = block;
    value->number = number;
    return value;
  }

  /// Appends an instruction, whose operands come from `block` or from the one before it.
  void emit(const Ptr<M, Block>& block, const Block& before) {
    Value value = make_constant(block, stage_.below(100));
    const std::size_t kind = block->code.empty() ? 0 : stage_.below(8);
    if (kind >= 2) {
      value->opcode = kind == 2 ? Opcode::call : (kind == 3 ? Opcode::store : Opcode::add);
      if (kind == 2) value->callee = symbols_[stage_.below(symbols_.size())];
      for (int i = 0; i < 2; ++i) {
        const auto& code = stage_.below(4) == 0 ? before.code : block->code;
        const Value& operand = code[stage_.below(code.size())];
        value->operands.push_back(operand);
        operand->users.push_back(value);
      }
    }
    block->code.push_back(std::move(value));
  }

  void fold_constants(const Ptr<M, Block>& block) {
    const auto is_constant = [](const Value& value) { return value->opcode == Opcode::constant; };
    for (Value& value : block->code) {
      stage_.step();
      if (value->opcode != Opcode::add || !std::ranges::all_of(value->operands, is_constant)) {
        continue;
      }
      Value sum = make_constant(block, value->operands[0]->number + value->operands[1]->number);
      for (const Value& user : value->users) {
        *std::ranges::find(user->operands, value) = sum;
        sum->users.push_back(user);
      }
      drop_operands(value);
      value = std::move(sum);
    }
  }

  void remove_dead_code(Block& block) {
    for (auto at = block.code.end(); at != block.code.begin();) {
      stage_.step();
      const Value& value = *--at;
      if (value->opcode > Opcode::add || !value->users.empty()) continue;
      drop_operands(value);
      at = block.code.erase(at);
    }
  }

  Ptr<M, Function> compile() {
    auto function = stage_.template make<Function>();
    auto& blocks = function->blocks;
    for (std::size_t i = 2 + stage_.below(14); i > 0; --i) {
      const auto block = stage_.template make<Block>();
      block->function = function;
      const auto before = blocks.empty() ? block : blocks.back();
      blocks.push_back(block);
      for (std::size_t k = 4 + stage_.below(24); k > 0; --k) emit(block, *before);
      connect(before, block);
      if (stage_.below(2) == 0) connect(block, blocks[stage_.below(blocks.size())]);
    }
    for (const auto& block : blocks) fold_constants(block);
    for (std::size_t i = blocks.size(); i > 0; --i) remove_dead_code(*blocks[i - 1]);
    return function;
  }

  Stage<M>& stage_;
  Roots<M, Ptr<M, Symbol>> symbols_;
};

}  // namespace bench::shapes
