// Traces and destroys C objects, by what their types say.

#include <algorithm>
#include <array>
#include <new>

#include "api/heap_core.hpp"
#include "c_api/type.hpp"
#include "c_api/visitor.hpp"
#include "object/slots.hpp"

namespace cyclegc::detail::c {
namespace {

Slot& slot_at(Object& object, std::size_t offset) noexcept {
  return *reinterpret_cast<Slot*>(reinterpret_cast<std::byte*>(&object) + offset);
}

// All of a death but the release of what a trace function reports.
void finish_object(const cyclegc_type& type, Object& object) noexcept {
  for (const std::size_t offset : type.slots) {
    Slot& slot = slot_at(object, offset);
    if (const Object* const target = slot) {
      slot = nullptr;
      release(*target);
    }
  }
  if (type.destroy != nullptr) type.destroy(&object);
}

// Stands for a C object, and looks its type up.
template <bool CallsTrace>
struct Described : Object {
  void trace(Visitor& visit) {
    const cyclegc_type& type = type_of(*this);
    const bool guess = !type.notes_moves;
    LentVisitor lent{visit, guess};
    for (const std::size_t offset : type.slots) report(visit, slot_at(*this, offset), guess);
    if constexpr (CallsTrace) {
      lent.lend(visit, [&](cyclegc_visitor* visitor) { type.trace(this, visitor); });
    }
  }
  ~Described() { finish_object(type_of(*this), *this); }
};

// The destructor of a type whose layout describes it.
bool release_slots(Object& object) noexcept {
  const SlotLayout& layout = layout_table[header(object).type()];
  for (std::size_t index = layout.slot_count; index-- != 0;) {
    if (const Object* const target = *get_slot(object, layout.positions[index])) release(*target);
  }
  return true;
}

// Describes nothing if the slots do not fit.
SlotLayout get_slot_layout(const cyclegc_type& type) noexcept {
  SlotLayout layout;
  const SlotKind kind = type.notes_moves ? SlotKind::ref : SlotKind::unbarriered_ref;
  for (const std::size_t offset : type.slots) {
    if (!layout.add_slot(kind, offset)) return {};
  }
  layout.describes_trace = type.trace == nullptr;
  layout.describes_destructor = type.trace == nullptr && type.destroy == nullptr;
  return layout;
}

// Releases what a dying object's trace function reports. Of its long arrays, taken as one, it
// releases the next `shed_step` elements, and the heap remembers how far that got.
class Shedder final : public EdgeSink {
 public:
  explicit Shedder(Object& object) noexcept : object_(object) {}

  /// Whether everything has now been released.
  bool shed(const cyclegc_type& type) noexcept {
    const EdgeRoom room{edges_.data(), edges_.data() + edges_.size(), shed_step};
    Visitor visit{room, this, {}, /*takes=*/true};
    LentVisitor{visit, /*guess=*/false}.lend(
        visit, [&](cyclegc_visitor* visitor) { type.trace(&object_, visitor); });
    drain(visit.cursor());
    if (elements_ == 0) return true;
    if (step_.last < elements_) return false;
    progress().erase(&object_);
    return true;
  }

  Edge* drain(Edge* cursor) noexcept override {
    for (const Edge* edge = edges_.data(); edge != cursor; ++edge) release(edge->target());
    return edges_.data();
  }

  Window open_window(SlotRange range) noexcept override {
    if (elements_ == 0) step_ = next_step();
    const std::size_t start = std::exchange(elements_, elements_ + range.size);
    return {std::clamp(step_.first, start, elements_) - start,
            std::clamp(step_.last, start, elements_) - start};
  }

  void close_window() noexcept override {}

 private:
  [[nodiscard]] decltype(HeapCore::shed_elements)& progress() const noexcept {
    return HeapCore::of(&store_of(object_)).shed_elements;
  }

  [[nodiscard]] Window next_step() const noexcept {
    try {
      std::size_t& done = progress()[&object_];
      done += shed_step;
      return {done - shed_step, done};
    } catch (const std::bad_alloc&) {
      return {0, SIZE_MAX};  // With no memory to remember it in, all goes at once.
    }
  }

  Object& object_;
  std::array<Edge, shed_step> edges_;
  std::size_t elements_ = 0;
  Window step_{};
};

bool shed_and_destroy(Object& object) noexcept {
  const cyclegc_type& type = type_of(object);
  // The teardown of a cycle has emptied the slots already.
  if (header(object).is(State::queued) && !Shedder{object}.shed(type)) return false;
  finish_object(type, object);
  return true;
}

}  // namespace

TypeOps ops_for(const cyclegc_type& type) noexcept {
  const TypeOps described = TypeBinding<Described<false>>::ops();
  TypeOps ops{.destroy = described.destroy};
  if (type.trace != nullptr) {
    ops = TypeBinding<Described<true>>::ops();
    ops.destroy = &shed_and_destroy;
  } else if (!type.slots.empty()) {
    ops = described;
  }
  if (type.finalize != nullptr) {
    ops.finalize = [](Object& object) { type_of(object).finalize(&object); };
  }
  // What reflection found describes the stand-in type.
  ops.members = {};
  ops.layout = get_slot_layout(type);
  if (ops.layout.describes_destructor) ops.destroy = &release_slots;
  ops.value_size = type.size;
  ops.is_opaque = !ops.layout.describes_destructor;
  ops.has_user_destructor = ops.has_user_trace = false;
  ops.context = &type;
  return ops;
}

}  // namespace cyclegc::detail::c
