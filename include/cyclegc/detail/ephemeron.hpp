#pragma once

#include <cstddef>
#include <utility>

#include "cyclegc/detail/entry_directory.hpp"
#include "cyclegc/detail/traceable.hpp"
#include "cyclegc/ref.hpp"

namespace cyclegc::detail {

struct EphemeronCursor;

/// Stands for one `WeakMap` in its heap.
struct EphemeronTable : Object {
  std::size_t size = 0;
  EphemeronCursor* cursors = nullptr;
};

/// One entry of a `WeakMap`. It is an object whose single reference belongs to its key and its
/// table together, so it lives, and holds its value, only while both do.
struct Ephemeron : Object {
  using IsLibraryCell = void;

  struct End {
    Object* object = nullptr;
    Ephemeron* next = nullptr;
    Ephemeron** link = nullptr;
  };
  End key;
  End table;  ///< Last, because a lookup reads it and then the value.

  [[nodiscard]] End& end_at(const Object& object) noexcept {
    return key.object == &object ? key : table;
  }
  [[nodiscard]] Object& other_than(const Object& object) const noexcept {
    return key.object == &object ? *table.object : *key.object;
  }
};

template <class Value>
struct EphemeronOf final : Ephemeron {
  Value value;

  template <class... Args>
  explicit EphemeronOf(std::in_place_t /*tag*/, Args&&... args)
      : value(std::forward<Args>(args)...) {}
  void trace([[maybe_unused]] auto& visit) {
    if constexpr (has_references<Value>) visit(value);
  }
};

/// The newest entry of a key or a table, or null. The list continues through that end.
[[nodiscard]] inline Ephemeron* first_ephemeron(const Object& end) noexcept {
  return header(end).has(Header::attached) ? EntryDirectory::first_entry(&end) : nullptr;
}

/// A position among the entries of a table, which erasing its entry advances. It holds no entry, so
/// that a walk keeps no dead key's value alive.
struct EphemeronCursor {
  explicit EphemeronCursor(Ref<EphemeronTable> walked) noexcept
      : table(std::move(walked)),
        entry(first_ephemeron(*table)),
        next_cursor(std::exchange(table->cursors, this)) {}
  EphemeronCursor(const EphemeronCursor&) = delete;
  EphemeronCursor& operator=(const EphemeronCursor&) = delete;
  ~EphemeronCursor() {
    // Walks on different fibers need not nest.
    EphemeronCursor** link = &table->cursors;
    while (*link != this) link = &(*link)->next_cursor;
    *link = next_cursor;
  }

  Ref<EphemeronTable> table;
  Ephemeron* entry;
  EphemeronCursor* next_cursor;
};

[[nodiscard, gnu::pure]] CYCLEGC_API Ephemeron* find_ephemeron_slow(const EphemeronTable* table,
                                                                    const Object& key) noexcept;

/// The entry of `key` in `table`, which may be null. Most keys are in one map at most.
[[nodiscard]] inline Ephemeron* find_ephemeron(const EphemeronTable* table,
                                               const Object& key) noexcept {
  Ephemeron* const first = first_ephemeron(key);
  if (first == nullptr || first->table.object == table) [[likely]] {
    return first;
  }
  return find_ephemeron_slow(table, key);
}

/// Throws `std::invalid_argument` unless both exist, in one heap.
CYCLEGC_API void check_ephemeron_ends(const EphemeronTable* table, const Object* key);
/// Adds an entry for a key that has none in `table`. Throws `std::bad_alloc`.
CYCLEGC_API void link_ephemeron(Ephemeron& entry, EphemeronTable& table, const Object& key);
/// Removes an entry, and drops the reference that its key and table had.
CYCLEGC_API void erase_ephemeron(Ephemeron& entry) noexcept;

}  // namespace cyclegc::detail
