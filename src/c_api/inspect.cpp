#include <algorithm>
#include <memory>

#include "c_api/boundary.hpp"
#include "c_api/type.hpp"
#include "cyclegc/inspect.hpp"

namespace cyclegc::detail::c {
namespace {

static_assert(CYCLEGC_HOLD_PINNED == static_cast<int>(inspect::Hold::pinned));
static_assert(CYCLEGC_FAULT_CORRUPT_HEAP == static_cast<int>(inspect::FaultKind::corrupt_heap));

struct OwnedCensus : cyclegc_census {
  explicit OwnedCensus(inspect::Census taken) : cyclegc_census{}, census(std::move(taken)) {
    for (const inspect::CensusRow& row : census.rows) {
      converted.push_back({row.type.c_str(), row.objects, row.bytes});
    }
    rows = converted.data();
    row_count = converted.size();
  }

  inspect::Census census;
  std::vector<cyclegc_census_row> converted;
};

const inspect::Census& census_at(const cyclegc_census* census) {
  require(census != nullptr, "cyclegc: a census must not be null");
  return static_cast<const OwnedCensus*>(census)->census;
}

const Object& subject_at(const void* object) {
  require(object != nullptr, "cyclegc: the object to inspect must not be null");
  return *object_at(object);
}

Heap& inspected_heap(cyclegc_heap* heap) {
  require(heap != nullptr, "cyclegc: the heap to inspect must not be null");
  return heap_at(heap);
}

char* new_text(const std::string& text) {
  auto* const copy = new char[text.size() + 1];
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

void give_each(const std::vector<inspect::Reference>& references, cyclegc_reference_fn* function,
               void* data) {
  require(function != nullptr, "cyclegc: the function for each reference must not be null");
  for (const auto& [from, to, field] : references) {
    const cyclegc_reference reference{object_at(from.address), from.type.c_str(), field.c_str(),
                                      object_at(to.address), to.type.c_str()};
    function(&reference, data);
  }
}

void give_standing(const inspect::Standing& standing, cyclegc_standing* place) noexcept {
  if (place == nullptr) return;
  *place = {object_at(standing.object.address), standing.count, standing.unexplained,
            static_cast<cyclegc_hold>(standing.hold), standing.frozen};
}

}  // namespace
}  // namespace cyclegc::detail::c

namespace c = cyclegc::detail::c;
namespace inspect = cyclegc::inspect;

// NOLINTNEXTLINE(readability-non-const-parameter): as with `free`
void cyclegc_text_free(char* text) { delete[] text; }

bool cyclegc_name_objects(const cyclegc_type* type, const char* (*name_of)(const void* object),
                          cyclegc_error* error) {
  return c::guarded(error, [&] {
    c::require(type != nullptr && name_of != nullptr,
               "cyclegc: the type and the function that names its objects must not be null");
    cyclegc::detail::name_objects(type->birth_bits, [name_of](const cyclegc::Object& object) {
      const char* const name = name_of(c::object_at(&object));
      return name != nullptr ? std::string{name} : std::string{type_name(object)};
    });
    return true;
  });
}

char* cyclegc_why_alive(const void* object, cyclegc_error* error) {
  return c::guarded(
      error, [&] { return c::new_text(to_string(inspect::why_alive(c::subject_at(object)))); });
}

bool cyclegc_path_to(const void* object, cyclegc_standing* subject, cyclegc_standing* root,
                     cyclegc_reference_fn* step, void* data, cyclegc_error* error) {
  return c::guarded(error, [&] {
    const inspect::Explanation answer = inspect::why_alive(c::subject_at(object));
    c::give_standing(answer.subject, subject);
    c::give_standing(answer.root, root);
    if (step != nullptr) c::give_each(answer.path, step, data);
  });
}

bool cyclegc_referents(const void* object, cyclegc_reference_fn* function, void* data,
                       cyclegc_error* error) {
  return c::guarded(
      error, [&] { c::give_each(inspect::referents(c::subject_at(object)), function, data); });
}

bool cyclegc_referrers(const void* object, cyclegc_reference_fn* function, void* data,
                       cyclegc_error* error) {
  return c::guarded(
      error, [&] { c::give_each(inspect::referrers(c::subject_at(object)), function, data); });
}

bool cyclegc_walk(cyclegc_heap* heap, void (*function)(void* object, void* data), void* data,
                  cyclegc_error* error) {
  return c::guarded(error, [&] {
    c::require(function != nullptr, "cyclegc: the function for each object must not be null");
    inspect::walk(c::inspected_heap(heap), [&](cyclegc::Object& each) { function(&each, data); });
  });
}

cyclegc_census* cyclegc_census_new(cyclegc_heap* heap, cyclegc_error* error) {
  return c::guarded(error,
                    [&] { return new c::OwnedCensus{inspect::census(c::inspected_heap(heap))}; });
}

cyclegc_census* cyclegc_census_difference(const cyclegc_census* after, const cyclegc_census* before,
                                          cyclegc_error* error) {
  return c::guarded(error,
                    [&] { return new c::OwnedCensus{c::census_at(after) - c::census_at(before)}; });
}

char* cyclegc_census_text(const cyclegc_census* census, cyclegc_error* error) {
  return c::guarded(error, [&] { return c::new_text(to_string(c::census_at(census))); });
}

void cyclegc_census_free(cyclegc_census* census) { delete static_cast<c::OwnedCensus*>(census); }

char* cyclegc_draw_neighbourhood(const void* object, unsigned radius, size_t most,
                                 cyclegc_error* error) {
  return c::guarded(error, [&] {
    return c::new_text(inspect::draw_neighbourhood(c::subject_at(object), radius, most));
  });
}

char* cyclegc_draw_cycles(cyclegc_heap* heap, size_t most, cyclegc_error* error) {
  return c::guarded(
      error, [&] { return c::new_text(inspect::draw_cycles(c::inspected_heap(heap), most)); });
}

bool cyclegc_write_snapshot(cyclegc_heap* heap, const char* path, cyclegc_error* error) {
  return c::guarded(error, [&] {
    c::require(path != nullptr, "cyclegc: a snapshot's path must not be null");
    c::inspected_heap(heap).write_snapshot(path);
  });
}

char* cyclegc_leak_report(cyclegc_heap* heap, cyclegc_error* error) {
  return c::guarded(error,
                    [&] { return c::new_text(inspect::leak_report(c::inspected_heap(heap))); });
}

bool cyclegc_verify(cyclegc_heap* heap, cyclegc_fault_fn* function, void* data,
                    cyclegc_error* error) {
  return c::guarded(error, [&] {
    const std::vector<inspect::Fault> faults = inspect::verify(c::inspected_heap(heap));
    for (const auto& [kind, type, field, occurrences, message] : faults) {
      const cyclegc_fault fault{static_cast<cyclegc_fault_kind>(kind), type.c_str(), field.c_str(),
                                occurrences, message.c_str()};
      if (function != nullptr) function(&fault, data);
    }
    if (!faults.empty()) throw std::logic_error{"cyclegc: " + faults.front().message};
  });
}
