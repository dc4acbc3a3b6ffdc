#include "cyclegc/config.hpp"

#include <gmock/gmock.h>
#include <array>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include "config/keys.hpp"
#include "os/environment.hpp"

namespace cyclegc {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string error_of(const auto& action) {
  try {
    (void)action();
  } catch (const ConfigError& error) {
    return error.what();
  }
  ADD_FAILURE() << "no ConfigError was thrown";
  return {};
}

std::string parse_error(const std::string& text) {
  SCOPED_TRACE(text.substr(0, 80));
  return error_of([&] { return Config::parse(text); });
}

TEST(ConfigText, EachKeySetsItsOwnField) {
  const Config expected{.collector = CollectorKind::incremental,
                        .safepoint = SafepointMode::manual,
                        .finalizers = FinalizerMode::deferred,
                        .memory_limit = 64 << 20,
                        .pause_target = 2ms,
                        .memory_overhead = 25,
                        .threshold0 = 700,
                        .threshold1 = 3,
                        .threshold2 = 4,
                        .mark_charge = MarkCharge::once,
                        .budget_floor = BudgetFloor::young};
  EXPECT_EQ(Config::parse("collector=incremental,safepoint=manual,finalizers=deferred,"
                          "memory_limit=64MiB,pause_target=2ms,memory_overhead=25%,threshold0=700,"
                          "threshold1=3,threshold2=4,mark_charge=once,budget_floor=young"),
            expected);
  EXPECT_EQ(Config::parse("stress=on"), Config{.stress = true});
  EXPECT_EQ(Config::parse("environment=off"), Config{.environment = false});
  EXPECT_EQ(Config::parse("mark_at_start=off"), Config{.mark_at_start = false});
  EXPECT_EQ(Config::parse("roots=precise"), Config{.roots = RootMode::precise});
  EXPECT_EQ(Config::parse("interior_pointers=off"), Config{.interior_pointers = false});
  EXPECT_EQ(Config::parse("unaligned_roots=on"), Config{.unaligned_roots = true});
  EXPECT_EQ(Config::parse("blacklist=off"), Config{.blacklist = false});
  EXPECT_EQ(Config::parse("clear_stack=off"), Config{.clear_stack = false});
  EXPECT_EQ(Config::parse("verify=on"), Config{.verify = true});
}

TEST(ConfigText, NoSettingsGiveTheDefaults) {
  for (const char* text : {"", " \t", "\n\r\n", ",,", "# stress=on, stress=on", "\xEF\xBB\xBF"}) {
    EXPECT_EQ(Config::parse(text), Config{}) << text;
  }
}

TEST(ConfigText, LayoutDoesNotMatter) {
  const Config expected{.collector = CollectorKind::generational, .stress = true};
  for (const char* text : {
           "collector=generational,stress=on",
           " collector = generational ,\tstress\t=\ton , ",
           "COLLECTOR=Generational,Stress=ON",
           "collector=generational\n\n\nstress=on\n",
           "collector=generational,\r\nstress=on\r\n",
           "# old Mac line ends\rcollector=generational\rstress=on",
           "\xEF\xBB\xBF# saved by Notepad\r\ncollector=generational\r\nstress=on",
           "collector=generational  # not a=b, c\nstress=on#",
           "collector = \"generational\"\nstress = 'on'",
           "stress=on,collector=generational,stress=true",
       }) {
    EXPECT_EQ(Config::parse(text), expected) << text;
  }
}

TEST(ConfigText, WithKeepsWhatTheTextDoesNotSet) {
  const Config base{.stress = true, .threshold0 = 5};
  EXPECT_EQ(base.with("threshold0=6"), (Config{.stress = true, .threshold0 = 6}));
}

TEST(ConfigValue, Sizes) {
  const std::pair<std::string, std::uint64_t> cases[] = {{"4096", 4096},
                                                         {"4096B", 4096},
                                                         {"2KiB", 2048},
                                                         {"64MiB", 67'108'864},
                                                         {"64 mib", 67'108'864},
                                                         {"64MB", 64'000'000},
                                                         {"1.5GiB", 1'610'612'736},
                                                         {".5kB", 500},
                                                         {"0.1KiB", 103},
                                                         {"2GB", 2'000'000'000},
                                                         {"1TiB", 1'099'511'627'776},
                                                         {"0.000000001kB", 1},
                                                         {"none", 0},
                                                         {"Unlimited", 0},
                                                         {"0", 0},
                                                         {"18446744073709551615", SIZE_MAX}};
  for (const auto& [text, bytes] : cases) {
    EXPECT_EQ(Config::parse("memory_limit=" + text).memory_limit, bytes) << text;
  }
}

TEST(ConfigValue, Times) {
  const std::pair<std::string, std::chrono::nanoseconds> cases[] = {{"1000ns", 1us},
                                                                    {"250us", 250us},
                                                                    {"250\xC2\xB5s", 250us},
                                                                    {"250 \xCE\xBCs", 250us},
                                                                    {"1MS", 1ms},
                                                                    {"0.29ms", 290us},
                                                                    {"10s", 10s}};
  for (const auto& [text, time] : cases) {
    EXPECT_EQ(Config::parse("pause_target=" + text).pause_target, time) << text;
  }
}

TEST(ConfigValue, PercentagesAndSwitches) {
  for (const std::string text : {"75", "75%", "75 %", "075"}) {
    EXPECT_EQ(Config::parse("memory_overhead=" + text).memory_overhead, 75U) << text;
  }
  for (const std::string text : {"on", "TRUE", "yes", "1"}) {
    EXPECT_TRUE(Config::parse("stress=" + text).stress) << text;
  }
  for (const std::string text : {"off", "False", "no", "0"}) {
    EXPECT_FALSE(Config::parse("mark_at_start=" + text).mark_at_start) << text;
  }
}

TEST(ConfigValue, Masks) {
  EXPECT_EQ(Config::parse("tag_mask=15").tag_mask, 15U);
  EXPECT_EQ(Config::parse("tag_mask=0XFFFF00000000000f").tag_mask, 0xFFFF'0000'0000'000FU);
  for (const std::string text : {"", "0x", "ff", "-1", "0x-1", "7 bits", "0xFG"}) {
    EXPECT_THAT(parse_error("tag_mask=" + text), HasSubstr("is not valid"));
  }
  for (const std::string text : {"0x0000FFFFFFFFFFFF", "0x10000000000000000"}) {
    EXPECT_THAT(parse_error("tag_mask=" + text), HasSubstr("out of range; expected a mask"));
  }
  EXPECT_THROW((void)Config{.tag_mask = ~std::uint64_t{7}}.resolved(), ConfigError);
}

TEST(ConfigValue, PathsKeepTheirCharacters) {
  const std::pair<std::string, std::string> cases[] = {
      {"/My Logs/GC.log  # here", "/My Logs/GC.log"},
      {R"(C:\Temp\it's.log)", R"(C:\Temp\it's.log)"},
      {R"("a, b#c=d.log"# here)", "a, b#c=d.log"},
      {R"( '"a",b' ,stress=off)", R"("a",b)"},
      {"\xC3\x89t\xC3\xA9.log", "\xC3\x89t\xC3\xA9.log"},
      {"./off", "./off"},
      {"pauses", "pauses"},
      {"ON", "stderr"},
      {"StdOut", "stdout"},
      {"Off", ""},
      {"", ""}};
  for (const auto& [text, path] : cases) {
    const Config config = Config::parse("LOG=" + text);
    EXPECT_EQ(config, Config{.log = path}) << text;
    EXPECT_EQ(Config{.log = "other"}.with(config.to_string()), config) << text;
  }
  EXPECT_EQ(Config::parse("timeline=on"), Config{.timeline = "cyclegc-%p.json"});
}

TEST(ConfigValue, PathsSetInCodeFollowTheSameRules) {
  static constexpr Config constant{.log = "on", .timeline = "off"};
  EXPECT_EQ(constant.resolved(), Config{.log = "stderr"});
  EXPECT_THAT(error_of([] { return Config{.log = "a\nb"}.resolved(); }), HasSubstr("control"));
  EXPECT_THAT(error_of([] { return Config{.log = "a", .timeline = "a"}.resolved(); }),
              HasSubstr("name one file"));
  EXPECT_THAT(error_of([] { return Config{.log = std::string(1024, 'a')}; }), HasSubstr("longer"));
}

TEST(ConfigError, UnknownKeyGetsTheNearestAndAllOthers) {
  const std::string message = parse_error("colector=bounded");
  EXPECT_THAT(message,
              StartsWith(R"(cyclegc config: unknown key "colector" (did you mean collector?); )"));
  for (const config::Key& key : config::get_keys()) EXPECT_THAT(message, HasSubstr(key.name));
}

TEST(ConfigError, BadChoiceGetsTheNearestAndAllOthers) {
  EXPECT_EQ(parse_error("collector=generatoinal"),
            R"(cyclegc config: "generatoinal" for collector is not valid )"
            "(did you mean generational?); expected generational, incremental or bounded");
}

TEST(ConfigError, NamesTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"memory-limit=1MiB", "did you mean memory_limit?"},
      {"limit=1MiB", "did you mean memory_limit?"},
      {"PauseTarget=1ms", "did you mean pause_target?"},
      {"collector=inc", "did you mean incremental?"},
      {"stress=ture", "did you mean true?"},
      {"stress=2", "expected on or off"},
      {"stress=", R"("" for stress is not valid)"},
      {"collector=1", R"("1" for collector is not valid)"},
      {"memory_limit=nnoe", "did you mean none?"},
      {"memory_limit=64M", "is ambiguous (did you mean 64MiB or 64MB?)"},
      {"memory_limit=64MiBs", "is not valid (did you mean 64MiB?)"},
      {"memory_limit=-1", "expected none or a size, in B, KiB, MiB, GiB, TiB, kB, MB, GB or TB"},
      {"memory_limit=1.2.3MiB", "is not valid"},
      {"memory_limit=.MiB", "is not valid"},
      {"memory_limit=1.5", "cannot have a decimal point"},
      {"pause_target=100", "is ambiguous (did you mean 100ns, 100us, 100ms or 100s?)"},
      {"pause_target=5msec", "did you mean 5ms?"},
      {"pause_target=1,5ms", "1.5 for 1,5"},
      {"threshold0=2,000", "write 2000 for 2,000"},
      {"threshold0=2.000", "cannot have a decimal point"},
      {"threshold0=2 000", "expected a whole number from 0 to 4294967295"},
      {"threshold0=1e3", R"("1e3" for threshold0 is not valid)"},
      {"stress", R"(expected key=value, found "stress")"},
      {"stress: on", R"(expected key=value, found "stress: on")"},
      {"=on", R"(expected key=value, found "=on")"},
      {"stress=on threshold0=1", "separate settings with commas or lines"},
      {"stress=on;threshold0=1", "separate settings with commas or lines"},
      {"stress=on,STRESS=off", "stress is set twice, to on and to off"},
      {"stress=\"on # or off", "lacks its closing quote"},
      {"stress='on' log=on", "follows a closing quote"},
      {"timelin=on", "did you mean timeline?"},
      {"log=a.log,log=A.log", "log is set twice, to a.log and to A.log"},
      {"log=run#1.log", "put the path in quotes"},
      {"log=a.log stress=on", "separate settings with commas or lines"},
      {"log=~/gc.log", "only a shell expands"},
      {"log=of", "did you mean off?"},
      {"log=stdrr", "did you mean stderr?"},
      {"timeline=On.", "did you mean on?"},
      {"stress\u00A0=on", R"("stress\u{a0}" (did you mean stress?))"},
      {"log=gc.log ; why", "a comment begins with #"},
      {"log=a\tb", "contains a control character"},
      {"log=" + std::string(1024, 'a'), "is longer than 1023 bytes"},
      {"timeline=stderr", "is not a file; expected off, on or a path"},
      {"stress=\xD0\xBEn\x1B", R"(n\u{1b}" for stress)"},
      {"\xFF\xFEs\0t\0"s, R"(found "\x{ff}\x{fe}s\u{0}t\u{0}")"},
      {"log=a\0b"s, "contains a control character"}};
  for (const auto& [text, cause] : cases) EXPECT_THAT(parse_error(text), HasSubstr(cause));
}

TEST(ConfigError, SuggestsNothingFarFetched) {
  EXPECT_THAT(parse_error("xyzzy=1"), Not(HasSubstr("did you mean")));
  EXPECT_THAT(parse_error("collector=copying"), Not(HasSubstr("did you mean")));
}

TEST(ConfigError, RangesIncludeTheirEndsAndNothingWraps) {
  EXPECT_NO_THROW((void)Config::parse("pause_target=1us,memory_overhead=5,threshold0=0"));
  EXPECT_NO_THROW(
      (void)Config::parse("pause_target=10s,memory_overhead=1000,threshold0=4294967295"));
  for (const char* text :
       {"pause_target=999ns", "pause_target=10.000000001s", "pause_target=18446744074s",
        "memory_overhead=4", "memory_overhead=1001%", "threshold0=4294967296",
        "memory_limit=18446744073709551616", "memory_limit=16777216TiB",
        "memory_limit=18446744.1TB"}) {
    EXPECT_THAT(parse_error(text), HasSubstr("is out of range"));
  }
}

TEST(ConfigError, LongInputGetsAShortMessage) {
  const std::string digits(500'000, '9');
  for (const std::string& text : {digits, digits + "=1", "memory_limit=" + digits,
                                  "pause_target=" + digits, "collector=" + digits}) {
    EXPECT_LT(parse_error(text).size(), 600U);
  }
  EXPECT_THAT(parse_error(std::string(2'000'000, ' ')), HasSubstr("too long for a config"));
}

TEST(ConfigError, CountsLinesWhateverEndsThem) {
  EXPECT_THAT(parse_error("# one\r\n\nstress=on\rbad=1"), StartsWith("cyclegc config:4: "));
}

TEST(ConfigError, FieldsSetInCodeAreCheckedToo) {
  const auto resolve_error = [](const Config& config) {
    return error_of([&] { return config.resolved(); });
  };
  EXPECT_EQ(resolve_error({.pause_target = -5ns}),
            R"(cyclegc config: "-5ns" for pause_target is out of range; )"
            "expected a time from 1us to 10s, in ns, us, ms or s");
  EXPECT_THAT(resolve_error({.memory_overhead = 0}), HasSubstr(R"("0%" for memory_overhead)"));
  EXPECT_THAT(resolve_error({.collector = CollectorKind{9}}), HasSubstr(R"("9" for collector)"));
}

class ConfigFile : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path); }

  [[nodiscard]] Config load(const std::string& text) const {
    std::ofstream{path, std::ios::binary} << text;
    return Config::load(path);
  }

  std::string path = testing::TempDir() + "cyclegc-" + std::to_string(getpid()) + ".conf";
};

TEST_F(ConfigFile, IsReadLikeText) {
  EXPECT_EQ(load("\xEF\xBB\xBF# tuning\r\nthreshold0 = 7\r\n"), Config{.threshold0 = 7});
  EXPECT_EQ(load(""), Config{});
}

TEST_F(ConfigFile, ErrorsNameTheFileAndLine) {
  EXPECT_THAT(error_of([&] { return load("stress=on\n\nstres=off\n"); }),
              StartsWith(path + ":3: unknown key"));
}

TEST_F(ConfigFile, AnUnreadableOneSaysWhy) {
  const auto load_error = [&] { return error_of([&] { return Config::load(path); }); };
  EXPECT_THAT(load_error(), AllOf(StartsWith(path), EndsWith("No such file or directory")));
  std::filesystem::create_directory(path);
  const auto on_posix_or_windows =
      testing::AnyOf(EndsWith("Is a directory"), EndsWith("Permission denied"));
  EXPECT_THAT(load_error(), AllOf(StartsWith(path), on_posix_or_windows));
}

TEST_F(ConfigFile, AHugeOneIsRefusedRatherThanCutShort) {
  EXPECT_THAT(error_of([&] { return load(std::string(2'000'000, '\n').append("stress=on")); }),
              HasSubstr("too long for a config"));
}

class ConfigEnvironment : public testing::Test {
 protected:
  void TearDown() override { set_options(""); }
  static void set_options(const char* text) { detail::os::set_variable("CYCLEGC_OPTIONS", text); }
};

TEST_F(ConfigEnvironment, OverridesOnlyTheKeysItNames) {
  const Config program = Config::parse("threshold0=1,threshold1=2");
  EXPECT_EQ(program.resolved(), program);
  set_options("threshold1=3,threshold2=4");
  EXPECT_EQ(program.resolved(), (Config{.threshold0 = 1, .threshold1 = 3, .threshold2 = 4}));
  EXPECT_EQ(Config::parse(""), Config{}) << "only resolved() reads the variable";
}

TEST_F(ConfigEnvironment, IsNotEvenReadWhenOff) {
  set_options("environment=on,nonsense");
  const Config program{.environment = false};
  EXPECT_EQ(program.resolved(), program);
}

TEST_F(ConfigEnvironment, ErrorsNameTheVariable) {
  set_options("colector=bounded");
  EXPECT_THAT(error_of([] { return Config{}.resolved(); }),
              StartsWith("CYCLEGC_OPTIONS: unknown key"));
}

TEST_F(ConfigEnvironment, CannotHideABadField) {
  set_options("memory_overhead=50");
  EXPECT_THROW((void)Config{.memory_overhead = 0}.resolved(), ConfigError);
}

TEST_F(ConfigEnvironment, CannotWeakenMemorySafety) {
  const std::array<const char*, 3> cases[] = {
      {"roots=conservative", "roots=counted", "roots from conservative to counted"},
      {"roots=conservative", "roots=precise", "roots from conservative to precise"},
      {"roots=precise", "roots=counted", "roots from precise to counted"},
      {"roots=precise", "interior_pointers=off", "interior_pointers from on to off"},
      {"roots=precise", "interior_limit=99KiB", "interior_limit from 100KiB to 99KiB"},
      {"roots=precise,unaligned_roots=on", "unaligned_roots=off", "unaligned_roots from on to off"},
      {"roots=precise,tag_mask=7", "tag_mask=3", "tag_mask from 0x7 to 0x3"},
      {"roots=precise,tag_mask=7", "tag_mask=0xff", "tag_mask from 0x7 to 0xff"},
      {"safepoint=manual", "safepoint=allocation", "safepoint from manual to allocation"},
      {"finalizers=deferred", "finalizers=prompt", "finalizers from deferred to prompt"}};
  for (const auto& [program, options, change] : cases) {
    set_options(options);
    EXPECT_THAT(error_of([&] { return Config::parse(program).resolved(); }),
                StartsWith("CYCLEGC_OPTIONS: cannot change "s + change + ", because"));
  }
}

TEST_F(ConfigEnvironment, MayRepeatOrStrengthenASafetyKey) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "roots=conservative,interior_pointers=off,tag_mask=7"},
      {"", "safepoint=manual,finalizers=deferred"},
      {"roots=precise", "roots=conservative,interior_limit=all,unaligned_roots=on"},
      {"roots=precise,interior_pointers=off", "interior_pointers=on,interior_limit=64KiB"},
      {"roots=precise,tag_mask=7,safepoint=manual", "roots=precise,tag_mask=7,safepoint=manual"},
      {"roots=conservative", "blacklist=off,clear_stack=off,collector=incremental,stress=on"}};
  for (const auto& [program, options] : cases) {
    set_options(options);
    EXPECT_EQ(Config::parse(program).resolved(), Config::parse(program).with(options)) << options;
  }
}

