#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "diagnostics/timeline/output_file.hpp"
#include "diagnostics/timeline/pause_record.hpp"

namespace cyclegc::detail {

/// One heap's part of a timeline, in Chrome's trace event format. Each call writes to the file,
/// says whether it had anything to write, and throws as `OutputFile` does.
class ChromeTrace {
 public:
  using Clock = std::chrono::steady_clock;

  /// For the `heap`th recorded heap of this process, with the config whose text is `settings`.
  ChromeTrace(std::string_view path, std::uint64_t heap, std::string settings);

  /// One that is not `shown` adds only to the survey's track and the heap's size.
  bool add_pause(const PauseRecord& pause, bool shown);
  /// One end of the `run`th run of the host's phases. Runs need not nest.
  bool add_phase_edge(bool begins, std::string_view name, std::uint64_t run, const HeapSize& size);
  /// Writes the stage of the survey that might yet have gone on.
  bool finish();

 private:
  using Span = PauseProfile::Span;

  /// A heap's rows in a viewer, which takes each for a thread.
  enum class Track : std::uint8_t { pauses, survey };

  void begin_batch();
  bool end_batch();
  void append_batch(const os::LockedFile& file);
  /// Appends `event`, which `format_event` made, with its thread id and closing brace.
  void append_event(std::string& text, Track track, std::string_view event) const;
  [[nodiscard]] std::string format_event(char type, std::string_view name, Clock::time_point time,
                                         std::string_view more) const;
  /// `more` is further members of the event, each after a comma.
  void add(char type, Track track, std::string_view name, Clock::time_point time,
           std::string_view more);
  void add_span(Track track, const Span& span, std::string_view more = {});
  void add_size(Clock::time_point time, const HeapSize& size);
  void follow_survey(const Span& stage);

  OutputFile file_;
  std::uint64_t heap_;
  std::string name_;
  std::string settings_;
  std::vector<std::pair<Track, std::string>> batch_;
  /// The events that name the tracks, and their offset in the file. Empty until they are written.
  std::string metadata_;
  std::uint64_t metadata_offset_ = 0;
  /// The process that began the last batch.
  std::uint64_t process_ = 0;
  std::uint64_t last_run_ = 0;
  std::uint64_t last_run_of_parent_ = 0;
  Clock::time_point last_size_;
  std::optional<Span> survey_stage_;
};

}  // namespace cyclegc::detail
