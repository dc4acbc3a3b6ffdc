#include <cassert>
#include <cyclegc/cyclegc.hpp>
#include <string>
#include <utility>

namespace {

using cyclegc::Ref;

struct String : cyclegc::Object {
  explicit String(std::string characters) : text(std::move(characters)) {}
  std::string text;
};

using Value = cyclegc::Tagged<cyclegc::NanBox>;

struct Instance : cyclegc::Object {
  cyclegc::Vector<Value> items;
  cyclegc::Map<Ref<String>, Value> fields;
  cyclegc::Function<double(double)> method;
};

void tagged_values(cyclegc::Heap& heap) {
  Value value = 1.5;
  assert(value.is<double>() && value.as<double>() == 1.5);
  value = heap.make<String>("text");
  assert(value.is_object() && value.get<String>()->text == "text");
}

void a_cycle_through_each(cyclegc::Heap& heap) {
  const Ref<String> name = heap.make<String>("self");
  const Ref<Instance> instance = heap.make<Instance>();

  instance->items = {2.0, true, instance};
  cyclegc::Vector<int> numbers{1, 2, 3};  // In the default heap.
  numbers.push_back(4);

  instance->fields[name] = instance;
  const Value* field = instance->fields.get(name.get());  // No count changes.
  assert(field != nullptr && field->get<Instance>() == instance.get());

  instance->method = [instance](double factor) { return instance->items[0].as<double>() * factor; };
  assert(instance->method(3) == 6);
}

}  // namespace

int main() {
  cyclegc::Heap heap;
  tagged_values(heap);
  a_cycle_through_each(heap);
  heap.collect();
  assert(heap.stats().live_objects == 0);
}
