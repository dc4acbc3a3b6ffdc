#include "common/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <stdexcept>

#include "common/statistics.hpp"
#include "common/table.hpp"

namespace bench {
namespace {

// In the order of `Verdict`.
constexpr std::array verdict_names{"regressed", "missing", "unconfirmed",
                                   "improved",  "added",   "unchanged"};

/// With three runs a side, chance alone puts all of one side below the other once in 20 times.
constexpr std::size_t least_runs = 3;

template <class Item>
std::map<std::string, const Item*> by_name(const std::vector<Item>& items) {
  std::map<std::string, const Item*> index;
  for (const Item& item : items) index[item.name] = &item;
  return index;
}

bool lie_apart(const std::vector<double>& one, const std::vector<double>& other) {
  return std::min(one.size(), other.size()) >= least_runs &&
         (std::ranges::max(one) < std::ranges::min(other) ||
          std::ranges::max(other) < std::ranges::min(one));
}

Verdict judge(const Metric& before, const Metric& after, const Tolerances& tolerances) {
  const bool exact = before.noise == Noise::none && after.noise == Noise::none;
  const double rise = median(after.runs) - median(before.runs);
  const double percent = exact ? tolerances.exact : tolerances.noisy;
  if (std::abs(rise) <= std::abs(median(before.runs)) * percent / 100) return Verdict::unchanged;
  const bool sure = exact || lie_apart(before.runs, after.runs);
  if ((rise > 0) == (after.better == Better::lower)) {
    return sure ? Verdict::regressed : Verdict::unconfirmed;
  }
  return sure ? Verdict::improved : Verdict::unchanged;
}

// As a ratio of at least 1, so that a halving ranks with a doubling.
double size_of(const Change& change) {
  const auto [less, more] = std::minmax({std::abs(change.before), std::abs(change.after)});
  return less == 0 ? HUGE_VAL : more / less;
}

Table::Row row_of(const Change& change) {
  const bool had = change.verdict != Verdict::added;
  const bool has = change.verdict != Verdict::missing;
  const double percent = 100 * (change.after - change.before) / std::abs(change.before);
  return {change.name, had ? rounded(change.before) : "", has ? rounded(change.after) : "",
          has && change.before != 0 ? fmt::format("{:+.1f}%", percent) : "", change.unit};
}

}  // namespace

Comparison::Comparison(const SuiteResults& before, const SuiteResults& after,
                       const Tolerances& tolerances) {
  auto unmatched = by_name(after);
  for (const PartResult& part : before) {
    const auto match = unmatched.extract(part.name);
    add(part, match ? *match.mapped() : PartResult{part.name}, tolerances);
  }
  for (const auto& [name, part] : unmatched) add({name}, *part, tolerances);
  if (count(Verdict::missing) + count(Verdict::added) == changes_.size()) {
    throw std::invalid_argument("the two files have no figure of cyclegc's in common");
  }
  std::ranges::stable_sort(changes_, std::ranges::greater{}, size_of);
}

void Comparison::add(const PartResult& before, const PartResult& after,
                     const Tolerances& tolerances) {
  auto unmatched = by_name(after.metrics);
  bool timed = false;
  for (const Metric& metric : before.metrics) {
    const auto match = unmatched.extract(metric.name);
    if (metric.better == Better::neither) continue;
    Change change{before.name + '/' + metric.name, metric.unit, Verdict::missing,
                  median(metric.runs)};
    if (match) {
      const Metric& later = *match.mapped();
      if (later.unit != metric.unit) {
        throw std::invalid_argument(fmt::format("{} is in {} in one file and in {} in the other",
                                                change.name, metric.unit, later.unit));
      }
      change.verdict = judge(metric, later, tolerances);
      change.after = median(later.runs);
      timed |= later.noise == Noise::some;
    }
    changes_.push_back(change);
  }
  for (const auto& [name, metric] : unmatched) {
    if (metric->better == Better::neither) continue;
    changes_.push_back(
        {after.name + '/' + name, metric->unit, Verdict::added, 0, median(metric->runs)});
  }

  const auto warn_unless_same = [&](const char* what, std::string PartResult::* field) {
    if (!timed || before.*field == after.*field) return;
    warnings_.push_back(fmt::format("the {} of {} was \"{}\", and is \"{}\"", what, before.name,
                                    before.*field, after.*field));
  };
  warn_unless_same("machine", &PartResult::machine);
  warn_unless_same("command", &PartResult::command);
}

std::size_t Comparison::count(Verdict verdict) const {
  return static_cast<std::size_t>(std::ranges::count(changes_, verdict, &Change::verdict));
}

std::string Comparison::to_string() const {
  std::string text;
  for (const std::string& warning : warnings_) text += fmt::format("warning: {}\n\n", warning);
  std::vector<std::string> totals;
  for (std::size_t i = 0; i < verdict_names.size(); ++i) {
    const auto verdict = static_cast<Verdict>(i);
    totals.push_back(fmt::format("{} {}", count(verdict), verdict_names.at(i)));
    if (count(verdict) == 0 || verdict == Verdict::unchanged) continue;
    Table table{{fmt::format("Figure, {}", verdict_names.at(i)), "Old", "New", "Change", "Unit"}};
    for (const Change& change : changes_) {
      if (change.verdict == verdict) table.add(row_of(change));
    }
    text += table.to_string() + '\n';
  }
  return fmt::format("{}{}.\n", text, fmt::join(totals, ", "));
}

}  // namespace bench
