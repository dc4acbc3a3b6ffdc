// The debugging tools, as a script and the command line reach them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>
#include <string>

#include "interpreter.hpp"
#include "lox/transcript.hpp"

namespace lox::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* classes =
    "class Leaf {} class Pair { init(a, b) { this.a = a; this.b = b; } }";

// What `source` prints under every collector, which must agree once addresses are left out.
std::string answer(const std::string& source) {
  std::string first;
  for (const char* options : checked_configs) {
    std::string text = transcript(classes + source, options);
    for (std::size_t at = 0; (at = text.find("0x", at)) != std::string::npos;) {
      text.replace(at, text.find_first_not_of("0123456789abcdef", at + 2) - at, "@");
    }
    if (first.empty()) first = text;
    EXPECT_EQ(text, first) << options;
  }
  return first;
}

TEST(LoxTools, APathNamesGlobalsFieldsCapturesAndClasses) {
  EXPECT_EQ(answer(R"(
    fun wrap(secret) { var shared; fun get() { return shared; } shared = secret; return get; }
    var top = Pair(nil, wrap(Pair(Leaf(), nil)));
    print gcWhyAlive(gcFind(Leaf));)"),
            "Leaf @ has no unexplained reference (count 1). The shortest path to it:"
            "   lox::Globals @, which has 1 reference that no trace() explains"
            "     top -> Pair @     b -> <fn get> @     shared -> lox::Box @"
            "     value -> Pair @     a -> Leaf @");
}

TEST(LoxTools, APathNamesAFieldThatWasAddedLaterAndABoundMethod) {
  EXPECT_THAT(answer(R"(
    class Button { click() {} }
    var top = Leaf(); top.handler = Button().click;
    print gcWhyAlive(gcFind(Button));)"),
              HasSubstr("(added) -> lox::AddedFields @     handler -> lox::BoundMethod @"
                        "     this -> Button @"));
}

TEST(LoxTools, APathFromTheStackNamesTheVariableThatIsInScope) {
  EXPECT_THAT(answer(R"(
    fun ask() { print gcWhyAlive(gcFind(Leaf)); }
    fun outer() { { var gone = 1; } var mine = Pair(Leaf(), nil); ask(); }
    outer();)"),
              HasSubstr("a -> Leaf @ The path starts in the variable mine, [line 3] in outer()"));
  EXPECT_EQ(answer("fun f(given) { print gcWhyAlive(given); } f(Leaf());"),
            "Leaf @ has 1 reference that no trace() explains (count 1). Nothing else that is held "
            "reaches it. It is in the variable given, [line 1] in f()");
  EXPECT_THAT(answer("fun f() { print gcWhyAlive(gcFind(Leaf)); } Pair(Leaf(), f());"),
              HasSubstr("It is in a temporary, [line 1] in script"));
  EXPECT_THAT(answer("print gcWhyAlive(Leaf());"), HasSubstr("It is garbage"));
}

TEST(LoxTools, ListsReferentsAndReferrers) {
  EXPECT_EQ(answer(R"(var leaf = Leaf(); print gcReferents(Pair(leaf, "text"));)"),
            "Pair.(class) -> <class Pair> Pair.a -> Leaf Pair.b -> lox::String");
  EXPECT_THAT(transcript(classes + std::string{R"(
    var leaf = Leaf(); { var pair = Pair(1, leaf); var same = leaf; print gcReferrers(leaf); })"},
                         ""),
              AllOf(HasSubstr("lox::Globals.leaf -> Leaf"), HasSubstr("Pair.b -> Leaf"),
                    HasSubstr("the variable same, [line 2] in script")));
}

TEST(LoxTools, ACensusCountsWhatLivesByClassAndGrowthIsTheDifference) {
  const std::string build = R"(
    var list;
    fun build() { for (var i = 0; i < 7; i = i + 1) { list = Pair(list, nil); var p = Pair(1, 2); p.a = p; } }
    build();)";
  EXPECT_THAT(answer(build + "print gcCensus();"), ContainsRegex(" 7 +280  Pair "));
  EXPECT_THAT(answer(build + "gcCensus(); build(); build(); print gcGrowth();"),
              AllOf(ContainsRegex(" 14 +560  Pair "), Not(HasSubstr("<class"))));
  EXPECT_THAT(answer(build + "gcGrowth(); list = nil; print gcGrowth();"),
              ContainsRegex(" -7 +-280  Pair "));
}

TEST(LoxTools, CyclesGatherWhileCollectionIsDisabled) {
  const std::string ring =
      "gcDisable(); fun ring() { var p = Pair(1, 2); p.b = p; } ring(); ring();";
  EXPECT_THAT(answer(ring + "print gcDrawCycles(); gcEnable();"),
              AllOf(StartsWith("digraph {"), HasSubstr("2 garbage cycles of 1 shape"),
                    HasSubstr(R"([label="Pair\n@"])"), HasSubstr(R"([label=" b"])")));
  EXPECT_EQ(answer(ring + "print gcCollect(); print gcFind(Pair);"), "2 nil");
}

TEST(LoxTools, DrawsANeighbourhood) {
  EXPECT_THAT(
      transcript(classes + std::string{"var top = Pair(Leaf(), 1); print gcDraw(top.a);"}, ""),
      AllOf(HasSubstr("Around Leaf"), HasSubstr(R"([label=" top"])")));
}

TEST(LoxTools, TheVerifierNamesTheFieldWhoseCountIsMissing) {
  std::ostringstream output;
  Interpreter interpreter{cyclegc::Config::parse("collector=generational"), output};
  interpreter.run(classes +
                  std::string{"var top = Pair(Leaf(), nil); top.b = top.a; print gcVerify();"});
  EXPECT_EQ(output.str(), "nil\n");

  const cyclegc::Object& leaf = [&]() -> auto& {
    const cyclegc::Object* found = nullptr;
    cyclegc::inspect::walk(interpreter.heap(), [&](cyclegc::Object& object) {
      if (type_name(object) == "lox::Instance" && use_count(object) == 3) found = &object;
    });
    return *found;
  }();
  interpreter.heap().disable();
  release(leaf);
  interpreter.run("print gcVerify();");
  retain(leaf);
  EXPECT_THAT(output.str(), HasSubstr("has a count of 1, but trace() reports 2 references to it: "
                                      "1 in lox::Instance a, 1 in lox::Instance b"));
}

TEST(LoxTools, PrintsStats) {
  EXPECT_THAT(transcript("print gcStats();", ""), HasSubstr("p99_pause"));
  EXPECT_THAT(transcript("print gcStatsJson();", ""),
              AllOf(StartsWith("{"), HasSubstr("\"p99_pause_ns\"")));
}

TEST(LoxTools, RefuseWrongArguments) {
  EXPECT_THAT(answer("gcWhyAlive(1);"), StartsWith("! Argument must be a string, function, class"));
  EXPECT_THAT(answer("gcFind(Leaf());"), StartsWith("! Argument must be a class."));
  EXPECT_THAT(answer("gcSnapshot(nil);"), StartsWith("! Argument must be a string."));
  EXPECT_THAT(answer("gcDraw();"), StartsWith("! Expected 1 arguments but got 0."));
  EXPECT_THAT(answer(R"(gcSnapshot("no/such/folder");)"), StartsWith("! cyclegc: cannot write"));
}

TEST(LoxTools, AreOrdinaryGlobals) {
  EXPECT_EQ(answer("print gcCensus; var gcCensus = 1; print gcCensus; print gcDraw == gcDraw;"),
            "<native fn> 1 true");
}

}  // namespace
}  // namespace lox::test
