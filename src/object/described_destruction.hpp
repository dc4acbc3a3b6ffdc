#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "memory/space.hpp"
#include "object/slots.hpp"
#include "object/type_registry.hpp"
#include "object/work_budget.hpp"

namespace cyclegc::detail {

/// Destroys objects at count zero whose `SlotLayout` describes their destructor, from the top of
/// the release queue's stack, and pushes the targets that reach zero. Its loop makes no call, so a
/// release that needs one is deferred to the caller.
class DescribedDestruction {
 public:
  /// An object with none of these needs only its destructor.
  static constexpr std::uint32_t involved_bits =
      Header::attached | Header::finalizable | Header::listed | Header::watched;
  static constexpr std::size_t max_edge_count = SlotLayout::max_slot_count + shed_step;
  static constexpr std::size_t max_deferred_count = max_edge_count + 32;

  /// `stack` has `size` objects, of which the first `base` are not to be destroyed.
  DescribedDestruction(Space& space, std::span<Object*> stack, std::size_t base, std::size_t size,
                       Edge* deferred) noexcept
      : space_(space), stack_(stack), base_(base), size_(size), deferred_(deferred) {}

  /// For an object at count zero with none of `involved_bits`.
  [[nodiscard]] static bool accepts(Object& object) noexcept {
    const SlotLayout& layout = layout_table[header(object).type()];
    return layout.describes_destructor && get_range_slots(object, layout).count <= shed_step &&
           !page_of(&object).has_malloc_charges;
  }

  /// Frees a plain object of `space` that is losing its last reference, if it is a leaf whose
  /// destructor does nothing and that takes no call. Nothing can tell when such an object goes.
  [[gnu::always_inline]] static bool try_free_leaf(Space& space, const SlotLayout* layouts,
                                                   Object& object) noexcept {
    const Header state = header(object);
    if (state.has(Header::collectable | involved_bits)) return false;
    const SlotLayout& layout = layouts[state.type()];
    Page& page = page_of(&object);
    if (!layout.describes_destructor || !layout.is_empty() || page.has_malloc_charges ||
        page.used - 1 <= page.watch) {
      return false;
    }
    header(object).count = 0;
    page.mark_uncharged_cell_free(&object);
    space.subtract_freed(page, 1);
    return true;
  }

  /// Destroys the top object, which it must accept, and more until `max_work`. Gives the work.
  Work run(Work max_work) noexcept;

  [[nodiscard]] std::size_t get_size() const noexcept { return size_; }
  [[nodiscard]] std::span<const Edge> get_deferred() const noexcept {
    return {deferred_, deferred_count_};
  }

 private:
  Space& space_;
  std::span<Object*> stack_;
  std::size_t base_;
  std::size_t size_;
  Edge* deferred_;
  std::size_t deferred_count_ = 0;
};

}  // namespace cyclegc::detail
