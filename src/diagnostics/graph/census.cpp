#include "cyclegc/census.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "diagnostics/graph/names.hpp"
#include "diagnostics/graph/questions.hpp"

namespace cyclegc {
namespace {

using inspect::CensusRow;

// Rows of one name become one, since two modules, or two C types, may share it.
inspect::Census merged_census(const std::vector<CensusRow>& rows) {
  std::map<std::string_view, CensusRow> by_name;
  for (const CensusRow& row : rows) {
    CensusRow& sum = by_name.try_emplace(row.type, CensusRow{row.type}).first->second;
    sum.objects += row.objects;
    sum.bytes += row.bytes;
  }
  inspect::Census census;
  for (auto& [name, row] : by_name) {
    if (row.objects != 0 || row.bytes != 0) census.rows.push_back(std::move(row));
  }
  std::ranges::sort(census.rows, [](const CensusRow& left, const CensusRow& right) {
    return left.bytes != right.bytes ? left.bytes > right.bytes : left.type < right.type;
  });
  return census;
}

std::string census_line(auto objects, auto bytes, std::string_view type) {
  return std::format("{:>10} {:>13}  {}\n", objects, bytes, detail::printable(type));
}

std::string census_line(const CensusRow& row) {
  return census_line(row.objects, row.bytes, row.type);
}

}  // namespace

inspect::Census detail::take_census(const ObjectStore& store) {
  std::vector<CensusRow> by_type;
  std::map<std::string, CensusRow> by_own_name;
  for_each_object(store, [&](const Object& object) {
    const std::uint16_t type = header(object).type();
    if (type >= by_type.size()) by_type.resize(type + std::size_t{1});
    const std::optional<std::string> name = own_name(object);
    CensusRow& row = name ? by_own_name[*name] : by_type[type];
    if (row.objects++ == 0) row.type = name ? *name : shown_name(type);
    row.bytes += static_cast<std::int64_t>(cell_of(object).size);
  });
  for (auto& [name, row] : by_own_name) by_type.push_back(std::move(row));
  return merged_census(by_type);
}

CensusRow inspect::Census::operator[](std::string_view type) const {
  const auto found = std::ranges::find(rows, type, &CensusRow::type);
  return found != rows.end() ? *found : CensusRow{std::string{type}};
}

inspect::Census inspect::Census::operator-(const Census& before) const {
  std::vector<CensusRow> both = rows;
  for (const CensusRow& row : before.rows) both.push_back({row.type, -row.objects, -row.bytes});
  return merged_census(both);
}

std::string inspect::to_string(const Census& census) {
  std::string text = census_line("objects", "bytes", "type");
  CensusRow total{"in all"};
  for (const CensusRow& row : census.rows) {
    text += census_line(row);
    total.objects += row.objects;
    total.bytes += row.bytes;
  }
  return text + census_line(total);
}

}  // namespace cyclegc
