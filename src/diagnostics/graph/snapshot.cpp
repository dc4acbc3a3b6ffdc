// Writes V8's .heapsnapshot format: flat arrays of nodes and of their edges, and a table of
// strings. The heap is traced once for each array, so only the object ids are kept.

#include <array>
#include <charconv>
#include <format>
#include <stdexcept>
#include <unordered_map>

#include "diagnostics/graph/atomic_file_writer.hpp"
#include "diagnostics/graph/names.hpp"
#include "diagnostics/graph/questions.hpp"
#include "diagnostics/json_text.hpp"

namespace cyclegc::detail {
namespace {

constexpr std::string_view snapshot_meta =
    R"({"node_fields":["type","name","id","self_size","edge_count","trace_node_id","detachedness"],)"
    R"("node_types":[["hidden","array","string","object","code","closure","regexp","number",)"
    R"("native","synthetic","concatenated string","sliced string","symbol","bigint"],)"
    R"("string","number","number","number","number","number"],)"
    R"("edge_fields":["type","name_or_index","to_node"],)"
    R"("edge_types":[["context","element","property","internal","hidden","shortcut","weak"],)"
    R"("string_or_number","node"],)"
    R"("trace_function_info_fields":["function_id","name","script_name","script_id","line",)"
    R"("column"],"trace_node_fields":["id","function_info_index","count","size","children"],)"
    R"("sample_fields":["timestamp_us","last_assigned_id"],)"
    R"("location_fields":["object_index","script_id","line","column"]})";

// Indices into the lists above.
constexpr std::size_t node_field_count = 7;
enum class NodeType : std::uint8_t { object = 3, synthetic = 9 };
enum class EdgeType : std::uint8_t {
  element = 1,
  property = 2,
  internal = 3,
  shortcut = 5,
  weak = 6
};

// The root holds one node for each of these, which holds the objects. They are objects, as V8's
// globals are, because readers measure distances only from those.
constexpr std::array<std::pair<inspect::Hold, std::string_view>, 4> root_groups{{
    {inspect::Hold::outside, "(held from outside)"},
    {inspect::Hold::immortal, "(immortal)"},
    {inspect::Hold::finalizer, "(waiting for a finalizer)"},
    {inspect::Hold::pinned, "(uncounted roots)"},
}};
constexpr std::size_t first_object_node = 1 + root_groups.size();

class SnapshotWriter {
 public:
  SnapshotWriter(const Graph& graph, const CellIds& ids, const std::string& path)
      : graph_(graph), ids_(ids), file_(path) {}

  void write() {
    const std::size_t edges = count_edges();
    put(std::format(
        R"({{"snapshot":{{"meta":{},"node_count":{},"edge_count":{},"trace_function_count":0}},)"
        "\n",
        snapshot_meta, first_object_node + graph_.index.size(), edges));
    open_list("\"nodes\":[");
    write_nodes();
    open_list("],\n\"edges\":[");
    write_edges();
    if (rows_ != edges || edges_promised_ != edges) {
      throw std::logic_error{"cyclegc: cannot write a snapshot: a trace() changes its answer"};
    }
    put("],\n\"trace_function_infos\":[],\n\"trace_tree\":[],\n\"samples\":[],\n\"locations\":[],"
        "\n");
    write_strings();
    flush();
    file_.finish();
  }

 private:
  std::size_t count_edges() {
    std::size_t edges = root_groups.size() + graph_.edge_count();
    graph_.index.for_each([&](const Object& object, Graph::Id id) {
      if (weak_target(object)) ++edges;
      const inspect::Hold hold = graph_.hold_on(object, id);
      if (hold == inspect::Hold::none) return;
      ++group_sizes_[hold];
      ++edges;
    });
    return edges;
  }

  void write_nodes() {
    node(NodeType::synthetic, intern(""), 0, 0, root_groups.size());
    for (const auto& [hold, name] : root_groups) {
      node(NodeType::object, intern(std::string{name}), rows_, 0, group_sizes_[hold]);
    }
    std::unordered_map<std::uint16_t, std::size_t> names;
    graph_.index.for_each([&](const Object& object, Graph::Id /*id*/) {
      const auto [name, inserted] = names.try_emplace(header(object).type());
      if (inserted) name->second = intern(shown_name(name->first));
      std::size_t edges = weak_target(object) ? 1 : 0;
      graph_.for_each_edge(object, [&](const ObjectLink& /*link*/, Graph::Id /*id*/) { ++edges; });
      const Page& page = page_of(&object);
      const std::size_t serial = first_object_node + ids_.get_id(page, page.index_of(&object));
      const std::optional<std::string> own = own_name(object);
      node(NodeType::object, own ? intern(*own) : name->second, serial, cell_of(object).size,
           edges);
    });
  }

