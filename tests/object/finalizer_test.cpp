#include <stdexcept>

#include "support/heap_test.hpp"
#include "support/nodes.hpp"

namespace cyclegc::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

CYCLEGC_SUITE(Finalizers);

using Action = std::function<void(Mortal&)>;

// Makes one object and drops it. If it is `cyclic`, it takes a collection to kill it.
void doom(Heap& heap, bool cyclic, Action on_finalize) {
  const Ref<Mortal> mortal = cyclic ? make_ring<Mortal>(heap, 1) : heap.make<Mortal>();
  mortal->on_finalize = std::move(on_finalize);
}

TEST_P(Finalizers, KeepTheOrderOfDeathByCountAndInACycle) {
  for (const bool cyclic : {false, true}) {
    std::vector<std::string> log;
    WeakMap<Mortal, int> map{heap};
    Weak<Mortal> weak;
    const auto record = [&](const std::string& step) {
      log.push_back(step + (weak.expired() ? "" : " +weak") + (map.empty() ? "" : " +entry"));
    };
    {
      const Ref<Mortal> mortal = cyclic ? make_ring<Mortal>(heap, 1) : heap.make<Mortal>();
      mortal->on_finalize = [&](Mortal&) { record("finalizer"); };
      mortal->on_destroy = [&](Mortal&) { record("destructor"); };
      weak = Weak{mortal, [&] { record("callback"); }};
      map[mortal] = 1;
    }
    heap.collect();
    EXPECT_THAT(log, ElementsAre("finalizer +entry", "destructor", "callback"));
  }
}

TEST_P(Finalizers, SeeTheWholeCycleWhereDestructorsSeeNull) {
  std::string seen;
  {
    const Ref<Mortal> first = make_ring<Mortal>(heap);
    for (Mortal* const mortal : {first.get(), static_cast<Mortal*>(first->next.get())}) {
      mortal->on_finalize = [&](Mortal& self) {
        seen += self.next->next.get() == &self ? 'F' : '?';
      };
      mortal->on_destroy = [&](Mortal& self) { seen += self.next ? '?' : 'D'; };
    }
  }
  EXPECT_EQ(heap.collect(), 2);
  EXPECT_EQ(seen, "FFDD");
}

TEST_P(Finalizers, RunOnceThoughTheyResurrect) {
  for (const bool cyclic : {false, true}) {
    int runs = 0;
    Ref<Mortal> saved;
    doom(heap, cyclic, [&](Mortal& self) {
      ++runs;
      saved = Ref{&self};
    });
    heap.collect();
    ASSERT_NE(saved, nullptr);
    EXPECT_EQ(saved->next, cyclic ? saved : nullptr);
    EXPECT_EQ(Weak{saved}.lock(), saved);

    saved = nullptr;
    heap.collect();
    EXPECT_EQ(runs, 1);
    EXPECT_EQ(heap.live(), 0);
  }
}

TEST_P(Finalizers, ResurrectOnlyWhatTheyReach) {
  Ref<Object> saved;
  Weak<Object> weak;
  {
    const Ref<Mortal> mortal = make_ring<Mortal>(heap);
    mortal->other = make_ring(heap, 3);
    weak = mortal->other;
    mortal->on_finalize = [&](Mortal& self) { saved = self.other; };
  }
  EXPECT_EQ(heap.collect(), 2);
  EXPECT_EQ(static_ref_cast<Node>(saved)->next->next->next, saved);
  EXPECT_TRUE(weak.expired());
}

TEST_P(Finalizers, MayBreakTheirCycleOrMakeOneOfThemselves) {
  doom(heap, true, [](Mortal& self) { self.next = nullptr; });
  doom(heap, false, [](Mortal& self) { self.next = Ref{&self}; });
  heap.collect();
  EXPECT_EQ(heap.live(), 0);
}

TEST_P(Finalizers, RunAgainWhenRearmed) {
  for (const bool cyclic : {false, true}) {
    int runs = 0;
    Ref<Mortal> pool;
    doom(heap, cyclic, [&](Mortal& self) {
      if (++runs < 3) pool = Ref{&self};
      rearm_finalizer(self);
    });
    for (int life = 1; life <= 3; ++life) {
      heap.collect();
      EXPECT_EQ(runs, life);
      pool = nullptr;
    }
    EXPECT_EQ(heap.live(), 0);
  }
  rearm_finalizer(*heap.make<Leaf>());
}

