// expect: Use cyclegc::make
#include <cyclegc/cyclegc.hpp>

struct Node : cyclegc::Object {};

int main() { const cyclegc::Ref<Node> node{new Node}; }
