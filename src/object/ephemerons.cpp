#include "object/ephemerons.hpp"

#include <stdexcept>

#include "memory/refusal.hpp"
#include "object/attachments.hpp"
#include "object/object_store.hpp"

namespace cyclegc::detail {

Ephemeron* Ephemerons::find(const EphemeronTable& table, const Object& key) const noexcept {
  Ephemeron* entry = first_ephemeron(key);
  for (std::size_t walked = 0; walked != walked_entries; ++walked, entry = entry->key.next) {
    if (entry == nullptr || entry->table.object == &table) return entry;
  }
  return index_ ? index_->find(&key, &table) : nullptr;
}

// The start of the list of `end`. A leaf can close a cycle once it has an entry.
inline Ephemeron*& Ephemerons::prepare_end(const Object& end) {
  const bool leaf = !header(end).has(Header::collectable) && !is_container(ops_of(end));
  Ephemeron** const first = Attachments::prepare_entries(end);
  if (first == nullptr || (leaf && !store_.make_collectable(end))) throw_table_refused();
  return *first;
}

template <Ephemeron::End Ephemeron::* Side>
void Ephemerons::link_end(Ephemeron& entry, const Object& object, Ephemeron*& first) noexcept {
  store_.attach(object);
  Ephemeron::End& end = entry.*Side;
  end = {const_cast<Object*>(&object), std::exchange(first, &entry), &first};
  if (end.next != nullptr) (end.next->*Side).link = &end.next;
}

template <Ephemeron::End Ephemeron::* Side>
[[gnu::always_inline]] inline void Ephemerons::unlink_end(Ephemeron& entry) noexcept {
  const Ephemeron::End end = std::exchange(entry.*Side, {});
  if (cursor == &entry && store_.trial_set.half_traced == end.object) cursor = end.next;
  *end.link = end.next;
  if (end.next != nullptr) {
    (end.next->*Side).link = end.link;
  } else {
    Attachments::detach_if_empty(*end.object);
  }
}

void Ephemerons::link(Ephemeron& entry, EphemeronTable& table, const Object& key) {
  // All that can fail comes first.
  Ephemeron*& first_of_key = prepare_end(key);
  Ephemeron*& first_of_table = prepare_end(table);
  Ephemeron* pushed_out = first_of_key;
  for (std::size_t place = 1; place != walked_entries && pushed_out != nullptr; ++place) {
    pushed_out = pushed_out->key.next;
  }
  if (pushed_out != nullptr) (index_ ? *index_ : index_.emplace()).insert(*pushed_out);

  link_end<&Ephemeron::key>(entry, key, first_of_key);
  link_end<&Ephemeron::table>(entry, table, first_of_table);
  ++table.size;
  retain(entry);
}

void Ephemerons::erase(Ephemeron& entry) noexcept {
  if (index_) [[unlikely]] {
    index_->erase(entry);
  }
  auto& table = static_cast<EphemeronTable&>(*entry.table.object);
  --table.size;
  for (EphemeronCursor* each = table.cursors; each != nullptr; each = each->next_cursor) {
    if (each->entry == &entry) each->entry = entry.table.next;
  }
  unlink_end<&Ephemeron::key>(entry);
  unlink_end<&Ephemeron::table>(entry);
  release(entry);
}

bool Ephemerons::erase_some(const Object& end) noexcept {
  for (std::size_t step = 0; step != shed_step; ++step) {
    Ephemeron* const entry = first_ephemeron(end);
    if (entry == nullptr) return true;
    erase(*entry);
    store_.meter.done += 2 * (1 + WorkBudget::cache_miss_cost);
  }
  return false;
}

Ephemeron* find_ephemeron_slow(const EphemeronTable* table, const Object& key) noexcept {
  return table == nullptr ? nullptr : store_of(*table).ephemerons.find(*table, key);
}

void check_ephemeron_ends(const EphemeronTable* table, const Object* key) {
  if (table == nullptr) throw std::invalid_argument{"cyclegc: this WeakMap was moved from"};
  if (key == nullptr) throw std::invalid_argument{"cyclegc: a WeakMap key must not be null"};
  require_cell(*key);
  const ObjectStore& store = store_of(*table);
  if (!store.owns(key)) {
    throw std::invalid_argument{"cyclegc: a WeakMap key must belong to the map's heap"};
  }
  // Past its finalizer, a key's entries have been erased and a new one would outlive it.
  if (is_dead(*key) && !store.finalizers.running()) {
    throw std::invalid_argument{"cyclegc: a WeakMap key must not be in its destructor"};
  }
}

void link_ephemeron(Ephemeron& entry, EphemeronTable& table, const Object& key) {
  store_of(table).ephemerons.link(entry, table, key);
}

void erase_ephemeron(Ephemeron& entry) noexcept { store_of(entry).ephemerons.erase(entry); }

}  // namespace cyclegc::detail
