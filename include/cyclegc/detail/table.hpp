#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "cyclegc/detail/hash_index.hpp"
#include "cyclegc/detail/storage.hpp"
#include "cyclegc/detail/table_growth.hpp"
#include "cyclegc/keys.hpp"
#include "cyclegc/tagged.hpp"

namespace cyclegc::detail {

/// The operations that `Map`'s interface is made of. One buffer holds the entries, with no gaps,
/// and behind them their `HashIndex`. As in `Array`, host code may change the table whenever
/// memory is allocated or an entry is built or dropped.
template <class Key, class Value, class Hash, class Equal>
class Table {
 public:
  using Entry = std::pair<const Key, Value>;
  /// An entry that is not in the table, and so may be moved from.
  using Loose = std::pair<Key, Value>;

  static constexpr std::size_t max_size = std::size_t{1} << 31;

  [[nodiscard]] std::size_t size() const noexcept { return storage.head().size; }
  [[nodiscard]] std::size_t capacity() const noexcept { return storage.head().capacity(); }
  [[nodiscard]] Entry* data() const noexcept { return Buffer<Entry>::slots(storage.head()); }

  /// The entry for `key`, or null.
  template <class Lookup>
  [[nodiscard, gnu::always_inline]] Entry* find(const Lookup& key) const {
    if (is_scanned()) return scan(key);
    return probe(key, hash_of(key));
  }

  /// Adds an entry unless `key` has one, whose value is then replaced if `Assigns`.
  template <bool Assigns, class Lookup, class... Args>
  std::pair<Entry*, bool> insert(Lookup&& key, Args&&... args) {
    const std::uint32_t code = hash_of(key);
    if (Entry* const entry = find(key, code)) {
      if constexpr (Assigns) assign(*entry, std::forward<Args>(args)...);
      return {entry, false};
    }
    auto key_args = std::forward_as_tuple(std::forward<Lookup>(key));
    auto value_args = std::forward_as_tuple(std::forward<Args>(args)...);
    if constexpr (builds_quietly<Key, Lookup> && builds_quietly<Value, Args...>) {
      if (storage.head().has_room()) [[likely]] {
        return place(code, std::piecewise_construct, std::move(key_args), std::move(value_args));
      }
    }
    return insert_aside<Assigns>(code, std::move(key_args), std::move(value_args));
  }

  /// Moves the last entry into the place of `entry`, which is dropped once the table is in order.
  [[gnu::flatten]] void erase(Entry& entry) noexcept {
    const Loose dropped{moved(entry)};
    Buffer<Entry>& entries = buffer();
    const std::uint32_t last = entries.size - 1;
    const auto position = static_cast<std::uint32_t>(&entry - data());
    if (!is_scanned()) {
      if (is_large()) remove_from_next_index(entries, get_layout(), position);
      index().remove(position, last);
    }
    if (position != last) {
      std::tie(const_cast<Key&>(entry.first), entry.second) = moved(data()[last]);
    }
    entries.size = last;
    std::destroy_at(data() + last);
  }

  void reserve(std::size_t count, std::span<const Loose> arriving = {}) {
    if (count > max_size) throw_too_long(name, max_size);
    while (capacity() < count) reallocate(count, arriving);
  }

  /// Gives it the least capacity that holds `count` entries, and those that it has.
  void fit(std::size_t count) {
    reserve(count);
    count = std::max(count, size());
    if (count == 0) {
      storage.clear();
    } else if (capacity_for(count) < capacity()) {
      reallocate(count, {});
    }
  }

  Storage storage;
  [[no_unique_address]] Hash hash{};
  [[no_unique_address]] Equal equal{};

 private:
  static constexpr const char* name = "Map";

  // Up to this capacity, keys that compare as one word are searched in order and need no index.
  static constexpr std::size_t most_scanned() noexcept {
    constexpr bool one_word =
        std::is_scalar_v<Key> || is_instance<Key, Ref> || is_instance<Key, Tagged>;
    constexpr bool plain = std::same_as<Hash, KeyHash<Key>> && std::same_as<Equal, KeyEqual<Key>>;
    return one_word && plain && !get_layout().is_large(8) ? 8 : 0;
  }
  [[nodiscard]] bool is_scanned() const noexcept {
    return storage.head().bound <= most_scanned() + 1;
  }

  static constexpr std::size_t capacity_for(std::size_t count) noexcept {
    return std::bit_ceil(std::max<std::size_t>(count, 4));
  }

  [[nodiscard]] Buffer<Entry>& buffer() const noexcept { return storage.buffer<Entry>(); }

  static constexpr TableLayout get_layout() noexcept {
    return {sizeof(Entry), Buffer<Entry>::get_cell_size(0)};
  }
  [[nodiscard]] bool is_large() const noexcept { return get_layout().is_large(capacity()); }

