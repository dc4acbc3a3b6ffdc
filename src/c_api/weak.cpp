#include "c_api/boundary.hpp"
#include "cyclegc/weak_map.hpp"

struct cyclegc_weak_map : cyclegc::Object {
  explicit cyclegc_weak_map(cyclegc::Heap& heap) : entries(heap) {}
  void trace(auto& visit) { visit(entries); }

  cyclegc::WeakMap<cyclegc::Object, cyclegc::Ref<cyclegc::Object>> entries;
};

namespace cyclegc::detail::c {
namespace {

// A `cyclegc_weak` is the cell that a `Weak` would hold.
cyclegc_weak* handle_of(WeakCell* cell) noexcept { return reinterpret_cast<cyclegc_weak*>(cell); }
const WeakCell& cell_at(const cyclegc_weak* weak) noexcept {
  return *reinterpret_cast<const WeakCell*>(weak);
}

struct WeakCallback : Notice {
  WeakCallback(cyclegc_weak_fn* callback, void* context) noexcept
      : function(callback), data(context) {
    deliver = [](Notice& notice) {
      auto& self = static_cast<WeakCallback&>(notice);
      self.function(handle_of(&self), self.data);
    };
  }

  cyclegc_weak_fn* function;
  void* data;
};

Ref<WeakCell> new_weak_cell(const Object& target, cyclegc_weak_fn* callback, void* data) {
  // Null would read as a failure, so a dying target gets a cell that watches nothing.
  if (!accepts_weak(target)) return state_of(target).make<WeakCell, Maker::library>();
  if (callback == nullptr) return shared_weak_cell(target);
  Ref<WeakCell> cell = state_of(target).make<WeakCallback, Maker::library>(callback, data);
  cell->watch(target);
  return cell;
}

Ref<Object> ref_to(void* object) noexcept { return Ref<Object>{object_at(object)}; }

}  // namespace
}  // namespace cyclegc::detail::c

namespace c = cyclegc::detail::c;

cyclegc_weak* cyclegc_weak_new(void* object, cyclegc_weak_fn* callback, void* data,
                               cyclegc_error* error) {
  return c::guarded(error, [&] {
    c::require(object != nullptr, "cyclegc: a weak reference's target must not be null");
    return c::handle_of(c::new_weak_cell(*c::object_at(object), callback, data).detach());
  });
}

void* cyclegc_weak_lock(const cyclegc_weak* weak) {
  return weak != nullptr ? cyclegc_retain(c::cell_at(weak).fetch()) : nullptr;
}

bool cyclegc_weak_expired(const cyclegc_weak* weak) {
  return weak == nullptr || c::cell_at(weak).expired();
}

cyclegc_weak_map* cyclegc_weak_map_new(cyclegc_heap* heap, cyclegc_error* error) {
  return c::guarded(error, [&] {
    c::require(heap != nullptr, "cyclegc: a weak map's heap must not be null");
    return c::heap_at(heap).make<cyclegc_weak_map>(c::heap_at(heap)).detach();
  });
}

bool cyclegc_weak_map_set(cyclegc_weak_map* map, void* key, void* value, cyclegc_error* error) {
  return c::guarded(error,
                    [&] { map->entries.insert_or_assign(c::ref_to(key), c::ref_to(value)); });
}

void* cyclegc_weak_map_get(const cyclegc_weak_map* map, void* key) {
  const auto* const value = map->entries.find(c::ref_to(key));
  return value != nullptr ? value->get() : nullptr;
}

bool cyclegc_weak_map_contains(const cyclegc_weak_map* map, void* key) {
  return map->entries.contains(c::ref_to(key));
}

bool cyclegc_weak_map_erase(cyclegc_weak_map* map, void* key) {
  return map->entries.erase(c::ref_to(key));
}

void cyclegc_weak_map_clear(cyclegc_weak_map* map) { map->entries.clear(); }

size_t cyclegc_weak_map_size(const cyclegc_weak_map* map) { return map->entries.size(); }

bool cyclegc_weak_map_for_each(cyclegc_weak_map* map,
                               void (*function)(void* key, void* value, void* data), void* data,
                               cyclegc_error* error) {
  return c::guarded(error, [&] {
    c::require(function != nullptr, "cyclegc: the function for each entry must not be null");
    // The value is copied, so that it outlasts a call that replaces it.
    map->entries.for_each(
        // NOLINTNEXTLINE(performance-unnecessary-value-param)
        [&](const auto& key, auto value) { function(key.get(), value.get(), data); });
  });
}
