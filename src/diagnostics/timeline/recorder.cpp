#include "diagnostics/timeline/recorder.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <stdexcept>
#include <utility>

#include "diagnostics/timeline/log_line.hpp"
#include "os/thread_time.hpp"

namespace cyclegc::detail {
namespace {

constinit std::atomic<std::uint64_t> recorded_heaps = 0;

}  // namespace

Recorder::Recorder(ObjectStore& store, const Config& config)
    : store_(store), heap_(++recorded_heaps) {
  log_.threshold = config.log_threshold;
  timeline_.threshold = config.timeline_threshold;
  try {
    if (!config.log.empty()) log_.writer.emplace("log", config.log.view()).add_lines("");
    if (!config.timeline.empty()) {
      timeline_.writer.emplace(config.timeline.view(), heap_, config.to_string());
    }
  } catch (const std::runtime_error& error) {
    throw ConfigError{std::string{"cyclegc: "} + error.what()};
  }
}

Recorder::~Recorder() {
  write_to(timeline_, [](ChromeTrace& timeline) { return timeline.finish(); });
}

void Recorder::begin_pause() noexcept {
  before_pause_ = size();
  profile_.begin();
  store_.set_profile(&profile_);
  cpu_before_pause_ = os::thread_time();
}

void Recorder::end_pause(const PauseEvent& event, PauseReason request) noexcept {
  store_.set_profile(nullptr);
  const PauseRecord pause{.event = event,
                          .request = request,
                          .cpu = std::min(os::thread_time() - cpu_before_pause_, event.duration),
                          .slowest = profile_.end(event.start + event.duration),
                          .before = before_pause_,
                          .after = size(),
                          .stages = profile_.stages(),
                          .phase = open_phases_.empty() ? "" : open_phases_.rbegin()->second};
  if (event.duration >= log_.threshold) {
    write_to(log_, [&](const OutputFile& log) {
      log.add_lines(log_line(pause, heap_, created_));
      return true;
    });
  }
  write_to(timeline_, [&](ChromeTrace& timeline) {
    return timeline.add_pause(pause, event.duration >= timeline_.threshold);
  });
}

std::uint64_t Recorder::begin_phase(std::string_view name) {
  const std::uint64_t run = ++runs_;
  open_phases_.emplace(run, name);
  write_to(timeline_, [&](ChromeTrace& timeline) {
    return timeline.add_phase_edge(/*begins=*/true, name, run, size());
  });
  return run;
}

void Recorder::end_phase(std::uint64_t run) noexcept {
  const std::string_view name = open_phases_.extract(run).mapped();
  write_to(timeline_, [&](ChromeTrace& timeline) {
    return timeline.add_phase_edge(/*begins=*/false, name, run, size());
  });
}

HeapSize Recorder::size() const noexcept {
  return {.live_bytes = store_.usage().cell_bytes,
          .external_bytes = store_.external_bytes(),
          .committed_bytes = store_.source.committed_bytes()};
}

template <class Writer, class Write>
void Recorder::write_to(Output<Writer>& output, const Write& write) noexcept {
  if (!output.writer) return;
  // A host may allocate between a call of its own and reading why that failed.
  const int hosts_errno = errno;
  try {
    if (write(*output.writer)) output.failing = false;
  } catch (const std::exception& error) {
    if (!std::exchange(output.failing, true)) {
      store_.report("pauses are going unrecorded: ", {}, error.what());
    }
  }
  errno = hosts_errno;
}

}  // namespace cyclegc::detail