// A word, or a number of any magnitude, often round in one of its units.
config::Value random_value(const config::ValueType& type, std::mt19937_64& random) {
  if (type.mask_bits != 0) return random() & type.mask_bits;
  if (type.units.empty() || (!type.words.empty() && random() % 4 == 0)) {
    return type.words[random() % type.words.size()].value;
  }
  const config::Value magnitude = random() % 64;
  const config::Value value = std::clamp(random() >> magnitude, type.min, type.max);
  return std::max(type.min, value - value % type.units[random() % type.units.size()].value);
}

Config random_config(std::mt19937_64& random) {
  Config config;
  for (const config::Key& key : config::get_keys()) {
    if (key.path == nullptr) key.set(config, random_value(key.type, random));
  }
  return config;
}

TEST(ConfigPrinting, UsesTheLargestExactUnit) {
  EXPECT_THAT(Config::parse("memory_limit=1.5GiB,pause_target=1000us").to_string(),
              AllOf(HasSubstr(",memory_limit=1536MiB,"), HasSubstr(",pause_target=1ms,")));
  EXPECT_THAT(Config{}.to_string(), StartsWith("collector=bounded,safepoint=allocation,"));
}

TEST(ConfigPrinting, RoundTripsOverAnyOtherConfig) {
  std::mt19937_64 random{1};
  for (int round = 0; round < 1000; ++round) {
    const Config config = random_config(random);
    ASSERT_EQ(random_config(random).with(config.to_string()), config) << config.to_string();
  }
}

