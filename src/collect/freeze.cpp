#include "collect/freeze.hpp"

#include "object/cells.hpp"

namespace cyclegc::detail {

namespace {

// Returns whether the page has an object under construction, which becomes collectable later.
bool freeze_objects(ObjectStore& store, Page& page) noexcept {
  bool has_unconstructed = false;
  for (std::size_t word = 0; page.collectable && word != page.words(); ++word) {
    for_each_object(CellBatch{&page, word, page.occupied(word)}, [&](Object& object) {
      if (header(object).has(Header::collectable)) store.make_uncollectable(object);
      has_unconstructed |= header(object).type() == 0;
    });
  }
  return has_unconstructed;
}

}  // namespace

void freeze(ObjectStore& store) noexcept {
  store.seal_pages();
  for (Page* next = store.pages.front(); next != nullptr && !next->is_frozen;) {
    Page& page = *std::exchange(next, store.pages.next(*next));
    page.collectable = freeze_objects(store, page);
    store.candidates.forget_page(page);
    page.has_unqueued_notes = page.collectable;
    page.is_frozen = true;
    if (page.collectable) store.unfreeze_page(page);
  }
  store.lists.young_count = 0;
}

bool unfreeze(ObjectStore& store) noexcept {
  // Otherwise the pages would be reordered while they are walked.
  for (Page* page = store.pages.front(); page != nullptr; page = store.pages.next(*page)) {
    page->is_frozen = false;
  }
  const std::uint64_t young_count = store.lists.young_count;
  bool complete = true;
  for_each_object(store, [&](Object& object) {
    const bool frozen = !header(object).has(Header::collectable) &&
                        (is_container(ops_of(object)) || first_ephemeron(object) != nullptr);
    if (frozen) complete &= store.make_collectable(object, store.unfrozen_list);
  });
  if (store.unfrozen_list != young_list) store.lists.young_count = young_count;
  return complete;
}

void immortalize(ObjectStore& store) noexcept {
  freeze(store);
  for_each_object(store, [](Object& object) {
    if (page_of(&object).object_weight != 0) header(object).count = Header::immortal;
  });
}

}  // namespace cyclegc::detail
