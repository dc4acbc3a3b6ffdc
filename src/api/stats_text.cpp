// `Stats` as text and as JSON.

#include <algorithm>
#include <format>
#include <string>

#include "cyclegc/stats.hpp"
#include "diagnostics/stats_fields.hpp"
#include "diagnostics/timeline/field_text.hpp"

namespace cyclegc {
namespace {

void visit_field(const auto& visit, std::string_view name, auto value) { visit(name, value); }

void visit_field(const auto& visit, std::string_view name, std::string_view type_name) {
  visit(name, detail::HostText{type_name});
}

void visit_field(const auto& visit, std::string_view name, TrialCounters trial) {
  const auto [scanned, moved, movedback] = trial;
  visit(std::format("{}_scanned", name), scanned);
  visit(std::format("{}_moved", name), moved);
  visit(std::format("{}_movedback", name), movedback);
}

void for_each_field(const Stats& stats, const auto& visit) {
#define CYCLEGC_VISIT_FIELD(name, c_suffix) visit_field(visit, #name, stats.name)
  CYCLEGC_STATS_FIELDS(CYCLEGC_VISIT_FIELD);
#undef CYCLEGC_VISIT_FIELD
}

}  // namespace

std::string to_string(const Stats& stats) {
  std::size_t width = 0;
  for_each_field(stats, [&](std::string_view name, auto) { width = std::max(width, name.size()); });
  std::string text;
  for_each_field(stats, [&](std::string_view name, auto value) {
    text += std::format("{:{}}  {}\n", name, width, detail::field_text(value));
  });
  return text;
}

std::string to_json(const Stats& stats) {
  detail::JsonObject json;
  for_each_field(stats, [&](std::string_view name, auto value) { json.add(name, value); });
  return json.text();
}

}  // namespace cyclegc
