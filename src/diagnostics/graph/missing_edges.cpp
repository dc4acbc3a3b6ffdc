// Guesses which types own references that their `trace` leaves out.
//
// Such a reference is a word that no `trace` reported, and that points to an object with an
// external reference. Raw pointers and stale bytes look the same, but mostly lead to objects that
// have none. So each word votes for or against its offset in its type.

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <tuple>

#include "diagnostics/graph/names.hpp"
#include "diagnostics/graph/omitted_members.hpp"
#include "diagnostics/graph/questions.hpp"
#include "os/own_memory.hpp"
#include "os/stack.hpp"

namespace cyclegc::detail {
namespace {

std::string_view get_advice(MemberInfo::Kind kind) noexcept {
  switch (kind) {
    case MemberInfo::Kind::function:
      return "replace the std::function with cyclegc::Function";
    case MemberInfo::Kind::any:
      return "replace the std::any with a std::variant or a Ref<Object>";
    case MemberInfo::Kind::shared_ptr:
      return "replace the std::shared_ptr with a Ref";
    case MemberInfo::Kind::coroutine:
      return "a coroutine frame cannot be traced; let it hold a Weak in place of the Ref";
    case MemberInfo::Kind::opaque:
      return "give its type a trace(), or specialise ValueTraits";
    default:
      return "report it in trace(), or delete trace()";
  }
}

// `offset` is from the start of the cell.
inspect::MissingEdge make_edge(const Object& example, std::size_t offset, bool indirect,
                               std::uint16_t target_type) {
  const std::uint16_t type = header(example).type();
  inspect::MissingEdge edge{shown_name(type), offset, indirect, shown_name(target_type)};
  if (const MemberInfo* const member = find_member(
          type, static_cast<std::ptrdiff_t>(offset) - page_of(&example).header_offset)) {
    edge.member = member->name;
    edge.advice = get_advice(member->kind);
  }
  return edge;
}

class EdgeGuesser {
 public:
  explicit EdgeGuesser(const Graph& graph) : graph_(graph) {}

  std::vector<inspect::MissingEdge> run() {
    graph_.index.for_each([this](const Object& object, Graph::Id /*id*/) { scan_cell(object); });
    scan_blocks();
    std::multimap<std::size_t, inspect::MissingEdge, std::greater<>> by_votes;
    for (const auto& [site, votes] : votes_) {
      const auto& [type, offset, indirect] = site;
      std::map<std::uint16_t, std::size_t> by_target;
      std::size_t in_favour = 0;
      for (const auto& [target, times] : votes.targets) {
        in_favour += times;
        by_target[header(*target).type()] += times;
      }
      if (in_favour <= votes.against) continue;
      for (const auto& [target, times] : by_target) {
        by_votes.emplace(times, make_edge(*examples_.at(type), offset, indirect, target));
      }
    }
    std::vector<inspect::MissingEdge> edges;
    edges.reserve(by_votes.size());
    const auto add_edge = [&](inspect::MissingEdge edge) {
      const auto is_same = [&](const inspect::MissingEdge& other) {
        return std::tie(other.type, other.member, other.target_type) ==
               std::tie(edge.type, edge.member, edge.target_type);
      };
      if (edge.member.empty() || std::ranges::none_of(edges, is_same))
        edges.push_back(std::move(edge));
    };
    for (auto& [times, edge] : by_votes) add_edge(std::move(edge));
    for (auto& [member, edge] : omitted_) add_edge(std::move(edge));
    return edges;
  }

 private:
  static constexpr std::size_t word_size = sizeof(std::uintptr_t);
  static constexpr std::size_t max_cell_bytes = 4096;
  static constexpr std::size_t max_blocks_per_site = 1000;

  // A type, an offset, and whether the references are in a block that the word there points to.
  using Site = std::tuple<std::uint16_t, std::size_t, bool>;
  struct Votes {
    std::map<const Object*, std::size_t> targets;
    std::size_t against = 0;
    std::size_t blocks = 0;
  };

  void add_omitted_members(const Object& object) {
    const auto value_start = static_cast<std::size_t>(
        get_value_extent(object, ops_of(object)).start - cell_of(object).start);
    for (const auto [member, target] : find_omitted_members(object)) {
      const std::size_t offset = value_start + member->offset;
      omitted_.try_emplace({header(object).type(), offset},
                           make_edge(object, offset, /*indirect=*/false, header(*target).type()));
    }
  }

