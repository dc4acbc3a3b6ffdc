#include "objects/value.hpp"

#include <cmath>
#include <format>

#include "objects/class.hpp"
#include "objects/native.hpp"

namespace lox {
namespace {

// Six significant digits, as printf's %g.
std::string describe(double number) {
  if (std::isnan(number)) return "nan";
  return std::format("{:g}", number);
}

std::string describe(const Closure& closure) {
  const std::string name = closure.function->name->copy();
  return name.empty() ? "<script>" : "<fn " + name + ">";
}

}  // namespace

std::string to_string(const Value& value) {
  if (is_number(value)) return describe(as_number(value));
  if (is<String>(value)) return value.object<String>().copy();
  if (is<Closure>(value)) return describe(value.object<Closure>());
  if (is<BoundMethod>(value)) return describe(*value.object<BoundMethod>().method);
  if (is<Class>(value)) return value.object<Class>().name();
  if (is<Instance>(value)) return value.object<Instance>().klass()->name() + " instance";
  if (native_in(value) != nullptr) return "<native fn>";
  if (value.word() == nil_bits) return "nil";
  return is_true(value) ? "true" : "false";
}

void name_objects_for_tools() {
  using cyclegc::inspect::name_objects;
  name_objects<Instance>([](const Instance& object) { return object.klass()->name(); });
  name_objects<Class>([](const Class& object) { return "<class " + object.name() + ">"; });
  name_objects<Closure>([](const Closure& object) { return describe(object); });
}

}  // namespace lox
