#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "cyclegc/detail/platform.hpp"

namespace cyclegc {

namespace detail {
class CollectorImpl;
}

/// An amount of the collector's work: about one unit for each object or reference that it visits,
/// and a few more for each jump to another page. It is counted, not timed, so runs repeat.
using Work = std::uint64_t;
inline constexpr Work unlimited = UINT64_MAX / 4;

/// The work that each allocated byte owes to pending releases. Releasing a byte takes half of it at
/// most, so the backlog shrinks faster than any program can add to it.
inline constexpr Work release_work_per_byte = 2;
/// The debt for this many bytes may wait for later safe points, so that ordinary allocations never
/// lengthen a slice. Any more is overdue.
inline constexpr std::uint64_t debt_window_bytes = 32 << 10;

/// The pause after an allocation this large sees a note for every new object, so that a policy can
/// empty the queues and find the heap quiescent at the next.
inline constexpr std::uint64_t min_large_allocation = 1 << 20;

/// One of the `list_count` object lists. Each container is in exactly one, oldest first.
enum class List : std::uint8_t {};
inline constexpr std::size_t list_count = 8;
inline constexpr List young_list{0};

/// The queues of objects that may have become garbage.
enum class NoteKind : std::uint8_t {
  fresh,     ///< Made since the last look.
  dropped,   ///< A reference to it was dropped or moved.
  resource,  ///< Fresh, and has a user-provided destructor; see `Needs::resource_notes`.
};

/// The next pause is due when any of these is passed.
struct Trigger {
  std::uint64_t young_count = UINT64_MAX;
  /// Bytes allocated from now on, external ones included.
  std::uint64_t bytes = UINT64_MAX;
  /// Objects with a user-provided destructor allocated from now on.
  std::uint64_t resource_count = UINT64_MAX;
  /// It is due at the next safe point, even if nothing is allocated.
  bool is_immediate = false;
};

/// What a policy can see of its heap.
struct Counters {
  /// With lists: containers made less containers freed since the last reset, never below 0.
  std::uint64_t young_count = 0;
  /// With lists: the containers in all of them.
  std::uint64_t containers = 0;
  /// Cells in use, external bytes, and the estimated `malloc` memory that objects own.
  std::uint64_t used_bytes = 0;
  /// The allocation clock: every byte ever allocated, external ones included.
  std::uint64_t clock = 0;
  /// Notes of kind `dropped` ever made.
  std::uint64_t notes = 0;
  /// Work ever done.
  Work work = 0;
  /// The memory limit, or `UINT64_MAX`.
  std::uint64_t limit = 0;
  /// Since the last pause: the largest single allocation, and the bytes for which latency-critical
  /// phases have held pauses back.
  std::uint64_t largest_allocation = 0;
  std::uint64_t critical_bytes = 0;
  /// The work owed to pending releases, and the part of it that this pause must do.
  Work release_debt = 0;
  Work overdue_release_debt = 0;
};

/// How far a trial may spread from its seeds.
struct Caps {
  /// The notes that it follows at a time. Fewer leave each more room.
  std::size_t seeds = 0;
  /// For the search, which is about a third of the trial and its teardown.
  Work work = 0;
  /// No more notes are taken after this much, or half of `work`.
  Work enough = unlimited;
};

/// What a survey has found so far.
struct SurveyReport {
  std::uint64_t enrolled_bytes = 0;
  std::uint64_t dead_bytes = 0;
  /// By the allocation clock, when the oldest page with garbage was last allocated from.
  std::uint64_t oldest_garbage = UINT64_MAX;
  /// No page with a container was left out.
  bool covers_heap = false;
};

/// The proof that some objects are dead. Only a trial makes one. It lapses, and the objects stay,
/// unless it goes to `Collector::condemn` before any other call that changes the heap.
class Garbage {
 public:
  Garbage(Garbage&& other) noexcept
      : tried(other.tried),
        dead(other.dead),
        capped(other.capped),
        oldest_seed(other.oldest_seed),
        serial_(std::exchange(other.serial_, 0)) {}
  Garbage& operator=(Garbage&&) = delete;

