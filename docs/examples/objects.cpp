// The code of docs/objects.md.

#include <cassert>
#include <cyclegc/cyclegc.hpp>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

using cyclegc::Heap;
using cyclegc::Object;
using cyclegc::Ref;

namespace {

struct Node {
  std::string name;
  Ref<Node> parent{};
  std::vector<Ref<Node>> children{};
};

void cycle() {
  Ref<Node> root = cyclegc::make<Node>("root");
  root->children.push_back(cyclegc::make<Node>("child"));
  root->children[0]->parent = root;
  root = nullptr;  // The two still hold each other.

  Heap& heap = cyclegc::get_default_heap();
  heap.collect();  // Or carry on, and the heap finds them by itself.
  assert(heap.stats().live_objects == 0);
}

struct Scope;  // Not yet defined: holding and tracing a Ref need no more.

struct Binding {  // Part of whatever holds it.
  std::variant<double, std::string, Ref<Scope>> value;
};

struct Scope : Object {
  std::map<std::string, Binding> names;
  std::optional<Ref<Scope>> outer;
};

struct Expression : Object {
  virtual ~Expression() = default;
  virtual void trace(cyclegc::Visitor& visit) { visit(scope); }
  Ref<Scope> scope;
};

struct Sum : Expression {
  void trace(cyclegc::Visitor& visit) override {
    Expression::trace(visit);
    visit(left, right);
  }
  Ref<Expression> left, right;
};

void nesting() {
  Heap heap;
  Ref<Sum> sum = heap.make<Sum>();
  sum->left = sum;
  sum->scope = heap.make<Scope>();
  sum->scope->names["self"].value = sum->scope;
  sum = nullptr;
  heap.collect();
  assert(heap.stats().live_objects == 0);
}

struct String : Object {
  String(cyclegc::TrailingSpace<char> space, std::string_view text) : chars(space, text) {}
  cyclegc::Trailing<char> chars;
};

struct Tuple : Object {
  explicit Tuple(cyclegc::TrailingSpace<Ref<Object>> space) : items(space) {}

  bool shed(std::size_t count) { return items.shed(count); }  // Optional.
  cyclegc::Trailing<Ref<Object>> items;
};

void variable_size() {
  Heap heap;
  const Ref<Tuple> pair = heap.make<Tuple>(cyclegc::trailing<Ref<Object>>(2));
  pair->items[0] = heap.make<String>(cyclegc::trailing<char>(5), "hello");
  assert(cyclegc::static_ref_cast<String>(pair->items[0])->chars[4] == 'o');
  assert(pair->items[1] == nullptr);
}

}  // namespace

int main() {
  cycle();
  nesting();
  variable_size();
}
