
#include "api/heap_core.hpp"
#include "c_api/boundary.hpp"

namespace c = cyclegc::detail::c;

namespace {

cyclegc_heap* handle_of(cyclegc::Heap* heap) noexcept {
  return heap != nullptr ? heap->c_handle() : nullptr;
}

auto& get_scheduler(cyclegc_heap* heap) noexcept {
  return cyclegc::detail::HeapCore::of(&c::state_at(heap)).scheduler;
}

}  // namespace

int cyclegc_version() { return CYCLEGC_VERSION; }

cyclegc_heap* cyclegc_heap_new(const char* config, cyclegc_error* error) {
  return c::guarded(error, [&] {
    return handle_of(new cyclegc::Heap{cyclegc::Config::parse(config != nullptr ? config : "")});
  });
}

void cyclegc_heap_free(cyclegc_heap* heap) {
  if (heap != nullptr) delete &c::heap_at(heap);
}

cyclegc_heap* cyclegc_heap_of(const void* object) {
  return object != nullptr ? handle_of(cyclegc::Heap::of(*c::object_at(object))) : nullptr;
}

size_t cyclegc_heap_config(cyclegc_heap* heap, char* text, size_t size, cyclegc_error* error) {
  return c::guarded(error,
                    [&] { return c::copy_out(c::heap_at(heap).config().to_string(), text, size); });
}

size_t cyclegc_collect(cyclegc_heap* heap) {
  return c::guarded(nullptr, [&] { return c::heap_at(heap).collect(); });
}

bool cyclegc_collect_generation(cyclegc_heap* heap, int generation, size_t* freed,
                                cyclegc_error* error) {
  return c::guarded(error, [&] {
    const std::size_t count = c::heap_at(heap).collect(generation);
    if (freed != nullptr) *freed = count;
  });
}

bool cyclegc_step(cyclegc_heap* heap) {
  return c::guarded(nullptr, [&] { return c::heap_at(heap).step(); });
}

bool cyclegc_idle(cyclegc_heap* heap, int64_t nanoseconds) {
  return c::guarded(nullptr,
                    [&] { return c::heap_at(heap).idle(std::chrono::nanoseconds{nanoseconds}); });
}

void cyclegc_safepoint_slow(cyclegc_heap* heap) {
  c::guarded(nullptr, [&] { c::state_at(heap).safepoint_slow(); });
}

void cyclegc_disable(cyclegc_heap* heap) { c::heap_at(heap).disable(); }

void cyclegc_enable(cyclegc_heap* heap) { c::heap_at(heap).enable(); }

bool cyclegc_enabled(cyclegc_heap* heap) { return c::heap_at(heap).enabled(); }

void cyclegc_begin_no_collect(cyclegc_heap* heap) { ++get_scheduler(heap).no_collect_scopes; }

void cyclegc_end_no_collect(cyclegc_heap* heap) { get_scheduler(heap).end_no_collect_scope(); }

size_t cyclegc_run_finalizers(cyclegc_heap* heap, size_t most) {
  return c::guarded(nullptr, [&] { return c::heap_at(heap).run_finalizers(most); });
}

void cyclegc_adjust_external(cyclegc_heap* heap, ptrdiff_t bytes) {
  if (heap != nullptr) c::heap_at(heap).adjust_external(bytes);
}

void cyclegc_set_memory_limit(cyclegc_heap* heap, size_t bytes) {
  c::heap_at(heap).set_memory_limit(bytes);
}

bool cyclegc_freeze(cyclegc_heap* heap, cyclegc_error* error) {
  return c::guarded(error, [&] { c::heap_at(heap).freeze(); });
}

bool cyclegc_unfreeze(cyclegc_heap* heap, cyclegc_error* error) {
  return c::guarded(error, [&] { c::heap_at(heap).unfreeze(); });
}

bool cyclegc_immortalize(cyclegc_heap* heap, cyclegc_error* error) {
  return c::guarded(error, [&] { c::heap_at(heap).immortalize(); });
}

void cyclegc_abandon(cyclegc_heap* heap) { c::heap_at(heap).abandon(); }
