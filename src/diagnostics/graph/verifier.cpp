// Checks what every `trace` reports against the slots, the counts and the cells that exist.

#include "diagnostics/graph/verifier.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <format>
#include <optional>
#include <unordered_map>
#include <utility>

#include "diagnostics/graph/graph.hpp"
#include "diagnostics/graph/names.hpp"
#include "diagnostics/graph/omitted_members.hpp"
#include "os/own_memory.hpp"

namespace cyclegc::detail {
namespace {

using inspect::FaultKind;

// Tells a freed cell from the other things that a reference may lead to outside a heap's index: a
// cell of another heap, or an object that is a local, a global or a member.
class ForeignPointerClassifier {
 public:
  [[nodiscard]] bool is_freed(const Object* target) {
    const auto [entry, inserted] = results_.try_emplace(target);
    if (inserted) entry->second = classify(target);
    return entry->second;
  }

 private:
  bool classify(const Object* target) {
    if (const Segment* const segment = Segment::find(address_of(target))) {
      const ObjectIndex& index = heaps_.try_emplace(segment->owner, *segment->owner).first->second;
      const auto cell = index.containing(address_of(target));
      return !cell || (cell->object != target && header(*target).type() != 0);
    }
    // A huge object's mapping is gone, or going. An object that no heap made has no type.
    if (!memory_) memory_.emplace();
    std::array<std::uintptr_t, 1> word{};
    if (memory_->read(address_of(target), word).empty()) return memory_->available();
    const auto state = std::bit_cast<Header>(word);
    return state.type() != 0 || state.count == 0;
  }

  std::unordered_map<const Object*, bool> results_;
  std::unordered_map<const Space*, ObjectIndex> heaps_;
  std::optional<os::OwnMemory> memory_;
};

class TraceChecker {
 public:
  TraceChecker(const ObjectStore& store, const ObjectIndex& index, FaultList& faults)
      : store_(store), index_(index), faults_(faults), tallies_(index.size()) {}

  void run() {
    index_.for_each([this](const Object& object, ObjectIndex::Id /*id*/) { read(object); });
    find_repeats(outside_);
    name_findings();
    check_counts();
  }

 private:
  // One link, by its owner and its ordinal there. Few are ever named, which takes another `trace`.
  using LinkId = std::pair<const Object*, std::size_t>;
  struct SlotReport {
    std::uintptr_t slot;
    LinkId link_id;
    const Object* target;
    auto operator<=>(const SlotReport&) const = default;
  };
  struct Finding {
    FaultKind kind;
    std::string detail;
    std::optional<LinkId> earlier{};  // Where the same slot was reported before.
  };
  using Site = std::pair<std::uint16_t, std::string>;

  void read(const Object& owner) {
    inside_.clear();
    counts_seen_.clear();
    const Extent cell = cell_of(owner);
    for_each_link(owner, [&](const ObjectLink& link) { see(link, cell); });
    find_repeats(inside_);
    for (const OmittedMember& omitted : find_omitted_members(owner)) {
      faults_.blame(FaultKind::omitted_member, header(owner).type(), omitted.member->name, "omits",
                    ", so a cycle through it leaks; report it, or delete trace()", &owner);
    }
    for (const auto& [report, count] : counts_seen_) {
      if (use_count(*report.target) >= count) continue;
      findings_[report.link_id] = {FaultKind::not_owned,
                                   " as a copy, which the collector cannot clear"};
    }
  }

  void see(const ObjectLink& link, Extent cell) {
    if (link.kind == ObjectLink::Kind::from_table) return;
    const SlotReport report{link.slot, {link.owner, link.ordinal}, link.target};
    const auto target = index_.find(link.target);
    if (!target && foreign_pointers_.is_freed(link.target)) {
      findings_[report.link_id] = {
          FaultKind::freed_target,
          std::format(", which points to the freed cell {:#x}", address_of(link.target))};
      return;
    }
    if (lies_in(cell, link.slot)) {
      inside_.push_back(report);
    } else if (const auto other = index_.containing(link.slot)) {
      findings_[report.link_id] = {FaultKind::not_owned,
                                   ", which is a slot of " + label(*other->object)};
      return;
    } else {
      if (link.slot != 0) outside_.push_back(report);
      counts_seen_.emplace_back(report, use_count(*link.target));
    }
    if (target) ++tallies_[*target];
  }

  void find_repeats(std::vector<SlotReport>& reports) {
    std::ranges::sort(reports);
    for (std::size_t at = 1; at < reports.size(); ++at) {
      const SlotReport& earlier = reports[at - 1];
      const SlotReport& repeat = reports[at];
      if (earlier.slot != repeat.slot || earlier.target != repeat.target) continue;
      const bool shared = earlier.link_id.first != repeat.link_id.first;
      const Finding finding{shared ? FaultKind::not_owned : FaultKind::reported_twice, "",
                            earlier.link_id};
      const auto target = index_.find(repeat.target);
      if (findings_.emplace(repeat.link_id, finding).second && target) --tallies_[*target];
    }
  }

