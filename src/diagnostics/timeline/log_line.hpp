#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <format>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "diagnostics/timeline/pause_record.hpp"
#include "os/file.hpp"

namespace cyclegc::detail {

/// The log's line for a pause of the `heap`th recorded heap, which was made at `created`.
[[nodiscard]] inline std::string log_line(const PauseRecord& pause, std::uint64_t heap,
                                          std::chrono::steady_clock::time_point created) {
  std::string line = "cyclegc:";
  const auto add = [&](std::string_view key, const auto& value) {
    std::format_to(std::back_inserter(line), " {}={}", key, field_text(value));
  };
  add("pause", pause.event.duration);
  add("kind", to_string(pause.event.kind));
  pause.explain(add);
  add("live_bytes", std::format("{}->{}", pause.before.live_bytes, pause.after.live_bytes));
  add("committed_bytes", pause.after.committed_bytes);
  const auto elapsed_us = (pause.event.start - created) / std::chrono::microseconds{1};
  add("at", std::format("{}.{:06}s", elapsed_us / 1'000'000, elapsed_us % 1'000'000));
  add("pid", os::process_id());
  add("heap", heap);

  using Total = std::pair<std::string_view, std::chrono::nanoseconds>;
  std::vector<Total> totals;  // In the order in which each stage first ran.
  for (const PauseProfile::Span& stage : pause.stages) {
    auto total = std::ranges::find(totals, stage.name, &Total::first);
    if (total == totals.end()) total = totals.insert(total, {stage.name, {}});
    total->second += stage.end - stage.start;
  }
  for (const auto& [name, time] : totals) add(name, time);
  return line += '\n';
}

}  // namespace cyclegc::detail
