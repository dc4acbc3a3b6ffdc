#include "cyclegc/collector.hpp"

#include <algorithm>
#include <stdexcept>

#include "collect/collector_impl.hpp"
#include "cyclegc/detail/saturating.hpp"
#include "object/cells.hpp"

namespace cyclegc {
namespace {

using detail::CellBatch;
using detail::Header;
using detail::ObjectStore;

void check_lists(std::initializer_list<List> lists) {
  for (const List list : lists) {
    if (static_cast<std::size_t>(list) >= list_count) {
      throw std::out_of_range{"cyclegc: a policy used a List that is not below list_count"};
    }
  }
}

auto& get_fresh_queue(ObjectStore& store, NoteKind kind) noexcept {
  return kind == NoteKind::resource ? store.candidates.fresh_resources : store.candidates.fresh;
}

// Takes up to `most` of the oldest notes, and counts them off.
CellBatch take_notes(ObjectStore& store, NoteKind kind, std::size_t& most) {
  const CellBatch batch = kind == NoteKind::dropped ? store.candidates.noted.take(most)
                                                    : get_fresh_queue(store, kind).take(most);
  const std::size_t taken = detail::count_bits(batch.cells);
  most -= std::max<std::size_t>(taken, 1);
  store.meter.done += 1 + (taken < 8 ? detail::WorkBudget::cache_miss_cost : taken / 2);
  return batch;
}

}  // namespace

Counters Collector::counters() const noexcept {
  const ObjectStore& store = impl_.store;
  return {.young_count = store.lists.young_count,
          .containers = store.keeps_lists ? store.lists.total() : 0,
          .used_bytes = store.used_bytes() + store.get_malloc_bytes(),
          .clock = store.clock(),
          .notes = store.candidates.notes_made,
          .work = store.meter.done,
          .limit = detail::saturating_add<std::uint64_t>(store.limit, store.get_malloc_bytes()),
          .largest_allocation = store.largest_allocation,
          .critical_bytes = store.critical_bytes,
          .release_debt = store.releases.get_debt(),
          .overdue_release_debt = store.releases.get_overdue_debt()};
}

void Collector::reset_young_count() noexcept { impl_.store.lists.young_count = 0; }

std::size_t Collector::size(List list) const {
  check_lists({list});
  return impl_.store.lists.size(list);
}

void Collector::splice(List from, List to) {
  check_lists({from, to});
  impl_.store.lists.splice(from, to);
}

void Collector::gather(List from, List to, std::size_t size) {
  check_lists({from, to});
  impl_.finish_trial();
  const detail::StageTimer stage{impl_.store.profile, "gather"};
  impl_.list_work.gather(from, to, size);
}

std::size_t Collector::mark_from_roots(std::initializer_list<List> from, List to) {
  check_lists(from);
  check_lists({to});
  impl_.finish_trial();
  const detail::StageTimer stage{impl_.store.profile, "mark"};
  return impl_.list_work.mark_from_roots(from, to);
}

std::size_t Collector::mark_from_stacks(std::initializer_list<List> from, List to) {
  check_lists(from);
  check_lists({to});
  impl_.finish_trial();
  const detail::StageTimer stage{impl_.store.profile, "mark"};
  return impl_.list_work.mark_from_stacks(from, to);
}

bool Collector::has_notes(NoteKind kind) const noexcept {
  ObjectStore& store = impl_.store;

  return !(kind == NoteKind::dropped ? store.candidates.noted.empty()
                                     : get_fresh_queue(store, kind).empty());
}

bool Collector::is_quiescent() const noexcept {
  const ObjectStore& store = impl_.store;
  return store.candidates.noted.empty() && store.candidates.fresh.empty() &&
         store.candidates.fresh_resources.empty() &&
         store.trial_set.root_deferral == detail::RootDeferral::none && store.releases.empty() &&
         store.parked.empty() && !store.has_traced_claim();
}

void Collector::skip_notes(NoteKind kind, std::size_t most) noexcept {
  ObjectStore& store = impl_.store;
  while (most != 0 && has_notes(kind)) {
    if (kind == NoteKind::fresh && store.candidates.fresh.only_current_page() &&
        store.has_traced_claim())
      return;
    // The drop that kills a large structure may be of its newest object. Where drops are common,
    // they say little.
    unsigned suspicions_left = kind == NoteKind::fresh ? 1 : 64;
    const CellBatch batch = take_notes(store, kind, most);
    std::array<Object*, 64> dropped;
    std::size_t drops = 0;
    detail::for_each_object(batch, [&](Object& object) {
      constexpr std::uint32_t usual = Header::collectable;
      Header& state = detail::header(object);
      if ((state.bits & (usual | Header::dropped)) == usual) [[likely]] {
        state.bits &= ~Header::noted;
      } else if (detail::take_note(object)) {
        dropped[drops++] = &object;
      }
    });
    if (drops > suspicions_left) continue;
    for (Object* const object : std::span{dropped.data(), drops})
      store.candidates.add_suspect(*object);
  }
}

Garbage Collector::trial(List list) {
  check_lists({list});
  ObjectStore& store = impl_.store;
  impl_.finish_trial();
  const detail::StageTimer stage{store.profile, "trial"};
  const std::uint64_t foreign_edge_count = store.foreign_edge_count;
  if (!impl_.list_work.prove({list}, /*reorders=*/true)) return Garbage{0};
  if (store.foreign_edge_count != foreign_edge_count) impl_.cross_heap.has_unresolved_edges = true;

  impl_.trial_covers_all = store.keeps_lists && impl_.trial.tried() == store.lists.total();
  Garbage garbage{impl_.await_verdict()};
  garbage.tried = impl_.trial.tried();
  garbage.dead = impl_.trial.dead();
  return garbage;
}

Garbage Collector::trial_of_notes(NoteKind kind, Caps caps) noexcept {
  detail::AtomicTrial& trial = impl_.trial;
  impl_.finish_trial();
  const detail::StageTimer stage{impl_.store.profile, "trial"};
  // An object and the edge that leads to it cost two units. The smallest trial still fits a pair.
  const Work work = std::clamp<Work>(caps.work, 48, Work{1} << 32);
  if (!trial.open(work / 2)) return Garbage{0};

  // Each group of seeds is followed to its end before the next is taken, and none is taken once
  // half the work is done. So a search that is cut short wastes only the last group's notes.
  const detail::WorkBudget& meter = impl_.store.meter;
  const Work start = meter.done;
  std::uint64_t oldest_seed = UINT64_MAX;
  bool capped = false;
  while (!capped && has_notes(kind) && meter.done - start <= std::min(caps.enough, work / 2)) {
    oldest_seed = UINT64_MAX;
    std::size_t group = std::min({std::max<std::size_t>(caps.seeds, 1), work / 8, trial.room()});
    while (group != 0 && has_notes(kind)) {
      const CellBatch batch = take_notes(impl_.store, kind, group);
      oldest_seed = std::min(oldest_seed, batch.page->opened);
      trial.admit_noted(batch, work);
    }
    capped = !trial.gather(start + work, work);
  }
  trial.separate();

  impl_.trial_covers_all = false;
  Garbage garbage{impl_.await_verdict()};
  garbage.tried = trial.tried();
  garbage.dead = trial.dead();
  garbage.capped = capped;
  garbage.oldest_seed = oldest_seed;
  return garbage;
}

void Collector::condemn(Garbage garbage) noexcept { impl_.condemn(garbage.serial_); }

void Collector::teardown(Work budget) noexcept {
  impl_.drop_proof();
  impl_.store.meter.allow(budget);
  impl_.teardown();
}

bool Collector::has_teardown() const noexcept { return impl_.has_teardown(); }

bool Collector::has_condemned() const noexcept { return impl_.trial.is_reclaiming(); }

void Collector::start_survey(std::uint64_t clock) noexcept {
  if (!surveying()) impl_.sliced_trial.start(clock, /*sliced=*/true);
}

bool Collector::has_suspects() const noexcept { return !impl_.store.candidates.suspects.empty(); }

void Collector::start_survey_of_suspects() noexcept {
  if (!surveying()) impl_.sliced_trial.start_from_suspects();
}

bool Collector::surveying() const noexcept {
  return impl_.sliced_trial.phase() != detail::SlicedTrial::Phase::idle;
}

void Collector::advance_survey(Work budget) noexcept {
  impl_.drop_proof();
  impl_.store.meter.allow(budget);
  impl_.sliced_trial.advance();
}

SurveyReport Collector::survey_report() const noexcept { return impl_.sliced_trial.report(); }

void Collector::collect_all() noexcept { impl_.collect_all(); }

}  // namespace cyclegc
