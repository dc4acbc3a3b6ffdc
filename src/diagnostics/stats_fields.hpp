#pragma once

#include "cyclegc/c/stats.h"
#include "cyclegc/stats.hpp"

/// The fields of `Stats` in printing order, separated by commas. The second argument is the suffix
/// that the name has in `cyclegc_stats`. The text form, JSON and the C API all use this list.
// clang-format off
#define CYCLEGC_STATS_FIELDS(FIELD) \
  FIELD(live_objects, ), FIELD(allocated_objects, ), FIELD(freed_objects, ), \
  FIELD(live_bytes, ), FIELD(external_bytes, ), FIELD(committed_bytes, ), \
  FIELD(retained_bytes, ), FIELD(returned_bytes, ), \
  FIELD(pauses, ), FIELD(total_pause, _ns), FIELD(p50_pause, _ns), FIELD(p90_pause, _ns), \
  FIELD(p99_pause, _ns), FIELD(p999_pause, _ns), FIELD(max_pause, _ns), \
  FIELD(collections, ), FIELD(collection_time, _ns), FIELD(work, ), FIELD(max_pause_work, ), \
  FIELD(trial, ), FIELD(surveys, ), FIELD(full_surveys, ), \
  FIELD(largest_doubtful, ), FIELD(largest_doubtful_type, ), \
  FIELD(pinned_objects, ), FIELD(blacklisted_pages, ), FIELD(scanned_root_bytes, )
// clang-format on

namespace cyclegc::detail {

/// Fails to compile if `Struct` has a field that the list lacks: a structured binding needs one
/// name for each member.
template <class Struct>
consteval bool lists_every_field() {
#define CYCLEGC_FIELD_NAME(name, c_suffix) name
  [[maybe_unused]] const auto [CYCLEGC_STATS_FIELDS(CYCLEGC_FIELD_NAME)] = Struct{};
#undef CYCLEGC_FIELD_NAME
  return true;
}
static_assert(lists_every_field<Stats>() && lists_every_field<cyclegc_stats>());

}  // namespace cyclegc::detail
