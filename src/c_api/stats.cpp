#include <array>
#include <concepts>

#include "c_api/visitor.hpp"
#include "diagnostics/stats_fields.hpp"

namespace cyclegc::detail::c {
namespace {

static_assert(CYCLEGC_PAUSE_PAGE_RETURN == static_cast<int>(PauseKind::page_return));
static_assert(CYCLEGC_REASON_MEMORY_PRESSURE == static_cast<int>(PauseReason::memory_pressure));
static_assert(CYCLEGC_ROOTS_STACKS == static_cast<int>(RootKind::stacks));

// The names of types and enumerators are whole strings, so they end in a zero.
const char* c_name(std::string_view name) noexcept { return name.empty() ? "" : name.data(); }

cyclegc_trial_counters to_c(const TrialCounters& trial) noexcept {
  return {.scanned = trial.scanned, .moved = trial.moved, .movedback = trial.movedback};
}

cyclegc_pause_event to_c(const PauseEvent& event) noexcept {
  return {.kind = static_cast<cyclegc_pause_kind>(event.kind),
          .reason = static_cast<cyclegc_pause_reason>(event.reason),
          .start_ns = std::chrono::nanoseconds{event.start.time_since_epoch()}.count(),
          .duration_ns = event.duration.count(),
          .examined = event.examined,
          .freed = event.freed,
          .work = event.work,
          .budget = event.budget,
          .trial = to_c(event.trial),
          .culprit = c_name(event.culprit)};
}

auto to_c(std::integral auto count) noexcept { return count; }
std::int64_t to_c(std::chrono::nanoseconds time) noexcept { return time.count(); }
const char* to_c(std::string_view name) noexcept { return c_name(name); }

cyclegc_stats to_c(const Stats& stats) noexcept {
  cyclegc_stats converted{};
#define CYCLEGC_CONVERT_FIELD(name, c_suffix) converted.name##c_suffix = to_c(stats.name)
  CYCLEGC_STATS_FIELDS(CYCLEGC_CONVERT_FIELD);
#undef CYCLEGC_CONVERT_FIELD
  return converted;
}

std::size_t print_stats(std::string (*print)(const Stats&), cyclegc_heap* heap, char* text,
                        std::size_t size, cyclegc_error* error) noexcept {
  return guarded(error, [&] { return copy_out(print(heap_at(heap).stats()), text, size); });
}

void install(Heap& heap, const cyclegc_handlers& given) {
  // Each adapter is a C++ handler that calls `function`; a null function sets no handler.
  const auto set = [&]<class Handler>(void (Heap::*setter)(Handler), auto function, auto adapter) {
    Handler handler;
    if (function != nullptr) {
      handler = [=, data = given.data](auto&&... args) { return adapter(function, data, args...); };
    }
    (heap.*setter)(std::move(handler));
  };
  set(&Heap::on_pause, given.on_pause, [](auto function, void* data, const PauseEvent& event) {
    const cyclegc_pause_event converted = to_c(event);
    function(&converted, data);
  });
  set(&Heap::on_memory_limit, given.on_memory_limit,
      [](auto function, void* data, std::size_t bytes) { return function(bytes, data); });
  set(&Heap::on_error, given.on_error, [](auto function, void* data, std::string_view message) {
    std::array<char, sizeof(cyclegc_error::message)> text{};
    message.copy(text.data(), text.size() - 1);
    function(text.data(), data);
  });
  set(&Heap::on_held_at_exit, given.on_held_at_exit,
      [](auto function, void* data, std::span<const HeldType> held) {
        for (const HeldType& type : held) function(c_name(type.name), type.objects, data);
      });
  set(&Heap::set_root_hints, given.root_hints,
      [](auto function, void* data, RootKind kind, Visitor& visit) {
        LentVisitor{visit, /*guess=*/true}.lend(visit, [&](cyclegc_visitor* visitor) {
          function(static_cast<cyclegc_root_kind>(kind), visitor, data);
        });
      });
}

}  // namespace
}  // namespace cyclegc::detail::c

namespace c = cyclegc::detail::c;

const char* cyclegc_pause_kind_name(cyclegc_pause_kind kind) {
  return c::c_name(to_string(static_cast<cyclegc::PauseKind>(kind)));
}

const char* cyclegc_pause_reason_name(cyclegc_pause_reason reason) {
  return c::c_name(to_string(static_cast<cyclegc::PauseReason>(reason)));
}

cyclegc_stats cyclegc_heap_stats(cyclegc_heap* heap) { return c::to_c(c::heap_at(heap).stats()); }

size_t cyclegc_heap_stats_text(cyclegc_heap* heap, char* text, size_t size, cyclegc_error* error) {
  return c::print_stats(cyclegc::to_string, heap, text, size, error);
}

size_t cyclegc_heap_stats_json(cyclegc_heap* heap, char* text, size_t size, cyclegc_error* error) {
  return c::print_stats(cyclegc::to_json, heap, text, size, error);
}

bool cyclegc_set_handlers(cyclegc_heap* heap, const cyclegc_handlers* handlers,
                          cyclegc_error* error) {
  return c::guarded(error, [&] {
    c::install(c::heap_at(heap), handlers != nullptr ? *handlers : cyclegc_handlers{});
  });
}
