#include "micro/operations/site.hpp"

#include <stdexcept>
#include <utility>

namespace micro {

Site::Site(const cyclegc::Config& config, std::size_t objects, WorkBudget meter)
    : heap{config}, size{objects}, lap{std::move(meter)} {}

std::vector<cyclegc::Ref<Node>> Site::old_nodes() {
  std::vector<cyclegc::Ref<Node>> nodes(size);
  heap.disable();
  for (cyclegc::Ref<Node>& node : nodes) node = heap.make<Node>();
  heap.enable();
  heap.collect();
  return nodes;
}

void Site::expect(bool holds, const char* name) {
  if (!holds) throw std::logic_error(std::string{"the wrong result from "} + name);
}

}  // namespace micro
