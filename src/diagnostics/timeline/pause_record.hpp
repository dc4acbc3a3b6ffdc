#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "cyclegc/stats.hpp"
#include "diagnostics/timeline/field_text.hpp"
#include "object/pause_profile.hpp"
#include "object/type_registry.hpp"

namespace cyclegc::detail {

/// The size of a heap at one moment, with the names of `Stats`.
struct HeapSize {
  std::size_t live_bytes = 0;
  std::size_t external_bytes = 0;
  std::size_t committed_bytes = 0;
};

/// All that the log and the timeline say of one pause.
struct PauseRecord {
  PauseEvent event;
  /// Why it ran. The event's reason differs after an overrun.
  PauseReason request = PauseReason::trigger;
  std::chrono::nanoseconds cpu{};
  std::optional<PauseProfile::Share> slowest;
  HeapSize before;
  HeapSize after;
  std::span<const PauseProfile::Span> stages;
  /// The host's phase that began last, of those that are open; or empty.
  std::string_view phase;

  /// Calls `visit(key, value)` for each field that explains the pause and has something to say.
  void explain(const auto& visit) const {
    constexpr std::array<std::string_view, 4> roles{"trace", "destructor", "finalizer", "callback"};
    visit("reason", to_string(event.reason));
    if (request != event.reason) visit("request", to_string(request));
    if (!event.culprit.empty()) visit("culprit", HostText{event.culprit});
    if (!event.culprit_member.empty()) visit("culprit_member", HostText{event.culprit_member});
    if (slowest) {
      visit("slowest", roles[static_cast<std::size_t>(slowest->code.role)]);
      visit("slowest_type", HostText{name_of_type(slowest->code.type)});
      visit("slowest_time", slowest->time);
    }
    visit("cpu", cpu);
    if (!phase.empty()) visit("phase", HostText{phase});
    visit("work", event.work);
    visit("budget", event.budget);
    visit("examined", event.examined);
    visit("freed", event.freed);
  }
};

}  // namespace cyclegc::detail
