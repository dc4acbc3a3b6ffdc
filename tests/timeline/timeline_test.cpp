// The log, the timeline and the printed stats, as a JSON parser that is not ours reads them.

#include <cyclegc/cyclegc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#include "os/environment.hpp"
#include "schedule/pause_histogram.hpp"
#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::SizeIs;
using testing::ThrowsMessage;

/// Runs a test in an empty working directory.
class ScratchDirectory {
 public:
  ScratchDirectory() {
    std::filesystem::create_directory(path_);
    std::filesystem::current_path(path_);
  }
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
    std::filesystem::remove_all(path_, ignored);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::filesystem::path path_ = testing::TempDir() + "cyclegc-" + std::to_string(getpid());
};

constexpr std::string_view both = "log=gc.log, timeline=gc.json";

std::vector<std::string> lines_of(const std::string& path = "gc.log") {
  std::vector<std::string> lines;
  std::ifstream file{path};
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

/// The events for which `keep` is true.
std::vector<json> events(const std::function<bool(const json&)>& keep,
                         const std::string& path = "gc.json") {
  std::vector<json> all = json::parse(std::ifstream{path});
  std::erase_if(all, std::not_fn(keep));
  return all;
}

bool is_span(const json& event) { return event.at("ph") == "X"; }
bool is_pause(const json& event) { return is_span(event) && event.contains("args"); }
bool is_phase_edge(const json& event) { return event.contains("id"); }

std::int64_t nanoseconds(const json& microseconds) {
  return std::llround(microseconds.get<double>() * 1000);
}

std::set<std::string> values_of(const char* key, const std::vector<json>& some) {
  std::set<std::string> values;
  for (const json& event : some) {
    values.insert(event.at(key).is_string() ? event.at(key).get<std::string>() : event[key].dump());
  }
  return values;
}

/// Enough work for several pauses of each kind, with a ring that only a survey can prove dead.
void churn(Heap& heap) {
  make_ring(heap, 20'000);
  litter(heap, 5'000);
  settle(heap);
  heap.collect();
}

/// Runs `work` in a forked child, which then is killed, and gives the child's id.
pid_t crash_after(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    work();
    static_cast<void>(std::raise(SIGKILL));
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  return child;
}

CYCLEGC_CALM_SUITE(Recording);

TEST_P(Recording, SaysWhatTheObserverIsTold) {
  const ScratchDirectory directory;
  StrictHeap recorded{config(both)};
  std::vector<PauseEvent> told;
  recorded.on_pause([&](const PauseEvent& event) { told.push_back(event); });
  churn(recorded);

  const std::vector<json> pauses = events(is_pause);
  const std::vector<std::string> lines = lines_of();
  ASSERT_GT(told.size(), 5);
  ASSERT_THAT(pauses, SizeIs(told.size()));
  ASSERT_THAT(lines, SizeIs(told.size()));
  for (std::size_t index = 0; index != told.size(); ++index) {
    const PauseEvent& event = told[index];
    const json& fields = pauses[index].at("args");
    EXPECT_EQ(pauses[index].at("name").get<std::string>(), to_string(event.kind));
    EXPECT_EQ(nanoseconds(pauses[index].at("dur")), event.duration.count());
    EXPECT_EQ(fields.at("reason").get<std::string>(), to_string(event.reason));
    EXPECT_EQ(fields.at("budget").get<std::int64_t>(), event.budget);
    EXPECT_EQ(fields.at("freed").get<std::uint64_t>(), event.freed);
    EXPECT_THAT(lines[index], HasSubstr(std::string{" kind="}.append(to_string(event.kind))));
    EXPECT_THAT(lines[index], HasSubstr(" work=" + std::to_string(event.work) + " "));
  }
  EXPECT_THAT(lines.back(), HasSubstr("->0 committed_bytes="));
  const json size = events([](const json& event) { return event.at("ph") == "C"; }).back();
  EXPECT_EQ(size.at("args").at("committed_bytes").get<std::size_t>(),
            recorded.stats().committed_bytes);
}

TEST_P(Recording, DoesNotChangeTheCollectorsWork) {
  const ScratchDirectory directory;
  StrictHeap recorded{config(both)};
  churn(recorded);
  churn(heap);
  EXPECT_EQ(recorded.stats().work, heap.stats().work);
  EXPECT_EQ(recorded.stats().collections, heap.stats().collections);
}

// A viewer drops a span that overlaps another on its track in part.
TEST_P(Recording, SpansNest) {
  const ScratchDirectory directory;
  {
    StrictHeap recorded{config(both)};
    churn(recorded);
  }
  const std::vector<json> spans = events(is_span);
  std::map<int, std::vector<std::int64_t>> open_ends;
  for (const json& span : spans) {
    // As doubles, times long after the machine started are a few nanoseconds out.
    const std::int64_t start = nanoseconds(span.at("ts")) + 8;
    const std::int64_t end = nanoseconds(span.at("ts")) + nanoseconds(span.at("dur"));
    std::vector<std::int64_t>& ends = open_ends[span.at("tid")];
    while (!ends.empty() && ends.back() <= start) ends.pop_back();
    ASSERT_TRUE(ends.empty() || (!is_pause(span) && end <= ends.back() + 8)) << span.dump();
    ends.push_back(end);
  }
  EXPECT_THAT(values_of("name", spans), IsSupersetOf({"trial", "teardown", "full"}));
  if (GetParam().collector != "bounded") return;
  EXPECT_THAT(open_ends, SizeIs(2));
  EXPECT_THAT(values_of("name", spans), IsSupersetOf({"survey_mark", "survey_teardown"}));
}

void dawdle() { std::this_thread::sleep_for(40ms); }

struct SlowTrace : Node {
  bool slow = true;
  void trace(auto& visit) {
    if (std::exchange(slow, false)) dawdle();
    Node::trace(visit);
  }
};
struct SlowDestructor : Node {
  ~SlowDestructor() { dawdle(); }
};
struct SlowFinalizer : Node {
  // What runs in the middle of it must not take the blame for the rest.
  void finalize() {
    other = nullptr;
    dawdle();
  }
};
struct DropsSlowObject : Node {
  void finalize() { other = nullptr; }
};
struct SlowCallback {
  void operator()() const { dawdle(); }
};

/// Collects a cycle with a `T` among many other objects, and gives the last line of the log.
template <class T, class Held = Leaf>
std::string explain_cycle_with(const Config& config) {
  StrictHeap heap{config};
  heap.disable();
  litter(heap, 50);
  {
    const Ref<Node> ring = make_ring(heap, 50);
    Ref<T> member = heap.make<T>();
    member->other = heap.make<Held>();
    member->next = std::exchange(ring->next, member);
  }
  litter(heap, 50);
  heap.collect();
  return lines_of().back();
}

auto blames(const std::string& role, const std::string& type) {
  return testing::ContainsRegex(" slowest=" + role + " slowest_type=\"[^\"]*" + type);
}

TEST_P(Recording, NamesTheSlowestOfTheHostsFunctions) {
  const ScratchDirectory directory;
  EXPECT_THAT(explain_cycle_with<SlowTrace>(config(both)), blames("trace", "SlowTrace"));
  EXPECT_THAT(explain_cycle_with<SlowDestructor>(config(both)),
              blames("destructor", "SlowDestructor"));
  EXPECT_THAT(explain_cycle_with<SlowFinalizer>(config(both)),
              blames("finalizer", "SlowFinalizer"));
  EXPECT_THAT((explain_cycle_with<DropsSlowObject, SlowDestructor>(config(both))),
              blames("destructor", "SlowDestructor"));

  StrictHeap recorded{config(both)};
  const Weak<Node> weak{make_ring(recorded), SlowCallback{}};
  recorded.collect();
  EXPECT_THAT(lines_of().back(), blames("callback", "SlowCallback"));
}

TEST(Recorder, AnOverrunKeepsWhyThePauseRan) {
  struct Hoard : Object {
    std::vector<Ref<Leaf>> leaves;
  };
  const ScratchDirectory directory;
  StrictHeap heap{Config::parse(both).with("pause_target=10us")};
  Ref<Hoard> hoard = heap.make<Hoard>();
  for (int made = 0; made != 5000; ++made) hoard->leaves.push_back(heap.make<Leaf>());
  hoard = nullptr;
  EXPECT_THAT(lines_of().back(),
              testing::ContainsRegex("reason=large_destructor request=trigger culprit=.*Hoard"));
  settle(heap);
}

TEST(Recorder, ThresholdsLeaveOutShortPauses) {
  const ScratchDirectory directory;
  StrictHeap heap{Config::parse(both).with("log_threshold=3600s, timeline_threshold=3600s")};
  churn(heap);
  EXPECT_THAT(lines_of(), SizeIs(0));
  EXPECT_THAT(events(is_pause), SizeIs(0));
  EXPECT_THAT(values_of("ph", events(std::not_fn(is_span))), Contains("C"));
}

TEST(Recorder, PhasesNeedNotNest) {
  const ScratchDirectory directory;
  StrictHeap heap{Config::parse(both)};
  auto first = std::make_unique<PhaseScope>(heap, "first");
  {
    const PhaseScope second{heap, "second"};
    first.reset();
    heap.collect();
  }
  heap.collect();
  EXPECT_THAT(lines_of(), ElementsAre(HasSubstr(R"(phase="second")"), Not(HasSubstr("phase="))));
  const std::vector<json> edges = events(is_phase_edge);
  ASSERT_THAT(edges, SizeIs(4));
  EXPECT_THAT(values_of("id", edges), SizeIs(2));
  EXPECT_THAT(values_of("id", {edges[0], edges[2]}), SizeIs(1));
  EXPECT_THAT(values_of("ph", {edges[2], edges[3]}), ElementsAre("e"));
}

TEST(Recorder, NamesStayTextFromC) {
  const ScratchDirectory directory;
  const std::string name = "Gr\xC3\xB6\xC3\x9F\xC3\xA9<\"a\\\">\xF0\x9F\x90\x8D\n\x1B</script>";
  const std::string ill_formed = name + "\xFF";
  struct Cell {
    cyclegc_object object;
    void* next;
  };
  const std::size_t slot = offsetof(Cell, next);
  cyclegc_type_spec spec{};
  spec.name = ill_formed.c_str();
  spec.size = sizeof(Cell);
  spec.slots = &slot;
  spec.slot_count = 1;
  spec.destroy = [](void* /*object*/) {};  // Only the embedder's functions are timed.
  detail::os::set_variable("CYCLEGC_OPTIONS", std::string{both}.c_str());
  cyclegc_heap* const heap = cyclegc_heap_new(nullptr, nullptr);
  detail::os::set_variable("CYCLEGC_OPTIONS", "");
  void* const cell = cyclegc_new(heap, cyclegc_register_type(&spec, nullptr), nullptr);
  static_cast<Cell*>(cell)->next = cell;
  EXPECT_EQ(cyclegc_collect(heap), 1);

  EXPECT_EQ(events(is_pause).at(0).at("args").at("slowest_type").get<std::string>(),
            name + "\xEF\xBF\xBD");
  EXPECT_THAT(lines_of(),
              ElementsAre(HasSubstr("slowest_type=\"Gr\xC3\xB6\xC3\x9F\xC3\xA9<\\\"a\\\\"
                                    "\\\">\xF0\x9F\x90\x8D\\u000a\\u001b</script>")));
  cyclegc_heap_free(heap);

  const Stats stats{.trial = {}, .largest_doubtful_type = name};
  EXPECT_EQ(json::parse(to_json(stats)).at("largest_doubtful_type").get<std::string>(), name);
  EXPECT_THAT(to_string(stats), Not(HasSubstr("\x1B")));
}

TEST(Recorder, HeapsOfSeveralThreadsShareTheFiles) {
  const ScratchDirectory directory;
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread{[] {
        StrictHeap heap{Config::parse(both)};
        for (int round = 0; round != 100; ++round) heap.collect();
      }};
    }
  }
  EXPECT_THAT(lines_of(), SizeIs(400));
  const std::vector<json> pauses = events(is_pause);
  EXPECT_THAT(pauses, SizeIs(400));
  EXPECT_THAT(values_of("tid", pauses), SizeIs(4));
}

TEST(Recorder, AForkRepeatsNothingAndACrashLosesNothing) {
  const ScratchDirectory directory;
  StrictHeap heap{Config::parse("log=gc-%p.log, timeline=gc.json")};
  auto phase = std::make_unique<PhaseScope>(heap, "across the fork");
  heap.collect();
  const std::string child = std::to_string(crash_after([&] {
    std::filesystem::current_path("/");
    phase.reset();
    heap.collect();
    heap.collect();
  }));
  const std::string parent = std::to_string(getpid());
  phase.reset();

  EXPECT_THAT(lines_of("gc-" + parent + ".log"), SizeIs(1));
  EXPECT_THAT(lines_of("gc-" + child + ".log"), SizeIs(2));
  EXPECT_THAT(events(is_pause), SizeIs(3));
  EXPECT_THAT(values_of("tid", events(is_pause)), SizeIs(2));
  EXPECT_EQ(values_of("pid", events([](const json& event) { return event.at("ph") == "M"; })),
            (std::set{parent, child}));
  EXPECT_THAT(values_of("pid", events(is_phase_edge)), ElementsAre(parent));
}

TEST(Recorder, ThreadIdsAreUniqueAcrossForksOfManyHeaps) {
  const ScratchDirectory directory;
  constexpr std::size_t heap_count = 600;  // More than fit beside a process id in 32 bits.
  const auto record_heaps = [] {
    for (std::size_t index = 0; index != heap_count; ++index) {
      const Heap heap{Config::parse("timeline=gc.json")};
    }
  };
  record_heaps();
  crash_after(record_heaps);
  crash_after(record_heaps);
  const std::vector<json> tracks = events([](const json& event) { return event.at("ph") == "M"; });
  EXPECT_EQ(tracks.size(), 3 * 2 * heap_count);
  EXPECT_EQ(values_of("tid", tracks).size(), tracks.size());
  for (const json& track : tracks) ASSERT_LE(track.at("tid").get<std::uint64_t>(), INT32_MAX);
}

TEST(Recorder, AReplacedTimelineGetsNewTrackNamesAndIds) {
  const ScratchDirectory directory;
  StrictHeap first{Config::parse("timeline=gc.json")};
  std::filesystem::remove("gc.json");
  StrictHeap second{Config::parse("timeline=gc.json")};
  for (int round = 0; round != 2; ++round) {
    first.collect();
    second.collect();
  }
  const std::vector<json> tracks = events([](const json& event) { return event.at("ph") == "M"; });
  EXPECT_THAT(tracks, SizeIs(4));
  EXPECT_THAT(values_of("tid", events(is_pause)), SizeIs(2));
  EXPECT_THAT(values_of("tid", tracks), IsSupersetOf(values_of("tid", events(is_pause))));
}

TEST(Recorder, AFileThatCannotBeWrittenIsRefusedAtOnce) {
  const ScratchDirectory directory;
  std::ofstream{"notes.json"} << "[1]\n";
  const std::pair<const char*, const char*> cases[] = {
      {"log=absent/gc.log", "absent/gc.log\": No such file or directory"},
      {"timeline=.", "Is a directory"},
      {"timeline=notes.json", "something other than a whole timeline"}};
  for (const auto& refusal : cases) {
    EXPECT_THAT([&] { const Heap heap{Config::parse(refusal.first)}; },
                ThrowsMessage<ConfigError>(HasSubstr(refusal.second)));
    cyclegc_error error;
    EXPECT_EQ(cyclegc_heap_new(refusal.first, &error), nullptr);
    EXPECT_THAT(error.message, HasSubstr(refusal.second));
  }
  EXPECT_THAT(lines_of("notes.json"), ElementsAre("[1]"));
}

TEST(Recorder, AFailureIsReportedOnceAndRecordingResumes) {
  const ScratchDirectory directory;
  std::filesystem::create_directory("logs");
  StrictHeap heap{Config::parse("log=logs/gc.log")};
  heap.expect_errors();
  std::filesystem::remove_all("logs");
  errno = EDOM;
  heap.collect();
  heap.collect();
  EXPECT_EQ(errno, EDOM);
  EXPECT_THAT(heap.errors, ElementsAre(HasSubstr("No such file")));
  std::filesystem::create_directory("logs");
  heap.collect();
  EXPECT_THAT(lines_of("logs/gc.log"), SizeIs(1));
}

TEST(Recorder, AFullDiskLeavesAWholeTimeline) {
  const ScratchDirectory directory;
  crash_after([] {
    const rlimit small{5000, 5000};
    setrlimit(RLIMIT_FSIZE, &small);
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    Heap heap{Config::parse("timeline=gc.json")};
    heap.on_error([](std::string_view message) { std::ofstream{"errors"} << message; });
    for (int round = 0; round != 100; ++round) heap.collect();
  });
  EXPECT_THAT(events(is_pause), SizeIs(testing::AllOf(testing::Gt(0), testing::Lt(100))));
  EXPECT_THAT(lines_of("errors"), ElementsAre(HasSubstr("File too large")));
}

/// The least of `sorted` that only one in `one_in` exceeds.
std::chrono::nanoseconds exact(const std::vector<std::chrono::nanoseconds>& sorted,
                               std::size_t one_in) {
  return sorted[sorted.size() - 1 - sorted.size() / one_in];
}

auto is_close_above(std::chrono::nanoseconds time) {
  return testing::AllOf(testing::Ge(time), testing::Le(time + time / 16));
}

TEST(Percentiles, AreTooHighByAtMostASixteenth) {
  std::mt19937_64 random{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): repeatable on purpose
  EXPECT_EQ(detail::PauseHistogram{}.exceeded_by(2), 0ns);
  for (const std::size_t count : {1U, 2U, 10U, 999U, 1000U, 20'000U}) {
    detail::PauseHistogram histogram;
    std::vector<std::chrono::nanoseconds> times(count);
    for (std::chrono::nanoseconds& time : times) {
      const std::uint64_t shift = 24 + random() % 40;
      histogram.add(time = std::chrono::nanoseconds{random() >> shift});
    }
    std::ranges::sort(times);
    for (const std::size_t one_in : {2U, 10U, 100U, 1000U}) {
      EXPECT_THAT(histogram.exceeded_by(one_in), is_close_above(exact(times, one_in))) << count;
    }
  }
}

TEST(Percentiles, AreThoseOfTheObservedPauses) {
  StrictHeap heap{Config{.stress = true}};
  std::vector<std::chrono::nanoseconds> times;
  heap.on_pause([&](const PauseEvent& event) { times.push_back(event.duration); });
  litter(heap, 1500);
  std::ranges::sort(times);
  const Stats stats = heap.stats();
  EXPECT_THAT(stats.p50_pause, is_close_above(exact(times, 2)));
  EXPECT_THAT(stats.p90_pause, is_close_above(exact(times, 10)));
  EXPECT_THAT(stats.p99_pause, is_close_above(exact(times, 100)));
  EXPECT_THAT(stats.p999_pause, is_close_above(exact(times, 1000)));
}

TEST(PrintedStats, HaveEveryField) {
  // Each word of the struct gets its own number, which must then turn up in the JSON.
  std::array<std::uint64_t, sizeof(Stats) / 8> words{};
  std::iota(words.begin(), words.end(), 1);
  auto stats = std::bit_cast<Stats>(words);
  stats.largest_doubtful_type = "Node";
  const json printed = json::parse(to_json(stats));
  EXPECT_EQ(std::set<json>(printed.begin(), printed.end()).size(), words.size() - 1);
  EXPECT_EQ(printed.at("p99_pause_ns").get<std::int64_t>(), stats.p99_pause.count());
  EXPECT_EQ(std::ranges::count(to_string(stats), '\n'), words.size() - 1);
  EXPECT_THAT(to_string(stats), testing::ContainsRegex("^live_objects +1\n.*max_pause +0.011us\n"));
}

TEST(PrintedStats, FillABufferFromC) {
  cyclegc_heap* const heap = cyclegc_heap_new(nullptr, nullptr);
  cyclegc_collect(heap);
  std::string text(cyclegc_heap_stats_json(heap, nullptr, 0, nullptr), ' ');
  cyclegc_heap_stats_json(heap, text.data(), text.size() + 1, nullptr);
  EXPECT_EQ(json::parse(text).at("p50_pause_ns").get<std::int64_t>(),
            cyclegc_heap_stats(heap).p50_pause_ns);
  EXPECT_GT(cyclegc_heap_stats_text(heap, text.data(), 5, nullptr), 100);
  EXPECT_STREQ(text.c_str(), "live");
  cyclegc_error error;
  EXPECT_EQ(cyclegc_heap_stats_text(heap, nullptr, 5, &error), 0);
  EXPECT_THAT(error.message, HasSubstr("null"));
  cyclegc_heap_free(heap);
}

}  // namespace
}  // namespace cyclegc::test
