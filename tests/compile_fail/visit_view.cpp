// expect: may not own its elements
#include <cyclegc/cyclegc.hpp>

struct Node : cyclegc::Object {
  std::span<cyclegc::Ref<Node>> items;
  void trace(cyclegc::Visitor& visit) { visit(items); }
};
