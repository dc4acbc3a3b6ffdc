#include "c_api/visitor.hpp"

namespace c = cyclegc::detail::c;

bool cyclegc_visit_slow(cyclegc_visitor* visitor, void* object) {
  bool taken = false;
  c::LentVisitor::of(visitor).reclaim([&](cyclegc::Visitor& visit, bool guess) {
    taken = visit.edge(c::object_at(object), guess, nullptr);
  });
  return taken;
}

void cyclegc_visit_slot_slow(cyclegc_visitor* visitor, void* slot) {
  c::LentVisitor::of(visitor).reclaim([&](cyclegc::Visitor& visit, bool guess) {
    c::report(visit, *static_cast<c::Slot*>(slot), guess);
  });
}

void cyclegc_named_slow(cyclegc_visitor* visitor, const char* name) {
  c::LentVisitor::of(visitor).name(name);
}

void cyclegc_visit_slots(cyclegc_visitor* visitor, void* slots, size_t count) {
  c::LentVisitor& lent = c::LentVisitor::of(visitor);
  if (lent.is_short_range(count)) {
    for (size_t index = 0; index != count; ++index) {
      cyclegc_visit(visitor, static_cast<c::Slot*>(slots) + index);
    }
    return;
  }
  lent.reclaim([&](cyclegc::Visitor& visit, bool guess) {
    visit.strided(static_cast<std::byte*>(slots), count, sizeof(c::Slot), [&](std::byte* slot) {
      c::report(visit, *reinterpret_cast<c::Slot*>(slot), guess);
    });
  });
}

void cyclegc_visit_array(cyclegc_visitor* visitor, void* elements, size_t count, size_t size,
                         cyclegc_trace_fn* trace) {
  if (size == 0) return;
  auto* const first = static_cast<std::byte*>(elements);
  c::LentVisitor& lent = c::LentVisitor::of(visitor);

  lent.reclaim([&](cyclegc::Visitor& visit, bool guess) {
    visit.strided(first, count, size, [&](std::byte* element) {
      c::LentVisitor{visit, guess}.lend(
          visit, [&](cyclegc_visitor* lent_again) { trace(element, lent_again); });
    });
  });
}