TEST(ConfigPrinting, DamagedTextIsRefusedOrGivesAValidConfig) {
  std::mt19937_64 random{2};
  constexpr std::string_view damage = "=,#.\"' \r\n-09Ms%\xFF";
  int refused = 0;
  constexpr int rounds = 2000;
  for (int round = 0; round < rounds; ++round) {
    std::string text = random_config(random).to_string();
    const char character = damage[random() % damage.size()];
    const std::size_t erased = random() % 3;
    text.replace(random() % text.size(), erased, 1, character);
    Config config;
    try {
      config = Config::parse(text);
    } catch (const ConfigError&) {
      ++refused;
    }
    ASSERT_EQ(Config::parse(config.resolved().to_string()), config) << text;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, rounds);
}

struct AnyField {
  template <typename Field>
  operator Field() const;  // NOLINT(google-explicit-constructor): it must convert implicitly
};

template <typename... Fields>
constexpr std::size_t count_fields() {
  if constexpr (requires { Config{Fields{}..., AnyField{}}; }) {
    return count_fields<Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

TEST(ConfigKeys, EveryFieldHasOne) { EXPECT_EQ(config::get_keys().size(), count_fields()); }

TEST(ConfigKeys, TheManualListsEachWithItsDefaultAndValues) {
  std::stringstream manual;
  manual << std::ifstream{CYCLEGC_SOURCE_DIR "/docs/config.md"}.rdbuf();
  for (const config::Key& key : config::get_keys()) {
    std::ostringstream row;
    row << "| `" << key.name << "` | " << key.format_field(Config{}) << " | "
        << key.describe_values() << " |";
    EXPECT_TRUE(manual.str().find(row.str()) != std::string::npos)
        << "docs/config.md lacks the row " << row.str();
  }
}

}  // namespace
}  // namespace cyclegc