  void write_edges() {
    for (const auto& [hold, name] : root_groups) {
      edge(EdgeType::shortcut, intern(std::string{name}), 1 + rows_);
    }
    for (const auto& group : root_groups) {
      if (group_sizes_[group.first] == 0) continue;
      std::size_t index = 0;
      graph_.index.for_each([&](const Object& object, Graph::Id id) {
        if (graph_.hold_on(object, id) != group.first) return;
        edge(EdgeType::element, index++, first_object_node + id);
      });
    }
    graph_.index.for_each([&](const Object& object, Graph::Id /*id*/) {
      if (const auto target = weak_target(object)) {
        edge(EdgeType::weak, intern("target"), first_object_node + *target);
      }
      graph_.for_each_edge(object, [&](const ObjectLink& link, Graph::Id target) {
        const auto [type, name] = describe_edge(link);
        edge(type, name, first_object_node + target);
      });
    });
  }

  // As in V8, what an entry retains is put down to its key.
  std::pair<EdgeType, std::size_t> describe_edge(const ObjectLink& link) {
    constexpr std::size_t max_named_elements = 1000;  // Each costs a string.
    if (link.kind == ObjectLink::Kind::from_table) return {EdgeType::weak, intern("entry")};
    if (link.kind == ObjectLink::Kind::from_key) return {EdgeType::internal, intern("(as a key)")};
    const std::size_t index = link.index();
    if (index != ObjectLink::none && link.names.empty()) return {EdgeType::element, index};
    const std::string field =
        field_text(link, index < max_named_elements ? Indexes::shown : Indexes::hidden);
    if (field.starts_with('#') && link.names.empty()) return {EdgeType::element, link.ordinal};
    return {EdgeType::property, intern(field.empty() ? "value" : field)};
  }

  void write_strings() {
    open_list("\"strings\":[");
    for (const std::string* const text : strings_) {
      if (rows_++ != 0) put(",\n");
      put(json_string(*text));
    }
    put("]}\n");
  }

  [[nodiscard]] std::optional<Graph::Id> weak_target(const Object& object) const noexcept {
    if (role_of(object) != CellRole::weak) return std::nullopt;
    return graph_.index.find(static_cast<const WeakCell&>(object).target);
  }

  std::size_t intern(const std::string& text) {
    const auto [entry, inserted] = string_indices_.try_emplace(text, strings_.size());
    if (inserted) strings_.push_back(&entry->first);
    return entry->second;
  }

  // DevTools ignores even ids when it finds the last id of a snapshot.
  void node(NodeType type, std::size_t name, std::size_t serial, std::size_t size,
            std::size_t edges) {
    row({static_cast<std::size_t>(type), name, 2 * serial + 1, size, edges, 0, 0});
    edges_promised_ += edges;
  }
  void edge(EdgeType type, std::size_t name, std::size_t target_node) {
    row({static_cast<std::size_t>(type), name, target_node * node_field_count});
  }

  void open_list(std::string_view text) {
    put(text);
    rows_ = 0;
  }

  void row(std::initializer_list<std::size_t> numbers) {
    constexpr std::size_t max_digits = 20;
    if (buffer_.size() - filled_ <= numbers.size() * (1 + max_digits)) flush();
    char* next = buffer_.data() + filled_;
    bool first = rows_++ == 0;
    for (const std::size_t number : numbers) {
      if (!std::exchange(first, false)) *next++ = ',';
      next = std::to_chars(next, next + max_digits, number).ptr;
    }
    *next++ = '\n';
    filled_ = static_cast<std::size_t>(next - buffer_.data());
  }

  void put(std::string_view text) {
    while (!text.empty()) {
      if (filled_ == buffer_.size()) flush();
      const std::size_t copied = text.copy(&buffer_[filled_], buffer_.size() - filled_);
      filled_ += copied;
      text.remove_prefix(copied);
    }
  }
  void flush() { file_.write({buffer_.data(), std::exchange(filled_, 0)}); }

  const Graph& graph_;
  const CellIds& ids_;
  AtomicFileWriter file_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{64} << 10);
  std::size_t filled_ = 0;
  std::size_t rows_ = 0;  // In the list that is being written.
  std::size_t edges_promised_ = 0;
  std::unordered_map<inspect::Hold, std::size_t> group_sizes_;
  std::unordered_map<std::string, std::size_t> string_indices_;
  std::vector<const std::string*> strings_;
};

}  // namespace

void write_v8_snapshot(const Graph& graph, CellIds& ids, const std::string& path) {
  // Readers store a node's id in 32 bits.
  ids.assign_ids(graph.store.pages, graph.index.size(), UINT32_MAX / 2 - first_object_node);
  try {
    SnapshotWriter{graph, ids, path}.write();
  } catch (const std::system_error& error) {
    throw std::system_error{error.code(), "cyclegc: cannot write \"" + printable(path) + '"'};
  }
}

}  // namespace cyclegc::detail
