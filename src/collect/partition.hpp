#pragma once

#include <cstddef>
#include <cstdint>

#include "collect/reserved_stack.hpp"
#include "object/object_store.hpp"

namespace cyclegc::detail {

struct SeparationRules {
  /// The set has just been traced and charged for.
  bool retraces;
  /// The tallies left large ranges out.
  bool skips_large_ranges;
  /// An object that is moved back also goes to the end of its list, in CPython's order.
  bool reorders;
};

struct Separated {
  std::size_t dead;
  /// At least the header flags of the dead.
  std::uint32_t dead_flags;
};

/// The second half of trial deletion, for a set that is `State::tried` and has its tallies. The
/// dead end up at the front, and the rest are plain. The buffer needs room for the set twice.
[[nodiscard]] Separated separate(ObjectStore& store, ObjectBuffer& set,
                                 SeparationRules rules) noexcept;

}  // namespace cyclegc::detail
