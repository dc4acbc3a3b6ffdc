#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>

#include "cyclegc/detail/table.hpp"
#include "cyclegc/heap.hpp"
#include "cyclegc/keys.hpp"

namespace cyclegc {

/// A `std::unordered_map` in one word, whose entries lie in a heap object, so that they are traced
/// and destroyed in slices. It finds its heap, and may be re-entered, as a `Vector` does.
///
/// Entries are contiguous, and so less stable than the standard's: growing invalidates references
/// as well as iterators, and erasing moves the last entry into the gap. `Equal` must not change
/// the map. With `Ref` keys, a raw pointer serves wherever a key does.
template <class Key, class Value, class Hash = KeyHash<Key>, class Equal = KeyEqual<Key>>
class Map {
  using Table = detail::Table<Key, Value, Hash, Equal>;

  template <class Position>
  static constexpr bool is_position =
      std::same_as<std::remove_cvref_t<Position>, typename Table::Entry*> ||
      std::same_as<std::remove_cvref_t<Position>, const typename Table::Entry*>;

  static constexpr bool is_transparent = requires {
    typename Hash::is_transparent;
    typename Equal::is_transparent;
  };

 public:
  using key_type = Key;
  using mapped_type = Value;
  using value_type = std::pair<const Key, Value>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using hasher = Hash;
  using key_equal = Equal;
  using reference = value_type&;
  using const_reference = const value_type&;
  using pointer = value_type*;
  using const_pointer = const value_type*;
  using iterator = value_type*;
  using const_iterator = const value_type*;

  Map() = default;
  template <std::input_iterator Iterator>
  Map(Iterator first, Iterator last) {
    insert(std::move(first), std::move(last));
  }
  Map(std::initializer_list<value_type> entries) { insert(entries); }

  /// The same, in `heap`. An empty map allocates nothing.
  explicit Map(Heap& heap, size_type count = 0, Hash hash = {}, Equal equal = {})
      : table_{detail::Storage{&heap.state()}, std::move(hash), std::move(equal)} {
    reserve(count);
  }
  template <std::input_iterator Iterator>
  Map(Heap& heap, Iterator first, Iterator last) : Map(heap) {
    insert(std::move(first), std::move(last));
  }
  Map(Heap& heap, std::initializer_list<value_type> entries) : Map(heap) { insert(entries); }

  Map(const Map& other) : table_{{}, other.table_.hash, other.table_.equal} {
    table_.storage = other.copy_into(table_.storage).storage;
  }
  Map(Map&&) noexcept = default;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): copies before it drops
  Map& operator=(const Map& other) { return *this = Map{other.copy_into(table_.storage)}; }
  // The old entries go last, when the functions already suit the new ones.
  Map& operator=(Map&& other) noexcept {
    table_.hash = std::move(other.table_.hash);
    table_.equal = std::move(other.table_.equal);
    table_.storage = std::move(other.table_.storage);
    return *this;
  }
  Map& operator=(std::initializer_list<value_type> entries) {
    clear();
    insert(entries);
    return *this;
  }

