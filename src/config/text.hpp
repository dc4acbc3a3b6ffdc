#pragma once

// String operations for the config parser and its error messages.

#include <algorithm>
#include <cstddef>
#include <format>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cyclegc::config {

/// The most bytes of the user's text that an error message repeats.
inline constexpr std::size_t max_excerpt_size = 60;

[[nodiscard]] inline std::string_view trim(std::string_view text) noexcept {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// ASCII only, so that the locale cannot change what a config means.
[[nodiscard]] inline std::string to_lowercase(std::string_view text) {
  std::string lower{text};
  for (char& byte : lower) byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte;
  return lower;
}

[[nodiscard]] inline std::string quote(std::string_view text) {
  return std::format("{:?}{}", text.substr(0, max_excerpt_size),
                     text.size() > max_excerpt_size ? "..." : "");
}

/// "a, b or c".
[[nodiscard]] inline std::string join_choices(std::span<const std::string> choices) {
  std::string list;
  for (const std::string& choice : choices) {
    list.append(list.empty() ? "" : &choice == &choices.back() ? " or " : ", ").append(choice);
  }
  return list;
}

/// Levenshtein distance, scaled to [0, 1]. It is divided by 3 if `typed` abbreviates `choice`.
[[nodiscard]] inline double get_distance(std::string_view typed, std::string_view choice) {
  std::vector row(std::from_range, std::views::iota(0UZ, choice.size() + 1));
  for (const char byte : typed) {
    for (std::size_t diagonal = row[0]++, index = 1; index != row.size(); ++index) {
      const std::size_t replaced = diagonal + (byte == choice[index - 1] ? 0 : 1);
      diagonal =
          std::exchange(row[index], std::min({row[index] + 1, row[index - 1] + 1, replaced}));
    }
  }
  const std::size_t scale = typed.size() >= 3 && choice.contains(typed) ? 3 : 1;
  return static_cast<double>(row.back()) /
         static_cast<double>(scale * std::max(typed.size(), choice.size()));
}

/// " (did you mean <prefix><nearest choice>?)", or "" if no choice resembles `text`.
[[nodiscard]] inline std::string suggest(std::string_view text,
                                         std::span<const std::string> choices,
                                         std::string_view prefix = "") {
  const auto distance = [typed = to_lowercase(text.substr(0, max_excerpt_size))](auto& choice) {
    return get_distance(typed, to_lowercase(choice));
  };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest == choices.end() || distance(*nearest) > 0.5) return "";
  return std::format(" (did you mean {}{}?)", prefix, *nearest);
}

}  // namespace cyclegc::config
