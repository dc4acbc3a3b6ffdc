#pragma once

#include <cstddef>
#include <utility>

#include "cyclegc/detail/ephemeron.hpp"
#include "cyclegc/detail/weak_cell.hpp"
#include "cyclegc/heap.hpp"

namespace cyclegc {

/// A map from objects, by identity, to values. An entry holds its value only while both the map
/// and the key are alive by other means, so a value may refer to its own key or to the map.
///
/// `Value` is a `Ref`, anything else that `trace` can visit, or plain data. Keys belong to the
/// map's heap. Entries hang off their keys, so the map never rehashes.
template <class Key, class Value>
class WeakMap {
 public:
  /// In the heap of the object that it is a member of, or else in the default heap.
  WeakMap()
      : table_(detail::get_home(this)
                   .template make<detail::EphemeronTable, detail::Maker::library>()) {}
  explicit WeakMap(Heap& heap)
      : table_(heap.state().make<detail::EphemeronTable, detail::Maker::library>()) {}

  /// A map that was moved from is empty, and must be assigned to before anything is inserted.
  WeakMap(WeakMap&&) noexcept = default;
  WeakMap& operator=(WeakMap&&) noexcept = default;

  /// Includes entries whose keys are garbage that has not been collected yet.
  [[nodiscard]] std::size_t size() const noexcept { return table_ ? table_->size : 0; }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  /// The value for `key`, or null. It stays in place until its entry is removed.
  [[nodiscard]] Value* find(const Ref<Key>& key) noexcept { return value_of(entry_for(key)); }
  [[nodiscard]] const Value* find(const Ref<Key>& key) const noexcept {
    return value_of(entry_for(key));
  }
  [[nodiscard]] bool contains(const Ref<Key>& key) const noexcept { return find(key) != nullptr; }

  /// Makes a value from `args` unless `key` has one. Gives the value, and whether it is new.
  /// Throws `std::invalid_argument` for a key that is null, being destroyed or not this heap's.
  template <class... Args>
  std::pair<Value*, bool> try_emplace(const Ref<Key>& key, Args&&... args) {
    if (Value* const value = find(key)) return {value, false};
    detail::check_ephemeron_ends(table_.get(), key.object());
    const Ref<Entry> entry = detail::state_of(*table_).template make<Entry, detail::Maker::library>(
        std::in_place, std::forward<Args>(args)...);
    // Making the entry may have run code that added the same key.
    if (Value* const value = find(key)) return {value, false};
    detail::link_ephemeron(*entry, *table_, *key.object());
    return {&entry->value, true};
  }

  void insert_or_assign(const Ref<Key>& key, Value value) {
    if (Value* const old = find(key)) {
      // The old value is dropped last, as that may run code that erases the entry.
      std::swap(*old, value);
    } else {
      try_emplace(key, std::move(value));
    }
  }

  Value& operator[](const Ref<Key>& key) { return *try_emplace(key).first; }

  /// Whether there was an entry.
  bool erase(const Ref<Key>& key) noexcept {
    detail::Ephemeron* const entry = entry_for(key);
    if (entry != nullptr) detail::erase_ephemeron(*entry);
    return entry != nullptr;
  }

  void clear() noexcept {
    const Ref<detail::EphemeronTable> table = table_;
    while (table && table->size != 0) detail::erase_ephemeron(*detail::first_ephemeron(*table));
  }

  /// Calls `function(const Ref<Key>&, Value&)` for each entry whose key is not dying. It may
  /// change the map: entries that it removes are skipped, and those that it adds are not seen.
  template <class Function>
  void for_each(Function function) {
    if (!table_) return;
    for (detail::EphemeronCursor cursor{table_}; cursor.entry != nullptr;) {
      auto* const next = static_cast<Entry*>(std::exchange(cursor.entry, cursor.entry->table.next));
      if (const Ref<Key> key = try_ref(std::addressof(detail::get_value<Key>(*next->key.object)))) {
        const Ref<Entry> entry{next};
        function(key, entry->value);
      }
    }
  }

  void trace(auto& visit) { visit(table_); }

 private:
  using Entry = detail::EphemeronOf<Value>;

  [[nodiscard]] detail::Ephemeron* entry_for(const Ref<Key>& key) const noexcept {
    return key ? detail::find_ephemeron(table_.get(), *key.object()) : nullptr;
  }

  static Value* value_of(detail::Ephemeron* entry) noexcept {
    return entry == nullptr ? nullptr : &static_cast<Entry*>(entry)->value;
  }

  Ref<detail::EphemeronTable> table_;
};

template <class Key, class Value>
inline constexpr detail::MemberInfo::Kind detail::slot_kind<WeakMap<Key, Value>> =
    detail::MemberInfo::Kind::ref;

}  // namespace cyclegc
