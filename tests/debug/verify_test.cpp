// Breaks heaps on purpose, and checks what the verifier and the leak report say.

#include <random>

#include "api/heap_core.hpp"
#include "debug/answers.hpp"
#include "os/own_memory.hpp"
#include "support/puppet.hpp"

namespace cyclegc::test {

// Not anonymous, so that its name sorts the same under every compiler.
struct Forgetful : Object {
  Ref<Object> traced;
  Ref<Object> forgotten;
  const Object* raw = nullptr;
  std::vector<Ref<Object>> forgotten_list;
  void trace(auto& visit) { visit(traced); }
};

namespace {

using inspect::FaultKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string forgotten_edge =
    get_field_text("Forgetful.forgotten -> Named: report it in trace(), or delete trace()\n",
                   "Forgetful +16 -> Named\n");
// With reflection, a hidden slot is also an omitted member.
constexpr std::size_t hidden_slot_error_count = detail::has_reflection ? 2 : 1;

CYCLEGC_SUITE(Verify);
CYCLEGC_CALM_SUITE(VerifyCalm);

// Its `trace` is right until a test says otherwise, so that the heap can be mended again.
struct Liar : Object {
  enum class Lie : std::uint8_t { none, twice, borrows, copies, hides, repeats_list };

  Lie lie = Lie::none;
  Ref<Object> child;
  std::vector<Ref<Object>> list;
  Ref<Object>* borrowed = nullptr;

