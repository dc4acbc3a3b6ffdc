#include "schedule/pause_log.hpp"

#include <algorithm>
#include <array>

namespace cyclegc {
namespace detail {

void PauseLog::begin() noexcept {
  if (listener) listener->begin_pause();
  measuring_ = true;
  store_.meter.examined = 0;
  store_.meter.trial = {};
  work_before_ = store_.meter.done;
  freed_before_ = store_.freed_objects();
  start_ = std::chrono::steady_clock::now();
}

void PauseLog::end(PauseReason reason, Outcome outcome) noexcept {
  WorkBudget& meter = store_.meter;
  PauseEvent event{.kind = outcome.kind,
                   .reason = outcome.lengthened ? PauseReason::memory_pressure : reason,
                   .start = start_,
                   .duration = std::chrono::steady_clock::now() - start_,
                   .examined = meter.examined,
                   .freed = store_.freed_objects() - freed_before_,
                   .work = meter.done - work_before_,
                   .budget = outcome.budget,
                   .trial = meter.trial,
                   .culprit = {}};
  const auto overrun = std::exchange(meter.overrun, std::nullopt);
  if (overrun && !Request{reason}.is_explicit()) {
    event.reason = overrun->reason;
    event.culprit = name_of_type(overrun->type);
    const auto members = type_table[overrun->type].members;
    const auto container = std::ranges::find_if(members, [](const MemberInfo& member) {
      return member.kind == MemberInfo::Kind::ref_vector || member.kind == MemberInfo::Kind::other;
    });
    if (container != members.end()) event.culprit_member = container->name;
    if (overrun->member != nullptr) event.culprit_member = overrun->member->name;
  }

  ++totals_.pauses;
  totals_.total_pause += event.duration;
  totals_.max_pause = std::max(totals_.max_pause, event.duration);
  if (event.kind != PauseKind::nothing && event.kind != PauseKind::release &&
      event.kind != PauseKind::page_return) {
    ++totals_.collections;
    totals_.collection_time += event.duration;
  }
  totals_.work += event.work;
  totals_.max_pause_work = std::max(totals_.max_pause_work, event.work);
  totals_.trial.scanned += event.trial.scanned;
  totals_.trial.moved += event.trial.moved;
  totals_.trial.movedback += event.trial.movedback;
  histogram_.add(event.duration);
  if (listener) listener->end_pause(event, reason);
  if (observer) store_.call_host("the pause observer", {}, [&] { observer(event); });
  measuring_ = false;
}

Stats PauseLog::summary() const noexcept {
  Stats stats = totals_;
  stats.p50_pause = histogram_.exceeded_by(2);
  stats.p90_pause = histogram_.exceeded_by(10);
  stats.p99_pause = histogram_.exceeded_by(100);
  stats.p999_pause = histogram_.exceeded_by(1000);
  return stats;
}

}  // namespace detail

std::string_view to_string(PauseKind kind) noexcept {
  constexpr std::array names{"nothing",   "young", "middle",  "full",       "mark",
                             "increment", "slice", "release", "page_return"};
  const auto index = static_cast<std::size_t>(kind);
  return index < names.size() ? names[index] : "unknown";
}

std::string_view to_string(PauseReason reason) noexcept {
  constexpr std::array names{"trigger",
                             "step",
                             "idle",
                             "limit",
                             "manual",
                             "large_object",
                             "large_destructor",
                             "doubtful_structure",
                             "memory_pressure"};
  const auto index = static_cast<std::size_t>(reason);
  return index < names.size() ? names[index] : "unknown";
}

}  // namespace cyclegc
