#include "object/object_store.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace cyclegc::detail {

void ObjectStore::resurrect_object(Object& object) noexcept {
  Header& state = header(object);
  state.enter(State::plain);
  // Its new references may all be its own.
  if (state.has(Header::collectable)) note(object);
}

bool ObjectStore::make_collectable(const Object& object, List list) noexcept {
  auto& promoted = const_cast<Object&>(object);
  Header& state = header(promoted);
  if (state.is_immortal()) return true;
  if (keeps_lists && !state.has(Header::listed) && !lists.add(promoted, list)) return false;
  trial_set.shade_if_unproven(promoted);
  state.bits |= Header::collectable;
  page_of(&promoted).collectable = true;
  unfreeze_page(page_of(&promoted));
  note(promoted);
  return true;
}

void ObjectStore::make_uncollectable(const Object& object) noexcept {
  Header& state = header(object);
  if (state.has(Header::listed)) lists.remove(object);
  state.bits = (state.bits & ~Header::collectable) | Header::noted;
}

DestroyResult ObjectStore::destruct_slow(Object& object) noexcept {
  if (&object == trial_set.half_traced) trial_set.half_traced = nullptr;
  if (header(object).count == 0) return DestroyResult::cell;
  // The cell lives on as an object of no type, so that the reference does not dangle.
  const std::string_view name = type_name(object);
  header(object).bits = Header::noted;
  if (TrialSet::is_white(object)) TrialCell{&object}.clear_white();
  report("the destructor of ", name, " stored a reference to its own object");
  return DestroyResult::nothing;
}

void ObjectStore::on_cells_allocated(CellBatch cells) noexcept {
  const Pool* const pool = cells.page->pool;
  if (pool != nullptr ? pool->kind.traced : cells.page->collectable) candidates.add_fresh(cells);
  if (pool != nullptr && pool->owns_malloc_memory) charge_malloc_memory(*this, cells);
}

void ObjectStore::on_page_closed(Page& page) noexcept {
  candidates.forget_page(page);
  if (TrialSet::contains_page(page)) trial_set.remove_page(page);
  dying.forget(page);
  awaiting_finalizer.forget(page);
  if (!parked.empty()) parked.forget(page);
}

void ObjectStore::report(std::string_view subject, std::string_view name, std::string_view problem,
                         std::string_view detail) const noexcept {
  // No allocation, because the fault may be that there is no memory.
  std::array<char, 1024> buffer;
  std::size_t size = 0;
  for (const std::string_view part : {subject, name, problem, detail}) {
    size += part.copy(buffer.data() + size, buffer.size() - size);
  }
  try {
    if (error_handler) {
      error_handler(std::string_view{buffer.data(), size});
      return;
    }
  } catch (...) {  // The message is printed instead.
  }
  static_cast<void>(std::fprintf(stderr, "cyclegc: %.*s\n", static_cast<int>(size), buffer.data()));
}

}  // namespace cyclegc::detail
