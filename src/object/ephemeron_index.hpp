#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <forward_list>

#include "cyclegc/detail/ephemeron.hpp"
#include "cyclegc/detail/hash_index.hpp"

namespace cyclegc::detail {

/// Finds `WeakMap` entries by key and table. It uses Litwin's linear hashing, which adds or removes
/// one bucket for each entry, so that no operation rehashes the whole index.
class EphemeronIndex {
 public:
  [[nodiscard]] Ephemeron* find(const Object* key, const Object* table) const noexcept {
    for (const Item& item : buckets_[get_bucket_index(key, table)]) {
      if (item.key == key && item.table == table) return item.entry;
    }
    return nullptr;
  }

  /// Does nothing if `entry` is there already. Throws `std::bad_alloc`.
  void insert(Ephemeron& entry) {
    const Item item{entry.key.object, entry.table.object, &entry};
    if (find(item.key, item.table) != nullptr) return;
    if (size_ >= buckets_.size()) add_bucket();
    buckets_[get_bucket_index(item.key, item.table)].push_front(item);
    ++size_;
  }

  void erase(const Ephemeron& entry) noexcept {
    size_ -= buckets_[get_bucket_index(entry.key.object, entry.table.object)].remove_if(
        [&entry](const Item& item) { return item.entry == &entry; });
    // Two at a time, so that the buckets keep up with the entries.
    for (int count = 0; count != 2 && buckets_.size() > 2 * size_ + 1; ++count) remove_bucket();
  }

 private:
  struct Item {
    const Object* key;
    const Object* table;
    Ephemeron* entry;
  };
  using Bucket = std::forward_list<Item>;

  // The bucket that bucket `index` was split from.
  static std::size_t get_parent_index(std::size_t index) noexcept {
    return index - std::bit_floor(index);
  }

  [[nodiscard]] std::size_t get_bucket_index(const Object* key,
                                             const Object* table) const noexcept {
    const std::size_t hash = mix(reinterpret_cast<std::uintptr_t>(key) ^
                                 std::rotl(reinterpret_cast<std::uintptr_t>(table), 32));
    const std::size_t index = hash & (std::bit_ceil(buckets_.size()) - 1);
    return index < buckets_.size() ? index : get_parent_index(index);
  }

  void add_bucket() {
    buckets_.emplace_back();
    redistribute(std::move(buckets_[get_parent_index(buckets_.size() - 1)]));
  }

  void remove_bucket() noexcept {
    Bucket last = std::move(buckets_.back());
    buckets_.pop_back();
    redistribute(std::move(last));
  }

  void redistribute(Bucket items) noexcept {
    while (!items.empty()) {
      Bucket& bucket = buckets_[get_bucket_index(items.front().key, items.front().table)];
      bucket.splice_after(bucket.before_begin(), items, items.before_begin());
    }
  }

  std::deque<Bucket> buckets_{1};
  std::size_t size_ = 0;
};

}  // namespace cyclegc::detail
