// Heaps, their controls and their handlers, through the C API.

#include <map>

#include "c/c_types.hpp"
#include "os/virtual_memory.hpp"

namespace cyclegc::test {
namespace {

using testing::HasSubstr;

CYCLEGC_SUITE(CHeaps);
CYCLEGC_CALM_SUITE(CCalmHeaps);

TEST(CHeap, IsConfiguredByText) {
  cyclegc_heap* const heap = cyclegc_heap_new("collector=incremental, threshold0=7", nullptr);
  std::string text(cyclegc_heap_config(heap, nullptr, 0, nullptr), '?');
  EXPECT_EQ(cyclegc_heap_config(heap, text.data(), text.size() + 1, nullptr), text.size());
  EXPECT_EQ(Config::parse(text), Config::parse("collector=incremental, threshold0=7"));
  cyclegc_heap_free(heap);
  EXPECT_EQ(cyclegc_version(), CYCLEGC_VERSION);
}

TEST_P(CCalmHeaps, CountPhasesAndUseIdleTime) {
  cyclegc_heap* const handle = heap.c_handle();
  cyclegc_phase* const phase =
      cyclegc_begin_phase(handle, "frame", CYCLEGC_LATENCY_CRITICAL, nullptr);
  cyclegc_release(new_ring(heap, 100'000));
  EXPECT_GE(cyclegc_collection_progress(handle), 1);
  EXPECT_EQ(cyclegc_next_idle_work(handle), 0);
  EXPECT_EQ(cyclegc_heap_stats(handle).collections, 0);
  cyclegc_collect(handle);
  cyclegc_end_phase(phase);

  cyclegc_phase_stats stats{};
  ASSERT_EQ(cyclegc_phases(handle, nullptr, 0, nullptr), 1);
  cyclegc_phases(handle, &stats, 1, nullptr);
  EXPECT_STREQ(stats.name, "frame");
  EXPECT_EQ(stats.with_one, 1);
  EXPECT_EQ(cyclegc_idle_delay(handle), 1'000'000'000 + 10 * stats.total_pause_ns);

  EXPECT_GT(cyclegc_heap_stats(handle).retained_bytes, 2'000'000);
  EXPECT_GT(cyclegc_trim(handle), 2'000'000);
  EXPECT_GT(cyclegc_heap_stats(handle).returned_bytes, 2'000'000);
  while (cyclegc_idle(handle, INT64_MAX)) {
  }
  EXPECT_EQ(cyclegc_next_idle_work(handle), -1);

  bool collected = false;
  cyclegc_release(new_ring(heap, 10));
  EXPECT_TRUE(cyclegc_collect_if(handle, 0, &collected, nullptr) && collected);
  cyclegc_error error{};
  EXPECT_FALSE(cyclegc_collect_if(handle, 2, nullptr, &error));
  EXPECT_THAT(error, IsError(CYCLEGC_INVALID_ARGUMENT, "from 0 to 1"));
  EXPECT_EQ(cyclegc_begin_phase(handle, nullptr, CYCLEGC_LATENCY_NORMAL, &error), nullptr);
  EXPECT_THAT(error, IsError(CYCLEGC_INVALID_ARGUMENT, "name"));
}

TEST(CHeap, ABadConfigIsAnError) {
  cyclegc_error error{};
  EXPECT_EQ(cyclegc_heap_new("colector=bounded", &error), nullptr);
  EXPECT_THAT(error, IsError(CYCLEGC_INVALID_ARGUMENT, "colector"));
  EXPECT_EQ(cyclegc_heap_new(("stress=" + std::string(5000, 'x')).c_str(), &error), nullptr);
  EXPECT_THAT(error, IsError(CYCLEGC_INVALID_ARGUMENT, "xxx"));
  EXPECT_EQ(cyclegc_heap_new("=", nullptr), nullptr);
}

TEST(CHeap, ReportsWhatIsHeldAtExitAndLetsItLiveOn) {
  cyclegc_heap* const heap = cyclegc_heap_new(nullptr, nullptr);
  std::map<std::string, std::size_t> held;
  const cyclegc_handlers handlers{
      .data = &held, .on_held_at_exit = [](const char* name, std::size_t objects, void* map) {
        (*static_cast<decltype(held)*>(map))[name] = objects;
      }};
  ASSERT_TRUE(cyclegc_set_handlers(heap, &handlers, nullptr));
  const Hooks hooks;
  bool destroyed = false;
  Hooks::on_destroy = [&](Pair& self) {
    cyclegc_adjust_external(cyclegc_heap_of(&self), -1);
    destroyed = true;
  };
  auto* const tuple =
      static_cast<Tuple*>(cyclegc_new_trailing(heap, registered(tuple_spec), 1000, nullptr));
  tuple->count = 1000;
  tuple->items()[999] = cyclegc_new(heap, hooks.type, nullptr);
  cyclegc_heap_free(heap);
  EXPECT_EQ(held, (decltype(held){{"Pair", 1}, {"Tuple", 1}}));
  EXPECT_EQ(cyclegc_heap_of(tuple), nullptr);
  cyclegc_release(tuple);
  EXPECT_TRUE(destroyed);
}

TEST_P(CCalmHeaps, CollectByThemselvesAndReportEachPause) {
  std::vector<cyclegc_pause_event> events;
  const cyclegc_handlers handlers{.data = &events,
                                  .on_pause = [](const cyclegc_pause_event* event, void* list) {
                                    static_cast<decltype(events)*>(list)->push_back(*event);
                                  }};
  ASSERT_TRUE(cyclegc_set_handlers(heap.c_handle(), &handlers, nullptr));
  for (int ring = 0; ring != 50'000; ++ring) cyclegc_release(new_ring(heap, 2));
  EXPECT_LT(heap.live(), 20'000);
  const std::size_t freed = cyclegc_collect(heap.c_handle());
  EXPECT_EQ(events.back().freed, freed);
  EXPECT_STREQ(cyclegc_pause_kind_name(events.back().kind), "full");
  EXPECT_STREQ(cyclegc_pause_reason_name(events.back().reason), "manual");
  EXPECT_EQ(events.back().reason, CYCLEGC_REASON_MANUAL);
  EXPECT_STREQ(events.back().culprit, "");

  const cyclegc_stats stats = cyclegc_heap_stats(heap.c_handle());
  EXPECT_EQ(stats.allocated_objects, 100'000);
  EXPECT_EQ(stats.freed_objects, 100'000);
  EXPECT_EQ(stats.pauses, events.size());
  EXPECT_EQ(stats.total_pause_ns, heap.stats().total_pause.count());
  EXPECT_EQ(stats.work, heap.stats().work);

  ASSERT_TRUE(cyclegc_set_handlers(heap.c_handle(), nullptr, nullptr));
  cyclegc_collect(heap.c_handle());
  EXPECT_EQ(events.size(), stats.pauses);
}

TEST_P(CCalmHeaps, UnderManualSafePointsCollectOnlyWhenAsked) {
  StrictHeap manual{config("safepoint=manual")};
  const auto frees_some = [&](const std::function<void(cyclegc_heap*)>& ask) {
    // Under `incremental`, the first pauses only mark.
    for (int round = 0; round != 3; ++round) {
      for (int ring = 0; ring != 5000; ++ring) cyclegc_release(new_ring(manual, 2));
      ask(manual.c_handle());
    }
    const bool freed = manual.live() < 30'000;
    manual.collect();
    return freed;
  };
  EXPECT_FALSE(frees_some([](cyclegc_heap* /*heap*/) {}));
  EXPECT_TRUE(frees_some(cyclegc_safepoint));
  EXPECT_TRUE(frees_some(cyclegc_step));
  EXPECT_TRUE(frees_some([](cyclegc_heap* handle) { cyclegc_idle(handle, INT64_MAX); }));
  EXPECT_FALSE(frees_some([](cyclegc_heap* handle) { cyclegc_idle(handle, -1); }));
}

TEST_P(CHeaps, CanBeKeptFromCollecting) {
  cyclegc_heap* const handle = heap.c_handle();
  cyclegc_disable(handle);
  EXPECT_FALSE(cyclegc_enabled(handle));
  for (int ring = 0; ring != 3000; ++ring) cyclegc_release(new_ring(heap, 1));
  cyclegc_end_no_collect(handle);
  cyclegc_begin_no_collect(handle);
  EXPECT_EQ(cyclegc_collect(handle), 0);
  cyclegc_error error{};
  EXPECT_FALSE(cyclegc_freeze(handle, &error));
  EXPECT_THAT(error, IsError(CYCLEGC_INVALID_STATE, "freeze"));
  cyclegc_end_no_collect(handle);
  EXPECT_EQ(heap.live(), 0) << "the postponed collection runs when the scope ends";

  for (int ring = 0; ring != 3000; ++ring) cyclegc_release(new_ring(heap, 1));
  std::size_t freed = 0;
  EXPECT_FALSE(cyclegc_collect_generation(handle, 3, &freed, &error));
  EXPECT_THAT(error, IsError(CYCLEGC_INVALID_ARGUMENT, "generation 3"));
  EXPECT_TRUE(cyclegc_collect_generation(handle, 2, &freed, &error));
  EXPECT_EQ(freed, 3000);
  cyclegc_enable(handle);
  EXPECT_TRUE(cyclegc_enabled(handle));
}

TEST_P(CHeaps, FreezeAndImmortalize) {
  cyclegc_heap* const handle = heap.c_handle();
  Pair* const ring = new_ring(heap, 2);
  ASSERT_TRUE(cyclegc_freeze(handle, nullptr));
  cyclegc_release(ring);
  EXPECT_EQ(cyclegc_collect(handle), 0);
  ASSERT_TRUE(cyclegc_unfreeze(handle, nullptr));
  EXPECT_EQ(cyclegc_collect(handle), 2);

  Pair* const pair = new_pair(heap);
  ASSERT_TRUE(cyclegc_immortalize(handle, nullptr));
  cyclegc_release(pair);
  EXPECT_EQ(heap.live(), 1);
  cyclegc_abandon(handle);
}

TEST_P(CHeaps, AtTheLimitAskTheHostAndThenFail) {
  cyclegc_heap* const handle = heap.c_handle();
  const cyclegc_type* const block = registered({.name = "Block", .size = 600'000});
  cyclegc_set_memory_limit(handle, 1 << 20);
  void* cache = cyclegc_new(handle, block, nullptr);
  const cyclegc_handlers handlers{.data = &cache, .on_memory_limit = [](std::size_t, void* slot) {
                                    void* const cached = cyclegc_take(slot);
                                    cyclegc_release(cached);
                                    return cached != nullptr;
                                  }};
  ASSERT_TRUE(cyclegc_set_handlers(handle, &handlers, nullptr));
  cyclegc_error error{};
  void* const kept = cyclegc_new(handle, block, &error);
  ASSERT_NE(kept, nullptr) << error.message;
  EXPECT_EQ(cache, nullptr);
  cyclegc_release(kept);

  cyclegc_adjust_external(handle, 600'000);
  EXPECT_EQ(cyclegc_heap_stats(handle).external_bytes, 600'000);
  EXPECT_EQ(cyclegc_new(handle, block, &error), nullptr);
  EXPECT_THAT(error, IsError(CYCLEGC_OUT_OF_MEMORY, "memory_limit"));
}

TEST_P(CHeaps, SurviveTheSystemRefusingMemory) {
  const cyclegc_type* const type = registered(pair_spec);
  cyclegc_error error{};
  detail::os::limit_maps(0);
  void* const refused = cyclegc_new(heap.c_handle(), type, &error);
  detail::os::limit_maps(-1);
  EXPECT_EQ(refused, nullptr);
  EXPECT_THAT(error, IsError(CYCLEGC_OUT_OF_MEMORY, "no more memory"));

  Pair* const pair = new_pair(heap);
  error = {};
  detail::os::limit_maps(0);
  cyclegc_weak* const weak = cyclegc_weak_new(pair, nullptr, nullptr, &error);
  detail::os::limit_maps(-1);
  EXPECT_EQ(weak, nullptr);
  EXPECT_THAT(error, IsError(CYCLEGC_OUT_OF_MEMORY, "no more memory"));
  cyclegc_release(pair);
}

TEST_P(CHeaps, RunDeferredFinalizersWhenAsked) {
  StrictHeap deferring{config("finalizers=deferred")};
  const Hooks hooks;
  for (int made = 0; made != 3; ++made) cyclegc_release(new_pair(deferring, hooks.type));
  EXPECT_EQ(cyclegc_run_finalizers(deferring.c_handle(), 2), 2);
  EXPECT_EQ(deferring.live(), 1);
}

TEST_P(CHeaps, NameTheTypeOfAnObjectThatWasReportedTwice) {
  std::string message;
  const cyclegc_handlers handlers{.data = &message, .on_error = [](const char* text, void* last) {
                                    *static_cast<std::string*>(last) = text;
                                  }};
  ASSERT_TRUE(cyclegc_set_handlers(heap.c_handle(), &handlers, nullptr));
  cyclegc_type_spec spec = pair_spec;
  spec.trace = [](void* pair, cyclegc_visitor* visitor) {
    cyclegc_visit(visitor, &static_cast<Pair*>(pair)->next);
  };
  Pair* const pair = new_ring(heap, 1, registered(spec));
  cyclegc_collect(heap.c_handle());
  EXPECT_THAT(message, HasSubstr("type Pair was taken for garbage"));
  EXPECT_EQ(pair->next, nullptr);
  cyclegc_release(pair);
}

TEST(CHeap, RootHintsSayWhatIncrementalMarks) {
  StrictHeap heap{Config::parse("collector=incremental, threshold0=100")};
  struct Roots {
    Pair* global;
    int asked;
  } roots{new_ring(heap, 50), 0};
  const cyclegc_handlers handlers{
      .data = &roots,
      .root_hints = [](cyclegc_root_kind kind, cyclegc_visitor* visitor, void* data) {
        ++static_cast<Roots*>(data)->asked;
        if (kind == CYCLEGC_ROOTS_GLOBALS)
          cyclegc_visit(visitor, &static_cast<Roots*>(data)->global);
      }};
  ASSERT_TRUE(cyclegc_set_handlers(heap.c_handle(), &handlers, nullptr));
  std::uint64_t marked = 0;
  heap.on_pause([&](const PauseEvent& pause) {
    if (pause.kind == PauseKind::mark) marked = pause.examined;
  });
  for (int ring = 0; ring != 6000; ++ring) cyclegc_release(new_ring(heap, 1));
  EXPECT_GT(roots.asked, 0);
  EXPECT_EQ(marked, 50);
  cyclegc_release(roots.global);
}

}  // namespace
}  // namespace cyclegc::test
