#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "cyclegc/detail/platform.hpp"

namespace cyclegc {

/// What a pause did.
enum class PauseKind : std::uint8_t {
  nothing,      ///< The policy was asked and did no work, as in `incremental`'s early return.
  young,        ///< Collected generation 0.
  middle,       ///< Collected generations 0 and 1.
  full,         ///< Collected the whole heap.
  mark,         ///< `incremental`'s mark from the roots.
  increment,    ///< One increment of `incremental`.
  slice,        ///< One slice of `bounded`.
  release,      ///< One slice of a release cascade that was too long to finish at once.
  page_return,  ///< Gave free pages back to the system.
};

/// Why a pause ran or, from `large_object` on, why it overran its budget.
enum class PauseReason : std::uint8_t {
  trigger,             ///< Allocation reached the policy's trigger, or a reference was dropped.
  step,                ///< The host called `step`.
  idle,                ///< The host called `idle` or `collect_if`.
  limit,               ///< Memory was near `memory_limit`, or the system refused more.
  manual,              ///< The host called `collect` or `trim`.
  large_object,        ///< One object had more references than a slice, in a form with no slices.
  large_destructor,    ///< One destructor or finalizer freed more objects than a slice.
  doubtful_structure,  ///< A structure held through standard containers was proved in one piece.
  memory_pressure,     ///< The slice was lengthened to pay for a large allocation.
};

/// Tim Peters' counters for the pass of trial deletion that separates the living from the dead.
struct TrialCounters {
  std::uint64_t scanned = 0;    ///< Turns of the loop.
  std::uint64_t moved = 0;      ///< Objects set aside as tentatively unreachable.
  std::uint64_t movedback = 0;  ///< Objects set aside and then reached after all.
};

/// One pause, as given to the observer of `Heap::on_pause`.
struct PauseEvent {
  PauseKind kind = PauseKind::nothing;
  PauseReason reason = PauseReason::trigger;
  std::chrono::steady_clock::time_point start;
  std::chrono::nanoseconds duration{};
  std::uint64_t examined = 0;  ///< Objects put on trial or marked.
  std::uint64_t freed = 0;     ///< Objects destroyed.
  std::uint64_t work = 0;      ///< Units of work done: about one per object and per reference.
  /// `incremental`: `work_to_do` afterwards. `bounded`: the units of work allowed.
  std::int64_t budget = 0;
  TrialCounters trial;
  std::string_view culprit;           ///< After an overrun, the name of the type responsible.
  std::string_view culprit_member{};  ///< And of its member, if reflection knows it.
};

/// A heap's counters. Objects are those that the host made; bytes include the library's own cells.
struct Stats {
  std::uint64_t live_objects = 0;       ///< Made and not yet destroyed, garbage included.
  std::uint64_t allocated_objects = 0;  ///< Made since the heap began.
  std::uint64_t freed_objects = 0;      ///< Destroyed since the heap began.
  std::size_t live_bytes = 0;           ///< Size of the cells in use.
  std::size_t external_bytes = 0;       ///< The sum given to `adjust_external`.
  std::size_t committed_bytes = 0;      ///< Pages held from the system, in use or spare.
  std::size_t retained_bytes = 0;       ///< The spare part of that, which `trim` would return.
  std::uint64_t returned_bytes = 0;     ///< Given back to the system since the heap began.
  std::uint64_t pauses = 0;
  std::chrono::nanoseconds total_pause{};
  std::chrono::nanoseconds max_pause{};
  /// The pauses that looked for cycles, and their time. Each slice counts as one.
  std::uint64_t collections = 0;
  std::chrono::nanoseconds collection_time{};
  std::uint64_t work = 0;            ///< Units of work in all pauses.
  std::uint64_t max_pause_work = 0;  ///< Most units of work in one pause.
  TrialCounters trial;
  std::uint64_t surveys = 0;       ///< Surveys finished, of recent pages or of all.
  std::uint64_t full_surveys = 0;  ///< Those that covered the whole heap.
  /// Objects in the largest structure that was proved in one piece, and its commonest type.
  std::size_t largest_doubtful = 0;
  std::string_view largest_doubtful_type;
  // These three stay at zero under `roots=counted`.
  std::size_t pinned_objects = 0;        ///< Objects that the last scan of the roots found.
  std::size_t blacklisted_pages = 0;     ///< Free pages avoided because a word points to them.
  std::uint64_t scanned_root_bytes = 0;  ///< Bytes of stacks and root ranges, in all scans.
  /// Percentiles of all pauses so far, up to the 99.9th. Each is too high by at most a sixteenth.
  std::chrono::nanoseconds p50_pause{};
  std::chrono::nanoseconds p90_pause{};
  std::chrono::nanoseconds p99_pause{};
  std::chrono::nanoseconds p999_pause{};
};

/// The finished runs of one named phase; see `PhaseScope`. Collections are those of `Stats`.
struct PhaseStats {
  std::string_view name;  ///< Valid as long as the heap.
  std::uint64_t runs = 0;
  std::uint64_t with_one = 0;                ///< Runs with exactly one collection.
  std::uint64_t with_several = 0;            ///< Runs with more.
  std::uint64_t collections_in_several = 0;  ///< The collections in those.
  std::chrono::nanoseconds total_pause{};    ///< Of pauses of every kind, as `work` is.
  std::uint64_t work = 0;
};

/// The enumerator's name.
[[nodiscard]] CYCLEGC_API std::string_view to_string(PauseKind kind) noexcept;
/// The enumerator's name.
[[nodiscard]] CYCLEGC_API std::string_view to_string(PauseReason reason) noexcept;
/// One line for each field: its name and its value.
[[nodiscard]] CYCLEGC_API std::string to_string(const Stats& stats);
/// One flat JSON object on one line. Times are in nanoseconds, and their keys end in `_ns`.
[[nodiscard]] CYCLEGC_API std::string to_json(const Stats& stats);

}  // namespace cyclegc
