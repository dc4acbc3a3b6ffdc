// expect: can be read only once
#include <cyclegc/cyclegc.hpp>
#include <generator>

struct Node : cyclegc::Object {
  std::generator<cyclegc::Ref<Node>&> get_children();
  void trace(cyclegc::Visitor& visit) { visit(get_children()); }
};
