#include "cyclegc/config.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <map>
#include <system_error>

#include "config/keys.hpp"
#include "config/text.hpp"
#include "os/file.hpp"

namespace cyclegc {
namespace config {
namespace {

constexpr const char* options_variable = "CYCLEGC_OPTIONS";
constexpr std::string_view program_source = "cyclegc config";
constexpr std::size_t max_text_size = std::size_t{1} << 20;

[[noreturn]] void fail(std::string_view source, std::string_view problem) {
  throw ConfigError{std::format("{}: {}", source, problem)};
}

const Key& find_key(std::string_view name) {
  const auto found = std::ranges::find(get_keys(), to_lowercase(name), &Key::name);
  if (found != get_keys().end()) return *found;
  const std::vector<std::string> names(
      std::from_range,
      std::views::transform(get_keys(), [](const Key& key) { return std::string{key.name}; }));
  throw ConfigError{std::format("unknown key {}{}; expected {}", quote(name), suggest(name, names),
                                join_choices(names))};
}

// Removes and returns the prefix of `text` before the first of `delimiters`.
std::string_view take_until(std::string_view& text, std::string_view delimiters) {
  const std::string_view prefix = text.substr(0, text.find_first_of(delimiters));
  text.remove_prefix(prefix.size());
  return prefix;
}

// A whole line is split before any value is parsed, so that the error for "1,5ms" names the comma.
std::vector<std::pair<const Key*, std::string_view>> split_line(std::string_view line) {
  constexpr std::string_view separator_hint = "; separate settings with commas or lines";
  std::vector<std::pair<const Key*, std::string_view>> settings;
  for (; !line.empty() && line.front() != '#'; line.remove_prefix(line.starts_with(',') ? 1 : 0)) {
    const std::string_view start = trim(line);
    const std::string_view untrimmed = take_until(line, ",#");
    const std::string_view item = trim(untrimmed);
    if (item.empty()) continue;
    const std::size_t equals = item.find('=');
    if (equals == std::string_view::npos || equals == 0) {
      throw ConfigError{
          std::format("expected key=value, found {}{}", quote(item),
                      item.find_first_of("0123456789") != 0
                          ? ""
                          : "; a comma ends a setting, so write 2000 for 2,000 and 1.5 for 1,5")};
    }
    const Key& key = find_key(trim(item.substr(0, equals)));
    std::string_view value = trim(item.substr(equals + 1));
    if (value.find_first_of("\"'") == 0) {
      line = trim(start.substr(equals + 1));
      const std::size_t close = line.find(line.front(), 1);
      if (close == std::string_view::npos)
        throw ConfigError{quote(line) + " lacks its closing quote"};
      value = trim(line.substr(1, close - 1));
      line.remove_prefix(close + 1);
      const std::string_view extra = trim(take_until(line, ",#"));
      if (!extra.empty())
        throw ConfigError{quote(extra) + " follows a closing quote" + separator_hint};
    } else if (value.contains('=')) {
      throw ConfigError{quote(item) + " has more than one =" + separator_hint};
    } else if (key.path != nullptr && line.starts_with('#') && untrimmed.ends_with(item)) {
      throw ConfigError{std::format(
          "a # truncates the path {}; put the path in quotes, or a space before the comment",
          quote(value))};
    }
    settings.emplace_back(&key, value);
  }
  return settings;
}

Config apply_text(Config result, std::string_view text, std::string_view source) {
  if (text.size() > max_text_size) fail(source, "too long for a config: over 1 MiB");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const bool has_lines = text.find_first_of("\r\n") != std::string_view::npos;
  std::map<const Key*, std::string> first_values;
  for (std::size_t line = 1; !text.empty(); ++line) {
    try {
      for (const auto& [key, value_text] : split_line(take_until(text, "\r\n"))) {
        key->parse(result, value_text);
        const std::string value = key->format_field(result);
        const std::string& first = first_values.try_emplace(key, value).first->second;
        if (first == value) continue;
        throw ConfigError{
            std::format("{} is set twice, to {} and to {}; keep one", key->name, first, value)};
      }
    } catch (const ConfigError& error) {
      fail(has_lines ? std::format("{}:{}", source, line) : std::string{source}, error.what());
    }
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min(text.size(), 1UZ));
  }
  return result;
}

Config apply_environment(const Config& program, std::string_view options) {
  const Config result = apply_text(program, options, options_variable);
  if ((result.log != program.log || result.timeline != program.timeline) &&
      detail::os::is_privileged()) {
    fail(options_variable, "log and timeline cannot be set for a setuid program");
  }
  const auto reject_if = [&](bool is_unsafe, std::string_view name) {
    if (!is_unsafe) return;
    fail(options_variable,
         std::format("cannot change {} from {} to {}, because the program's memory safety may "
                     "depend on it; change it in the program's own config",
                     name, find_key(name).format_field(program),
                     find_key(name).format_field(result)));
  };
  // These would run collections or finalizers at points where the program has excluded them.
  reject_if(program.safepoint == SafepointMode::manual && result.safepoint != program.safepoint,
            "safepoint");
  reject_if(
      program.finalizers == FinalizerMode::deferred && result.finalizers != program.finalizers,
      "finalizers");
  if (program.roots == RootMode::counted) return result;
  // These would hide an uncounted pointer from the root scan.
  reject_if(result.roots != program.roots && result.roots != RootMode::conservative, "roots");
  reject_if(program.interior_pointers && !result.interior_pointers, "interior_pointers");
  reject_if(program.interior_pointers && result.interior_limit < program.interior_limit,
            "interior_limit");
  reject_if(program.unaligned_roots && !result.unaligned_roots, "unaligned_roots");
  reject_if(result.tag_mask != program.tag_mask, "tag_mask");
  return result;
}

}  // namespace
}  // namespace config

void OutputPath::too_long() {
  config::fail(config::program_source, std::format("a path is longer than {} bytes", longest));
}

Config Config::parse(std::string_view text) { return Config{}.with(text); }

Config Config::load(const std::string& path) {
  std::string text(config::max_text_size + 1, '\0');  // Enough to reject a huge or endless file.
  std::ifstream file{path, std::ios::binary};
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) {
    config::fail(path, "cannot read this config file: " + std::generic_category().message(errno));
  }
  return config::apply_text({}, {text.data(), static_cast<std::size_t>(file.gcount())}, path);
}

Config Config::with(std::string_view text) const {
  return config::apply_text(*this, text, config::program_source);
}

Config Config::resolved() const {
  Config result = *this;
  try {  // First, so that a variable set on one machine cannot hide an invalid field.
    for (const config::Key& key : config::get_keys()) key.validate(result);
  } catch (const ConfigError& error) {
    config::fail(config::program_source, error.what());
  }
  const char* const options = environment ? std::getenv(config::options_variable) : nullptr;
  if (options != nullptr) result = config::apply_environment(result, options);
  if (!result.log.empty() && result.log == result.timeline) {
    config::fail(config::program_source, "log and timeline name one file; give each its own");
  }
  return result;
}

std::string Config::to_string() const {
  std::string text;
  for (const config::Key& key : config::get_keys()) {
    text += std::format("{}{}={}", text.empty() ? "" : ",", key.name, key.format_field(*this));
  }
  return text;
}

}  // namespace cyclegc
