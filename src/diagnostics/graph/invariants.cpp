// What must hold of a heap's own records between pauses, whatever the host's `trace`s say.

#include <format>

#include "diagnostics/graph/names.hpp"
#include "diagnostics/graph/verifier.hpp"

namespace cyclegc::detail {
namespace {

class InvariantChecker {
 public:
  InvariantChecker(const ObjectStore& store, const ObjectIndex& index, FaultList& faults) noexcept
      : store_(store), index_(index), faults_(faults) {}

  bool run() {
    check_accounts();
    std::size_t listed = 0;
    index_.for_each([&](const Object& object, ObjectIndex::Id /*id*/) {
      if (name_of_type(header(object).type()).empty()) {
        reject(object, "has a header that names no type; something has written over it");
        return;
      }
      if (header(object).has(Header::listed)) ++listed;
      check_state(object);
      check_attachments(object);
    });
    agree("listed objects", store_.lists.total(), listed);
    return traceable_;
  }

 private:
  void agree(const std::string& what, std::uint64_t recorded, std::uint64_t found) {
    if (recorded == found) return;
    faults_.add(
        inspect::FaultKind::corrupt_heap, "", what,
        std::format("the heap's record of {} says {}, but there are {}", what, recorded, found));
  }

  void flag(const Object& object, const std::string& problem) {
    const bool named = !name_of_type(header(object).type()).empty();
    const inspect::Mention about{&object, named ? mention_type(object).type : "the cell"};
    faults_.add(inspect::FaultKind::corrupt_heap, named ? about.type : "", "",
                label(about) + ' ' + problem);
  }

  void reject(const Object& object, const std::string& problem) {
    traceable_ = false;
    flag(object, problem);
  }

  void check_accounts() {
    std::size_t bytes = 0;
    std::size_t objects = 0;
    for (const Page* page = store_.pages.front(); page != nullptr;
         page = store_.pages.next(*page)) {
      std::size_t taken = 0;
      for (std::size_t word = 0; word != page->words(); ++word) {
        taken += count_bits(page->cells_in(word) & ~page->free_bits[word]);
        const std::size_t occupied = count_bits(page->occupied(word));
        bytes += occupied * page->cell_size;
        objects += occupied * page->object_weight;
      }
      const auto used = static_cast<std::size_t>(page->used);
      if (used != taken) agree("cells in use in a page", used, taken);
    }
    const Space::Usage usage = store_.usage();
    agree("live bytes", usage.cell_bytes, bytes);
    agree("live objects", usage.allocated_objects - store_.freed_objects(), objects);
    if (bytes > store_.source.in_use_bytes()) {
      agree("bytes of pages in use", store_.source.in_use_bytes(), bytes);
    }
  }

  void check_state(const Object& object) {
    const Header& state = header(object);
    if (state.type() == 0) return;
    // Garbage whose finalizers have run is not parked at zero: its second proof will find it.
    const bool parked =
        store_.releases.parks() && (CellQueue<parked_queue>::contains(&object) ||
                                    !state.is(State::plain) || TrialSet::is_white(object));
    if (state.count == 0 && !is_dead(object) && !parked) {
      flag(object, "has a count of 0, but is not dying");
    } else if (state.is(State::queued) && store_.releases.empty()) {
      flag(object, "is dying, but is in no queue");
    } else if (state.is(State::tried) ||
               (state.is(State::dead) && store_.atomic_status == TrialStatus::open)) {
      flag(object, "was left on trial");
    } else if (store_.trial_set.is_unproven(object) && state.has(Header::collectable) &&
               state.has(Header::noted)) {
      flag(object, "was noted, but the survey has not heard");
    }
  }

  // A corrupt list is followed no further.
  void check_attachments(const Object& object) {
    WeakCell* const first_cell = Attachments::weak_cells_of(object);
    Ephemeron* const first_entry = first_ephemeron(object);
    if (header(object).has(Header::attached) && first_cell == nullptr && first_entry == nullptr) {
      flag(object, "claims weak references or WeakMap entries, but has none");
    }
    for (const WeakCell* cell = first_cell; cell != nullptr; cell = cell->next) {
      if (!index_.find(cell) || cell->target != &object || cell->link == nullptr ||
          *cell->link != cell) {
        return reject(object, "has a broken list of weak references");
      }
    }
    std::size_t entries = 0;
    for (Ephemeron* entry = first_entry; entry != nullptr; entry = entry->end_at(object).next) {
      if (!index_.find(entry) || !is_linked(*entry, object) || ++entries > index_.size()) {
        return reject(object, "has a broken list of WeakMap entries");
      }
    }
    const CellRole role = role_of(object);
    if (role == CellRole::weak_map) {
      agree("a WeakMap's entries", static_cast<const EphemeronTable&>(object).size, entries);
    } else if (role == CellRole::weak) {
      const Object* const target = static_cast<const WeakCell&>(object).target;
      if (target != nullptr && !index_.find(target)) reject(object, "points to a freed cell");
    }
  }

  [[nodiscard]] bool is_linked(Ephemeron& entry, const Object& object) const noexcept {
    const Ephemeron::End& end = entry.end_at(object);
    return end.object == &object && end.link != nullptr && *end.link == &entry &&
           index_.find(entry.key.object) && index_.find(entry.table.object);
  }

  const ObjectStore& store_;
  const ObjectIndex& index_;
  FaultList& faults_;
  bool traceable_ = true;
};

}  // namespace

bool check_invariants(const ObjectStore& store, const ObjectIndex& index, FaultList& faults) {
  return InvariantChecker{store, index, faults}.run();
}

}  // namespace cyclegc::detail
