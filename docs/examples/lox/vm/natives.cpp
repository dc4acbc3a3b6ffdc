#include "vm/natives.hpp"

#include <array>
#include <ctime>
#include <string>
#include <system_error>
#include <tuple>
#include <vector>

#include "errors.hpp"
#include "vm/operations.hpp"

namespace lox {

namespace inspect = cyclegc::inspect;

struct NativeCall {
  [[nodiscard]] cyclegc::Object& object() const {
    if (!arguments[0].is_object()) fail("Argument must be a string, function, class or instance.");
    return arguments[0].object();
  }

  /// A string, without the last newline, which `print` adds.
  [[nodiscard]] Value answer(std::string_view text) const {
    if (text.ends_with('\n')) text.remove_suffix(1);
    return runtime.intern(text);
  }

  /// Frees all that the program can no longer reach, and returns how many objects that was.
  [[nodiscard]] std::size_t collect() const {
    stack.clear_from(arguments.data() + arguments.size());
    return runtime.heap.collect();
  }

  Runtime& runtime;
  CallStack& stack;
  Frame caller;
  std::span<Value> arguments;
};

namespace {

Value seconds(const NativeCall& /*call*/) {
  return number(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

Value collect(const NativeCall& call) { return number(static_cast<double>(call.collect())); }

Value disable(const NativeCall& call) {
  call.runtime.heap.disable();
  return plain(nil_bits);
}

Value enable(const NativeCall& call) {
  call.runtime.heap.enable();
  return plain(nil_bits);
}

// What has changed since `last_census`, which it renews.
Value growth(const NativeCall& call) {
  Runtime& runtime = call.runtime;
  std::ignore = call.collect();
  const std::string text = to_string(inspect::census(runtime.heap) - runtime.last_census);
  // Interning the answer may enlarge the table, which is not the script's doing.
  std::ignore = call.answer(text);
  runtime.last_census = inspect::census(runtime.heap);
  return call.answer(text);
}

Value census(const NativeCall& call) {
  call.runtime.last_census = {};
  return growth(call);
}

Value find(const NativeCall& call) {
  if (!is<Class>(call.arguments[0])) fail("Argument must be a class.");
  std::ignore = call.collect();
  Value found = plain(nil_bits);
  inspect::walk(call.runtime.heap, [&](cyclegc::Object& object) {
    if (found.is_object() || type_name(object) != "lox::Instance") return;
    const auto& instance = static_cast<const Instance&>(object);
    if (instance.klass() == &call.object()) found = Value{&instance};
  });
  return found;
}

// The registers that hold `object`, which the library sees only as unexplained references.
std::string holders(const NativeCall& call, const cyclegc::Object& object, std::string_view lead) {
  std::string text;
  for (const std::string& place : call.stack.holders(call.caller, object, call.arguments.data())) {
    text.append(lead).append(place) += '\n';
  }
  return text;
}

Value why_alive(const NativeCall& call) {
  inspect::Explanation answer = inspect::why_alive(call.object());
  // The argument's own reference is no part of the answer.
  --answer.subject.count;
  if (--answer.subject.unexplained == 0) answer.subject.hold = inspect::Hold::none;
  answer.suspects.clear();  // They would blame `Function`, which is a leaf on purpose.
  std::string text = to_string(answer);
  if (!answer.path.empty())
    text += holders(call, *answer.root.object.address, "The path starts in ");
  return call.answer(text + holders(call, call.object(), "It is in "));
}

std::string lines_of(const std::vector<inspect::Reference>& references) {
  std::string text;
  for (const auto& [from, to, field] : references) {
    text += from.type + '.' + field + " -> " + to.type + '\n';
  }
  return text;
}

Value referents(const NativeCall& call) {
  return call.answer(lines_of(inspect::referents(call.object())));
}

Value referrers(const NativeCall& call) {
  return call.answer(lines_of(inspect::referrers(call.object())) +
                     holders(call, call.object(), ""));
}

Value draw(const NativeCall& call) {
  return call.answer(inspect::draw_neighbourhood(call.object()));
}

Value draw_cycles(const NativeCall& call) {
  call.stack.clear_from(call.arguments.data());
  return call.answer(inspect::draw_cycles(call.runtime.heap));
}

Value snapshot(const NativeCall& call) {
  if (!is<String>(call.arguments[0])) fail("Argument must be a string.");
  try {
    call.runtime.heap.write_snapshot(call.arguments[0].object<String>().copy());
  } catch (const std::system_error& error) {
    throw RuntimeError{error.what()};
  }
  return plain(nil_bits);
}

Value verify(const NativeCall& call) {
  std::string text;
  for (const inspect::Fault& fault : inspect::verify(call.runtime.heap)) {
    text += fault.message + '\n';
  }
  return text.empty() ? plain(nil_bits) : call.answer(text);
}

// The mistake of a native that forgets a release, for seeing what the tools make of it.
Value leak(const NativeCall& call) {
  retain(call.object());
  return plain(nil_bits);
}

Value stats(const NativeCall& call) { return call.answer(to_string(call.runtime.heap.stats())); }

Value stats_json(const NativeCall& call) { return call.answer(to_json(call.runtime.heap.stats())); }

constexpr std::array all_natives{
    Native{"clock", 0, seconds},         Native{"gcCollect", 0, collect},
    Native{"gcDisable", 0, disable},     Native{"gcEnable", 0, enable},
    Native{"gcCensus", 0, census},       Native{"gcGrowth", 0, growth},
    Native{"gcFind", 1, find},           Native{"gcWhyAlive", 1, why_alive},
    Native{"gcReferents", 1, referents}, Native{"gcReferrers", 1, referrers},
    Native{"gcDraw", 1, draw},           Native{"gcDrawCycles", 0, draw_cycles},
    Native{"gcSnapshot", 1, snapshot},   Native{"gcVerify", 0, verify},
    Native{"gcLeak", 1, leak},           Native{"gcStats", 0, stats},
    Native{"gcStatsJson", 0, stats_json}};

}  // namespace

std::span<const Native> natives() { return all_natives; }

void call_native(Runtime& runtime, CallStack& stack, Frame caller, Value& callee,
                 std::size_t arguments) {
  const Native* const native = native_in(callee);
  if (native == nullptr) fail("Can only call functions and classes.");
  if (arguments != native->arity) fail_arity(native->arity, arguments);
  const std::span values{&callee + 1, arguments};
  callee = native->function({runtime, stack, caller, values});
  for (Value& value : values) value.reset();  // Or the next answer would name it as a holder.
}

}  // namespace lox
