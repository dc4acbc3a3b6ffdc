// Reads snapshots back as a V8 reader does, by the layout that the file itself declares.

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "api/heap_core.hpp"
#include "debug/answers.hpp"
#include "memory/cell_ids.hpp"
#include "support/puppet.hpp"

namespace cyclegc::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::ThrowsMessage;

CYCLEGC_CALM_SUITE(Snapshot);

struct ScratchDirectory {
  ScratchDirectory() { fs::create_directory(path); }
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path = fs::temp_directory_path() / ("cyclegc-snapshots-" + std::to_string(getpid()));
  std::string file = path / "test.heapsnapshot";
};

struct Reading {
  std::multimap<std::string, std::size_t> sizes;  // By name.
  std::map<std::size_t, std::string> names;       // By id.
  std::multiset<std::string> edges;               // "From type name To".
};

Reading read_back(const Heap& heap) {
  const ScratchDirectory directory;
  heap.write_snapshot(directory.file);
  const auto json = nlohmann::json::parse(std::ifstream{directory.file});
  const auto& meta = json.at("snapshot").at("meta");
  using Texts = std::vector<std::string>;
  const Texts strings = json.at("strings");
  const Texts node_fields = meta.at("node_fields");
  const Texts edge_types = meta.at("edge_types").at(0);
  const std::vector<std::size_t> nodes = json.at("nodes");
  const std::vector<std::size_t> edges = json.at("edges");
  EXPECT_THAT(Texts(meta.at("edge_fields")), ElementsAre("type", "name_or_index", "to_node"));
  EXPECT_EQ(nodes.size(),
            json.at("snapshot").at("node_count").get<std::size_t>() * node_fields.size());
  EXPECT_EQ(edges.size(), json.at("snapshot").at("edge_count").get<std::size_t>() * 3);
  const auto field = [&](std::size_t node, const char* name) {
    EXPECT_EQ(node % node_fields.size(), 0U);
    return nodes.at(node + static_cast<std::size_t>(std::ranges::find(node_fields, name) -
                                                    node_fields.begin()));
  };
  const auto name = [&](std::size_t node) { return plain(strings.at(field(node, "name"))); };

  Reading reading;
  std::size_t edge = 0;
  for (std::size_t node = 0; node < nodes.size(); node += node_fields.size()) {
    reading.sizes.emplace(name(node), field(node, "self_size"));
    EXPECT_TRUE(reading.names.emplace(field(node, "id"), name(node)).second) << "ids are unique";
    for (std::size_t left = field(node, "edge_count"); left != 0; --left, edge += 3) {
      const std::string& type = edge_types.at(edges.at(edge));
      const std::size_t label = edges.at(edge + 1);
      reading.edges.insert(name(node) + ' ' + type + ' ' +
                           (type == "element" ? std::to_string(label) : strings.at(label)) + ' ' +
                           name(edges.at(edge + 2)));
    }
  }
  EXPECT_EQ(edge, edges.size());
  return reading;
}

TEST_P(Snapshot, HoldsTheGraph) {
  const Ref<Shelf> shelf = heap.make<Shelf>(heap);
  {
    const Ref<Named> named = heap.make<Named>();
    named->second = heap.make<Leaf>();
    shelf->standard = {nullptr, named};
    shelf->items = {nullptr, nullptr, named};
    shelf->notes[named] = heap.make<Node>();
    shelf->weak = named;
  }
  const Reading reading = read_back(heap);
  EXPECT_THAT(reading.edges, IsSupersetOf({
                                 " shortcut (held from outside) (held from outside)",
                                 "Shelf property standard[1] Named",
                                 "Shelf property items (Vector<Ref<cyclegc::Object>>)",
                                 "(Vector<Ref<cyclegc::Object>>) element 2 Named",
                                 "Named property second Leaf",
                                 "Shelf property notes (WeakMap)",
                                 "(WeakMap) weak entry (WeakMap entry)",
                                 "Named internal (as a key) (WeakMap entry)",
                                 "(WeakMap entry) property value Node",
                                 "(Weak) weak target Named",
                             }));
  EXPECT_THAT(reading.edges, testing::Contains(testing::MatchesRegex(".held.* Shelf")));
  EXPECT_THAT(reading.edges,
              testing::Not(testing::Contains(testing::MatchesRegex(".held.* Named"))));
  EXPECT_EQ(reading.sizes.find("Named")->second, 24U);
}

