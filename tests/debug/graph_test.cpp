// Paths, references, walks, censuses and drawings.

#include <set>

#include <regex>

#include "debug/answers.hpp"
#include "support/puppet.hpp"

namespace cyclegc::test {
namespace {

using inspect::Hold;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

CYCLEGC_SUITE(Inspect);
CYCLEGC_CALM_SUITE(InspectCalm);

// Makes an object that only `slot` holds.
template <class T>
T& put(Heap& heap, Ref<Object>& slot) {
  const Ref<T> made = heap.make<T>();
  slot = made;
  return *made;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

// As in a dynamic language: one C++ type, whose names are data.
struct Record : Object {
  explicit Record(std::string name) : kind(std::move(name)) {}
  void trace(auto& visit) {
    visit.named([this] { return ++namings, kind + "'s own"; }, own);
    visit.fixed([this](std::size_t index) { return ++namings, "f" + std::to_string(index); },
                fields);
  }

  std::string kind;
  Ref<Object> own;
  std::array<Ref<Object>, 2> fields;
  int namings = 0;
};

TEST_P(Inspect, ObjectsAndFieldsMayHaveNamesThatOnlyTheToolsCompute) {
  inspect::name_objects<Record>([](const Record& record) { return record.kind; });
  const auto cart = heap.make<Record>("Cart");
  cart->own = cart;
  cart->fields[1] = heap.make<Record>("Item");
  heap.collect();
  EXPECT_EQ(cart->namings, 0);

  EXPECT_THAT(plain(inspect::referents(*cart)),
              ElementsAre("Cart Cart's own Cart", "Cart f1 Item"));
  EXPECT_THAT(why(*cart->fields[1]), HasSubstr("f1 -> Item @"));
  EXPECT_EQ(inspect::census(heap)["Item"].objects, 1);
  EXPECT_THAT(inspect::draw_neighbourhood(*cart), HasSubstr("Around Cart"));
  EXPECT_THAT(faults_of(heap), IsEmpty());
}

TEST_P(Inspect, WhyAliveTakesTheShortestPath) {
  const Ref<Named> root = heap.make<Named>();
  Named& far = put<Named>(heap, put<Named>(heap, root->first).first);
  Node& near = put<Node>(heap, root->second);
  const Leaf& leaf = put<Leaf>(heap, far.first);
  near.other = far.first;

  EXPECT_EQ(why(leaf),
            "Leaf @ has no unexplained reference (count 2). The shortest path to it:\n"
            "  Named @, which has 1 reference that no trace() explains\n"
            "    second -> Node @\n"
            "    " +
                get_field_text("other", "+16") + " -> Leaf @\n");
  const inspect::Explanation answer = inspect::why_alive(leaf);
  EXPECT_EQ(answer.root.object.address, root.object());
  EXPECT_EQ(answer.path.front().to.address, &near);
}

TEST_P(Inspect, WhyAliveLooksPastTheAskersOwnReference) {
  const Ref<Node> ring = make_ring(heap);
  EXPECT_EQ(why(*ring),
            "Node @ has 1 reference that no trace() explains (count 2). Nothing else that is held "
            "reaches it.\n");
  const Ref<Named> owner = heap.make<Named>();
  owner->first = ring;
  EXPECT_THAT(plain(inspect::why_alive(*ring).path), ElementsAre("Named first Node"));
}

TEST_P(Inspect, CountsHundredsOfReferencesExactly) {
  const Ref<Leaf> leaf = heap.make<Leaf>();
  const Ref<Shelf> shelf = heap.make<Shelf>(heap);
  const std::vector<Ref<Leaf>> outside(299, leaf);
  for (const unsigned inside : {255U, 256U, 700U}) {
    shelf->standard.assign(inside, leaf);
    const inspect::Standing subject = inspect::why_alive(*leaf).subject;
    EXPECT_EQ(subject.count, inside + 300);
    EXPECT_EQ(subject.unexplained, 300U);
  }
}

TEST_P(Inspect, WhyAliveKnowsGarbageAndTheFrozen) {
  heap.disable();
  const Node& garbage = *make_ring(heap);
  EXPECT_THAT(why(garbage), HasSubstr("It is garbage: nothing that is held reaches it."));
  heap.collect();

  Ref<Node> ring = make_ring(heap, 1);
  const Node& frozen = *ring;
  heap.freeze();
  ring = nullptr;
  EXPECT_THAT(why(frozen), HasSubstr("is frozen, so no collection will free it"));
  EXPECT_THAT(inspect::draw_cycles(heap), HasSubstr("0 garbage cycles"));
}

TEST_P(Inspect, WhyAliveKnowsImmortals) {
  Heap forever{config()};
  Ref<Named> root = forever.make<Named>();
  const Leaf& leaf = put<Leaf>(forever, root->first);
  make_immortal(*root);
  EXPECT_THAT(why(leaf), HasSubstr("Named @, which is immortal\n    first -> Leaf @"));
  root->first = nullptr;
}

TEST_P(Inspect, WhyAliveKnowsWaitingFinalizers) {
  StrictHeap deferring{config("finalizers=deferred")};
  Ref<Mortal> mortal = deferring.make<Mortal>();
  const Leaf& leaf = put<Leaf>(deferring, mortal->other);
  mortal = nullptr;
  EXPECT_THAT(why(leaf), HasSubstr("Mortal @, which waits for run_finalizers"));
  EXPECT_THAT(faults_of(deferring), IsEmpty());
}

TEST_P(Inspect, WhyAliveKnowsTodaysUncountedRoots) {
  StrictHeap scanned{config("roots=precise")};
  const Object* root = nullptr;
  set_root_callback(scanned, [&](RootVisitor& visit) { visit(root); });
  Ref<Named> named = scanned.make<Named>();
  const Leaf& leaf = put<Leaf>(scanned, named->first);
  named = nullptr;
  EXPECT_THAT(why(leaf), HasSubstr("It is garbage"));
  EXPECT_THAT(faults_of(scanned), IsEmpty()) << "a parked object has a count of 0";

  root = inspect::referrers(leaf).at(0).from.address;
  EXPECT_THAT(why(leaf), HasSubstr("Named @, which is pinned by an uncounted root\n    first -> "));
  EXPECT_EQ(inspect::why_alive(*root).subject.unexplained, 0U);
  EXPECT_THAT(inspect::draw_neighbourhood(leaf), HasSubstr("pinned"));
  root = nullptr;
  EXPECT_THAT(why(leaf), HasSubstr("It is garbage"));
}

TEST_P(Inspect, WhyAliveFindsAPointerOnTheStack) {
  StrictHeap scanned{config("roots=conservative")};
  Named* volatile const named = scanned.make<Named>().get();
  const Leaf& leaf = put<Leaf>(scanned, named->first);
  const inspect::Explanation answer = inspect::why_alive(leaf);
  EXPECT_EQ(answer.root.hold, Hold::pinned);
  EXPECT_EQ(answer.root.object.address, named);
}

TEST_P(Inspect, AnEdgeFromAnotherHeapIsUnexplained) {
  StrictHeap other{config()};
  const Ref<Named> owner = other.make<Named>();
  const Leaf& leaf = put<Leaf>(heap, owner->first);
  EXPECT_EQ(inspect::why_alive(leaf).subject.hold, Hold::outside);
  EXPECT_THAT(inspect::referrers(leaf), IsEmpty());
  EXPECT_THAT(plain(inspect::referents(*owner)), ElementsAre("Named first Leaf"));
  EXPECT_THAT(inspect::draw_neighbourhood(*owner), HasSubstr("not of this heap"));
  EXPECT_THAT(faults_of(other), IsEmpty());
}

TEST_P(Inspect, ContainersBelongToTheirOwnerAndWeakReferencesHoldNothing) {
  const Ref<Shelf> shelf = heap.make<Shelf>(heap);
  const Ref<Leaf> leaf = heap.make<Leaf>();
  const Ref<Node> key = heap.make<Node>();
  shelf->standard = {nullptr, leaf};
  shelf->items = {nullptr, nullptr, leaf};
  shelf->table[7] = leaf;
  shelf->notes[key] = leaf;
  shelf->weak = leaf;

  EXPECT_THAT(plain(inspect::referents(*shelf)),
              ElementsAre("Shelf standard[1] Leaf", "Shelf items[2] Leaf", "Shelf table[0] Leaf",
                          "Shelf notes[Node @] Leaf"));
  EXPECT_THAT(
      plain(inspect::referrers(*leaf)),
      UnorderedElementsAre("Shelf standard[1] Leaf", "Shelf items[2] Leaf", "Shelf table[0] Leaf",
                           "Shelf notes[Node @] Leaf", "Node (its value in a WeakMap) Leaf"));
  EXPECT_EQ(inspect::why_alive(*leaf).subject.unexplained, 1U);
  EXPECT_THAT(faults_of(heap), IsEmpty());
}

TEST_P(Inspect, AWeakMapValueNeedsItsKeyAndItsMap) {
  heap.disable();
  const Ref<Shelf> shelf = heap.make<Shelf>(heap);
  const Ref<Named> root = heap.make<Named>();
  Named& key = put<Named>(heap, put<Named>(heap, root->first).first);
  Named& value = put<Named>(heap, shelf->notes[Ref<Object>{&key}]);
  value.first = Ref<Object>{&key};
  EXPECT_THAT(plain(inspect::why_alive(value).path),
              ElementsAre("Named first Named", "Named first Named",
                          "Named (its value in a WeakMap of Shelf @) Named"));
  root->first = nullptr;
  EXPECT_THAT(why(value), HasSubstr("It is garbage"));
  EXPECT_THAT(inspect::draw_cycles(heap), HasSubstr("1 cycle, 2 objects"));
}

TEST_P(Inspect, ShowsAContainerOrFunctionThatNoObjectOwns) {
  Vector<Ref<Leaf>> local{heap};
  local.push_back(heap.make<Leaf>());
  EXPECT_THAT(plain(inspect::why_alive(*local[0]).path),
              ElementsAre("(Vector<Ref<Leaf>>) [0] Leaf"));
  const Function<void()> function{heap, [](const Ref<Leaf>& /*leaf*/) {}, local[0]};
  EXPECT_THAT(plain(inspect::referrers(*local[0])),
              UnorderedElementsAre("(Vector<Ref<Leaf>>) [0] Leaf", "(Function) (captured) Leaf"));
}

TEST_P(InspectCalm, LongPathsAndRingsNeedNoStack) {
  constexpr std::size_t length = scaled(100'000);
  heap.disable();
  Ref<Node> ring = make_ring(heap, length);
  const Node* last = ring.get();
  while (last->next != ring) last = last->next.get();
  const inspect::Explanation answer = inspect::why_alive(*last);
  EXPECT_EQ(answer.path.size(), length - 1);
  EXPECT_THAT(to_string(answer), HasSubstr("... " + std::to_string(length - 21) + " more steps"));
  ring = nullptr;
  EXPECT_THAT(inspect::draw_cycles(heap, 5), HasSubstr("only 5 of " + std::to_string(length)));
}

TEST_P(Inspect, WalkShowsEachHostObjectOnce) {
  const Ref<Shelf> shelf = heap.make<Shelf>(heap);
  shelf->items = {heap.make<Leaf>(), make_blob(heap, 100'000), make_blob(heap, 5'000'000)};
  shelf->weak = shelf;
  std::multiset<const Object*> seen;
  inspect::walk(heap, [&](Object& object) { seen.insert(&object); });
  EXPECT_THAT(seen, UnorderedElementsAre(shelf.object(), shelf->items[0].get(),
                                         shelf->items[1].get(), shelf->items[2].get()));
}

TEST_P(Inspect, WalkSurvivesAVisitorThatFreesEverything) {
  Ref<Node> list = make_list(heap, 200);
  list->other = make_blob(heap, 5'000'000);
  std::size_t visits = 0;
  inspect::walk(heap, [&](Object& object) {
    ++visits;
    static_cast<Node&>(object).next = nullptr;
    static_cast<Node&>(object).other = nullptr;
    list = nullptr;
    heap.collect();
    heap.trim();
  });
  EXPECT_EQ(visits, 1U);
  EXPECT_EQ(heap.live(), 0U);
}

TEST_P(Inspect, CensusesSubtract) {
  Ref<Node> list = make_list(heap, 10);
  const Ref<Named> unchanged = heap.make<Named>();
  const inspect::Census before = inspect::census(heap);
  EXPECT_EQ(before["cyclegc::test::Node"], (inspect::CensusRow{"cyclegc::test::Node", 10, 240}));
  EXPECT_EQ(before["Absent"].objects, 0);

  list->next = nullptr;
  heap.collect();
  list->other = heap.make<Leaf>();
  EXPECT_EQ(plain(to_string(inspect::census(heap) - before)),
            "   objects         bytes  type\n"
            "         1            16  Leaf\n"
            "        -9          -216  Node\n"
            "        -8          -200  in all\n");
}

TEST_P(Inspect, CensusTellsMapsFromVectors) {
  const Map<int, int> by_number{heap, {{1, 2}}};
  const Map<const Leaf*, int> by_pointer{heap, {{nullptr, 2}}};
  const Vector<std::pair<const Leaf*, int>> pairs{heap, 1};
  std::vector<std::string> types;
  for (const inspect::CensusRow& row : inspect::census(heap).rows) {
    std::erase(types.emplace_back(plain(row.type)), ' ');  // Compilers space types differently.
  }
  EXPECT_THAT(types, UnorderedElementsAre("(Map<int,int>)", "(Map<constLeaf*,int>)",
                                          "(Vector<std::pair<constLeaf*,int>>)"));
}

TEST_P(Inspect, DrawsANeighbourhoodBothWays) {
  const Ref<Node> list = make_list(heap, 9);
  const Node& middle = *list->next->next->next->next;
  const std::string near = inspect::draw_neighbourhood(middle, 2);
  EXPECT_EQ(occurrences(near, "Node\\n"), 5U);
  EXPECT_EQ(occurrences(near, " -> "), 4U);
  EXPECT_THAT(near, Not(HasSubstr("unexplained")));
  EXPECT_THAT(inspect::draw_neighbourhood(middle, 4), HasSubstr("1 unexplained"));
  const std::string cut = inspect::draw_neighbourhood(middle, UINT32_MAX, 3);
  EXPECT_THAT(cut, HasSubstr("only the nearest 3 objects"));
  EXPECT_EQ(occurrences(cut, "Node\\n"), 3U);
}

TEST_P(Inspect, DrawsEachShapeOfGarbageCycleOnce) {
  heap.disable();
  const Ref<Node> live = make_ring(heap, 5);
  litter(heap, 3);
  {
    const Ref<Shelf> shelf = heap.make<Shelf>(heap);
    shelf->items = {shelf, shelf, heap.make<Leaf>()};
  }
  EXPECT_EQ(std::regex_replace(plain(inspect::draw_cycles(heap)), std::regex{R"(\+8)"}, "next"),
            R"(digraph {
  label="4 garbage cycles of 2 shapes"; labelloc=t; node [shape=box];
  subgraph cluster_0 { label="3 cycles, 6 objects";
  "@" [label="Node\n@"];
  "@" [label="Node\n@"];
  "@" -> "@" [label=" next"];
  "@" -> "@" [label=" next"];
  }
  subgraph cluster_1 { label="1 cycle, 1 object";
  "@" [label="Shelf\n@"];
  "@" -> "@" [label=" items[0] and 1 more"];
  }
}
)");
  EXPECT_EQ(heap.collect(), 8U) << "the cycles, and the leaf that hangs off one";
}

TEST_P(Inspect, NamesStayText) {
  const Ref<Object> odd = make_odd_cycle(heap);
  const std::string printed = printed_odd_name;
  EXPECT_EQ(inspect::referents(*odd).at(0).field, odd_name);
  EXPECT_EQ(inspect::census(heap)[odd_name].objects, 1);
  EXPECT_THAT(why(*odd), testing::StartsWith(printed + " @ has"));
  EXPECT_THAT(to_string(inspect::census(heap)), HasSubstr("  " + printed + '\n'));
  EXPECT_THAT(inspect::leak_report(heap), HasSubstr("  1 " + printed + '\n'));
  const std::string quoted = "\\\"<b>&amp;lt;\\\\ \xC3\xA9\xF0\x9F\x90\x8D\\\\x0a\\\\xff";
  EXPECT_EQ(occurrences(inspect::draw_neighbourhood(*odd), quoted), 3U) << "title, node and arrow";
}

TEST_P(Inspect, RefusesWhatItCannotAnswer) {
  const Leaf local;
  EXPECT_THAT([&] { static_cast<void>(inspect::why_alive(local)); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("an object that a heap made")));
  const Ref<Leaf> leaf = heap.make<Leaf>();
  const NoCollectScope scope{heap};
  EXPECT_THAT([&] { static_cast<void>(inspect::referrers(*leaf)); },
              ThrowsMessage<std::logic_error>(HasSubstr("referrers cannot run inside")));
  EXPECT_THROW(static_cast<void>(inspect::verify(heap)), std::logic_error);
  EXPECT_THROW(heap.write_snapshot("unwritten"), std::logic_error);
  EXPECT_EQ(inspect::census(heap)["cyclegc::test::Leaf"].objects, 1);
}

TEST_P(Inspect, WorksFromAConstructor) {
  struct Curious : Node {
    Curious(Heap& owner, std::string& answer) {
      other = owner.make<Leaf>();
      answer = why(*other) + testing::PrintToString(faults_of(owner));
    }
  };
  std::string answer;
  heap.make<Curious>(heap, answer);
  EXPECT_THAT(answer, HasSubstr("Leaf @ has 1 reference that no trace() explains"));
  EXPECT_THAT(answer, testing::EndsWith("{}"));
}

// The same survey runs with and without questions between its steps.
TEST(InspectSurvey, AnswersAtEveryStepAndChangesNothing) {
  const auto steps_of_survey = [](bool asks) {
    Puppet puppet;
    Heap& heap = puppet.heap;
    const Ref<Shelf> shelf = heap.make<Shelf>(heap);
    shelf->items = {make_ring(heap, 3)};
    const Object& kept = *static_cast<Node&>(*shelf->items[0]).next;
    for (int cycle = 0; cycle != 2; ++cycle) {
      const Ref<Shelf> dead = heap.make<Shelf>(heap);
      dead->items = {dead, shelf->items[0], make_ring<Mortal>(heap)};
      if (cycle == 0) dead->standard = {dead};
      dead->notes[shelf] = dead;
      shelf->notes[dead] = make_ring(heap);
      shelf->weak = dead;
    }
    std::size_t steps = 0;
    for (int survey = 0; survey != 2; ++survey) {
      for (puppet.start_survey(); puppet.step_survey(); ++steps) {
        if (!asks || (slow_build && steps % 7 != 0)) continue;
        EXPECT_THAT(faults_of(heap), IsEmpty()) << "at step " << steps;
        EXPECT_EQ(inspect::why_alive(kept).subject.unexplained, 0U);
        EXPECT_THAT(plain(inspect::referrers(kept)),
                    ElementsAre("Node " + get_field_text("next", "+8") + " Node"));
        EXPECT_THAT(inspect::draw_cycles(heap), HasSubstr("garbage cycle"));
        EXPECT_THAT(inspect::draw_neighbourhood(*shelf, 3), HasSubstr("items[0]"));
        EXPECT_THAT(inspect::leak_report(heap), HasSubstr("Shelf"));
      }
      puppet.tear_down();
    }
    EXPECT_EQ(heap.stats().live_objects, 4U);
    return steps;
  };
  const std::size_t steps = steps_of_survey(false);
  EXPECT_GT(steps, 20U);
  EXPECT_EQ(steps_of_survey(true), steps);
}

TEST(InspectSurvey, WalkNeverHandsOutTheCondemned) {
  for (std::size_t steps = 0;; ++steps) {
    Puppet puppet;
    make_ring(puppet.heap, 4);
    puppet.start_survey();
    bool running = true;
    for (std::size_t step = 0; step != steps && running; ++step) running = puppet.step_survey();
    std::vector<Ref<Node>> taken;
    inspect::walk(puppet.heap,
                  [&](Object& each) { taken.emplace_back(static_cast<Node*>(&each)); });
    puppet.survey();
    EXPECT_THAT(taken.size(), testing::AnyOf(0U, 4U));
    for (const Ref<Node>& node : taken) EXPECT_NE(node->next, nullptr) << "after step " << steps;
    if (!running) break;
  }
}

}  // namespace
}  // namespace cyclegc::test
