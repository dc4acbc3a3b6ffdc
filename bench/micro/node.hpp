#pragma once

#include <array>
#include <string>

#include "cyclegc/cyclegc.hpp"

namespace micro {

inline constexpr std::array collectors{"bounded", "generational", "incremental"};

/// A heap's config, safe from `CYCLEGC_OPTIONS`, which would falsify the tables' headings.
inline cyclegc::Config config_of(const std::string& collector) {
  return cyclegc::Config::parse("environment=off,collector=" + collector);
}

struct Node : cyclegc::Object {
  cyclegc::Ref<Node> next;
};

struct Finalized : cyclegc::Object {
  cyclegc::Ref<Finalized> next;
  std::size_t* finalized;

  explicit Finalized(std::size_t& counter) : finalized{&counter} {}
  void finalize() const { ++*finalized; }
};

/// An object that holds itself, so that only a collection can free it.
template <class T>
cyclegc::Ref<T> make_cycle(cyclegc::Heap& heap, auto&... arguments) {
  cyclegc::Ref<T> object = heap.make<T>(arguments...);
  object->next = object;
  return object;
}

}  // namespace micro