TEST_P(Snapshot, OfAnEmptyHeapHasOnlyRoots) {
  for (const auto& [name, size] : read_back(heap).sizes) EXPECT_EQ(size, 0U) << name;
}

TEST_P(Snapshot, KeepsIdsSoThatTwoCanBeCompared) {
  Ref<Node> list = make_list(heap, 5000);
  const Ref<Leaf> leaf = heap.make<Leaf>();
  const Reading before = read_back(heap);
  EXPECT_EQ(before.edges.count("Node property " + get_field_text("next", "+8") + " Node"), 4999U);
  list = nullptr;
  heap.collect();
  const Reading after = read_back(heap);
  EXPECT_EQ(after.sizes.count("Leaf"), 1U);
  for (const auto& [id, name] : after.names) EXPECT_EQ(before.names.at(id), name);
}

TEST_P(Snapshot, NewObjectsGetHigherIdsEvenInReusedCells) {
  for (const char* const options : {"quarantine=off", "quarantine=1"}) {
    StrictHeap reusing{config(options)};
    std::vector<Ref<Object>> objects(1000);
    Reading before = read_back(reusing);
    std::set<const Object*> addresses;
    std::size_t allocation_count = 0;
    // Each round replaces a different subset, so that old and new objects share bitmap words.
    for (const std::size_t stride : {1U, 3U, 2U, 1000U, 1U}) {
      std::size_t new_count = 0;
      for (std::size_t index = 0; index < objects.size(); index += stride) objects[index] = nullptr;
      for (std::size_t index = 0; index < objects.size(); index += stride, ++new_count) {
        objects[index] = index == 0 ? Ref<Object>{make_blob(reusing, 100'000)}
                                    : Ref<Object>{reusing.make<Leaf>()};
        addresses.insert(objects[index].get());
      }
      allocation_count += new_count;
      Reading after = read_back(reusing);
      const std::size_t last_id = before.names.rbegin()->first;
      std::size_t higher_count = 0;
      for (const auto& [id, name] : after.names) {
        ASSERT_EQ(id % 2, 1U) << "DevTools takes the highest odd id as a snapshot's last";
        if (id > last_id) {
          ++higher_count;
        } else {
          ASSERT_EQ(before.names.at(id), name);
        }
      }
      EXPECT_EQ(higher_count, new_count) << options << ", stride " << stride;
      before = std::move(after);
    }
    EXPECT_LT(addresses.size(), allocation_count) << "no cell was reused";
  }
}

TEST_P(Snapshot, IdsRestartInsteadOfOverflowing) {
  const auto& pages = detail::HeapCore::of(&heap.state()).pages;
  detail::CellIds ids;
  std::vector<Ref<Leaf>> leaves;
  const auto assign_id = [&](std::uint32_t max_id) {
    const Object* const leaf = leaves.emplace_back(heap.make<Leaf>()).get();
    if (leaves.size() > 1) leaves[leaves.size() - 2] = nullptr;
    ids.assign_ids(pages, 1, max_id);
    return ids.get_id(detail::page_of(leaf), detail::page_of(leaf).index_of(leaf));
  };
  EXPECT_EQ(assign_id(2), 0U);
  EXPECT_EQ(assign_id(2), 1U);
  EXPECT_EQ(assign_id(2), 0U);
}

TEST(DotGraph, GraphvizAcceptsA20000ByteName) {
  struct LongNamed : Named {};
  inspect::name_objects<LongNamed>([](const LongNamed& /*object*/) {
    std::string name = "&";
    while (name.size() < 20'000) name += "\u00E9";
    return name;
  });
  StrictHeap heap;
  const Ref<LongNamed> first = heap.make<LongNamed>();
  first->first = heap.make<LongNamed>();
  first->second = heap.make<LongNamed>();
  const std::string graph = inspect::draw_neighbourhood(*first);
  EXPECT_THAT(plain(graph), HasSubstr("\u00E9...\\n@"));
  const ScratchDirectory directory;
  std::ofstream{directory.file} << graph;
  // NOLINTNEXTLINE(cert-env33-c, bugprone-command-processor): Graphviz is the reference reader
  EXPECT_EQ(std::system(std::format("dot -Tsvg -O '{}'", directory.file).c_str()), 0)
      << "dot, from the package graphviz, is missing or rejected the graph";
}

TEST_P(Snapshot, NamesStayText) {
  const Ref<Object> odd = make_odd_cycle(heap);
  std::string name = odd_name;
  name.replace(name.size() - 1, 1, "\xEF\xBF\xBD");
  EXPECT_EQ(read_back(heap).edges.count(name + " property " + name + ' ' + name), 1U);
}

TEST(SnapshotSurvey, IsWholeAtEveryStep) {
  Puppet puppet;
  const Ref<Node> live = make_ring(puppet.heap, 3);
  live->other = puppet.heap.make<Leaf>();
  make_ring<Mortal>(puppet.heap, 3)->other = live;
  for (puppet.start_survey(); puppet.step_survey();) {
    EXPECT_EQ(read_back(puppet.heap)
                  .edges.count("Node property " + get_field_text("next", "+8") + " Node"),
              3U);
  }
  EXPECT_EQ(puppet.heap.stats().live_objects, 4U);
}

TEST_P(Snapshot, AFailedWriteLeavesTheOldFile) {
  const ScratchDirectory directory;
  heap.write_snapshot(directory.file);
  const std::uintmax_t old_size = fs::file_size(directory.file);
  const Ref<Node> list = make_list(heap, 10'000);

  rlimit original{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &original), 0);
  const rlimit tight{100'000, original.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
  std::error_code failure;
  try {
    heap.write_snapshot(directory.file);
  } catch (const std::system_error& error) {
    failure = error.code();
  }
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &original), 0);
  static_cast<void>(std::signal(SIGXFSZ, handler));

  EXPECT_EQ(failure, std::errc::file_too_large);
  EXPECT_EQ(fs::file_size(directory.file), old_size);
  EXPECT_EQ(std::distance(fs::directory_iterator{directory.path}, {}), 1);
  heap.write_snapshot(directory.file);
  EXPECT_GT(fs::file_size(directory.file), tight.rlim_cur);
}

TEST_P(Snapshot, ABadPathIsNamedWithItsCause) {
  const ScratchDirectory directory;
  const std::string name = directory.path;
  for (const auto& [path, cause] :
       std::map<std::string, std::string>{{name, name + "\": Is a directory"},
                                          {name + "/no/x", "/no/x\": No such file"},
                                          {"", "\"\": Invalid argument"},
                                          {name + "/a" + '\0', "a\\x00\": Invalid argument"}}) {
    EXPECT_THAT(([&, &target = path] { heap.write_snapshot(target); }),
                ThrowsMessage<std::system_error>(HasSubstr(cause)));
  }
  EXPECT_TRUE(fs::is_empty(directory.path));
}

TEST_P(Snapshot, WritesThroughALink) {
  const ScratchDirectory directory;
  const fs::path link = directory.path / "link";
  std::ofstream{directory.file} << "old";
  fs::create_symlink(directory.file, link);
  heap.write_snapshot(link);
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_GT(fs::file_size(directory.file), 100U);
}

// tests/debug/other-readers runs this, and says what memlab and Graphviz must find.
TEST(Samples, DISABLED_AreWrittenForOtherReaders) {
  StrictHeap heap;
  const Ref<Shelf> shelf = heap.make<Shelf>(heap);
  const Ref<Named> root = heap.make<Named>();
  root->first = make_ring(heap, 1000);
  root->second = make_odd_cycle(heap);
  shelf->notes[root->second] = heap.make<Leaf>();
  shelf->weak = root->first;
  heap.write_snapshot("sample.heapsnapshot");
  EXPECT_TRUE(std::ofstream{"sample.dot"} << inspect::draw_neighbourhood(*root->second));
}

}  // namespace
}  // namespace cyclegc::test
