#include "collect/ordered_destruction.hpp"

namespace cyclegc::detail {
namespace {

// The first pass over a component destroys the host's objects, and the others the library's cells.
// Those are mostly in the order of their nesting.
constexpr unsigned max_pass_count = 4;

bool is_library_cell(const Object& object) noexcept { return page_of(&object).object_weight == 0; }

}  // namespace

struct OrderedDestruction::Releasing {
  static constexpr EdgeAccess access = EdgeAccess::take;
  static constexpr bool idempotent = true;

  static void edge(Object& target, bool /*is_unbarriered*/) noexcept { release(target); }
};

bool OrderedDestruction::reserve(std::size_t object_count, std::size_t reference_count) noexcept {
  return finder_.reserve(object_count, reference_count) && objects_.reserve(object_count);
}

void OrderedDestruction::clear() noexcept {
  finder_.clear();
  objects_.clear();
  stage_ = Stage::link;
  destroyed_count_ = 0;
}

Batch OrderedDestruction::take_leftovers() noexcept {
  if (destroyed_count_ == objects_.size()) return {};
  const std::span<Object*> objects = objects_.elements();
  store_.meter.done += objects.size() / 8;
  return {objects.begin(), std::ranges::remove(objects, nullptr).begin()};
}

// Another heap's own garbage may be in the same state.
bool OrderedDestruction::is_member(const Object& object) const noexcept {
  return header(object).is(dead_) && carry_of(object) < objects_.size() &&
         objects_[carry_of(object)] == &object;
}

bool OrderedDestruction::selects(const Object& target, bool is_repeat) noexcept {
  ++store_.meter.done;
  if (!is_member(target)) return false;
  if (stage_ == Stage::link) {
    if (!is_repeat) finder_.add_edge(carry_of(target));
    return false;
  }
  return !is_library_cell(target) &&
         finder_.get_component(carry_of(target)) == finder_.get_component(traced_count_ - 1);
}

// Only a trace that takes reads every container, so `link` does too, but selects nothing. A C trace
// function cannot be selective, so its edges are dropped there.
bool OrderedDestruction::trace_all() noexcept {
  Tracer<Releasing> tracer{store_, {}};
  tracer.hooks = this;
  tracer.is_selective = true;
  tracer.defer_to(continuation_);
  while (tracer.finish_continuation()) {
    if (traced_count_ == objects_.size()) {
      traced_count_ = 0;
      return true;
    }
    if (store_.meter.is_exhausted()) break;
    const Index node = traced_count_++;
    ++store_.meter.done;
    if (stage_ == Stage::link) finder_.add_node();
    if (stage_ == Stage::link || finder_.get_internal_edge_count(node) != 0)
      tracer.trace({&objects_[node], 1});
  }
  return false;
}

bool OrderedDestruction::advance(SurveyReport& report) noexcept {
  if (stage_ == Stage::link && trace_all()) stage_ = Stage::order;
  if (stage_ == Stage::order && finder_.advance(store_.meter)) stage_ = Stage::cut;
  if (stage_ == Stage::cut && trace_all()) {
    stage_ = Stage::destroy;
    position_ = component_end_ = static_cast<Index>(objects_.size());
  }
  return stage_ == Stage::destroy && destroy_all(report);
}

bool OrderedDestruction::destroy_all(SurveyReport& report) noexcept {
  const std::span<const Index> order = finder_.get_order();
  while (component_end_ != 0) {
    const Index component = finder_.get_component(order[component_end_ - 1]);
    for (; position_ != component; --position_, is_cleared_ = false, ++store_.meter.done) {
      if (store_.meter.is_exhausted()) return false;
      Object*& object = objects_[order[position_ - 1]];
      if (object == nullptr) continue;
      if (use_count(*object) != 0 || (pass_ == 0 && is_library_cell(*object))) {
        has_survivor_ = true;
      } else if (!destroy_object(object, report)) {
        return false;
      }
    }
    if (!std::exchange(has_survivor_, false) || ++pass_ == max_pass_count) {
      component_end_ = component;
      pass_ = 0;
    }
    position_ = component_end_;
  }
  return true;
}

// False if the meter was spent first. An object that nothing can observe is cleared before it is
// destroyed, because that can be sliced.
bool OrderedDestruction::destroy_object(Object*& object, SurveyReport& report) noexcept {
  if (!ops_of(*object).has_user_destructor) {
    Tracer<Releasing> tracer{store_, {}};
    tracer.defer_to(continuation_);
    if (!std::exchange(is_cleared_, true)) tracer.trace({&object, 1});
    if (!tracer.finish_continuation()) return false;
  }

  DestroyResult remains = store_.destruct(*object);
  for (; remains == DestroyResult::object; remains = store_.destruct(*object)) {
    if (store_.meter.is_exhausted()) return false;
  }
  const Page& page = page_of(object);
  store_.meter.done += WorkBudget::destructor_cost;
  report.dead_bytes += page.cell_size;
  report.oldest_garbage = std::min(report.oldest_garbage, page.stamp);
  if (remains == DestroyResult::cell) store_.free_cell(object);
  ++destroyed_count_;
  object = nullptr;
  return true;
}

}  // namespace cyclegc::detail