  [[nodiscard]] iterator begin() noexcept { return table_.data(); }
  [[nodiscard]] iterator end() noexcept { return begin() + size(); }
  [[nodiscard]] const_iterator begin() const noexcept { return table_.data(); }
  [[nodiscard]] const_iterator end() const noexcept { return begin() + size(); }
  [[nodiscard]] const_iterator cbegin() const noexcept { return begin(); }
  [[nodiscard]] const_iterator cend() const noexcept { return end(); }

  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] size_type size() const noexcept { return table_.size(); }
  [[nodiscard]] static constexpr size_type max_size() noexcept { return Table::max_size; }
  /// How many entries fit before it must grow.
  [[nodiscard]] size_type capacity() const noexcept { return table_.capacity(); }
  [[nodiscard]] size_type bucket_count() const noexcept { return 2 * capacity(); }
  [[nodiscard]] float load_factor() const noexcept {
    return empty() ? 0 : static_cast<float>(size()) / static_cast<float>(bucket_count());
  }
  [[nodiscard]] static constexpr float max_load_factor() noexcept { return 0.5F; }
  void reserve(size_type count) { table_.reserve(count); }
  /// `rehash(0)` shrinks it to fit.
  void rehash(size_type buckets) { table_.fit(buckets - buckets / 2); }
  [[nodiscard]] Hash hash_function() const { return table_.hash; }
  [[nodiscard]] Equal key_eq() const { return table_.equal; }

  /// The value for `key`, or null. This is the cheapest lookup.
  template <class Lookup = Key>
  [[nodiscard]] Value* get(const Lookup& key) {
    const iterator entry = table_.find(as_key(key));
    return entry != nullptr ? &entry->second : nullptr;
  }
  template <class Lookup = Key>
  [[nodiscard]] const Value* get(const Lookup& key) const {
    return const_cast<Map&>(*this).get(key);
  }
  template <class Lookup = Key>
  [[nodiscard]] iterator find(const Lookup& key) {
    const iterator entry = table_.find(as_key(key));
    return entry != nullptr ? entry : end();
  }
  template <class Lookup = Key>
  [[nodiscard]] const_iterator find(const Lookup& key) const {
    return const_cast<Map&>(*this).find(key);
  }
  template <class Lookup = Key>
  [[nodiscard]] Value& at(const Lookup& key) {
    Value* const value = get(key);
    if (value == nullptr) detail::throw_missing_key();
    return *value;
  }
  template <class Lookup = Key>
  [[nodiscard]] const Value& at(const Lookup& key) const {
    return const_cast<Map&>(*this).at(key);
  }
  template <class Lookup = Key>
  [[nodiscard]] std::pair<iterator, iterator> equal_range(const Lookup& key) {
    const iterator entry = find(key);
    return {entry, entry != end() ? entry + 1 : entry};
  }
  template <class Lookup = Key>
  [[nodiscard]] std::pair<const_iterator, const_iterator> equal_range(const Lookup& key) const {
    return const_cast<Map&>(*this).equal_range(key);
  }
  template <class Lookup = Key>
  [[nodiscard]] bool contains(const Lookup& key) const {
    return table_.find(as_key(key)) != nullptr;
  }
  template <class Lookup = Key>
  [[nodiscard]] size_type count(const Lookup& key) const {
    return contains(key) ? 1 : 0;
  }

  template <class Lookup = Key, class... Args>
  std::pair<iterator, bool> try_emplace(Lookup&& key, Args&&... args) {
    return table_.template insert<false>(as_key(std::forward<Lookup>(key)),
                                         std::forward<Args>(args)...);
  }
  template <class Lookup = Key, class Source = Value>
  std::pair<iterator, bool> insert_or_assign(Lookup&& key, Source&& value) {
    return table_.template insert<true>(as_key(std::forward<Lookup>(key)),
                                        std::forward<Source>(value));
  }
  template <class Lookup = Key>
  Value& operator[](Lookup&& key) {
    return try_emplace(std::forward<Lookup>(key)).first->second;
  }
  template <class... Args>
  std::pair<iterator, bool> emplace(Args&&... args) {
    if constexpr (sizeof...(Args) == 2) {
      return try_emplace(std::forward<Args>(args)...);
    } else {
      typename Table::Loose entry(std::forward<Args>(args)...);
      return try_emplace(std::move(entry.first), std::move(entry.second));
    }
  }
  template <class... Args>
  iterator emplace_hint(const_iterator /*hint*/, Args&&... args) {
    return emplace(std::forward<Args>(args)...).first;
  }
  template <class Pair = typename Table::Loose>
  std::pair<iterator, bool> insert(Pair&& entry) {
    // NOLINTBEGIN(bugprone-use-after-move): each takes a different half
    return try_emplace(std::get<0>(std::forward<Pair>(entry)),
                       std::get<1>(std::forward<Pair>(entry)));
    // NOLINTEND(bugprone-use-after-move)
  }
  iterator insert(const_iterator /*hint*/, const value_type& entry) { return insert(entry).first; }
  template <std::input_iterator Iterator>
  void insert(Iterator first, Iterator last) {
    for (; first != last; ++first) insert(*first);
  }
  void insert(std::initializer_list<value_type> entries) { insert(entries.begin(), entries.end()); }

  /// Returns the same position, which now holds an entry that came later, or is the end.
  template <class Position>
    requires is_position<Position>
  iterator erase(Position position) noexcept {
    return erase(position, position + 1);
  }
  iterator erase(const_iterator first, const_iterator last) noexcept {
    const auto index = static_cast<size_type>(first - begin());
    for (auto stop = static_cast<size_type>(last - begin()); index < std::min(stop, size());) {
      stop = std::min(stop, size()) - 1;
      table_.erase(begin()[stop]);
    }
    return begin() + std::min(index, size());
  }
  template <class Lookup = Key>
    requires(!is_position<Lookup>)
  size_type erase(const Lookup& key) {
    const iterator entry = table_.find(as_key(key));
    if (entry == nullptr) return 0;
    table_.erase(*entry);
    return 1;
  }
  /// Also gives up its memory.
  void clear() noexcept { table_.storage.clear(); }

  void swap(Map& other) noexcept {
    table_.storage.swap(other.table_.storage);
    std::ranges::swap(table_.hash, other.table_.hash);
    std::ranges::swap(table_.equal, other.table_.equal);
  }
  friend void swap(Map& left, Map& right) noexcept { left.swap(right); }

  friend bool operator==(const Map& left, const Map& right) {
    return left.size() == right.size() &&
           std::all_of(left.begin(), left.end(), [&right](const value_type& entry) {
             const Value* const value = right.get(entry.first);
             return value != nullptr && *value == entry.second;
           });
  }

  void trace([[maybe_unused]] auto& visit) {
    if constexpr (detail::has_references<value_type>) visit(table_.storage);
  }

 private:
  explicit Map(Table table) noexcept : table_(std::move(table)) {}

  // Converts to `Key` unless the functions take the argument as it is.
  template <class Lookup>
  static decltype(auto) as_key(Lookup&& key) {
    if constexpr (is_transparent || std::same_as<std::remove_cvref_t<Lookup>, Key>) {
      return std::forward<Lookup>(key);
    } else {
      static_assert(std::convertible_to<Lookup, Key>, "cyclegc: this is not a key of the Map.");
      return static_cast<Key>(std::forward<Lookup>(key));
    }
  }

  // A copy in the heap of `destination`, or else in this one's.
  [[nodiscard]] Table copy_into(const detail::Storage& destination) const {
    Table copy{detail::Storage{destination.home(table_.storage.heap())}, table_.hash, table_.equal};
    copy.reserve(size());
    for (size_type index = 0; index < size(); ++index) {
      copy.template insert<false>(begin()[index].first, begin()[index].second);
    }
    return copy;
  }

  Table table_;
};

template <class Key, class Value, class Hash, class Equal>
struct detail::ElementOf<Map<Key, Value, Hash, Equal>> {
  using Type = std::pair<const Key, Value>;
};
template <class Key, class Value>
inline constexpr detail::MemberInfo::Kind detail::slot_kind<Map<Key, Value>> =
    detail::MemberInfo::Kind::storage;

/// Like `std::erase_if`: removes the entries that `predicate` accepts, and returns how many.
template <class Key, class Value, class Hash, class Equal, class Predicate>
std::size_t erase_if(Map<Key, Value, Hash, Equal>& map, Predicate predicate) {
  std::size_t removed = 0;
  for (auto entry = map.begin(); entry != map.end();) {
    if (predicate(*entry)) {
      entry = map.erase(entry);
      ++removed;
    } else {
      ++entry;
    }
  }
  return removed;
}

}  // namespace cyclegc