  // Traces each owner once, however many of its links are requested.
  static void name_fields(std::map<LinkId, std::string>& fields) {
    for (auto next = fields.begin(); next != fields.end();) {
      const Object* const owner = next->first.first;
      for_each_link(*owner, [&](const ObjectLink& link) {
        const auto found = fields.find({owner, link.ordinal});
        if (found != fields.end()) found->second = field_text(link, Indexes::hidden);
      });
      next = fields.upper_bound({owner, SIZE_MAX});
    }
  }

  void name_findings() {
    std::map<LinkId, std::string> fields;
    for (const auto& [link_id, finding] : findings_) {
      fields[link_id];
      if (finding.earlier) fields[*finding.earlier];
    }
    name_fields(fields);
    for (auto& [link_id, finding] : findings_) {
      if (finding.earlier) {
        const std::string& other = fields[*finding.earlier];
        if (finding.kind == FaultKind::not_owned) {
          finding.detail =
              ", which " + label(*finding.earlier->first) + " reports too, as " + printable(other);
        } else {
          finding.detail =
              other == fields[link_id] ? " twice" : " twice, first as " + printable(other);
        }
      }
      faults_.blame(finding.kind, header(*link_id.first).type(), fields[link_id], "reports",
                    finding.detail, link_id.first);
    }
  }

  // Any referrer may be the one that lacks a count. The likeliest is the field that most seldom
  // leads to an object whose count is right.
  void check_counts() {
    std::map<const Object*, std::map<Site, std::size_t>> low;
    index_.for_each([&](const Object& object, ObjectIndex::Id id) {
      if (tallies_[id] > counted_references(store_, object)) low[&object];
    });
    if (low.empty()) return;
    std::map<Site, std::size_t> innocent;
    index_.for_each([&](const Object& owner, ObjectIndex::Id /*id*/) {
      for_each_link(owner, [&](const ObjectLink& link) {
        if (link.kind == ObjectLink::Kind::from_table) return;
        const Site site{header(owner).type(), field_text(link, Indexes::hidden)};
        const auto found = low.find(link.target);
        ++(found == low.end() ? innocent : found->second)[site];
      });
    });
    for (const auto& [target, sites] : low) {
      if (sites.empty()) continue;  // A `trace` that says something else each time.
      std::string message =
          std::format("{} has a count of {}, but trace() reports {} to it:", label(*target),
                      counted_references(store_, *target),
                      counted(tallies_[*index_.find(target)], "reference"));
      for (const auto& [site, times] : sites) {
        message += std::format("{} {} in {}", message.back() == ':' ? "" : ",", times,
                               printable(shown_name(site.first) + ' ' + site.second));
      }
      const Site& likeliest = std::ranges::min_element(sites, {}, [&](const auto& entry) {
                                return innocent[entry.first];
                              })->first;
      faults_.add(FaultKind::count_too_low, shown_name(likeliest.first), likeliest.second, message);
    }
  }

  const ObjectStore& store_;
  const ObjectIndex& index_;
  FaultList& faults_;
  ForeignPointerClassifier foreign_pointers_;
  std::vector<std::uint32_t> tallies_;
  // The slots in the cell that is being read, and those in no cell.
  std::vector<SlotReport> inside_;
  std::vector<SlotReport> outside_;
  // A count that is lower once `trace` has returned included a copy that it made.
  std::vector<std::pair<SlotReport, std::uint32_t>> counts_seen_;
  std::map<LinkId, Finding> findings_;
};

}  // namespace

void FaultList::add(FaultKind kind, std::string type, std::string field, std::string message) {
  inspect::Fault fault{kind, std::move(type), std::move(field), 1, std::move(message)};
  const auto [entry, inserted] = indices_.try_emplace(cause_of(fault), faults_.size());
  if (inserted) {
    faults_.push_back(std::move(fault));
  } else {
    ++faults_[entry->second].occurrences;
  }
}

void FaultList::blame(FaultKind kind, std::uint16_t type, const std::string& field,
                      std::string_view verb, std::string_view detail, const Object* example) {
  std::string message = "the trace() of " + label({example, shown_name(type)}) + ' ';
  message.append(verb).append(field.empty() ? " its value" : " field " + printable(field));
  add(kind, shown_name(type), field, message.append(detail));
}

std::vector<inspect::Fault> FaultList::take() {
  for (inspect::Fault& fault : faults_) {
    if (fault.occurrences == 1) continue;
    fault.message += std::format(" (and {} more like it)", fault.occurrences - 1);
  }
  indices_.clear();
  return std::exchange(faults_, {});
}

bool verify_heap(const ObjectStore& store, FaultList& faults) {
  const ObjectIndex index{store};
  if (!check_invariants(store, index, faults)) return false;
  TraceChecker{store, index, faults}.run();
  return true;
}

}  // namespace cyclegc::detail
