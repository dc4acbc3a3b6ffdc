#include "collect/region_validator.hpp"

#include <cstring>

#include "collect/tally.hpp"

namespace cyclegc::detail {
namespace {

constexpr std::size_t max_vectors_per_object = 8;
constexpr std::size_t comparisons_per_work_unit = 2;

// The first of a vector's three words.
std::uintptr_t get_buffer(const void* vector) noexcept {
  std::uintptr_t buffer = 0;
  std::memcpy(&buffer, vector, sizeof buffer);
  return buffer;
}

}  // namespace

struct RegionValidator::Counting {
  static constexpr EdgeAccess access = EdgeAccess::side_metadata;
  static constexpr bool idempotent = false;
  bool* has_failed;

  void edge(const Object& target, bool is_unbarriered) const noexcept {
    const TrialCell cell{&target};
    if (!cell.is_white()) return;
    *has_failed |= is_unbarriered;
    add_to_tally(target, cell.get_tally());
  }
  static void entry(Ephemeron& entry, Object& /*other_end*/) noexcept {
    if (const TrialCell cell{&entry}; cell.is_white()) tally_entry(cell.get_tally());
  }
};

void RegionValidator::start(Batch region, std::uint16_t type) noexcept {
  unenrolled_ = region;
  type_ = type;
  flags_ = store_.trial_set.gained_flags = 0;
  shaded_at_start_ = store_.trial_set.shaded_count;
  has_failed_ = !vectors_.reserve(max_vectors_per_object * region.size());
  store_.trial_set.is_growing = true;
  enter(Stage::reset);
}

void RegionValidator::enter(Stage stage) noexcept {
  stage_ = stage;
  cursor_.rewind();
}

RegionValidator::Result RegionValidator::advance() noexcept {
  while (!store_.meter.is_exhausted()) {
    // A finalizer would call for a second proof.
    has_failed_ |= store_.trial_set.shaded_count != shaded_at_start_ ||
                   ((flags_ | store_.trial_set.gained_flags) & Header::finalizable) != 0;
    if (has_failed_ && stage_ != Stage::restore) {
      continuation_.owner = nullptr;
      enter(Stage::restore);
    }
    step();
    if (stage_ == Stage::idle) {
      vectors_.clear();
      store_.trial_set.is_growing = false;
      return has_failed_ ? Result::failed : Result::dead;
    }
  }
  return Result::paused;
}

void RegionValidator::step() noexcept {
  const auto check_counts = [this](Batch batch) {
    for (const Object* const object : batch)
      has_failed_ |= has_external_references(*object, TrialCell{object}.get_tally());
    return Visited{batch.size(), /*stop=*/has_failed_};
  };
  const auto end_trial = [](Batch batch) {
    for (Object* const object : batch) PageCursor::remove_member(*object);
    return Visited{batch.size()};
  };
  switch (stage_) {
    case Stage::reset:
      if (cursor_.clear()) enter(Stage::enrol);
      break;
    case Stage::enrol:
      if (enrol()) enter(Stage::count);
      break;
    case Stage::count:
      if (count()) enter(Stage::compare);
      break;
    case Stage::compare:
      has_failed_ = !compare();
      enter(Stage::check);
      break;
    case Stage::check:
      if (cursor_.run(check_counts) && !has_failed_) stage_ = Stage::idle;
      break;
    case Stage::restore:
      if (cursor_.run(end_trial) && cursor_.clear()) stage_ = Stage::idle;
      break;
    case Stage::idle:
      break;
  }
}

bool RegionValidator::enrol() noexcept {
  const Object* previous = nullptr;
  for (; !unenrolled_.empty() && !store_.meter.is_exhausted();
       unenrolled_ = unenrolled_.subspan(1)) {
    Object* const object = unenrolled_.front();
    store_.meter.done +=
        2 +
        (in_same_page(std::exchange(previous, object), object) ? 0 : WorkBudget::cache_miss_cost);
    if (!store_.contains_object(object)) continue;
    Header& state = header(*object);
    if ((state.bits & (Header::collectable | Header::state_mask)) != Header::collectable) continue;
    Page& page = page_of(object);
    if (!TrialSet::contains_page(page) && !store_.trial_set.add_page(page)) continue;
    // In this state its destruction shades it, and so fails the attempt.
    state.enter(State::claimed, Header::note_bits);
    flags_ |= state.bits;
    TrialCell{object}.set_white();
  }
  return unenrolled_.empty();
}

bool RegionValidator::count() noexcept {
  Tracer<Counting> tracer{store_, {&has_failed_}};
  tracer.hooks = this;
  tracer.is_recording = true;
  tracer.defer_to(continuation_);
  return tracer.finish_continuation() &&
         cursor_.run([&](Batch batch) { return tracer.trace(batch); });
}

bool RegionValidator::record_vector(const void* vector) noexcept {
  if (vectors_.is_full()) return false;
  vectors_.push({vector, get_buffer(vector)});
  return true;
}

// No member has been freed, or the attempt would have failed.
bool RegionValidator::compare() noexcept {
  WorkBudget& meter = store_.meter;
  const Work work = vectors_.size() / comparisons_per_work_unit;
  meter.done += work;
  if (work > meter.slice / 2) meter.overrun = {PauseReason::doubtful_structure, type_};
  constexpr std::size_t prefetch_distance = 32;
  std::uintptr_t difference = 0;
  for (std::size_t index = 0; index != vectors_.size(); ++index) {
    __builtin_prefetch(vectors_[std::min(index + prefetch_distance, vectors_.size() - 1)].vector);
    difference |= get_buffer(vectors_[index].vector) ^ vectors_[index].buffer;
  }
  return difference == 0;
}

}  // namespace cyclegc::detail
