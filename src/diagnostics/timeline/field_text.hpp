#pragma once

// Values as people read them, and as JSON. Times are built from integers, so that they are exact
// and no locale changes them.

#include <chrono>
#include <concepts>
#include <format>
#include <iterator>
#include <string>
#include <string_view>

#include "diagnostics/json_text.hpp"

namespace cyclegc::detail {

/// Text that the host chose, which must be quoted. A plain string is one of our own words.
struct HostText {
  std::string_view text;
};

/// With three decimals. `time` must not be negative.
[[nodiscard]] inline std::string in_microseconds(std::chrono::nanoseconds time) {
  return std::format("{}.{:03}", time.count() / 1000, time.count() % 1000);
}

[[nodiscard]] std::string field_text(std::integral auto count) { return std::to_string(count); }
[[nodiscard]] inline std::string field_text(std::string_view word) { return std::string{word}; }
[[nodiscard]] inline std::string field_text(HostText name) {
  return json_string(name.text, Charset::unicode);
}
[[nodiscard]] inline std::string field_text(std::chrono::nanoseconds time) {
  return in_microseconds(time) + "us";
}

/// Builds a flat JSON object on one line.
class JsonObject {
 public:
  JsonObject& add(std::string_view key, std::integral auto count) {
    return add_member(key, std::to_string(count));
  }
  JsonObject& add(std::string_view key, std::string_view text) {
    return add_member(key, json_string(text));
  }
  JsonObject& add(std::string_view key, HostText name) { return add(key, name.text); }
  /// In nanoseconds, which the key then says.
  JsonObject& add(std::string_view key, std::chrono::nanoseconds time) {
    return add(std::format("{}_ns", key), time.count());
  }

  [[nodiscard]] std::string text() const { return text_ + '}'; }

 private:
  JsonObject& add_member(std::string_view key, std::string_view json) {
    std::format_to(std::back_inserter(text_), R"({}"{}":{})", text_.size() == 1 ? "" : ",", key,
                   json);
    return *this;
  }

  std::string text_ = "{";
};

}  // namespace cyclegc::detail
