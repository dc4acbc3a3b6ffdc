#pragma once

#if __cplusplus <= 202302L
#error "cyclegc: the C++ API needs C++26. Compile with -std=c++26, or link the CMake target."
#endif

#include <cstdint>

namespace cyclegc::detail {

/// Who is deciding an object's fate. One owner at a time is what stops a double free.
enum class State : std::uint32_t {
  plain,    ///< Nobody.
  claimed,  ///< The sliced trial, which is validating or reclaiming it. It is also white.
  tried,    ///< In the set of an uninterrupted trial.
  dead,     ///< In that set, and unreachable: tentatively, until the trial has a verdict.
  queued,   ///< Its count reached zero: the release queue owns it.
};

/// The first eight bytes of every object.
///
/// | Word  | Bits   | Name        | Meaning                                                    |
/// |-------|--------|-------------|------------------------------------------------------------|
/// | count | 31     | immortal    | Also absorbs overflow.                                     |
/// |       | 30..0  |             | References.                                                |
/// | bits  | 31..28 | tally       | References found inside the set on trial, modulo 16.       |
/// |       | 27     | dropped     | Since it was noted, a reference was dropped, not moved.    |
/// |       | 26..11 | type index  | 0 until the constructor returns.                           |
/// |       | 10     | carried     | The rest of the tally is in the segment's table.           |
/// |       | 9      | opaque      | Its type's `trace` or destructor is the embedder's code.   |
/// |       | 8      | listed      | In one of the policy's object lists.                       |
/// |       | 7      | attached    | Has weak references or ephemerons.                         |
/// |       | 6      | finalizable | Its finalizer has yet to run.                              |
/// |       | 5      | collectable | May be put on trial.                                       |
/// |       | 4..2   | state       | A `State`.                                                 |
/// |       | 1      | watched     | A sliced trial may be part way through tracing it. | |       |
/// 0      | noted       | Dropping or moving a reference needs no further note.      |
///
/// The tally is that of an atomic trial. The sliced trial keeps its state apart; see `TrialSet`.
struct alignas(8) Header {
  static constexpr std::uint32_t immortal = 1U << 31;

  static constexpr std::uint32_t noted = 1U << 0;
  static constexpr std::uint32_t watched = 1U << 1;
  static constexpr unsigned state_shift = 2;
  static constexpr std::uint32_t state_mask = 7U << state_shift;
  static constexpr std::uint32_t collectable = 1U << 5;
  static constexpr std::uint32_t finalizable = 1U << 6;
  static constexpr std::uint32_t attached = 1U << 7;
  static constexpr std::uint32_t listed = 1U << 8;
  static constexpr std::uint32_t opaque = 1U << 9;
  static constexpr std::uint32_t carried = 1U << 10;
  static constexpr unsigned type_shift = 11;
  static constexpr std::uint32_t dropped = 1U << 27;
  static constexpr unsigned tally_shift = 28;
  static constexpr std::uint32_t type_mask = 0xFFFFU << type_shift;
  static constexpr std::uint32_t tally_one = 1U << tally_shift;
  /// What an atomic trial clears when it takes an object.
  static constexpr std::uint32_t scratch = ~(tally_one - 1) | carried;

  /// What taking a note clears.
  static constexpr std::uint32_t note_bits = noted | dropped;

  std::uint32_t count = 1;
  std::uint32_t bits = noted;

  [[nodiscard]] bool has(std::uint32_t any_of) const noexcept { return (bits & any_of) != 0; }
  [[nodiscard]] bool is_immortal() const noexcept { return (count & immortal) != 0; }
  [[nodiscard]] bool is(State state) const noexcept { return (bits & state_mask) == encode(state); }
  [[nodiscard]] std::uint16_t type() const noexcept {
    return static_cast<std::uint16_t>(bits >> type_shift);
  }

  /// Enters `state` and clears the bits in `cleared`, in one store.
  void enter(State state, std::uint32_t cleared = 0) noexcept {
    bits = (bits & ~(state_mask | cleared)) | encode(state);
  }

  static constexpr std::uint32_t encode(State state) noexcept {
    return static_cast<std::uint32_t>(state) << state_shift;
  }
};

}  // namespace cyclegc::detail
