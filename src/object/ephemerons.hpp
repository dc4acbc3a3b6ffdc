#pragma once

#include <cstddef>
#include <optional>

#include "cyclegc/detail/ephemeron.hpp"
#include "object/ephemeron_index.hpp"

namespace cyclegc::detail {

class ObjectStore;

/// Keeps each `WeakMap` entry in the lists of its key and its table. A lookup walks the key's
/// list, which is nearly always short; entries further down a long one are also in a hash index.
class Ephemerons {
 public:
  explicit Ephemerons(ObjectStore& store) noexcept : store_(store) {}

  [[nodiscard]] Ephemeron* find(const EphemeronTable& table, const Object& key) const noexcept;
  /// Throws `std::bad_alloc`, with no entry added.
  void link(Ephemeron& entry, EphemeronTable& table, const Object& key);
  void erase(Ephemeron& entry) noexcept;

  /// Erases a few of the entries that `end` is the key or table of. True when none is left.
  bool erase_some(const Object& end) noexcept;

  /// The next entry of a list that the survey is part way through. It survives erasures.
  Ephemeron* cursor = nullptr;

 private:
  static constexpr std::size_t walked_entries = 8;

  // A list runs through the same end of each entry, so neighbours are written and never read.
  template <Ephemeron::End Ephemeron::* Side>
  void link_end(Ephemeron& entry, const Object& object, Ephemeron*& first) noexcept;
  template <Ephemeron::End Ephemeron::* Side>
  void unlink_end(Ephemeron& entry) noexcept;
  Ephemeron*& prepare_end(const Object& end);

  ObjectStore& store_;
  std::optional<EphemeronIndex> index_;  // Few heaps need one.
};

}  // namespace cyclegc::detail
