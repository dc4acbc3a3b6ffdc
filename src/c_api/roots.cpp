#include "cyclegc/c/roots.h"
#include "c_api/boundary.hpp"
#include "cyclegc/roots.hpp"

namespace c = cyclegc::detail::c;

struct cyclegc_root_visitor {  // NOLINT(readability-identifier-naming): the C API's name
  cyclegc::RootVisitor& visit;
};

bool cyclegc_add_roots(cyclegc_heap* heap, const void* begin, const void* end,
                       cyclegc_error* error) {
  return c::guarded(error, [&] { cyclegc::add_roots(c::heap_at(heap), begin, end); });
}

bool cyclegc_add_stack(cyclegc_heap* heap, const void* begin, const void* end,
                       cyclegc_error* error) {
  return c::guarded(error, [&] { cyclegc::add_stack(c::heap_at(heap), begin, end); });
}

bool cyclegc_remove_roots(cyclegc_heap* heap, const void* begin, cyclegc_error* error) {
  return c::guarded(error, [&] { cyclegc::remove_roots(c::heap_at(heap), begin); });
}

bool cyclegc_while_away(cyclegc_heap* heap, void (*function)(void* data), void* data,
                        cyclegc_error* error) {
  return c::guarded(error, [&] {
    c::require(function != nullptr, "cyclegc: the function to call while away must not be null");
    cyclegc::detail::call_while_away(c::heap_at(heap), function, data);
  });
}

bool cyclegc_set_root_callback(cyclegc_heap* heap, cyclegc_roots_fn* callback, void* data,
                               cyclegc_error* error) {
  return c::guarded(error, [&] {
    std::function<void(cyclegc::RootVisitor&)> report;
    if (callback != nullptr) {
      report = [callback, data](cyclegc::RootVisitor& visit) {
        cyclegc_root_visitor visitor{visit};
        callback(&visitor, data);
      };
    }
    cyclegc::set_root_callback(c::heap_at(heap), std::move(report));
  });
}

void cyclegc_visit_root(cyclegc_root_visitor* visitor, const void* object) {
  visitor->visit(c::object_at(object));
}

void cyclegc_scan_roots(cyclegc_root_visitor* visitor, const void* begin, const void* end) {
  visitor->visit.scan(begin, end);
}

bool cyclegc_is_pinned(const void* object) {
  return object != nullptr && cyclegc::is_pinned(*c::object_at(object));
}
