#pragma once

// The one place where a host's text, such as a type name, is escaped for JSON.

#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <string>
#include <string_view>

namespace cyclegc::detail {

/// One code point, and the bytes that it took.
struct CodePoint {
  char32_t code;
  std::size_t size;
};

/// The first code point of `text`, which is not empty. A byte that begins none gives U+FFFD.
[[nodiscard]] constexpr CodePoint decode_code_point(std::string_view text) noexcept {
  constexpr CodePoint invalid{0xFFFD, 1};
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  const std::size_t size = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (lead < 0xC0 || lead > 0xF4 || text.size() < size) return invalid;
  char32_t code = lead & (0x7FU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if ((byte & 0xC0U) != 0x80) return invalid;
    code = (code << 6U) | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 3> min_codes{0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < min_codes[size - 2] || code > 0x10FFFF || surrogate ? invalid
                                                                    : CodePoint{code, size};
}

/// Which code points are left as they are. Control characters never are.
enum class Charset : std::uint8_t {
  ascii,    ///< Safe in a reader that decodes a stream piece by piece.
  unicode,  ///< For people to read.
};

/// Appends `text` as a JSON string, with its quotes.
inline void append_json_string(std::string& out, std::string_view text,
                               Charset kept = Charset::ascii) {
  const auto append_unit = [&](std::uint32_t unit) { out += std::format("\\u{:04x}", unit); };
  out += '"';
  while (!text.empty()) {
    const auto [code, size] = decode_code_point(text);
    const std::string_view bytes = text.substr(0, size);
    text.remove_prefix(size);
    if (code == '"' || code == '\\') out += '\\';
    if ((code >= ' ' && code <= '~') || (kept == Charset::unicode && size > 1 && code >= 0xA0)) {
      out += bytes;
    } else if (code <= 0xFFFF) {
      append_unit(code);
    } else {
      append_unit(0xD800 + ((code - 0x10000) >> 10U));
      append_unit(0xDC00 + (code & 0x3FFU));
    }
  }
  out += '"';
}

/// `text` as a JSON string, with its quotes.
[[nodiscard]] inline std::string json_string(std::string_view text, Charset kept = Charset::ascii) {
  std::string out;
  append_json_string(out, text, kept);
  return out;
}

}  // namespace cyclegc::detail
