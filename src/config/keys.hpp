#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "cyclegc/config.hpp"

namespace cyclegc::config {

/// An enumerator, a boolean, or a number in its smallest unit.
using Value = std::uint64_t;

/// A word and its value, or a unit and its scale. Later names with the same value are aliases.
struct Name {
  std::string_view text;
  Value value;
};

/// What a key accepts: one of `words`, or a number in [`min`, `max`] with one of `units`.
struct ValueType {
  std::span<const Name> words{};
  std::span<const Name> units{};  ///< Smallest first. The empty unit allows a bare number.
  Value min = 0;
  Value max = 0;
  std::string_view noun{};  ///< Describes the number or the path in an error message.
  Value mask_bits = 0;      ///< If not 0, the value is any subset of these bits.
};

/// A field of `Config` in the text form. `parse` and `validate` throw `ConfigError`.
struct Key {
  std::string_view name;
  ValueType type;
  Value (*get)(const Config&) = nullptr;
  void (*set)(Config&, Value) = nullptr;
  OutputPath Config::* path = nullptr;  ///< For a path, in place of `get` and `set`.
  std::string_view default_path{};      ///< What `on` means for a path.

  void parse(Config& config, std::string_view text) const;
  /// Applies the rules of the text form to a field that was set in code.
  void validate(Config& config) const;
  /// The shortest exact spelling of the field's value.
  [[nodiscard]] std::string format_field(const Config& config) const;
  [[nodiscard]] std::string describe_values() const;
};

/// Every key, in printing order.
[[nodiscard]] std::span<const Key> get_keys() noexcept;

}  // namespace cyclegc::config
