#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace cyclegc::detail {

/// Spreads a hash, which may be an aligned address or a small integer, over 32 bits.
[[nodiscard]] inline std::uint32_t mix(std::uint64_t hash) noexcept {
  const auto product = static_cast<__uint128_t>(hash) * 0x9E3779B97F4A7C15ULL;
  return static_cast<std::uint32_t>(product >> 64) ^
         static_cast<std::uint32_t>(static_cast<std::uint64_t>(product) >> 32);
}

/// Finds a map's entries, which lie in a dense array, by linear probing. It is a view of:
///
///     buckets   2 * capacity   0, or an entry's position + 1 under the high bits of its hash
///     hashes    capacity       each entry's hash, so that growing and erasing call no host code
class HashIndex {
 public:
  static constexpr std::size_t bytes_per_entry = 3 * sizeof(std::uint32_t);

  /// `capacity` is a power of two.
  HashIndex(std::uint32_t* memory, std::size_t capacity) noexcept
      : buckets_(memory), mask_(static_cast<std::uint32_t>(2 * capacity - 1)) {}

  [[nodiscard]] std::uint32_t* hashes() const noexcept { return buckets_ + mask_ + 1; }

  /// The first entry with this hash that `matches`, or null.
  template <class Entry, class Matches>
  [[nodiscard, gnu::always_inline]] Entry* find(std::uint32_t hash, Entry* entries,
                                                Matches matches) const {
    // An empty bucket, or one of another hash, gives a position that is out of range.
    const auto position_in = [&](std::uint32_t bucket) { return (bucket ^ (hash & ~mask_)) - 1; };

    // Two buckets settle nearly every search, and choosing between them takes no branch.
    const std::uint32_t home = buckets_[hash & mask_];
    const std::uint32_t neighbour = buckets_[next(hash)];
    const std::uint32_t likely = std::min(position_in(home), position_in(neighbour));
    if (likely < mask_) {
      if (matches(entries[likely])) [[likely]] {
        return entries + likely;
      }
    } else if (std::min(home, neighbour) == 0) [[likely]] {
      return nullptr;
    }
    for (std::uint32_t at = hash & mask_; buckets_[at] != 0; at = next(at)) {
      const std::uint32_t position = position_in(buckets_[at]);
      if (position < mask_ && position != likely && matches(entries[position])) {
        return entries + position;
      }
    }
    return nullptr;
  }

  void add(std::uint32_t position, std::uint32_t hash) const noexcept {
    hashes()[position] = hash;
    // The first step takes no branch.
    std::uint32_t at = (hash + std::uint32_t{buckets_[hash & mask_] != 0}) & mask_;
    while (buckets_[at] != 0) at = next(at);
    buckets_[at] = bucket_for(position, hash);
  }

  /// Empties the buckets `[first, last)`.
  void clear(std::size_t first, std::size_t last) const noexcept {
    std::fill(buckets_ + first, buckets_ + last, 0);
  }

  /// Adds the entries `[first, last)`, whose hashes are at the same positions in `source`.
  void add_range(const std::uint32_t* source, std::uint32_t first,
                 std::uint32_t last) const noexcept {
    constexpr std::uint32_t lookahead = 16;
    for (std::uint32_t position = first; position != last; ++position) {
      if (last - position > lookahead) {
        __builtin_prefetch(buckets_ + (source[position + lookahead] & mask_));
      }
      add(position, source[position]);
    }
  }

  /// Replaces the entry at `position` with one that has `hash` and was not in this index.
  void replace(std::uint32_t position, std::uint32_t hash) const noexcept {
    close_gap(locate(position));
    add(position, hash);
  }

  /// Forgets the entry at `position`, to which that at `last` is about to move.
  void remove(std::uint32_t position, std::uint32_t last) const noexcept {
    const std::uint32_t gap = locate(position);
    const std::uint32_t hash = hashes()[last];
    buckets_[locate(last)] = bucket_for(position, hash);
    hashes()[position] = hash;
    close_gap(gap);
  }

 private:
  [[nodiscard]] std::uint32_t next(std::uint32_t at) const noexcept { return (at + 1) & mask_; }

  [[nodiscard]] std::uint32_t bucket_for(std::uint32_t position,
                                         std::uint32_t hash) const noexcept {
    return (hash & ~mask_) | (position + 1);
  }

  [[nodiscard]] std::uint32_t locate(std::uint32_t position) const noexcept {
    std::uint32_t at = hashes()[position] & mask_;
    while ((buckets_[at] & mask_) != position + 1) at = next(at);
    return at;
  }

  // Shifts later buckets back where their probes allow, so that no tombstone is needed.
  void close_gap(std::uint32_t gap) const noexcept {
    for (std::uint32_t at = next(gap); buckets_[at] != 0; at = next(at)) {
      const std::uint32_t home = hashes()[(buckets_[at] & mask_) - 1];
      if (((at - home) & mask_) >= ((at - gap) & mask_)) {
        buckets_[gap] = buckets_[at];
        gap = at;
      }
    }
    buckets_[gap] = 0;
  }

  std::uint32_t* buckets_;
  std::uint32_t mask_;
};

}  // namespace cyclegc::detail
