#include "object/described_destruction.hpp"

namespace cyclegc::detail {
namespace {

// Objects that are made together mostly die together.
constexpr std::size_t prefetch_distance = 512;
constexpr std::int64_t new_page_cost = WorkBudget::cache_miss_cost / 2;

// The state of the loop, as a value that stays in registers.
struct DestructionLoop {
  Space& space;
  const SlotLayout* layouts;
  Object** top;
  Object** end;
  Edge* deferred;
  std::int64_t work_left;

  // False if that needs a call.
  [[gnu::always_inline]] bool try_release(const Object& source, Object& target) noexcept {
    Header& state = header(target);
    if (state.count != 1) return try_release_noted(target);
    if (!state.is(State::plain) || top == end) return false;
    if (!in_same_page(&source, &target)) {
      if (!space.source.own_segments.contains(&target)) return false;
      if (DescribedDestruction::try_free_leaf(space, layouts, target)) {
        work_left -= 1 + new_page_cost;
        return true;
      }
    }
    state.count = 0;
    state.bits |= Header::encode(State::queued);
    *top++ = &target;
    return true;
  }

  // The last slot goes first, so that the targets leave the stack in the order of declaration,
  // which is usually that of their addresses.
  [[gnu::always_inline]] void release_refs(const Object& source, RefSlots slots) noexcept {
    RefSlot* slot = slots.first + slots.count;
    do {
      Object* const target = *--slot;
      if (target != nullptr && !try_release(source, *target)) [[unlikely]] {
        *deferred++ = {target, false};
      }
    } while (slot != slots.first);
  }

  [[gnu::always_inline]] void release_slots(Object& object, const SlotLayout& layout) noexcept {
    for (std::size_t index = layout.slot_count; index-- != 0;) {
      const Object* const contents = *get_slot(object, layout.positions[index]);
      if (contents == nullptr || contents == get_unbound_head()) continue;
      const Edge edge = make_edge(contents, layout.kinds[index]);
      if ((edge.may_be_anchor() && get_head(edge.target()).is_anchor()) ||
          !try_release(object, edge.target())) {
        *deferred++ = edge;
      }
    }
  }
};

}  // namespace

[[gnu::noinline]] Work DescribedDestruction::run(Work max_work) noexcept {
  Object** const bottom = stack_.data() + base_;
  const Edge* const deferred_end = deferred_ + max_deferred_count - max_edge_count;
  DestructionLoop loop{space_,
                       layout_table.data(),
                       stack_.data() + size_,
                       stack_.data() + stack_.size(),
                       deferred_,
                       static_cast<std::int64_t>(max_work)};
  const auto can_continue = [&] {
    return loop.top != bottom && loop.work_left > 0 && loop.deferred < deferred_end;
  };
  Page* page = nullptr;
  // Each turn takes a run of objects of one type in one page.
  do {
    Object* object = loop.top[-1];
    const Header first_state = header(*object);
    const SlotLayout& layout = loop.layouts[first_state.type()];
    if (first_state.count != 0 || first_state.has(involved_bits) || !layout.describes_destructor)
      break;
    const RefSlots range = get_range_slots(*object, layout);
    if (range.count > shed_step || page_of(object).has_malloc_charges) break;
    page = &page_of(object);
    const auto is_like_first = [&](const Object& other) {
      return in_same_page(object, &other) && header(other).count == 0 &&
             ((header(other).bits ^ first_state.bits) & (Header::type_mask | involved_bits)) == 0;
    };
    const std::int64_t cost = layout.cost;
    const std::size_t position = layout.is_simple ? layout.positions[0] : 0;
    const std::size_t slot_count = layout.slot_count;
    std::size_t count = 0;
    do {
      object = *--loop.top;
      __builtin_prefetch(reinterpret_cast<const char*>(object) + prefetch_distance, 1);
      if (position != 0) {
        loop.release_refs(*object, {get_slot(*object, position), slot_count});
      } else {
        if (range.count != 0) loop.release_refs(*object, range);
        loop.release_slots(*object, layout);
      }
      page->mark_uncharged_cell_free(object);
      loop.work_left -= cost;
      ++count;
    } while (position != 0 && can_continue() && is_like_first(*loop.top[-1]));
    loop.work_left -= static_cast<std::int64_t>(range.count) + new_page_cost;
    space_.subtract_freed(*page, count);
  } while (!page->needs_refiling() && can_continue());
  size_ = static_cast<std::size_t>(loop.top - stack_.data());
  deferred_count_ = static_cast<std::size_t>(loop.deferred - deferred_);
  if (page != nullptr) space_.refile_if_needed(*page);
  return max_work - static_cast<Work>(loop.work_left);
}

}  // namespace cyclegc::detail