  void scan_cell(const Object& object) {
    const CellRole role = role_of(object);
    const Extent cell = cell_of(object);
    examples_.try_emplace(header(object).type(), &object);
    add_omitted_members(object);
    std::vector<std::uintptr_t>& reported = reported_in_cell_;
    reported.clear();
    SlotRange area = for_each_link(object, [&](const ObjectLink& link) {
      if (link.slot == 0) return;
      (lies_in(cell, link.slot) ? reported : reported_in_blocks_).push_back(link.slot);
    });
    if (role == CellRole::host) {
      area = {address_of(cell.start), cell.size, 1};
    } else if (role != CellRole::vector && role != CellRole::map) {
      return;
    }
    std::ranges::sort(reported);
    const std::size_t size = std::min(area.size * area.stride, max_cell_bytes);
    os::read_words(area.address, word_size, std::span{words_}.first(size / word_size));
    for (std::size_t offset = 0; offset + word_size <= size; offset += word_size) {
      const std::uintptr_t address = area.address + offset;
      if (address == address_of(&object) || std::ranges::binary_search(reported, address)) continue;
      const std::uintptr_t word = words_[offset / word_size];
      if (word < page_size || (lies_in(cell, word) && word != address_of(&object))) continue;
      Site site{header(object).type(), offset % area.stride, false};
      if (vote(site, word) || word % 16 != 0 || word >> 48 != 0) continue;
      // An empty vector begins where it ends, and its old elements lie there.
      const std::size_t at = offset / word_size;
      if ((at != 0 && words_[at - 1] == word) ||
          (offset + word_size < size && words_[at + 1] == word))
        continue;
      std::get<bool>(site) = true;
      if (votes_[site].blocks++ < max_blocks_per_site) blocks_.emplace(word, site);
    }
  }

  void scan_blocks() {
    const os::OwnMemory memory;
    std::ranges::sort(reported_in_blocks_);
    const auto is_reported = [this](std::uintptr_t address) {
      return std::ranges::binary_search(reported_in_blocks_, address);
    };
    std::array<std::uintptr_t, 128> buffer{};
    for (auto block = blocks_.begin(); block != blocks_.end();) {
      const auto [start, site] = *block++;
      const auto read = memory.read(start - word_size, buffer);
      // The second case is the end of a vector, behind which its old elements lie.
      if (read.empty() || is_reported(start - word_size)) continue;
      std::size_t size = std::min(likely_size(read.front()), (read.size() - 1) * word_size);
      if (block != blocks_.end()) size = std::min(size, block->first - start);
      // What follows the last slot that is reported may be spare capacity.
      const auto after = std::ranges::lower_bound(reported_in_blocks_, start + size);
      if (after != reported_in_blocks_.begin() && after[-1] >= start) size = after[-1] - start;
      for (std::size_t offset = 0; offset + word_size <= size; offset += word_size) {
        if (!is_reported(start + offset)) vote(site, read[1 + offset / word_size]);
      }
    }
  }

  // glibc keeps a block's size in the word before it, under three flags. Elsewhere, enough for a
  // closure or the node of a map.
  static std::size_t likely_size(std::uintptr_t word_before) noexcept {
    const std::uintptr_t chunk = word_before & ~std::uintptr_t{7};
    return chunk >= 32 && chunk % 16 == 0 && chunk >> 32 == 0 ? chunk - word_size : 96;
  }

  // False if `word` does not point into this heap. It may have a tag at either end, or point just
  // behind the header as a `Vector` does.
  bool vote(const Site& site, std::uintptr_t word) {
    const std::uintptr_t address = word & (UINTPTR_MAX >> 16);
    const auto found = graph_.index.containing(address);
    if (!found) return false;
    const Object& target = *found->object;
    if (address >= address_of(&target) + 2 * word_size || is_immortal(target)) return true;
    if (may_go_unreported(target)) return true;
    Votes& votes = votes_[site];
    const std::uint32_t external_count = graph_.count_external_references(target, found->id);
    ++(external_count != 0 && votes.targets[&target] < external_count ? votes.targets[&target]
                                                                      : votes.against);
    return true;
  }

  const Graph& graph_;
  std::array<std::uintptr_t, max_cell_bytes / word_size> words_{};
  std::map<Site, Votes> votes_;
  std::map<std::uint16_t, const Object*> examples_;
  std::map<std::pair<std::uint16_t, std::size_t>, inspect::MissingEdge>
      omitted_;  // These are certain.
  std::map<std::uintptr_t, Site> blocks_;
  std::vector<std::uintptr_t> reported_in_cell_;
  std::vector<std::uintptr_t> reported_in_blocks_;
};

}  // namespace

std::vector<inspect::MissingEdge> guess_missing_edges(const Graph& graph) {
  return EdgeGuesser{graph}.run();
}

std::string describe(const std::vector<inspect::MissingEdge>& edges) {
  std::string text = edges.empty() ? "" : "probably missing from a trace():\n";
  for (const inspect::MissingEdge& edge : edges) {
    const std::string field =
        edge.member.empty() ? std::format(" +{}", edge.offset) : '.' + edge.member;
    text += std::format("  {}{} -> {}{}{}{}\n", printable(edge.type), field,
                        printable(edge.target_type),
                        edge.indirect ? ", through memory outside the heap" : "",
                        edge.advice.empty() ? "" : ": ", edge.advice);
  }
  return text;
}

}  // namespace cyclegc::detail