  std::size_t tried = 0;
  std::size_t dead = 0;
  /// The caps stopped the search, so the survivors may yet be garbage.
  bool capped = false;
  /// By the allocation clock, no later than when the oldest of the last seeds was made.
  std::uint64_t oldest_seed = UINT64_MAX;

 private:
  friend class Collector;
  explicit Garbage(std::uint64_t serial) noexcept : serial_(serial) {}

  std::uint64_t serial_;
};

/// All that a policy can do to a heap. A `List` out of range throws `std::out_of_range`.
class CYCLEGC_API Collector {
 public:
  /// Internal.
  explicit Collector(detail::CollectorImpl& impl) noexcept : impl_(impl) {}
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;

  [[nodiscard]] Counters counters() const noexcept;
  void reset_young_count() noexcept;

  // Object lists; see `Needs::lists`.

  [[nodiscard]] std::size_t size(List list) const;
  /// Moves all of `from` to the end of `to`.
  void splice(List from, List to);
  /// While `to` has fewer than `size` objects, moves to it the oldest in `from` and all in `from`
  /// which that reaches.
  void gather(List from, List to, std::size_t size);
  /// Moves to `to` what the roots reach through the lists in `from`, and says how many that was.
  /// Without hints from the host, the roots are whatever is held from outside those lists.
  std::size_t mark_from_roots(std::initializer_list<List> from, List to);
  /// The same for the host's stacks alone. Without hints it does nothing.
  std::size_t mark_from_stacks(std::initializer_list<List> from, List to);

  // Notes; see `Needs::notes`.

  [[nodiscard]] bool has_notes(NoteKind kind) const noexcept;
  /// Whether no container has been made, or has lost a reference, since the notes were last taken.
  /// If so, nothing allocated since then is held by garbage.
  [[nodiscard]] bool is_quiescent() const noexcept;
  /// Discards about `most` of the oldest notes, which leaves any garbage among them to a survey.
  /// Fresh ones in a page still being filled stay, or linking those objects would note them again.
  void skip_notes(NoteKind kind, std::size_t most) noexcept;

  // Trial deletion. A trial cannot be interrupted, and first finishes the last one's teardown.

  /// Tries every object in a list. Objects stay in their list until they are destroyed.
  [[nodiscard]] Garbage trial(List list);
  /// Tries the oldest notes and as much of what they reach as the caps allow.
  [[nodiscard]] Garbage trial_of_notes(NoteKind kind, Caps caps) noexcept;
  /// Starts the teardown of proven garbage.
  void condemn(Garbage garbage) noexcept;

  /// Works on condemned objects, long release cascades, weak callbacks and unmapping.
  void teardown(Work budget = unlimited) noexcept;
  [[nodiscard]] bool has_teardown() const noexcept;
  /// Whether a trial would first have to finish the last one's teardown.
  [[nodiscard]] bool has_condemned() const noexcept;

  // The survey, which finds and destroys garbage of any size in slices.

  /// Unless one is running, starts a survey of the pages allocated from since `clock`; 0 is all.
  void start_survey(std::uint64_t clock) noexcept;
  /// Whether some object has lost a reference, and its note was skipped or its trial cut short.
  [[nodiscard]] bool has_suspects() const noexcept;
  /// Unless one is running, starts a survey of those objects and all that they reach. It stops at
  /// objects with thousands of references, which are probably alive.
  void start_survey_of_suspects() noexcept;
  [[nodiscard]] bool surveying() const noexcept;
  void advance_survey(Work budget) noexcept;
  /// Of the running survey, or else of the last.
  [[nodiscard]] SurveyReport survey_report() const noexcept;

  /// Destroys all garbage in one piece. It needs no lists, no notes and no memory.
  void collect_all() noexcept;

 private:
  detail::CollectorImpl& impl_;
};

}  // namespace cyclegc
