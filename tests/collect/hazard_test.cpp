// Each test is the shortest run in which a survey without one of its rules frees a live object,
// frees one twice, leaks or never ends. The program's moves are tried at every point of a survey
// that takes one object or slot at a time, with the objects in both orders in memory.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "support/nodes.hpp"
#include "support/puppet.hpp"

namespace cyclegc::test {
namespace {

struct Scene;

struct Cell : Object {
  explicit Cell(Scene& owner);
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;
  ~Cell();

  void trace(auto& visit) {
    if (reports_f) visit(f);
    visit(g, v);
    visit.fixed(slots);
  }
  void finalize();

  Scene& scene;
  Ref<Cell> f, g;
  std::vector<Ref<Cell>> v;
  std::array<Ref<Cell>, 2> slots;  // The survey can stop between these.
  bool reports_f = true;
  bool resurrects = false;
};

struct Ledger {
  std::vector<const Cell*> alive;
  std::vector<std::string> faults;
};

struct Scene : Ledger, Puppet {
  explicit Scene(bool reversed = false) {
    heap.on_error([this](std::string_view message) { faults.emplace_back(message); });
    for (std::size_t index = 0; index != 3; ++index) {
      Ref<Cell>& maker = makers[reversed ? 2 - index : index];
      maker = make();
    }
    a = makers[0].get();
    b = makers[1].get();
    c = makers[2].get();
  }

  // Without a finalizer, unless a test arms it.
  Ref<Cell> make() {
    Ref<Cell> cell = heap.make<Cell>(*this);
    detail::header(*cell).bits &= ~detail::Header::finalizable;
    return cell;
  }

  void settle() {
    for (Ref<Cell>& maker : makers) maker = nullptr;
    tear_down();
  }

  [[nodiscard]] bool is_alive(const Cell* cell) const {
    return std::ranges::count(alive, cell) == 1;
  }

