// Parses, validates and formats the value of one key.

#include <array>
#include <charconv>

#include "config/keys.hpp"
#include "config/text.hpp"

namespace cyclegc::config {
namespace {

const Name* find_name(std::span<const Name> names, std::string_view text) {
  const auto found = std::ranges::find(names, to_lowercase(text),
                                       [](const Name& name) { return to_lowercase(name.text); });
  return found == names.end() ? nullptr : &*found;
}

std::vector<std::string> list_names(std::span<const Name> names, bool with_aliases = false) {
  std::vector<std::string> texts;
  for (const Name& name : names) {
    const bool is_alias = &*std::ranges::find(names, name.value, &Name::value) != &name;
    if (!name.text.empty() && (with_aliases || !is_alias)) texts.emplace_back(name.text);
  }
  return texts;
}

bool is_in_range(const ValueType& type, Value value) {
  if (type.mask_bits != 0) return (value & ~type.mask_bits) == 0;
  return !type.units.empty() && value >= type.min && value <= type.max;
}

std::string format_value(const ValueType& type, Value value) {
  const auto word = std::ranges::find(type.words, value, &Name::value);
  if (word != type.words.end()) return std::string{word->text};
  if (type.mask_bits != 0 && value != 0) return std::format("{:#x}", value);
  Name best = type.units.empty() ? Name{"", 1} : type.units.front();
  // Only a negative duration exceeds `max` with its top bit set.
  if (value > type.max && value > INT64_MAX) return std::format("-{}{}", 0 - value, best.text);
  for (const Name& unit : type.units) {
    if (unit.value > best.value && value != 0 && value % unit.value == 0) best = unit;
  }
  return std::format("{}{}", value / best.value, best.text);
}

[[noreturn]] void reject(const Key& key, std::string_view text, std::string_view problem) {
  throw ConfigError{std::format("{} for {} {}; expected {}", quote(text), key.name, problem,
                                key.describe_values())};
}

Value parse_integer(const Key& key, std::string_view text, std::string_view digits, int base) {
  Value value = 0;
  const char* const end = std::to_address(digits.end());
  const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, value, base);
  if (error == std::errc::invalid_argument || stop != end) reject(key, text, "is not valid");
  if (error != std::errc{}) reject(key, text, "is out of range");
  return value;
}

// "64M" could be MiB or MB, and "100" any unit of time, so every reading is offered.
std::string describe_bad_unit(const Key& key, std::string_view number, std::string_view unit) {
  const std::vector<std::string> units = list_names(key.type.units);
  std::vector<std::string> readings;
  for (const std::string& name : units) {
    if (to_lowercase(name).starts_with(to_lowercase(unit))) readings.push_back(number + name);
  }
  if (readings.size() < 2) return "is not valid" + suggest(unit, units, number);
  return std::format("is ambiguous (did you mean {}?)", join_choices(readings));
}

Value parse_number(const Key& key, std::string_view text) {
  if (key.type.mask_bits != 0) {
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    return parse_integer(key, text, text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
  }
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const std::string_view whole = number.substr(0, number.find('.'));
  const std::string_view fraction = number.substr(std::min(whole.size() + 1, number.size()));
  if (key.type.units.empty() || (whole.empty() && fraction.empty()) || fraction.contains('.')) {
    reject(key, text, "is not valid" + suggest(text, list_names(key.type.words, true)));
  }
  const std::string_view suffix = trim(text.substr(number.size()));
  const Name* const unit = find_name(key.type.units, suffix);
  if (unit == nullptr) reject(key, text, describe_bad_unit(key, number.substr(0, 19), suffix));
  // "2.000" is 2 in some locales and 2000 in others.
  if (unit->value == 1 && number != whole) reject(key, text, "cannot have a decimal point");
  Value part = 0;  // Rounded up, so that no positive size becomes 0, which can mean no limit.
  for (const char digit : std::views::reverse(fraction)) {
    part = (static_cast<Value>(digit - '0') * unit->value + part + 9) / 10;
  }
  const Value count = whole.empty() ? 0 : parse_integer(key, text, whole, 10);
  if (count > (UINT64_MAX - part) / unit->value) reject(key, text, "is out of range");
  return count * unit->value + part;
}

bool needs_quotes(std::string_view path) {
  return path.find_first_of(",#=") != std::string_view::npos || path.find_first_of("\"'") == 0;
}

OutputPath parse_path(const Key& key, std::string_view text) {
  const auto reject_if = [&](bool condition, std::string_view problem) {
    if (condition) reject(key, text, problem);
  };
  const std::string word = to_lowercase(text);
  if (word.empty() || word == "none") return {};
  if (const Name* name = find_name(key.type.words, word))
    return name->value ? key.default_path : "";
  if (word == "stderr" || word == "stdout") {
    reject_if(key.path != &Config::log, "is not a file");
    return word;
  }
  // A misspelled keyword would otherwise create a file of that name.
  const std::string stem = word.substr(0, word.find_last_not_of(".;") + 1);
  const std::string hint =
      suggest(stem, std::array<std::string, 4>{"off", "on", "stderr", "stdout"});
  reject_if(!hint.empty() && stem.find_first_of("./\\") == std::string::npos,
            "is nearly a word" + hint + "; for a file, put ./ before it");
  reject_if(text.contains(" ;"), "contains a ;, but a comment begins with #");
  reject_if(text.size() > OutputPath::longest,
            std::format("is longer than {} bytes", OutputPath::longest));
  reject_if(std::ranges::any_of(text, [](unsigned char byte) { return byte < ' '; }),
            "contains a control character");
  reject_if(text != trim(text), "begins or ends with whitespace");
  reject_if(needs_quotes(text) && text.contains('"') && text.contains('\''),
            "needs quotes, and contains both kinds");
  reject_if(text.starts_with("~/"), "begins with ~, which only a shell expands");
  return text;
}

}  // namespace

void Key::parse(Config& config, std::string_view text) const {
  if (path != nullptr) {
    config.*path = parse_path(*this, text);
  } else if (const Name* word = find_name(type.words, text)) {
    set(config, word->value);
  } else {
    const Value value = parse_number(*this, text);
    if (!is_in_range(type, value)) reject(*this, text, "is out of range");
    set(config, value);
  }
}

void Key::validate(Config& config) const {
  if (path != nullptr) return parse(config, (config.*path).view());
  if (std::ranges::contains(type.words, get(config), &Name::value)) return;
  if (!is_in_range(type, get(config))) reject(*this, format_field(config), "is out of range");
}

std::string Key::format_field(const Config& config) const {
  if (path == nullptr) return format_value(type, get(config));
  const std::string_view text = (config.*path).empty() ? "off" : (config.*path).view();
  return std::format("{0}{1}{0}", !needs_quotes(text) ? "" : text.contains('"') ? "'" : "\"", text);
}

std::string Key::describe_values() const {
  if (path != nullptr) return std::string{type.noun};
  if (type.mask_bits != 0) return std::format("{}, within {:#x}", type.noun, type.mask_bits);
  std::vector<std::string> choices = list_names(type.words);
  if (type.units.empty()) return join_choices(choices);
  std::string& number = choices.emplace_back(type.noun);
  if (type.words.empty()) {
    number +=
        std::format(" from {} to {}", format_value(type, type.min), format_value(type, type.max));
  }
  const std::vector<std::string> units = list_names(type.units);
  if (units.size() > 1) number += ", in " + join_choices(units);
  return join_choices(choices);
}

}  // namespace cyclegc::config
