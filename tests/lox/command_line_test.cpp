#include "command_line.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

namespace lox {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class LoxCommandLine : public testing::Test {
 protected:
  void TearDown() override {
    std::filesystem::remove(path);
    static char no_options[] = "CYCLEGC_OPTIONS=";
    putenv(no_options);
  }

  int run(const std::vector<std::string_view>& arguments) {
    output.str("");
    errors.str("");
    return static_cast<int>(run_command_line(arguments, {input, output, errors}));
  }

  int run_script(const std::string& source, std::vector<std::string_view> arguments = {}) {
    std::ofstream{path} << source;
    arguments.emplace_back(path);
    return run(arguments);
  }

  std::string take_result() const {
    std::ostringstream text;
    text << std::ifstream{result}.rdbuf();
    std::filesystem::remove(result);
    return text.str();
  }

  std::string path =
      std::string{testing::UnitTest::GetInstance()->current_test_info()->name()} + ".lox";
  std::string result = path + ".out";
  std::istringstream input;
  std::ostringstream output;
  std::ostringstream errors;
};

TEST_F(LoxCommandLine, TheStatusSaysHowAScriptEnded) {
  EXPECT_EQ(run_script(""), 0);
  EXPECT_EQ(run_script("print 1;"), 0);
  EXPECT_EQ(output.str() + errors.str(), "1\n");
  EXPECT_EQ(run_script("print;"), 65);
  EXPECT_EQ(errors.str(), "[line 1] Error at ';': Expect expression.\n");
  EXPECT_EQ(run_script("print 1; x;"), 70);
  EXPECT_EQ(output.str(), "1\n");
  EXPECT_EQ(errors.str(), "Undefined variable 'x'.\n[line 1] in script\n");
}

TEST_F(LoxCommandLine, ThePromptKeepsItsGlobalsThroughErrors) {
  input.str("var n = 1; fun f() { n = n + 1; return -f; }\nprint (;\nf();\nprint n;");
  EXPECT_EQ(run({}), 0);
  EXPECT_EQ(output.str(), "> > > > 2\n> \n");
  EXPECT_THAT(errors.str(), HasSubstr("Expect expression.\nOperand must be a number.\n"));
}

TEST_F(LoxCommandLine, GcOverridesTheEnvironment) {
  static char options[] = "CYCLEGC_OPTIONS=memory_limit=16";
  putenv(options);
  EXPECT_EQ(run_script("print 1;"), 70);
  EXPECT_EQ(errors.str(), "Out of memory.\n");
  EXPECT_EQ(run_script("print 1;", {"--gc", "stress=on"}), 70);
  EXPECT_EQ(run_script("print 1;", {"--gc", "memory_limit=1MiB"}), 0);
  EXPECT_EQ(run_script("print 1;", {"--gc=memory_limit=1MiB"}), 0);
}

TEST_F(LoxCommandLine, StatsGoToStandardError) {
  EXPECT_EQ(run_script("class K {} for (var i = 0; i < 5000; i = i + 1) K();", {"--gc-stats"}), 0);
  EXPECT_EQ(output.str(), "");
  EXPECT_THAT(errors.str(), testing::ContainsRegex("allocated_objects +50"));
  EXPECT_EQ(run_script("", {"--gc-stats=json"}), 0);
  EXPECT_THAT(errors.str(), testing::AllOf(StartsWith("{"), testing::EndsWith("}\n")));
  EXPECT_EQ(run_script("", {"--gc-stats=xml"}), 64);
}

TEST_F(LoxCommandLine, TheCensusComesEvenAfterAnError) {
  EXPECT_EQ(run_script("class Hog {} var l; while (true) { var h = Hog(); h.next = l; l = h; }",
                       {"--gc", "memory_limit=64KiB", "--gc-census"}),
            70);
  // GoogleTest's own patterns have no character classes on Windows.
  const std::regex census{"Out of memory[\\s\\S]*type\n +[0-9]+ +[0-9]+  Hog\n"};
  EXPECT_TRUE(std::regex_search(errors.str(), census)) << errors.str();
}

TEST_F(LoxCommandLine, ASnapshotHasTheNamesOfClassesFieldsAndGlobals) {
  const std::string source = "class Bag { init() { this.inner = this; } } var outer = Bag();";
  const auto has_names =
      testing::AllOf(HasSubstr("\"Bag\""), HasSubstr("\"inner\""), HasSubstr("\"outer\""));
  EXPECT_EQ(run_script(source, {"--gc-snapshot", result}), 0);
  EXPECT_THAT(take_result(), has_names);
  EXPECT_EQ(run_script(source + "gcSnapshot(\"" + result + "\");"), 0);
  EXPECT_THAT(take_result(), has_names);
  EXPECT_EQ(run_script("", {"--gc-snapshot=no/such/folder"}), 74);
  EXPECT_THAT(errors.str(), HasSubstr("no/such/folder"));
  EXPECT_EQ(run({"--gc-snapshot"}), 64);
}

TEST_F(LoxCommandLine, GcTurnsOnTheLogTheTimelineAndStress) {
  const std::string source = "class K {} K(); gcCollect();";
  const auto logged_pauses = [&](const std::string& more) {
    EXPECT_EQ(run_script(source, {"--gc", "log=./" + result + more}), 0);
    const std::string log = take_result();
    EXPECT_THAT(log, HasSubstr("reason=manual"));
    return std::ranges::count(log, '\n');
  };
  EXPECT_GT(logged_pauses(",stress=on,verify=on"), logged_pauses("") + 3);
  EXPECT_EQ(run_script(source, {"--gc", "timeline=./" + result}), 0);
  EXPECT_THAT(take_result(), HasSubstr("live_bytes"));
}

TEST_F(LoxCommandLine, MistakesAreNamed) {
  EXPECT_EQ(run({"--help"}), 0);
  EXPECT_THAT(output.str(), StartsWith("usage: lox"));
  EXPECT_EQ(run({"--gc"}), 64);
  EXPECT_EQ(run({"--gc", "collector=magic"}), 64);
  EXPECT_THAT(errors.str(), HasSubstr("magic"));
  EXPECT_EQ(run({"--fast"}), 64);
  EXPECT_EQ(run({"one.lox", "two.lox"}), 64);
  EXPECT_THAT(errors.str(), HasSubstr("two.lox"));
  EXPECT_EQ(run({"missing.lox"}), 74);
  EXPECT_THAT(errors.str(), StartsWith("lox: cannot read 'missing.lox': No such file"));
  EXPECT_EQ(run({"."}), 74);
  output.setstate(std::ios::badbit);
  EXPECT_EQ(run_script("print 1;"), 74);
}

}  // namespace
}  // namespace lox
