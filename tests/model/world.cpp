#include "model/world.hpp"

#include <cyclegc/roots.hpp>
#include <utility>

#include "model/require.hpp"

namespace cyclegc::model {
namespace {

thread_local World* thread_world = nullptr;

constexpr std::size_t most_couriers = 8;

struct Refusal {};

struct Unbuildable : Pair {
  Unbuildable(Heap& heap, Object* argument, Weak<Object>& weak, Link* leak) {
    first = Link{argument};
    second = Link{this};
    weak = second;
    if (leak != nullptr) *leak = second;
    heap.step();
    throw Refusal{};
  }
};

bool may_move_unannounced(Place place) {
  return place.owner != nullptr && place.owner->kind == Kind::c_traced;
}

}  // namespace

World& World::current() { return *thread_world; }

World::World(std::vector<std::unique_ptr<Heap>> heaps, Mischief mischief)
    : heaps_(std::move(heaps)),
      mode_(heaps_[0]->config().roots),
      mischief_(mischief),
      hides_(mode_ == RootMode::conservative) {
  adopt();
  for (const auto& each : heaps_) {
    each->on_error(
        [](std::string_view message) { require(message.ends_with("on purpose"), message); });
    each->on_held_at_exit([](std::span<const HeldType>) { fail("objects outlived their heap"); });
    if (mode_ != RootMode::precise) continue;
    set_root_callback(*each, [this](RootVisitor& visit) {
      for (const Object* const object : uncounted_) visit(object);
    });
  }
}

void World::adopt() { thread_world = this; }

void World::prepare_for_threads() {
  threaded_ = true;
  if (mode_ != RootMode::conservative) return;
  for (const auto& each : heaps_)
    add_roots(*each, uncounted_.data(), uncounted_.data() + root_count);
}

World::~World() {
  let_go();
  heaps_.clear();
  for (const Shadow* const shadow : present_) {
    require(shadow->gone || !reports_destruction(shadow->kind), "a destructor did not run at exit");
  }
}

Shadow& World::enrol(Object& object, Kind kind, std::size_t heap) {
  Shadow& shadow = shadows_.emplace_back(memory_, object, kind, heap);
  shadow.links.resize(slot_count(kind, object));
  if (Shadow* const old = std::exchange(by_address_[&object], &shadow)) {
    require(old->gone || !reports_destruction(old->kind), "a cell was reused with no destructor");
    old->gone = true;
  }
  present_.push_back(&shadow);
  return shadow;
}

Shadow& World::shadow_of(const Object& object) {
  const auto found = by_address_.find(&object);
  require(found != by_address_.end(), "an object appeared that nobody made");
  return *found->second;
}

Slot World::root_slot(std::size_t index) {
  if (mode_ != RootMode::counted && index % 2 == 1) return {.uncounted = &uncounted_[index]};
  return {.link = &roots_[index]};
}

Slot World::slot(Place place) {
  if (place.owner != nullptr) check_alive(*place.owner);
  const Slot real = place.owner != nullptr
                        ? slot_at(place.owner->kind, *place.owner->object, place.index)
                        : root_slot(place.index);
  const Shadow* const target = at(place);
  require(real.target() == (target != nullptr ? target->object : nullptr),
          "a slot of a live object has changed");
  require(target == nullptr || !target->gone, "an object was destroyed while it was held");
  return real;
}

bool World::is_hidden(Place place, const Shadow* target) {
  if (place.owner == nullptr || target == nullptr) return false;
  return place.owner->heap != target->heap ||
         (place.owner->kind == Kind::half_hidden && place.index == 1);
}

void World::record(Place place, Shadow* target) {
  hides_ |= is_hidden(place, target);
  (place.owner != nullptr ? place.owner->links[place.index] : root_shadows_[place.index]) = target;
}

World::Held World::make(std::size_t heap, Kind kind, std::size_t size) {
  Held made{nullptr, make_node(*heaps_[heap], kind, size)};
  made.shadow = &enrol(*made.link, kind, heap);
  made.shadow->serial = ++serials_;
  if (std::uint64_t* const stamp = stamp_of(kind, *made.link)) *stamp = serials_;
  return made;
}

void World::make_and_throw(std::size_t heap, Place argument, bool leaks_this) {
  Weak<Object> weak;
  Link leak;
  try {
    heaps_[heap]->make<Unbuildable>(*heaps_[heap], slot(argument).target(), weak,
                                    leaks_this ? &leak : nullptr);
    fail("make swallowed an exception");
  } catch (const Refusal&) {
    heaps_[heap]->step();
    require(weak.expired(), "a weak reference outlived a constructor that threw");
  }
}

World::Held World::take(Place from) {
  const Slot real = slot(from);
  Shadow* const shadow = at(from);
  record(from, nullptr);
  return {shadow, real.take()};
}

void World::put(Place to, Held held) {
  const Slot real = slot(to);
  record(to, held.shadow);
  real.put(std::move(held.link));
}

void World::copy(Place to, Place from) {
  const Slot source = slot(from);
  const Slot real = slot(to);
  record(to, at(from));
  real.copy_from(source);
}

void World::swap(Place left, Place right) {
  const Slot first = slot(left);
  const Slot second = slot(right);
  const bool links = first.link != nullptr && second.link != nullptr;
  const bool values = first.value != nullptr && second.value != nullptr;
  const bool unannounced = may_move_unannounced(left) && may_move_unannounced(right);
  if (!links && !values && !unannounced) {
    Held from_left = take(left);
    move(left, right);
    return put(right, std::move(from_left));
  }
  Shadow* const was_left = at(left);
  record(left, at(right));
  record(right, was_left);
  if (links) first.link->swap(*second.link);
  if (values) first.value->swap(*second.value);
  if (unannounced) std::swap(*first.in_c, *second.in_c);
}

void World::point(Place to, Shadow& target) {
  const Slot real = slot(to);
  record(to, &target);
  real.copy_from({.uncounted = &target.object});
}

void World::post(Place from) {
  RemoteRef<Object> remote{take(from).link};
  if (!threaded_) return;
  if (couriers_.size() == most_couriers) couriers_.clear();
  couriers_.emplace_back([parcel = std::move(remote)]() mutable { parcel.reset(); });
}

Place World::append(Shadow& owner) {
  check_alive(owner);
  if (owner.kind == Kind::list) {
    static_cast<ListNode&>(*owner.object).items.emplace_back();
  } else if (owner.kind == Kind::vector) {
    static_cast<VectorNode&>(*owner.object).items.emplace_back();
  } else {
    static_cast<TableNode&>(*owner.object).items.try_emplace(owner.links.size());
  }
  owner.links.push_back(nullptr);
  return {&owner, owner.links.size() - 1};
}

void World::remove(Place place) {
  Shadow& owner = *place.owner;
  // Dropping the element may drop the owner, and a standard container is not re-entrant.
  const Held removed = take(place);
  const auto offset = static_cast<std::ptrdiff_t>(place.index);
  if (owner.kind == Kind::table) {
    swap(place, {&owner, owner.links.size() - 1});
    owner.links.pop_back();
    static_cast<TableNode&>(*owner.object).items.erase(owner.links.size());
    return;
  }
  owner.links.erase(owner.links.begin() + offset);
  const auto erase = [offset](auto& items) { items.erase(items.begin() + offset); };
  owner.kind == Kind::list ? erase(static_cast<ListNode&>(*owner.object).items)
                           : erase(static_cast<VectorNode&>(*owner.object).items);
}

void World::swap_containers(Shadow& left, Shadow& right) {
  check_alive(left);
  check_alive(right);
  // A frozen buffer keeps what it holds, whoever owns it.
  left.frozen = right.frozen = left.frozen || right.frozen || left.immortal || right.immortal;
  const auto exchange = [&]<class Node, class Member>(Member Node::* member) {
    std::swap(static_cast<Node&>(*left.object).*member, static_cast<Node&>(*right.object).*member);
  };
  if (left.kind == Kind::weak_map) {
    left.as_map.swap(right.as_map);
    for (Entry* const entry : left.as_map) entry->map = &left;
    for (Entry* const entry : right.as_map) entry->map = &right;
    return exchange(&WeakMapNode::map);
  }
  left.links.swap(right.links);
  if (left.kind == Kind::list) return exchange(&ListNode::items);
  left.kind == Kind::vector ? exchange(&VectorNode::items) : exchange(&TableNode::items);
}

void World::freeze(std::size_t heap, bool forever) {
  forever ? heaps_[heap]->immortalize() : heaps_[heap]->freeze();
  hides_ = true;
  take_census();
  for (Shadow* const shadow : present_) {
    if (shadow->heap != heap) continue;
    shadow->frozen = true;
    if (forever && !std::exchange(shadow->immortal, true)) immortals_.push_back(shadow);
  }
  resurrected_ |= forever;
}

void World::unfreeze(std::size_t heap) {
  heaps_[heap]->unfreeze();
  for (Shadow* const shadow : present_) shadow->frozen &= shadow->heap != heap;
}

void World::give_root_hints() {
  for (const auto& each : heaps_) {
    each->set_root_hints([this](RootKind kind, Visitor& visit) {
      visit(
          std::span{roots_}.subspan(kind == RootKind::stacks ? root_count / 2 : 0, root_count / 2));
    });
  }
}

void World::make_immortal(Shadow& shadow) {
  check_alive(shadow);
  hides_ = true;
  if (!std::exchange(shadow.immortal, true)) immortals_.push_back(&shadow);
  cyclegc::make_immortal(*shadow.object);
}

}  // namespace cyclegc::model
