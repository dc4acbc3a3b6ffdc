#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "curves/measurement.hpp"

namespace curves {

constexpr std::int64_t million = 1'000'000;
/// The L of the published figures.
constexpr std::int64_t largest_live = 4 * million;
/// The values of K.
inline constexpr std::array<std::int64_t, 2> holds{0, million};

constexpr const char* generational = "generational";
constexpr const char* incremental = "incremental";
constexpr const char* bounded = "bounded";
/// In the order of their colours.
inline constexpr std::array collectors{generational, incremental, bounded};

/// The release of CPython that one of our collectors reproduces.
struct Original {
  const char* collector;
  const char* name;
  const char* program;  ///< Where bench/run installs it.
};

/// In the order of `collectors`.
inline constexpr std::array originals{
    Original{generational, "CPython 3.14.8", "build/tools/cpython/3.14.8/bin/python"},
    Original{incremental, "CPython 3.14.4", "build/tools/cpython/3.14.4/bin/python"}};

constexpr const char* charge_once = "mark_charge=once";
constexpr const char* literal_floor = "budget_floor=literal";
constexpr const char* young_floor = "budget_floor=young";
constexpr const char* no_mark = "mark_at_start=off";

/// `incremental` with a repair, or with "" for none, at K = 0. The heap is smaller and the run
/// shorter than at the published point, since one repair marks without rest.
[[nodiscard]] Scenario repair_scenario(const char* repair);
/// The published point, with the roots derived from the counts.
[[nodiscard]] Scenario derived_roots_scenario();
/// The first pass at the published point, pause by pause.
[[nodiscard]] Scenario timeline_scenario();
/// A heap that only grows: the ring fills and never wraps.
[[nodiscard]] Scenario growing_scenario();

/// How much to measure.
struct Plan {
  bool quick = false;    ///< Only what the shape is judged by, once each.
  bool cpython = false;  ///< The originals too.

  /// Our collectors, then any originals.
  [[nodiscard]] std::vector<const char*> subjects() const;
  /// The values of L.
  [[nodiscard]] std::vector<std::int64_t> lives() const;
  /// The rows of the table of repairs.
  [[nodiscard]] std::vector<Scenario> repairs() const;
  /// One entry for each process to run, in order.
  [[nodiscard]] std::vector<Scenario> runs() const;
};

}  // namespace curves
