#pragma once

#include <cstddef>
#include <cstdint>

#include "shapes/programs/stage.hpp"

namespace bench::shapes {

/// A cache of texts: the system's usual hash map, and a ring of the entries in order of use. Low
/// keys are asked for most. An evicted entry is unlinked, so no garbage is cyclic.
template <class M>
class Lru {
 public:
  explicit Lru(Stage<M>& stage) : stage_{stage}, capacity_{stage.scaled(200'000)} {
    cache_->entries.reserve(capacity_);
    cache_->ends = stage_.template make<Entry>();
    cache_->ends->newer = cache_->ends;
    cache_->ends->older = cache_->ends;
  }

  void run() {
    for (std::size_t i = stage_.scaled(1'500'000); i > 0; --i) {
      stage_.step();
      stage_.add_text(fetch(stage_.below(1 + stage_.below(4 * capacity_)))->value);
    }
  }

  void digest() {
    const Link& ends = cache_->ends;
    for (const Link* entry = &ends->older; *entry != ends; entry = &(*entry)->older) {
      stage_.add((*entry)->key);
    }
  }

 private:
  struct Entry : M::Object {
    Ptr<M, Entry> newer{}, older{};
    typename M::Text value{};
    std::uint64_t key = 0;
  };
  using Link = Ptr<M, Entry>;

  struct Cache : M::Object {
    typename M::template Map<std::uint64_t, Link> entries;
    Link ends{};  ///< Holds no value. The newest entry is its `older`, and the oldest its `newer`.
  };

  static void unlink(const Link& entry) {
    entry->newer->older = entry->older;
    entry->older->newer = entry->newer;
  }

  void link_as_newest(const Link& entry) {
    const Link& ends = cache_->ends;
    entry->newer = ends;
    entry->older = ends->older;
    ends->older->newer = entry;
    ends->older = entry;
  }

  Link fetch(std::uint64_t key) {
    auto& entries = cache_->entries;
    if (const auto found = entries.find(key); found != entries.end()) {
      unlink(found->second);
      link_as_newest(found->second);
      return found->second;
    }
    if (entries.size() == capacity_) {
      const Link oldest = cache_->ends->newer;
      unlink(oldest);
      entries.erase(oldest->key);
    }
    Link entry = stage_.template make<Entry>();
    entry->key = key;
    entry->value = stage_.make_text(stage_.letters(32 + stage_.below(256)));
    link_as_newest(entry);
    entries.emplace(key, entry);
    return entry;
  }

  Stage<M>& stage_;
  std::size_t capacity_;
  Ptr<M, Cache> cache_ = stage_.template make<Cache>();
};

}  // namespace bench::shapes
