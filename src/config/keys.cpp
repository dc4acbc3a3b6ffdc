#include "config/keys.hpp"

#include <array>
#include <chrono>
#include <type_traits>

namespace cyclegc::config {
namespace {

using namespace std::chrono_literals;

constexpr Value to_value(std::chrono::nanoseconds time) { return static_cast<Value>(time.count()); }
template <class Field>
  requires std::is_scalar_v<Field>
constexpr Value to_value(Field field) {
  return static_cast<Value>(field);
}

constexpr Name name(std::string_view text, auto meaning) { return {text, to_value(meaning)}; }

template <auto field>
constexpr Key key(std::string_view text, const ValueType& type) {
  using Field = std::remove_cvref_t<decltype(Config{}.*field)>;
  return {text, type, [](const Config& config) { return to_value(config.*field); },
          [](Config& config, Value value) { config.*field = static_cast<Field>(value); }};
}

constexpr std::array collectors{name("generational", CollectorKind::generational),
                                name("incremental", CollectorKind::incremental),
                                name("bounded", CollectorKind::bounded)};
constexpr std::array safepoints{name("allocation", SafepointMode::allocation),
                                name("manual", SafepointMode::manual)};
constexpr std::array finalizer_modes{name("prompt", FinalizerMode::prompt),
                                     name("deferred", FinalizerMode::deferred)};
constexpr std::array mark_charges{name("twice", MarkCharge::twice), name("once", MarkCharge::once)};
constexpr std::array budget_floors{name("none", BudgetFloor::none),
                                   name("literal", BudgetFloor::literal),
                                   name("young", BudgetFloor::young)};
constexpr std::array root_modes{name("counted", RootMode::counted),
                                name("conservative", RootMode::conservative),
                                name("precise", RootMode::precise)};
constexpr std::array booleans{name("on", true),     name("off", false), name("true", true),
                              name("false", false), name("yes", true),  name("no", false),
                              name("1", true),      name("0", false)};
constexpr std::array no_limit{name("none", 0), name("off", 0), name("unlimited", 0)};
constexpr std::array everything{name("all", SIZE_MAX)};
constexpr std::array automatic_or_off{name("auto", SIZE_MAX), name("off", 0), name("none", 0)};

constexpr std::array no_unit{name("", 1)};
constexpr std::array percent_units{name("%", 1), name("", 1)};
// The micro sign and the Greek mu look alike, and keyboards give either.
constexpr std::array time_units{name("ns", 1ns),        name("us", 1us), name("\xC2\xB5s", 1us),
                                name("\xCE\xBCs", 1us), name("ms", 1ms), name("s", 1s)};
constexpr auto size_units = std::to_array<Name>({{"B", 1},
                                                 {"", 1},
                                                 {"KiB", 1ULL << 10},
                                                 {"MiB", 1ULL << 20},
                                                 {"GiB", 1ULL << 30},
                                                 {"TiB", 1ULL << 40},
                                                 {"kB", 1'000},
                                                 {"MB", 1'000'000},
                                                 {"GB", 1'000'000'000},
                                                 {"TB", 1'000'000'000'000}});

constexpr ValueType on_or_off{.words = booleans};

// Clearing one of bits 16 to 46 hides live objects, as a mask given the wrong way round would.
constexpr ValueType tag_bits{.noun = "a mask of bits to clear", .mask_bits = 0xFFFF'8000'0000'FFFF};

constexpr ValueType size_or(std::span<const Name> words) {
  return {.words = words, .units = size_units, .max = SIZE_MAX, .noun = "a size"};
}

constexpr ValueType duration(std::chrono::nanoseconds min, std::chrono::nanoseconds max) {
  return {.units = time_units, .min = to_value(min), .max = to_value(max), .noun = "a time"};
}

constexpr ValueType percentage(Value min, Value max) {
  return {.units = percent_units, .min = min, .max = max, .noun = "a whole percentage"};
}

constexpr ValueType count_up_to(Value max) {
  return {.units = no_unit, .max = max, .noun = "a whole number"};
}

constexpr Key path_key(std::string_view text, OutputPath Config::* path, std::string_view if_on,
                       std::string_view noun) {
  return {
      .name = text, .type = {.words = booleans, .noun = noun}, .path = path, .default_path = if_on};
}

constexpr std::array table{
    key<&Config::collector>("collector", {.words = collectors}),
    key<&Config::safepoint>("safepoint", {.words = safepoints}),
    key<&Config::finalizers>("finalizers", {.words = finalizer_modes}),
    key<&Config::memory_limit>("memory_limit", size_or(no_limit)),
    key<&Config::stress>("stress", on_or_off),
    key<&Config::environment>("environment", on_or_off),
    key<&Config::pause_target>("pause_target", duration(1us, 10s)),
    key<&Config::memory_overhead>("memory_overhead", percentage(5, 1000)),
    key<&Config::threshold0>("threshold0", count_up_to(UINT32_MAX)),
    key<&Config::threshold1>("threshold1", count_up_to(UINT32_MAX)),
    key<&Config::threshold2>("threshold2", count_up_to(UINT32_MAX)),
    key<&Config::mark_at_start>("mark_at_start", on_or_off),
    key<&Config::mark_charge>("mark_charge", {.words = mark_charges}),
    key<&Config::budget_floor>("budget_floor", {.words = budget_floors}),
    key<&Config::retain_factor>("retain_factor", percentage(100, 10'000)),
    key<&Config::retain_floor>("retain_floor", size_or(everything)),
    key<&Config::retain_cap>("retain_cap", size_or(no_limit)),
    key<&Config::retain_half_life>("retain_half_life", duration(1ms, 24h)),
    key<&Config::retain_turnover>("retain_turnover", count_up_to(1000)),
    key<&Config::idle_threshold>("idle_threshold", percentage(1, 100)),
    key<&Config::critical_allowance>("critical_allowance", size_or(everything)),
    key<&Config::roots>("roots", {.words = root_modes}),
    key<&Config::interior_pointers>("interior_pointers", on_or_off),
    key<&Config::interior_limit>("interior_limit", size_or(everything)),
    key<&Config::unaligned_roots>("unaligned_roots", on_or_off),
    key<&Config::tag_mask>("tag_mask", tag_bits),
    key<&Config::blacklist>("blacklist", on_or_off),
    key<&Config::clear_stack>("clear_stack", on_or_off),
    key<&Config::verify>("verify", on_or_off),
    key<&Config::log_threshold>("log_threshold", duration(0ns, 24h)),
    key<&Config::timeline_threshold>("timeline_threshold", duration(0ns, 24h)),
    key<&Config::quarantine>("quarantine", size_or(automatic_or_off)),
    path_key("log", &Config::log, "stderr", "off, on, stderr, stdout or a path"),
    path_key("timeline", &Config::timeline, "cyclegc-%p.json", "off, on or a path"),
};

}  // namespace

std::span<const Key> get_keys() noexcept { return table; }

}  // namespace cyclegc::config