  static std::byte* get_address(const Buffer<Entry>& entries, std::size_t offset) noexcept {
    return reinterpret_cast<std::byte*>(entries.data()) + offset;
  }
  static HashIndex index_of(const Buffer<Entry>& entries) noexcept {
    const std::size_t room = entries.bound - 1;
    return {
        reinterpret_cast<std::uint32_t*>(get_address(entries, get_layout().get_index_offset(room))),
        room};
  }
  [[nodiscard]] HashIndex index() const noexcept { return index_of(buffer()); }

  template <class Lookup>
  [[nodiscard]] std::uint32_t hash_of(const Lookup& key) const {
    return mix(hash(key));
  }

  template <class Lookup>
  [[nodiscard, gnu::always_inline]] Entry* find(const Lookup& key, std::uint32_t code) const {
    return is_scanned() ? scan(key) : probe(key, code);
  }

  template <class Lookup>
  [[nodiscard, gnu::always_inline]] Entry* scan(const Lookup& key) const {
    if constexpr (most_scanned() != 0) {
      for (Entry& entry : std::span{data(), size()}) {
        if (equal(entry.first, key)) return &entry;
      }
    }
    return nullptr;
  }

  template <class Lookup>
  [[nodiscard, gnu::always_inline]] Entry* probe(const Lookup& key, std::uint32_t code) const {
    // A host's hash may have emptied the table.
    if (most_scanned() == 0 && size() == 0) return nullptr;
    return index().find(code, data(), [&](const Entry& entry) { return equal(entry.first, key); });
  }

  // The key is constant only for the host's sake.
  static std::pair<Key&&, Value&&> moved(Entry& entry) noexcept {
    static_assert(
        std::is_nothrow_move_constructible_v<Loose> && std::is_nothrow_move_assignable_v<Loose>,
        "cyclegc: a Map moves its entries, so keys and values need noexcept move operations.");
    return {std::move(const_cast<Key&>(entry.first)), std::move(entry.second)};
  }

  // The old value is dropped last, as that may run code that erases the entry.
  template <class Source>
  static void assign(Entry& entry, Source&& source) {
    if constexpr (builds_quietly<Value, Source>) {
      entry.second = std::forward<Source>(source);
    } else {
      auto value = std::make_from_tuple<Value>(std::forward_as_tuple(std::forward<Source>(source)));
      std::swap(entry.second, value);
    }
  }

  template <class... Args>
  [[gnu::always_inline]] std::pair<Entry*, bool> place(std::uint32_t code, Args&&... args) {
    Entry& entry = buffer().append(std::forward<Args>(args)...);
    if (!is_scanned()) {
      index().add(buffer().size - 1, code);
      if (size() > capacity() - capacity() / 16 && is_large()) [[unlikely]] {
        advance_table_growth(buffer(), get_layout());
      }
    }
    return {&entry, true};
  }

  template <bool Assigns, class KeyArgs, class ValueArgs>
  [[gnu::noinline]] std::pair<Entry*, bool> insert_aside(std::uint32_t code, KeyArgs key_args,
                                                         ValueArgs value_args) {
    Loose loose{std::piecewise_construct, std::move(key_args), std::move(value_args)};
    while (!storage.head().has_room()) {
      if (is_large() && finish_table_growth(buffer(), get_layout())) break;
      reserve(size() + 1, {&loose, 1});
    }
    Entry* const entry = find(loose.first, code);
    if (entry == nullptr) return place(code, std::move(loose));
    if constexpr (Assigns) std::swap(entry->second, loose.second);
    return {entry, false};
  }

  // Does nothing if the table outgrew `count` while the buffer was being made.
  [[gnu::noinline]] void reallocate(std::size_t count, std::span<const Loose> arriving) {
    const std::size_t room = capacity_for(count);
    const std::size_t index_bytes =
        room > most_scanned() ? get_layout().get_size(room) - room * sizeof(Entry) : 0;
    Ref<Buffer<Entry>> fresh = Buffer<Entry>::make(
        storage.heap_for(arriving), room, (index_bytes + sizeof(Entry) - 1) / sizeof(Entry));
    if (size() > room) return;
    if (index_bytes != 0) build_index(index_of(*fresh), room);
    if (get_layout().is_large(room)) {
      ::new (get_address(*fresh, get_layout().get_growth_offset(room))) TableLayout::Growth;
    }
    if (size() != 0) fresh->take_all(buffer(), &moved);
    storage.reset(std::move(fresh));
  }

  void build_index(HashIndex fresh, std::size_t room) const noexcept {
    if (!is_scanned()) {
      std::copy_n(index().hashes(), size(), fresh.hashes());
    } else if constexpr (most_scanned() != 0) {
      std::transform(data(), data() + size(), fresh.hashes(),
                     [this](const Entry& entry) { return hash_of(entry.first); });
    }
    fresh.clear(0, 2 * room);
    fresh.add_range(fresh.hashes(), 0, storage.head().size);
  }
};

}  // namespace cyclegc::detail
