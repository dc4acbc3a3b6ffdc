#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "objects/value.hpp"

namespace lox {

struct NativeCall;

/// A function of the interpreter's own. It is static data, so a value that holds one is not
/// counted.
struct Native {
  std::string_view name;
  std::size_t arity;
  Value (*function)(const NativeCall& call);
};

inline Value value_of(const Native& native) {
  return plain(tagged(Tag::constant, std::bit_cast<std::uintptr_t>(&native)));
}

/// Null unless `value` is a native.
inline const Native* native_in(const Value& value) {
  if (value.word() <= false_bits || value.is_object()) return nullptr;
  return std::bit_cast<const Native*>(value.word() - absent_bits);
}

}  // namespace lox