TEST_P(Finalizers, LeaveTheCyclesThatTheyMakeToALaterCollection) {
  heap.disable();
  doom(heap, true, [&](Mortal&) {
    litter(heap, 3000);
    EXPECT_EQ(heap.collect(), 0);
  });
  EXPECT_EQ(heap.collect(), 1);
  EXPECT_EQ(heap.live(), 6000);
  heap.safepoint();
  EXPECT_EQ(heap.live(), 0);
}

TEST_P(Finalizers, ThatThrowAreReportedAndTheObjectStillDies) {
  heap.expect_errors();
  doom(heap, false, [](Mortal&) { throw std::runtime_error{"disk full"}; });
  doom(heap, true, [](Mortal&) { throw 1; });
  heap.collect();
  EXPECT_EQ(heap.live(), 0);
  EXPECT_THAT(heap.errors, ElementsAre("the finalizer of cyclegc::test::Mortal threw: disk full",
                                       EndsWith("Mortal threw")));
}

TEST_P(Finalizers, ThatThrowArePrintedIfTheHandlerIsMissingOrThrowsToo) {
  testing::internal::CaptureStderr();
  heap.on_error(nullptr);
  doom(heap, false, [](Mortal&) { throw std::runtime_error{"first"}; });
  heap.on_error([](std::string_view) { throw 1; });
  doom(heap, false, [](Mortal&) { throw std::runtime_error{std::string(5000, 'x')}; });
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex("cyclegc: .* threw: first\ncyclegc: .* threw: x+\n"));
}

TEST_P(Finalizers, AreTheOnlyWayBackForADyingObject) {
  heap.expect_errors();
  Ref<Object> escaped;
  heap.make<Mortal>()->on_destroy = [&](Mortal& self) { escaped = Ref{&self}; };
  EXPECT_THAT(heap.errors, ElementsAre(EndsWith("Mortal stored a reference to its own object")));
  escaped = nullptr;
  EXPECT_EQ(heap.live(), 0);
}

TEST_P(Finalizers, WaitForTheHostWhenDeferred) {
  StrictHeap deferring{config("finalizers=deferred")};
  int runs = 0;
  std::vector<Weak<Mortal>> weaks;
  for (const bool cyclic : {false, true, false}) {
    const Ref<Mortal> mortal = cyclic ? make_ring<Mortal>(deferring, 1) : deferring.make<Mortal>();
    mortal->other = deferring.make<Leaf>();
    mortal->on_finalize = [&](Mortal& self) { runs += self.other ? 1 : 0; };
    weaks.emplace_back(mortal);
  }
  EXPECT_EQ(deferring.collect() + deferring.collect(), 0);
  EXPECT_EQ(runs, 0);
  for (const Weak<Mortal>& weak : weaks) EXPECT_TRUE(weak.expired());

  EXPECT_EQ(deferring.run_finalizers(2), 2);
  EXPECT_EQ(deferring.run_finalizers(), 1);
  EXPECT_EQ(runs, 3);
  EXPECT_EQ(deferring.collect(), 2);
  EXPECT_EQ(deferring.live(), 0);
}

TEST_P(Finalizers, ThatAreDeferredPutOffWeakCallbacksToo) {
  StrictHeap deferring{config("finalizers=deferred")};
  for (const bool cyclic : {false, true}) {
    std::string log;
    Weak<Mortal> weak;
    {
      const Ref<Mortal> mortal =
          cyclic ? make_ring<Mortal>(deferring, 1) : deferring.make<Mortal>();
      mortal->on_finalize = [&](Mortal&) { log += 'F'; };
      mortal->on_destroy = [&](Mortal&) { log += 'D'; };
      weak = Weak{mortal, [&] { log += 'C'; }};
    }
    deferring.collect();
    deferring.run_finalizers();
    deferring.collect();
    EXPECT_EQ(log, "FDC");
  }
}

TEST_P(Finalizers, ThatAreDeferredMayCollectAndRunOthers) {
  StrictHeap deferring{config("finalizers=deferred")};
  int runs = 0;
  doom(deferring, false, [&](Mortal&) {
    doom(deferring, true, [&](Mortal&) { ++runs; });
    deferring.collect();
    EXPECT_EQ(deferring.run_finalizers(), 1);
  });
  EXPECT_EQ(deferring.run_finalizers(), 1);
  EXPECT_EQ(runs, 1);
}

TEST_P(Finalizers, ThatAreDeferredAndOnlyRearmDoNotRunForEver) {
  StrictHeap deferring{config("finalizers=deferred")};
  doom(deferring, false, [](Mortal& self) { rearm_finalizer(self); });
  EXPECT_EQ(deferring.run_finalizers(100), 1);
  EXPECT_EQ(deferring.live(), 0);
}

}  // namespace
}  // namespace cyclegc::test
