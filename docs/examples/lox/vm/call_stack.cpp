#include "vm/call_stack.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <functional>
#include <span>

#include "errors.hpp"

namespace lox {
namespace {

constexpr std::size_t least_registers = 256;
constexpr std::size_t most_registers = std::size_t{1} << 20;
constexpr std::size_t max_frames_shown = 64;
constexpr std::size_t most_holders_shown = 10;

std::size_t position_of(const Frame& frame) {
  return static_cast<std::size_t>(frame.next - 1 - frame.closure->function->code.data());
}

std::string describe(const Frame& frame) {
  const Function& function = *frame.closure->function;
  const std::string name = function.name->copy();
  return std::format("[line {}] in {}", function.lines[position_of(frame)],
                     name.empty() ? "script" : name + "()");
}

std::string describe(const Frame& frame, const Value& slot) {
  const std::size_t position = position_of(frame);
  for (const Function::Local& local : frame.closure->function->locals) {
    if (frame.registers + local.home == &slot && local.first <= position && position < local.end) {
      return "the variable " + local.name + ", " + describe(frame);
    }
  }
  return "a temporary, " + describe(frame);
}

}  // namespace

Frame CallStack::start(Closure& script) {
  clear();
  const Function& function = *script.function;
  return {function.code.data(), grow(registers_.data(), function.frame_size), &script};
}

// Makes room for `needed` registers starting at `from`, and returns where `from` has moved to.
Value* CallStack::grow(Value* from, std::size_t needed) {
  const auto offset = static_cast<std::size_t>(from - registers_.data());
  if (offset + needed > most_registers) throw RuntimeError{"Stack overflow."};

  std::vector<Value> registers(std::bit_ceil(std::max(offset + needed, least_registers)));
  auto waiting = std::make_unique_for_overwrite<Frame[]>(registers.size());
  std::ranges::move(registers_, registers.begin());
  waiting_end_ = std::transform(waiting_.get(), waiting_end_, waiting.get(), [&](Frame frame) {
    frame.registers = registers.data() + (frame.registers - registers_.data());
    return frame;
  });
  waiting_ = std::move(waiting);
  registers_ = std::move(registers);
  end_ = registers_.data() + registers_.size();
  return registers_.data() + offset;
}

std::string CallStack::backtrace(Frame innermost) const {
  std::string text = '\n' + describe(innermost);
  std::span waiting{waiting_.get(), waiting_end_};
  for (std::size_t shown = 1; !waiting.empty(); ++shown) {
    if (shown == max_frames_shown && waiting.size() > 2) {
      text += std::format("\n[{} more calls]", waiting.size() - 1);
      waiting = waiting.first(1);
    }
    text += '\n' + describe(waiting.back());
    waiting = waiting.first(waiting.size() - 1);
  }
  return text;
}

std::vector<std::string> CallStack::holders(Frame innermost, const cyclegc::Object& object,
                                            const Value* except) const {
  std::vector<Frame> frames(waiting_.get(), waiting_end_);
  frames.push_back(innermost);
  std::vector<std::string> lines;
  for (const Value& slot : registers_) {
    if (slot.get() != &object || &slot == except) continue;
    const auto next = std::ranges::upper_bound(frames, &slot, std::less{}, &Frame::registers);
    lines.push_back(describe(next[-1], slot));
    if (lines.size() == most_holders_shown) break;
  }
  return lines;
}

void CallStack::clear_from(Value* first) {
  for (Value& slot : std::span{first, end_}) slot.reset();
}

void CallStack::clear() { *this = {}; }

}  // namespace lox
