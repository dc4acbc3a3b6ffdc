// Compares the heaps with the model.

#include <algorithm>
#include <cyclegc/roots.hpp>
#include <cyclegc/verify.hpp>
#include <functional>
#include <utility>

#include "api/heap_core.hpp"
#include "model/require.hpp"
#include "model/world.hpp"
#include "object/cells.hpp"

namespace cyclegc::model {
namespace {

bool is_whole(const Entry* entry) { return !entry->key->gone && !entry->map->gone; }

}  // namespace

void World::check_alive(const Shadow& shadow) {
  require(!shadow.gone, "a reachable object was destroyed");
}

void World::check_intact(Shadow& shadow) {
  check_alive(shadow);
  require(slot_count(shadow.kind, *shadow.object) == shadow.links.size(),
          "a container of a live object has changed size");
  for (std::size_t index = 0; index != shadow.links.size(); ++index) {
    static_cast<void>(slot({&shadow, index}));
  }
  const std::uint64_t* const stamp = stamp_of(shadow.kind, *shadow.object);
  require(stamp == nullptr || *stamp == shadow.serial, "the data of a live object has changed");
}

// Most kinds have no destructor to tell of their death, so this is how the model learns of it.
void World::take_census() {
  ++walks_;
  for (const auto& each : heaps_) {
    std::uint64_t found = 0;
    detail::for_each_object(detail::HeapCore::of(&each->state()), [&](const Object& object) {
      if (detail::page_of(&object).object_weight == 0) return;
      ++found;
      if (detail::header(object).type() != 0) shadow_of(object).seen_in = walks_;
    });
    require(found == each->stats().live_objects, "live_objects is not the number of cells in use");
  }
  std::erase_if(present_, [this](Shadow* shadow) {
    if (shadow->seen_in == walks_) return shadow->gone;
    require(shadow->gone || !reports_destruction(shadow->kind), "a destructor was skipped");
    return shadow->gone = true;
  });
}

void World::audit() {
  take_census();
  search_.restart();
  for (Shadow* const root : root_shadows_) search_.reach(root);
  for (Shadow* const immortal : immortals_) search_.reach(immortal);
  for (Shadow* const shadow : search_.finish()) {
    check_intact(*shadow);
    require(resurrected_ || !shadow->condemned, "a reachable object was taken for dying");
    for (const Entry* const entry : shadow->as_key) {
      Entry* same = nullptr;
      if (search_.has_reached(*entry->map))
        static_cast<void>(find_entry(*entry->map, *shadow, same));
    }
  }
}

void World::verify() {
  for (const auto& each : heaps_) {
    for (const inspect::Fault& fault : inspect::verify(*each)) fail(fault.message);
  }
}

// Goes on from the audit's search, with all that the collectors may take for a root.
bool World::has_garbage() {
  for (Shadow* const shadow : present_) {
    if (!hides_) break;
    if (mode_ == RootMode::conservative && is_pinned(*shadow->object)) search_.reach(shadow);
    if (shadow->frozen && use_count(*shadow->object) != 0) search_.reach(shadow);
    for (std::size_t index = 0; index != shadow->links.size(); ++index) {
      if (is_hidden({shadow, index}, shadow->links[index])) search_.reach(shadow->links[index]);
    }
    for (const Entry* const entry : shadow->as_map) {
      if (is_whole(entry) && is_hidden({shadow, 0}, entry->value)) search_.reach(entry->value);
    }
  }
  search_.finish();
  return std::ranges::any_of(present_, [this](const Shadow* shadow) {
    return !search_.has_reached(*shadow) || use_count(*shadow->object) == 0;
  });
}

// A stale word may pin any object, or a container's buffer, of which the model knows nothing.
bool World::knows_every_pin() {
  if (mode_ != RootMode::conservative) return true;
  std::size_t pins = 0;
  for (const auto& each : heaps_) pins += each->stats().pinned_objects;
  for (const Shadow* const shadow : present_) pins -= is_pinned(*shadow->object) ? 1U : 0U;
  return pins == 0;
}

void World::count_holders() {
  const auto hold = [](Shadow* shadow) {
    if (shadow != nullptr) ++shadow->holders;
  };
  for (Shadow* const shadow : present_) {
    const bool pinned = mode_ != RootMode::counted && is_pinned(*shadow->object);
    shadow->holders = pinned ? 1 : 0;
    if (mode_ != RootMode::counted && !shadow->immortal) {
      const bool rooted = std::ranges::count(uncounted_, shadow->object) != 0;
      require(pinned == rooted || (pinned && mode_ == RootMode::conservative),
              "the pinned objects are not those of the uncounted roots");
    }
    std::erase_if(shadow->as_key, std::not_fn(is_whole));
    std::erase_if(shadow->as_map, std::not_fn(is_whole));
  }
  for (std::size_t root = 0; root != root_count; ++root) {
    if (roots_[root]) hold(root_shadows_[root]);
  }
  for (const Shadow* const shadow : present_) {
    std::ranges::for_each(shadow->links, hold);
    std::ranges::for_each(shadow->as_map, hold, &Entry::value);
  }
}

void World::check_survivors() {
  for (Shadow* const shadow : present_) {
    if (hides_) check_intact(*shadow);
    require(shadow->immortal ? is_immortal(*shadow->object)
                             : use_count(*shadow->object) == shadow->holders,
            "a count is not the number of references");
    require(shadow->kind != Kind::weak_map ||
                static_cast<WeakMapNode&>(*shadow->object).map.size() == shadow->as_map.size(),
            "a weak map has the wrong size");
  }
  for (const WeakRoot& root : weaks_) {
    check_weak(root, root.weak.expired());
    require(!root.owes_callback || !root.weak.expired(), "a weak callback did not run");
  }
}

// One collection must be enough, unless the host's code ran or a hidden reference was dropped.
std::uint64_t World::collect() {
  couriers_.clear();
  // Not objects: a container's buffer can outlast its owner, and hold another heap's objects.
  const auto live_bytes = [this] {
    std::size_t bytes = 0;
    for (const auto& each : heaps_) bytes += each->stats().live_bytes;
    return bytes;
  };
  for (bool again = true; again;) {
    const std::uint64_t calls = host_calls_;
    const std::size_t before = live_bytes();
    for (const auto& each : heaps_) {
      each->collect();
      each->run_finalizers();
    }
    audit();
    again = host_calls_ != calls || (hides_ && live_bytes() < before);
  }
  count_holders();
  if (knows_every_pin()) {
    require(!has_garbage(), "garbage survived collect()");
    check_survivors();
  }
  std::uint64_t digest = 0;
  for (const Shadow* const shadow : present_) digest += Dice{shadow->serial}.roll();
  return digest;
}

// Undoes what would leak by design: immortality, and cycles that no one heap can see.
void World::let_go() {
  mischief_ = Mischief::none;
  couriers_.clear();
  std::vector<Link> cut;
  if (hides_) {
    collect();
    for (Shadow* const shadow : std::exchange(immortals_, {})) {
      shadow->immortal = false;
      detail::header(*shadow->object).count = shadow->holders + 1;
      cut.push_back(Link::adopt(shadow->object));
    }
    for (Shadow* const shadow : present_) {
      for (Place place{shadow, 0}; place.index != shadow->links.size(); ++place.index) {
        if (is_hidden(place, at(place))) cut.push_back(take(place).link);
      }
      for (Entry* entry : shadow->as_map) {
        cut.push_back(std::move(*find_entry(*shadow, *entry->key, entry)));
        entry->value = nullptr;
      }
    }
    for (std::size_t index = 0; index != heaps_.size(); ++index) unfreeze(index);
  }
  weaks_.fill({});
  for (std::size_t root = 0; root != root_count; ++root) clear({nullptr, root});
}

void World::reset() {
  const Mischief mischief = mischief_;
  let_go();
  hides_ = false;
  collect();
  require(present_.empty(), "objects outlived every reference");
  for (const auto& each : heaps_) require(each->stats().live_bytes == 0, "a library cell leaked");
  by_address_.clear();
  shadows_.clear();
  entries_.clear();
  mischief_ = mischief;
  serials_ = 0;
  resurrected_ = false;
}

}  // namespace cyclegc::model
