#pragma once

#include <algorithm>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "objects/native.hpp"
#include "objects/string.hpp"
#include "objects/value.hpp"

namespace lox {

/// A global variable. Code points straight at it, from before it is defined.
struct Global {
  void trace(auto& visit) { visit(value); }

  std::string name;
  Value value;  ///< Absent until it is defined.
};

/// The globals are an object so that a path from the debugging tools starts with one's name.
struct Globals : cyclegc::Object {
  void trace(auto& visit) {
    visit.fixed([this](std::size_t index) -> auto& { return variables[index].name; }, variables);
  }

  std::deque<Global> variables;
};

/// What the compiler and the running program share, from one script to the next.
class Runtime {
 public:
  /// Each of `natives` becomes a global when code first names it.
  explicit Runtime(const cyclegc::Config& config, std::span<const Native> natives = {})
      : heap(config), natives_(natives) {}

  /// The string whose text is `head` and then `tail`.
  [[nodiscard]] Ref<String> intern(std::string_view head, std::string_view tail = {}) {
    return strings_->intern(heap, head, tail);
  }

  /// The global with this name, at an address that never changes.
  [[nodiscard]] Global& global(std::string_view name) {
    if (const auto known = by_name_.find(name); known != by_name_.end()) return *known->second;
    const auto native = std::ranges::find(natives_, name, &Native::name);
    Global& added = globals_->variables.emplace_back(
        Global{std::string{name}, native != natives_.end() ? value_of(*native) : Value{}});
    by_name_.emplace(added.name, &added);
    return added;
  }

  void visit_globals(cyclegc::Visitor& visit) { visit(globals_); }

  /// What `gcGrowth` compares with.
  cyclegc::inspect::Census last_census;

  cyclegc::Heap heap;  ///< Declared before every reference, so that it is destroyed after them.

 private:
  Ref<StringTable> strings_ = heap.make<StringTable>();
  Ref<Globals> globals_ = heap.make<Globals>();
  std::unordered_map<std::string_view, Global*> by_name_;
  std::span<const Native> natives_;
};

}  // namespace lox
