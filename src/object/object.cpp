// The out-of-line halves of object.hpp, and the questions that weak references ask.

#include "cyclegc/object.hpp"

#include <stdexcept>

#include "cyclegc/remote_ref.hpp"
#include "object/cells.hpp"
#include "object/object_store.hpp"

namespace cyclegc {
namespace detail {
namespace {

TrialStatus verdict_on(const Object& object) noexcept {
  const Header& state = header(object);
  if (is_uncontested(object)) return TrialStatus::open;
  if (state.is(State::queued)) return TrialStatus::dead;
  const ObjectStore& store = store_of(object);
  if (state.count == 0 && !store.releases.parks()) return TrialStatus::dead;
  return store.get_trial_status(object);
}

// A reference that appears from nowhere is one that the survey has not accounted for.
bool fetch(const Object& object) noexcept {
  ObjectStore& store = store_of(object);
  auto& fetched = const_cast<Object&>(object);
  if (store.trial_set.is_unproven(object) && store.trial_set.record_weak_fetch(fetched))
    store.candidates.add(fetched);
  return true;
}

}  // namespace

void note_slow(const Object& object) noexcept {
  ObjectStore& store = store_of(object);
  [[maybe_unused]] const ExclusiveUse guard{&store};
  store.note(const_cast<Object&>(object));
}

HeapState& state_of(const Object& object) noexcept { return store_of(object); }

// An object of no type is either under construction or not a heap's at all.
void require_cell_slow(const Object& object) {
  // No header lies beyond the first 4 MiB of a mapping, where masking would not find a page.
  const Segment* const segment = Segment::find(reinterpret_cast<std::uintptr_t>(&object));
  if (segment != nullptr && segment == segment_start(&object)) {
    const Page& page = page_of(&object);
    if (page.used != 0 && &object_in(page, page.index_of(&object)) == &object) return;
  }
  throw std::invalid_argument{
      "cyclegc: the target of a Weak or RemoteRef, or a WeakMap key, must be made by a heap"};
}

void require_header(const Object* object) {
  const Segment* const segment = Segment::find(reinterpret_cast<std::uintptr_t>(object));
  if (segment == nullptr || segment != segment_start(object) ||
      !segment->owner->contains_object(object)) {
    throw std::invalid_argument{
        "cyclegc: a Ref can point only to a value that a heap made. Use cyclegc::make<T>(...)"};
  }
}

void share_object(const Object& object) noexcept { page_of(&object).is_shared = true; }

bool is_dead(const Object& object) noexcept { return verdict_on(object) == TrialStatus::dead; }

// While finalizers run in slices, the program can hold only what they have resurrected.
bool accepts_weak(const Object& object) {
  require_cell(object);
  const TrialStatus verdict = verdict_on(object);
  return verdict == TrialStatus::open ||
         (verdict == TrialStatus::finalizing && !store_of(object).finalizers.running());
}

// Every weak reference older than the finalizers has been cleared before the first one runs.
bool lock_slow(const Object& object) noexcept { return !is_dead(object) && fetch(object); }

bool fetch_slow(const Object& object) noexcept {
  return verdict_on(object) == TrialStatus::open && fetch(object);
}

void PostParcel::operator()(Parcel* parcel) const noexcept {
  ObjectStore& store = store_of(*parcel->ref.object());
  store.inbox.post(*parcel, store.pause_requested);
}

}  // namespace detail

using detail::Header;

void make_immortal(const Object& object) noexcept {
  Header& state = detail::header(object);
  note_move(object);
  state.count = Header::immortal;
  if (state.has(Header::collectable) && state.is(detail::State::plain) &&
      !detail::TrialSet::is_white(object)) {
    detail::store_of(object).make_uncollectable(object);
  }
}

void rearm_finalizer(const Object& object) noexcept {
  if (detail::ops_of(object).finalize == nullptr) return;
  detail::header(object).bits |= Header::finalizable;
  detail::store_of(object).trial_set.gained_flags |= Header::finalizable;
}

std::string_view type_name(const Object& object) noexcept {
  return detail::name_of_type(detail::header(object).type());
}

}  // namespace cyclegc
