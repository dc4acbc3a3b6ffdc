#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include <cyclegc/cyclegc.hpp>

namespace lox {

using cyclegc::Ref;

/// The top 16 bits of a value that is not a number. No arithmetic produces these NaNs.
enum class Tag : std::uint16_t {
  constant = 0xFFF9,  ///< One of those below, or the address of a `Native`.
  string,
  closure,
  bound_method,
  klass,
  instance,
  box,
};

inline constexpr unsigned tag_shift = 48;

constexpr std::uint64_t tagged(Tag tag, std::uint64_t payload) {
  return static_cast<std::uint64_t>(tag) << tag_shift | payload;
}

/// No value at all: a field or a global that was never set, or an unused register.
inline constexpr std::uint64_t absent_bits = tagged(Tag::constant, 0);
inline constexpr std::uint64_t true_bits = tagged(Tag::constant, 1);
inline constexpr std::uint64_t nil_bits = tagged(Tag::constant, 2);
inline constexpr std::uint64_t false_bits = tagged(Tag::constant, 3);

/// Tells cyclegc which words hold an object, and where it is.
struct Codec {
  static constexpr std::uint64_t null = absent_bits;

  static bool is_object(std::uint64_t word) { return word >= tagged(Tag::string, 0); }
  template <class T>
  static std::uint64_t encode(const T* object) {
    const cyclegc::Object* const base = object;
    return tagged(T::tag, std::bit_cast<std::uintptr_t>(base));
  }
  static cyclegc::Object* decode(std::uint64_t word) {
    return std::bit_cast<cyclegc::Object*>(word << (64 - tag_shift) >> (64 - tag_shift));
  }
};

/// Any Lox value, in one word. Copying, moving and dropping it keep the counts.
using Value = cyclegc::Tagged<Codec>;

/// The value with these bits, which must not be an object's.
[[gnu::always_inline]] inline Value plain(std::uint64_t bits) {
  if (Codec::is_object(bits)) __builtin_unreachable();
  return Value::adopt(bits);
}

[[gnu::always_inline]] inline Value number(double value) {
  return plain(std::bit_cast<std::uint64_t>(value));
}

/// Whether it holds an object of type `T`.
template <class T>
bool is(const Value& value) {
  return static_cast<Tag>(value.word() >> tag_shift) == T::tag;
}

inline bool is_number(const Value& value) { return value.word() < absent_bits; }

/// The number; a NaN if it is anything else.
inline double as_number(const Value& value) { return std::bit_cast<double>(value.word()); }

/// All but `nil` and `false`, which differ in one bit.
inline bool is_true(const Value& value) { return (value.word() | 1) != false_bits; }

/// Lox's `==`. Equal strings are one object, so only numbers need more than their bits.
inline bool equal(const Value& left, const Value& right) {
  return is_number(left) ? as_number(left) == as_number(right) : left == right;
}

/// What `print` shows.
[[nodiscard]] std::string to_string(const Value& value);

/// Has cyclegc's debugging tools call instances, classes and closures by their names in Lox.
void name_objects_for_tools();

}  // namespace lox