  // Borrowed pointers: using one tells the collector nothing.
  Cell* a;
  Cell* b;
  Cell* c;
  std::array<Ref<Cell>, 3> makers;
  Ref<Cell> s, t;
  Weak<Cell> weak;
};

Cell::Cell(Scene& owner) : scene(owner) { scene.alive.push_back(this); }

Cell::~Cell() {
  if (std::erase(scene.alive, this) != 1) scene.faults.emplace_back("destroyed twice");
}

void Cell::finalize() {
  if (resurrects) scene.t = Ref{this};
}

using Move = std::function<void(Scene&)>;

// False if the survey had ended before the last move.
bool play(const Move& set_up, const std::vector<Move>& moves, const std::vector<int>& delays,
          const Move& expect, bool reversed, bool from_suspects) {
  Scene scene{reversed};
  set_up(scene);
  scene.settle();
  from_suspects ? scene.start_survey_of(scene.alive) : scene.start_survey();
  bool running = true;
  for (std::size_t index = 0; index != moves.size(); ++index) {
    for (int step = 0; step != delays[index] && running; ++step) running = scene.step_survey();
    moves[index](scene);
  }
  while (scene.step_survey()) {
  }
  scene.tear_down();
  expect(scene);

  scene.s = scene.t = nullptr;
  scene.tear_down();
  for (int round = 0; round != 2; ++round) {
    scene.survey();
    scene.t = nullptr;
  }
  EXPECT_THAT(scene.faults, ::testing::IsEmpty());
  EXPECT_THAT(scene.alive, ::testing::IsEmpty());
  return running;
}

// Plays one or two moves at every point of a survey of pages, and of one from suspects.
void at_every_step(const Move& set_up, const std::vector<Move>& moves, const Move& expect) {
  int runs = 0;
  for (const int form : {0, 1, 2, 3}) {
    const bool reversed = form % 2 == 1;
    const bool from_suspects = form >= 2;
    for (int first = 0, second = 0; !::testing::Test::HasFailure(); ++runs) {
      SCOPED_TRACE(::testing::Message()
                   << "form " << form << ", delays " << first << ", " << second);
      const bool running = play(set_up, moves, {first, second}, expect, reversed, from_suspects);
      if (!running && second == 0) break;
      second = running && moves.size() == 2 ? second + 1 : 0;
      if (second == 0) ++first;
    }
  }
  EXPECT_GT(runs, 10);
}

void expect_t_alive(Scene& x) { EXPECT_TRUE(!x.t || x.is_alive(x.t.get())); }

void a_holds_itself(Scene& x) { x.a->f = Ref{x.a}; }

void s_holds_a_holding_itself(Scene& x) {
  x.s = Ref{x.a};
  a_holds_itself(x);
}

void s_holds_a_holding_b(Scene& x) {
  x.s = Ref{x.a};
  x.a->f = Ref{x.b};
}

void expect_s_alive(Scene& x) { EXPECT_TRUE(x.is_alive(x.s.get())); }

TEST(Hazard, H01MovesNote) {
  at_every_step(s_holds_a_holding_b, {[](Scene& x) { x.t = std::move(x.a->f); }}, expect_t_alive);
}

TEST(Hazard, H02MovesInsideOneObjectNote) {
  at_every_step([](Scene& x) { x.a->slots[0] = x.s = Ref{x.a}; },
                {[](Scene& x) { x.a->slots[1] = std::move(x.a->slots[0]); }},
                [](Scene& x) { EXPECT_EQ(x.a->slots[1], x.s); });
}

TEST(Hazard, H03DropsNote) {
  at_every_step(s_holds_a_holding_itself, {[](Scene& x) { x.a->f = nullptr; }}, expect_s_alive);
}

TEST(Hazard, H04ADropToZeroNotes) {
  at_every_step(
      [](Scene& x) {
        x.s = Ref{x.c};
        x.c->f = Ref{x.b};
        x.b->f = Ref{x.a};
      },
      {[](Scene& x) {
        x.t = x.b->f;
        x.drop_queued(x.c->f);
      }},
      expect_t_alive);
}

TEST(Hazard, H05MarkingGoesThroughDyingObjects) {
  at_every_step(s_holds_a_holding_b, {[](Scene& x) {
                  x.t = x.a->f;
                  x.drop_queued(x.s);
                }},
                expect_t_alive);
}

TEST(Hazard, H06TheCollectorsOwnDropsNote) {
  at_every_step(
      [](Scene& x) {
        s_holds_a_holding_b(x);
        a_holds_itself(x);
        x.a->g = x.t = Ref{x.b};
      },
      {[](Scene& x) { x.s = nullptr; },
       [](Scene& x) {
         // The trial takes A alone, so B learns of it only from the teardown's drop.
         x.pause([&](Collector& collector) {
           detail::AtomicTrial& trial = x.core().impl.trial;
           if (!x.is_alive(x.a) || !trial.can_admit(*x.a) || !trial.open(1)) return;
           trial.admit(*x.a);
           trial.prove();
           trial.condemn();
           collector.teardown();
         });
       }},
      expect_t_alive);
}

TEST(Hazard, H07CountsAreReadAfterAllTallying) {
  at_every_step(s_holds_a_holding_b, {[](Scene& x) { x.b->f = x.s; }},
                [](Scene& x) { EXPECT_EQ(x.s->f.get(), x.b); });
}

TEST(Hazard, H08EdgesInStandardContainersAreDoubtedWithAllTheyReach) {
  at_every_step(
      [](Scene& x) {
        s_holds_a_holding_b(x);
        x.a->v.push_back(x.s);
      },
      {[](Scene& x) { std::swap(x.a->v, x.b->v); }},
      [](Scene& x) {
        ASSERT_EQ(x.s->f.get(), x.b);
        EXPECT_THAT(x.b->v, ::testing::ElementsAre(x.s));
      });
}

void dead_a_with_weak(Scene& x) {
  a_holds_itself(x);
  x.weak = x.makers[0];
}

TEST(Hazard, H09AWeakFetchMakesARoot) {
  int fetched = 0;
  // Assigning would move the result, which is a note of its own.
  const Move fetch = [](Scene& x) { ::new (&x.t) Ref<Cell>{x.weak.lock()}; };
  at_every_step(dead_a_with_weak, {fetch}, [&](Scene& x) {
    if (!x.t) return;
    ++fetched;
    EXPECT_EQ(x.t->f, x.t);
  });
  EXPECT_GT(fetched, 0);
}

TEST(Hazard, H10LockRefusesTheCondemnedAndTheQueued) {
  at_every_step(dead_a_with_weak, {[](Scene& x) {
                  if (x.phase() >= detail::SlicedTrial::Phase::teardown) x.t = x.weak.lock();
                }},
                [](Scene& x) { EXPECT_FALSE(x.t); });

  Scene x;
  x.weak = x.makers[0];
  x.drop_queued(x.makers[0]);
  ASSERT_TRUE(x.is_alive(x.a));
  EXPECT_FALSE(x.weak.lock());
  EXPECT_FALSE(try_ref(x.a));
}

TEST(Hazard, H11ADyingObjectIsARoot) {
  Scene x;
  s_holds_a_holding_b(x);
  x.settle();
  x.drop_queued(x.s);
  x.start_survey();
  while (x.phase() < detail::SlicedTrial::Phase::teardown && x.step_survey()) {
  }
  EXPECT_FALSE(detail::TrialSet::is_white(*x.a));
  EXPECT_FALSE(detail::is_dead(*x.b));
  x.survey();
  x.tear_down();
  EXPECT_THAT(x.faults, ::testing::IsEmpty());
  EXPECT_EQ(x.heap.stats().freed_objects, 3U);
}

TEST(Hazard, H12ADyingObjectHasOneOwner) {
  Scene x;
  x.try_notes();
  x.s = x.makers[0];
  x.makers[0] = nullptr;  // Notes A.
  x.drop_queued(x.s);
  x.pause([](Collector& collector) {
    ASSERT_TRUE(collector.has_notes(NoteKind::dropped));
    EXPECT_EQ(collector.trial_of_notes(NoteKind::dropped, {8, 64}).tried, 0U);
  });
  x.b->f = Ref{x.b};
  x.settle();
  x.survey();
  EXPECT_THAT(x.faults, ::testing::IsEmpty());
  EXPECT_EQ(x.heap.stats().freed_objects, 3U);
}

void dead_a_that_resurrects(Scene& x) {
  a_holds_itself(x);
  x.a->resurrects = true;
  rearm_finalizer(*x.a);
}

void expect_a_resurrected(Scene& x) {
  ASSERT_EQ(x.t.get(), x.a);
  EXPECT_EQ(x.t->f, x.t);
}

TEST(Hazard, H13GarbageIsProvedAgainAfterFinalizers) {
  at_every_step(dead_a_that_resurrects, {[](Scene& /*x*/) {}}, expect_a_resurrected);
}

TEST(Hazard, H14ANoteIsNeverLost) {
  // A is noted when the survey starts, and a trial may take the note of the drop.
  at_every_step(
      s_holds_a_holding_itself,
      {[](Scene& x) { x.a->f = nullptr; },
       [](Scene& x) {
         x.pause([](Collector& collector) { collector.skip_notes(NoteKind::dropped, 8); });
       }},
      expect_s_alive);
}

TEST(Hazard, H15WhatATrialTakesIsARootOfTheSurvey) {
  at_every_step(
      [](Scene& x) {
        dead_a_that_resurrects(x);
        x.a->g = Ref{x.b};
      },
      {[](Scene& x) {
        x.pause([&](Collector& collector) {
          detail::AtomicTrial& trial = x.core().impl.trial;
          if (!trial.can_admit(*x.a) || !trial.open(1)) return;
          trial.admit(*x.a);
          trial.prove();
          trial.condemn();
          collector.teardown();
        });
      }},
      [](Scene& x) {
        expect_a_resurrected(x);
        EXPECT_TRUE(x.is_alive(x.b));
      });
}

TEST(Hazard, H16NewObjectsAreOffTrial) {
  at_every_step(a_holds_itself, {[](Scene& x) { x.t = x.heap.make<Cell>(x); }}, expect_t_alive);
}

TEST(Hazard, H17ASlotThatStopsBeingReportedIsCaughtAndNamed) {
  Scene x;
  s_holds_a_holding_b(x);
  x.settle();
  x.start_survey();
  while (x.phase() != detail::SlicedTrial::Phase::mark) x.step_survey();
  x.a->reports_f = false;
  x.survey();
  EXPECT_TRUE(x.is_alive(x.b));
  EXPECT_THAT(x.faults, ::testing::ElementsAre(::testing::HasSubstr("Cell")));
}

TEST(Hazard, H18ASurveyNeverWaitsForTheNotesToDrain) {
  Heap heap{Config::parse("pause_target=1us")};
  struct Link : Object {
    Ref<Link> next;
    void trace(Visitor& visit) { visit(next); }
  };
  std::vector<Ref<Link>> live(1000);
  for (Ref<Link>& link : live) link = heap.make<Link>();
  for (int slice = 0; slice != 2000 && heap.stats().full_surveys == 0; ++slice) {
    for (const Ref<Link>& link : live) Ref<Link>{link}.reset();
    heap.step();
  }
  EXPECT_EQ(heap.stats().full_surveys, 1U);
}

TEST(Hazard, H19AChainOfDoubtfulCyclesGoesInOneSurvey) {
  for (const bool towards_newer : {false, true}) {
    Scene x;
    std::vector<Ref<Cell>> cycles(20);
    for (Ref<Cell>& cycle : cycles) {
      cycle = x.make();
      cycle->v.push_back(x.make());
      cycle->v[0]->v.push_back(cycle);
    }
    if (!towards_newer) std::ranges::reverse(cycles);
    for (std::size_t index = 1; index != cycles.size(); ++index) {
      cycles[index - 1]->v.push_back(cycles[index]);
    }
    cycles.clear();
    x.settle();
    x.survey();
    EXPECT_THAT(x.alive, ::testing::IsEmpty());
  }
}

TEST(Hazard, H20FinalizersDoNotKeepOtherGarbage) {
  Scene x;
  dead_a_that_resurrects(x);
  x.b->f = Ref{x.b};
  x.settle();
  x.survey();
  expect_a_resurrected(x);
  EXPECT_FALSE(x.is_alive(x.b));
}

TEST(Hazard, ARootMayBeUnmappedBeforeItIsTraced) {
  Puppet x;
  const Ref<Node> kept = make_ring(x.heap);
  Ref<Blob> huge = make_blob(x.heap, std::size_t{8} << 20);
  x.start_survey();
  while (x.phase() != detail::SlicedTrial::Phase::count) x.step_survey();
  note_move(*huge);
  huge = nullptr;
  x.heap.trim();
  x.survey();
  EXPECT_EQ(x.heap.stats().live_objects, 2);
}

TEST(Hazard, AFieldBesideALongRangeIsTalliedOnce) {
  struct Wide : Object {
    void trace(Visitor& visit) { visit(field, items); }
    Ref<Wide> field{this};
    std::vector<Ref<Wide>> items = std::vector(1000, field);
  };
  Puppet x;
  x.heap.make<Wide>();
  EXPECT_EQ(x.heap.collect(), 1);
}

TEST(Hazard, ARootMadeWhileALongRangeIsCountedKeepsNoGarbage) {
  at_every_step(
      [](Scene& x) {
        x.a->slots = {Ref{x.b}, Ref{x.b}};
        x.b->f = Ref{x.a};
        x.s = Ref{x.c};
      },
      {[](Scene& x) { x.t = std::move(x.s); }},
      [](Scene& x) { EXPECT_THAT(x.alive, ::testing::ElementsAre(x.c)); });
}

TEST(Hazard, ARootMadeWhileDoubtsAreFollowedIsMarkedFrom) {
  at_every_step(
      [](Scene& x) {
        x.a->f = Ref{x.b};
        x.b->f = Ref{x.a};
        x.weak = x.makers[0];
        x.c->v.emplace_back(x.c);
      },
      {[](Scene& x) { x.t = x.weak.lock(); }},
      [](Scene& x) { EXPECT_TRUE(!x.t || (x.is_alive(x.b) && x.b->f == x.t)); });
}

TEST(Hazard, AWeakCallbackMayReviveItsDeadOwnerThroughARawPointer) {
  int revivals = 0;
  at_every_step(
      [](Scene& x) {
        a_holds_itself(x);
        x.s = Ref{x.b};
        x.weak = {x.s, [&x] {
                    // In a program the `Weak` would be a member of A, and go with it.
                    if (x.is_alive(x.a)) ::new (&x.t) Ref<Cell>{x.a->f};
                  }};
      },
      {[](Scene& x) {
        x.s = nullptr;
        x.tear_down();
      }},
      [&](Scene& x) {
        if (!x.t) return;
        ++revivals;
        EXPECT_EQ(x.t->f, x.t);
      });
  EXPECT_GT(revivals, 0);
}

}  // namespace
}  // namespace cyclegc::test
