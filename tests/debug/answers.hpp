#pragma once

#include <cyclegc/cyclegc.h>

#include <string>
#include <vector>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

// Types that name their fields, and the tools' answers in a form that is the same in every run.

namespace cyclegc::test {

/// How the tools show a member that `trace` does not name.
inline std::string get_field_text(const char* with_reflection, const char* without_reflection) {
  return detail::has_reflection ? with_reflection : without_reflection;
}

struct Named : Object {
  Ref<Object> first;
  Ref<Object> second;
  void trace(auto& visit) {
    visit.named("first", first);
    visit.named("second", second);
  }
};

/// One of each kind of container.
struct Shelf : Object {
  explicit Shelf(Heap& heap) : notes(heap) {}

  std::vector<Ref<Object>> standard;
  Vector<Ref<Object>> items;
  Map<int, Ref<Object>> table;
  WeakMap<Object, Ref<Object>> notes;
  Weak<Object> weak;

  void trace(auto& visit) {
    visit.named("standard", standard);
    visit.named("items", items);
    visit.named("table", table);
    visit.named("notes", notes);
  }
};

/// Quotes, brackets, an entity, a backslash, letters of two and four bytes, a new line, and a byte
/// that is not UTF-8.
inline constexpr const char* odd_name = "\"<b>&lt;\\ \xC3\xA9\xF0\x9F\x90\x8D\n\xFF";
inline constexpr const char* printed_odd_name = "\"<b>&lt;\\ \xC3\xA9\xF0\x9F\x90\x8D\\x0a\\xff";

/// An object that refers to itself, and whose type and field are both called `odd_name`.
inline Ref<Object> make_odd_cycle(Heap& heap) {
  static const cyclegc_type* const type = [] {
    const std::size_t offset = sizeof(cyclegc_object);
    cyclegc_type_spec spec{};
    spec.name = odd_name;
    spec.size = offset + sizeof(void*);
    spec.slots = &offset;
    spec.slot_count = 1;
    spec.slot_names = &odd_name;
    return cyclegc_register_type(&spec, nullptr);
  }();
  auto* const object = static_cast<cyclegc_object*>(cyclegc_new(heap.c_handle(), type, nullptr));
  cyclegc_set(object + 1, object);
  return Ref<Object>::adopt(reinterpret_cast<Object*>(object));
}

/// `text` with "@" in place of each address, and without the tests' namespaces.
inline std::string plain(std::string text) {
  for (std::size_t at = 0; (at = text.find("0x", at)) != std::string::npos;) {
    text.replace(at, text.find_first_not_of("0123456789abcdef", at + 2) - at, "@");
  }
  for (const std::string_view prefix :
       {"cyclegc::test::", "{anonymous}::", "(anonymous namespace)::"}) {
    for (std::size_t at = 0; (at = text.find(prefix)) != std::string::npos;) {
      text.erase(at, prefix.size());
    }
  }
  return text;
}

/// Each as "Owner field Target".
inline std::vector<std::string> plain(const std::vector<inspect::Reference>& references) {
  std::vector<std::string> lines;
  lines.reserve(references.size());
  for (const auto& [from, to, field] : references) {
    lines.push_back(plain(from.type + ' ' + field + ' ' + to.type));
  }
  return lines;
}

inline std::string why(const Object& object) {
  return plain(to_string(inspect::why_alive(object)));
}

/// The messages of `verify`.
inline std::vector<std::string> faults_of(Heap& heap) {
  std::vector<std::string> messages;
  for (const inspect::Fault& fault : inspect::verify(heap)) {
    messages.push_back(plain(fault.message));
  }
  return messages;
}

}  // namespace cyclegc::test