  void trace(Visitor& visit) {
    if (lie == Lie::copies) {
      const Ref<Object> copy = child;
      visit.named("copy", copy);
    } else if (lie != Lie::hides) {
      visit.named("child", child);
    }
    visit.named("list", list);
    if (lie == Lie::twice) visit.named("child", child);
    if (lie == Lie::repeats_list) visit.named("list", list);
    if (lie == Lie::borrows) visit.named("borrowed", *borrowed);
  }
};
using Lie = Liar::Lie;

Ref<Liar> make_liar(Heap& heap) {
  Ref<Liar> liar = heap.make<Liar>();
  liar->child = heap.make<Node>();
  return liar;
}

// The only fault that `liar` causes by telling `lie`.
inspect::Fault fault_of(Heap& heap, Liar& liar, Lie lie) {
  liar.lie = lie;
  std::vector<inspect::Fault> faults = inspect::verify(heap);
  liar.lie = Lie::none;
  EXPECT_THAT(faults_of(heap), IsEmpty());
  EXPECT_EQ(faults.size(), 1U);
  inspect::Fault& fault = faults.at(0);
  fault.message = plain(fault.message);
  fault.type = plain(fault.type);
  return fault;
}

TEST_P(Verify, NamesAFieldReportedTwice) {
  const Ref<Liar> liar = make_liar(heap);
  const Ref<Object> outside = liar->child;  // So that no count gives it away.
  const inspect::Fault fault = fault_of(heap, *liar, Lie::twice);
  EXPECT_EQ(fault.kind, FaultKind::reported_twice);
  EXPECT_EQ(fault.type, "Liar");
  EXPECT_EQ(fault.field, "child");
  EXPECT_EQ(fault.message, "the trace() of Liar @ reports field child twice");
}

TEST_P(VerifyCalm, MakesOneFaultOfMany) {
  const Ref<Liar> liar = make_liar(heap);
  liar->list.assign(2000, liar->child);
  const inspect::Fault fault = fault_of(heap, *liar, Lie::repeats_list);
  EXPECT_EQ(fault.occurrences, 2000U);
  EXPECT_EQ(fault.message,
            "the trace() of Liar @ reports field list[*] twice (and 1999 more like it)");
}

TEST_P(Verify, NamesASlotOfAnotherObject) {
  const Ref<Liar> liar = make_liar(heap);
  const Ref<Named> owner = heap.make<Named>();
  owner->first = heap.make<Leaf>();
  liar->borrowed = &owner->first;
  const inspect::Fault fault = fault_of(heap, *liar, Lie::borrows);
  EXPECT_EQ(fault.kind, FaultKind::not_owned);
  EXPECT_EQ(fault.message,
            "the trace() of Liar @ reports field borrowed, which is a slot of Named @");
}

TEST_P(Verify, NamesASlotThatTwoObjectsShare) {
  const Ref<Liar> owner = make_liar(heap);
  const Ref<Liar> liar = make_liar(heap);
  owner->list = {heap.make<Leaf>()};
  liar->borrowed = owner->list.data();
  const inspect::Fault fault = fault_of(heap, *liar, Lie::borrows);
  EXPECT_EQ(fault.kind, FaultKind::not_owned);
  EXPECT_THAT(fault.message, testing::AllOf(HasSubstr("borrowed"), HasSubstr("list[*]"),
                                            HasSubstr("which Liar @ reports too")));
}

TEST_P(Verify, NamesACopy) {
  const Ref<Liar> liar = make_liar(heap);
  EXPECT_EQ(fault_of(heap, *liar, Lie::copies).message,
            "the trace() of Liar @ reports field copy as a copy, which the collector cannot clear");
}

TEST_P(Verify, NamesTheFieldThatLacksACount) {
  const Ref<Named> honest = heap.make<Named>();
  honest->first = heap.make<Leaf>();
  const Ref<Named> sharer = heap.make<Named>();
  sharer->first = heap.make<Leaf>();
  const Ref<Liar> liar = heap.make<Liar>();
  liar->child = Ref<Object>::adopt(sharer->first.get());

  const std::vector<inspect::Fault> faults = inspect::verify(heap);
  retain(*liar->child);
  ASSERT_EQ(faults.size(), 1U);
  EXPECT_EQ(faults[0].kind, FaultKind::count_too_low);
  EXPECT_EQ(plain(faults[0].type + ' ' + faults[0].field), "Liar child");
  EXPECT_THAT(plain(faults[0].message),
              testing::AllOf(HasSubstr("Leaf @ has a count of 1, but trace() reports 2 references"),
                             HasSubstr("1 in Named first"), HasSubstr("1 in Liar child")));
}

TEST_P(Verify, NamesAPointerToAFreedCell) {
  const Ref<Liar> liar = heap.make<Liar>();
  for (const std::size_t size : {8U, 100'000U, 5'000'000U}) {
    const bool unmapped = size > 3'000'000;
    if (unmapped && !detail::os::OwnMemory{}.available()) continue;
    Ref<Blob> blob = make_blob(heap, size);
    heap.collect();
    liar->child = Ref<Object>::adopt(blob.get());
    blob = nullptr;
    EXPECT_THAT(faults_of(heap), ElementsAre("the trace() of Liar @ reports field child, which "
                                             "points to the freed cell @"))
        << size;
    std::construct_at(&liar->child);  // Even `detach` would read the cell.
  }
}

TEST_P(Verify, FindsAnOverwrittenHeaderWithoutTracingIt) {
  const Ref<Node> node = make_list(heap, 2);
  detail::Header& header = detail::header(*node->next);
  const detail::Header saved = header;
  header.bits |= detail::Header::type_mask;
  EXPECT_THAT(faults_of(heap), testing::Contains("the cell @ has a header that names no type; "
                                                 "something has written over it"));
  header = saved;
  header.count = 0;
  EXPECT_THAT(faults_of(heap), testing::Contains(HasSubstr("Node @ has a count of 0")));
  header = saved;
  header.bits |= detail::Header::attached;
  EXPECT_THAT(faults_of(heap), ElementsAre(HasSubstr("claims weak references")));
  header = saved;
}

TEST_P(Verify, FindsABrokenWeakList) {
  const Ref<Leaf> leaf = heap.make<Leaf>();
  const Ref<Leaf> other = heap.make<Leaf>();
  const Weak<Leaf> weak = leaf;
  detail::WeakCell& cell = *detail::Attachments::weak_cells_of(*leaf);
  cell.target = other.get();
  EXPECT_THAT(faults_of(heap), ElementsAre("Leaf @ has a broken list of weak references"));
  cell.target = leaf.get();
}

TEST_P(Verify, OnReportsEachFaultOnceAndBeforeThePause) {
  StrictHeap checked{config("verify=on")};
  checked.expect_errors();
  const Ref<Liar> liar = make_liar(checked);
  const std::vector<Ref<Object>> outside(2, liar->child);
  liar->lie = Lie::twice;
  std::size_t errors_at_pause = 0;
  checked.on_pause([&](const PauseEvent& /*event*/) { errors_at_pause = checked.errors.size(); });
  checked.collect();
  EXPECT_EQ(errors_at_pause, 1U);
  checked.collect();
  liar->lie = Lie::none;
  ASSERT_EQ(checked.errors.size(), 1U);
  EXPECT_THAT(plain(checked.errors[0]), HasSubstr("Liar @ reports field child twice"));
}

TEST_P(Verify, OnNamesASlotThatStoppedBeingReported) {
  StrictHeap checked{config("verify=on")};
  checked.expect_errors();
  const Ref<Liar> liar = make_liar(checked);
  checked.collect();
  liar->lie = Lie::hides;
  checked.collect();
  liar->lie = Lie::none;
  ASSERT_EQ(checked.errors.size(), hidden_slot_error_count);
  EXPECT_THAT(plain(checked.errors.back()),
              HasSubstr("the trace() of Liar @ stopped reporting field child, though its reference "
                        "to Node @ was neither dropped nor moved"));
}

// Without the verifier, a survey that has counted the slot would take its target for garbage.
TEST(VerifySurvey, OnSavesWhatAHiddenSlotHolds) {
  for (int steps = 0; steps != 40; ++steps) {
    StrictHeap heap{Config::parse("collector=bounded, stress=on, verify=on")};
    heap.expect_errors();
    const Ref<Liar> liar = heap.make<Liar>();
    liar->child = make_ring(heap);
    for (int step = 0; step != steps + 1; ++step) heap.step();
    liar->lie = Lie::hides;
    for (int step = 0; step != 40; ++step) heap.step();
    ASSERT_EQ(heap.errors.size(), hidden_slot_error_count);
    EXPECT_THAT(heap.errors.back(), HasSubstr("stopped reporting field child"));
    EXPECT_NE(static_cast<Node&>(*liar->child).next, nullptr) << "after step " << steps;
    liar->lie = Lie::none;
  }
}

// A `StrictHeap` fails the test at any report.
void run_sound_program(const Config& settings) {
  StrictHeap checked{settings};
  std::mt19937 random{8};
  std::vector<Ref<Shelf>> held(6);
  for (Ref<Shelf>& shelf : held) shelf = checked.make<Shelf>(checked);
  for (std::size_t turn = 0; turn != scaled(600, 4); ++turn) {
    Ref<Shelf>& one = held[random() % held.size()];
    const Ref<Shelf> two = held[random() % held.size()];
    const auto key = static_cast<int>(random() % 8);
    switch (random() % 12) {
      case 0:
        one = checked.make<Shelf>(checked);
        break;
      case 1:
        one->items.insert(one->items.begin(), two);
        break;
      case 2:
        one->items.push_back(make_ring<Mortal>(checked));
        break;
      case 3:
        if (!one->items.empty()) one->items.erase(one->items.begin());
        break;
      case 4:
        one->table[key] = two;
        break;
      case 5:
        one->table.erase(key);
        break;
      case 6:
        one->notes[two] = make_list(checked, 3);
        break;
      case 7:
        one->standard.emplace_back(two);
        break;
      case 8:
        swap(one->standard, two->standard);
        break;
      case 9:
        swap(one->items, two->items);
        break;
      case 10:
        one->weak = two;
        break;
      default:
        checked.step();
    }
  }
  held.clear();
  checked.collect();
  EXPECT_EQ(checked.live(), 0U);
}

TEST_P(Verify, OnFindsNothingInASoundProgram) {
  run_sound_program(config("verify=on"));
  run_sound_program(config("verify=on, roots=precise"));
}

TEST(VerifyUncounted, AllowsGarbageThatItsFinalizerLeftWithNoReference) {
  Puppet puppet{Config::parse("roots=precise, environment=off")};
  make_ring<Mortal>(puppet.heap, 1)->on_finalize = [](Mortal& self) { self.next = nullptr; };
  puppet.start_survey();
  while (puppet.step_survey()) ASSERT_TRUE(inspect::verify(puppet.heap).empty());
  EXPECT_EQ(puppet.heap.stats().live_objects, 0);
}

TEST_P(VerifyCalm, OnAllowsAnObjectToBeStoredAgainAfterItsLastDrop) {
  StrictHeap scanned{config("verify=on, roots=precise")};
  const Ref<Node> list = make_list(scanned, 2);
  scanned.collect();
  Node* const second = list->next.get();
  list->next = nullptr;
  const Ref<Node> again{second};
  EXPECT_EQ(scanned.collect(), 0);
}

TEST_P(VerifyCalm, OnChangesNoCollection) {
  const auto history = [](const Config& settings) {
    StrictHeap busy{settings};
    const Ref<Node> list = make_list(busy, 100);
    std::vector<std::uint64_t> live;
    for (int round = 0; round != 10; ++round) {
      list->other = make_ring(busy, 50);
      litter(busy, 100);
      busy.step();
      live.push_back(busy.live());
    }
    return live;
  };
  EXPECT_EQ(history(config("verify=on")), history(config()));
}

TEST_P(Verify, TheLeakReportPointsToAMissingEdge) {
  std::vector<Forgetful*> leaked;
  for (int cycle = 0; cycle != 3; ++cycle) {
    const Ref<Forgetful> owner = heap.make<Forgetful>();
    const Ref<Named> child = heap.make<Named>();
    owner->traced = heap.make<Leaf>();
    owner->raw = owner->traced.get();
    owner->forgotten = child;
    child->first = owner;
    leaked.push_back(owner.get());
  }
  heap.collect();
  const std::string suspect = "probably missing from a trace():\n  " + forgotten_edge;
  EXPECT_EQ(plain(inspect::leak_report(heap)),
            "objects still held:\n  3 Forgetful\n  3 Leaf\n  3 Named\n"
            "with references that no trace() explains:\n  3 Named\n" +
                suspect);
  EXPECT_THAT(why(*leaked[0]), testing::EndsWith(suspect));
  EXPECT_EQ(faults_of(heap).size(), detail::has_reflection ? 1U : 0U);
  for (Forgetful* const owner : leaked) owner->forgotten = nullptr;
  heap.collect();
  EXPECT_EQ(inspect::leak_report(heap), "");
}

TEST_P(Verify, TheLeakReportLooksIntoStandardContainers) {
  if (!detail::os::OwnMemory{}.available()) GTEST_SKIP() << "this system cannot probe its memory";
  const Ref<Forgetful> owner = heap.make<Forgetful>();
  owner->forgotten_list = {heap.make<Node>(), heap.make<Node>()};
  EXPECT_THAT(plain(inspect::leak_report(heap)),
              HasSubstr(get_field_text("Forgetful.forgotten_list", "Forgetful +32") +
                        " -> Node, through memory outside the heap"));
}

TEST_P(Verify, TheLeakReportBlamesNoSoundType) {
  const Ref<Shelf> shelf = heap.make<Shelf>(heap);
  const Ref<Node> ring = make_ring(heap);
  shelf->standard = {ring, ring};
  shelf->items = {ring, shelf};
  shelf->table[1] = ring;
  shelf->notes[ring] = shelf;
  shelf->weak = ring;
  shelf->standard.pop_back();
  shelf->items.pop_back();
  EXPECT_THAT(inspect::leak_report(heap), Not(HasSubstr("probably missing")));
  shelf->standard.clear();
  shelf->items.clear();
  shelf->table.clear();
  EXPECT_THAT(inspect::leak_report(heap), Not(HasSubstr("probably missing")));
}

TEST_P(Verify, TheLeakReportPassesOverContainersOfPlainValues) {
  struct Numbers : Object {
    Vector<int> list{1, 2, 3};
    Map<int, int> table{{1, 2}};
  };
  const Ref<Numbers> numbers = heap.make<Numbers>();
  EXPECT_THAT(inspect::leak_report(heap), testing::EndsWith("Numbers\n"));
  EXPECT_THAT(inspect::leak_report(heap), Not(HasSubstr("trace()")));
}

TEST_P(Verify, TheLeakReportIsPrintedAtShutdown) {
  Forgetful* leaked = nullptr;
  testing::internal::CaptureStderr();
  {
    Heap closing{config()};
    const Ref<Forgetful> owner = closing.make<Forgetful>();
    const Ref<Named> child = closing.make<Named>();
    owner->forgotten = child;
    child->first = owner;
    leaked = owner.get();
  }
  EXPECT_EQ(plain(testing::internal::GetCapturedStderr()),
            "cyclegc: a heap was destroyed with objects still held:\n  1 Forgetful\n  1 Named\n"
            "with references that no trace() explains:\n  1 Named\n"
            "probably missing from a trace():\n  " +
                forgotten_edge);
  leaked->forgotten = nullptr;
}

}  // namespace
}  // namespace cyclegc::test
