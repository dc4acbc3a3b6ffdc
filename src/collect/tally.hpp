#pragma once

#include <cstdint>

#include "cyclegc/object.hpp"
#include "object/trial_set.hpp"

// An object's tally is the number of references to it found inside the set on trial. If that is
// its whole count, nothing outside the set holds it. An atomic trial keeps it in the header,
// and the sliced trial in a `SideTally`.

namespace cyclegc::detail {

[[nodiscard]] inline std::uint32_t& carry_of(const Object& object) noexcept {
  return Segment::of(&object).carries[side_index(&object)];
}

[[gnu::noinline]] inline void carry_slow(Object& object) noexcept {
  constexpr std::uint32_t modulus = 1U << (32 - Header::tally_shift);
  std::uint32_t& carry = carry_of(object);
  carry = (header(object).has(Header::carried) ? carry : 0) + modulus;
  header(object).bits |= Header::carried;
}

inline void add_to_tally(Object& object) noexcept {
  std::uint32_t& bits = header(object).bits;
  if (__builtin_add_overflow(bits, Header::tally_one, &bits)) [[unlikely]] {
    carry_slow(object);
  }
}

/// False, with nothing changed, if the tally needs its carry.
[[gnu::always_inline]] inline bool try_add_to_tally(Header& state) noexcept {
  if (state.bits >= 0 - Header::tally_one) return false;
  state.bits += Header::tally_one;
  return true;
}

/// An entry's one reference is seen from both its ends, and must be counted once.
inline void tally_entry(Object& entry) noexcept { header(entry).bits |= Header::tally_one; }

/// A quicker test. It is wrong only where a wrong `trace` has made the tally exceed the count.
[[nodiscard]] inline bool may_have_external_references(const Object& object) noexcept {
  return header(object).bits >> Header::tally_shift != header(object).count;
}

[[nodiscard]] inline bool has_external_references(const Object& object) noexcept {
  const Header& state = header(object);
  std::uint32_t tally = state.bits >> Header::tally_shift;
  if (state.has(Header::carried)) [[unlikely]] {
    tally += carry_of(object);
  }
  return tally != state.count;
}

[[gnu::noinline]] inline void carry_slow(const Object& object, SideTally tally) noexcept {
  if (tally.get_count() == SideTally::max_count) {
    ++carry_of(object);
  } else {
    ++tally.byte;
    carry_of(object) = SideTally::max_count;
  }
}

/// False, with nothing changed, if the tally needs its carry.
[[gnu::always_inline]] inline bool try_add_to_tally(SideTally tally) noexcept {
  if (tally.get_count() >= SideTally::max_count - 1) return false;
  ++tally.byte;
  return true;
}

[[gnu::always_inline]] inline void add_to_tally(const Object& object, SideTally tally) noexcept {
  if (!try_add_to_tally(tally)) [[unlikely]] {
    carry_slow(object, tally);
  }
}

inline void tally_entry(SideTally tally) noexcept { tally.byte |= 1; }

[[nodiscard]] inline bool has_external_references(const Object& object, SideTally tally) noexcept {
  const std::uint32_t count = tally.get_count();
  return use_count(object) != (count == SideTally::max_count ? carry_of(object) : count);
}

}  // namespace cyclegc::detail
