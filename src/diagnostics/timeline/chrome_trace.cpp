#include "diagnostics/timeline/chrome_trace.hpp"

#include <format>
#include <iterator>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "os/file.hpp"

namespace cyclegc::detail {
namespace {

using os::LockedFile;

constexpr std::string_view array_start = "[\n";
constexpr std::string_view array_end = "\n]\n";

bool contains_at(const LockedFile& file, std::uint64_t offset, std::string_view text) {
  file.seek(offset);
  return file.read(text.size()) == text;
}

// Replaces `old_tail`, which begins at `offset`. On a full disk it is put back.
void replace_tail(const LockedFile& file, std::uint64_t offset, std::string_view old_tail,
                  std::string_view new_tail) {
  file.seek(offset);
  try {
    file.write(new_tail);
  } catch (const std::system_error&) {
    file.seek(offset);
    file.write(old_tail);
    if (file.size() > offset + old_tail.size()) file.truncate(offset + old_tail.size());
    throw;
  }
}

constexpr std::string_view event_start = R"({"cat":"cyclegc",)";

// Pauses that are left out still draw the heap's size, this often.
constexpr std::chrono::milliseconds size_interval{10};

std::string event_args(const JsonObject& members) { return R"(,"args":)" + members.text(); }

}  // namespace

ChromeTrace::ChromeTrace(std::string_view path, std::uint64_t heap, std::string settings)
    : file_("timeline", path),
      heap_(heap),
      name_(std::format("heap {}", heap)),
      settings_(std::move(settings)) {
  begin_batch();
  file_.edit_locked(LockedFile::Access::edit,
                    [this](const LockedFile& file) { append_batch(file); });
}

bool ChromeTrace::add_pause(const PauseRecord& pause, bool shown) {
  const PauseEvent& event = pause.event;
  const Clock::time_point end = event.start + event.duration;
  begin_batch();
  if (shown) {
    add_size(event.start, pause.before);
    // Its own name, because some viewers take a counter's series from its first event.
    add('C', Track::pauses, name_ + " pause", event.start,
        event_args(JsonObject{}.add("work", event.work).add("budget", event.budget)));
    JsonObject fields;
    pause.explain([&](std::string_view key, auto value) { fields.add(key, value); });
    add_span(Track::pauses, {to_string(event.kind), event.start, end}, event_args(fields));
  }
  for (const Span& stage : pause.stages) {
    if (shown) add_span(Track::pauses, stage);
    if (stage.name.starts_with(PauseProfile::survey_prefix)) follow_survey(stage);
  }
  if (shown || end - last_size_ >= size_interval) add_size(end, pause.after);
  return end_batch();
}

bool ChromeTrace::add_phase_edge(bool begins, std::string_view name, std::uint64_t run,
                                 const HeapSize& size) {
  const Clock::time_point now = Clock::now();
  begin_batch();
  if (begins) last_run_ = run;
  if (run > last_run_of_parent_) {
    add(begins ? 'b' : 'e', Track::pauses, name, now,
        std::format(R"(,"id":"{}.{}.{}")", process_, heap_, run));
  }
  add_size(now, size);
  return end_batch();
}

bool ChromeTrace::finish() {
  if (process_ != os::process_id()) return false;
  begin_batch();
  if (survey_stage_) add_span(Track::survey, *survey_stage_);
  return end_batch();
}

void ChromeTrace::begin_batch() {
  batch_.clear();
  const std::uint64_t process = os::process_id();
  if (std::exchange(process_, process) == process) return;
  // The heap is new, or this is a forked child, which leaves what its parent began to the parent.
  survey_stage_.reset();
  last_run_of_parent_ = last_run_;
  metadata_.clear();
}

bool ChromeTrace::end_batch() {
  if (batch_.empty()) return false;
  file_.edit_locked(LockedFile::Access::edit,
                    [this](const LockedFile& file) { append_batch(file); });
  return true;
}

// The file is a complete JSON array before and after. Each event follows a two-byte separator,
// which for the first event is `array_start`.
void ChromeTrace::append_batch(const LockedFile& file) {
  const std::uint64_t size = file.size();
  const std::string_view old_tail = size == 0 ? "" : array_end;
  if (size != 0 && !(contains_at(file, 0, std::string{array_start} + event_start) &&
                     contains_at(file, size - array_end.size(), array_end))) {
    throw std::runtime_error{"it holds something other than a whole timeline; remove it first"};
  }
  const std::uint64_t offset = size - old_tail.size();
  std::string text;
  // The metadata is also missing after a failed write, or if the file has been replaced.
  if (metadata_.empty() || !contains_at(file, metadata_offset_, metadata_)) {
    metadata_.clear();
    metadata_offset_ = offset + array_start.size();
    const auto name_track = [&](Track track, const JsonObject& args) {
      append_event(text, track, format_event('M', "thread_name", Clock::now(), event_args(args)));
    };
    name_track(Track::pauses, JsonObject{}.add("name", name_ + " pauses").add("config", settings_));
    name_track(Track::survey, JsonObject{}.add("name", name_ + " survey"));
    metadata_ = text.substr(array_start.size());
  }
  for (const auto& [track, event] : batch_) append_event(text, track, event);
  if (size == 0) text.replace(0, array_start.size(), array_start);
  replace_tail(file, offset, old_tail, text += array_end);
}

// Perfetto identifies a thread by its id alone, which must fit 32 bits: too few for a process id
// and a heap number. The metadata's offset is unique in the file, since it is chosen under the
// file's lock, and two offsets differ by more than `min_metadata_size`.
void ChromeTrace::append_event(std::string& text, Track track, std::string_view event) const {
  constexpr std::uint64_t min_metadata_size = 512;
  constexpr std::uint64_t first_thread_id = 1U << 22;  // Above every Linux process id.
  const std::uint64_t thread_id =
      first_thread_id + 2 * (metadata_offset_ / min_metadata_size) + std::to_underlying(track);
  std::format_to(std::back_inserter(text), ",\n{},\"tid\":{}}}", event, thread_id);
}

std::string ChromeTrace::format_event(char type, std::string_view name, Clock::time_point time,
                                      std::string_view more) const {
  return std::format(R"({}"ph":"{}","name":{},"pid":{},"ts":{}{})", event_start, type,
                     json_string(name), process_, in_microseconds(time.time_since_epoch()), more);
}

void ChromeTrace::add(char type, Track track, std::string_view name, Clock::time_point time,
                      std::string_view more) {
  batch_.emplace_back(track, format_event(type, name, time, more));
}

void ChromeTrace::add_span(Track track, const Span& span, std::string_view more) {
  add('X', track, span.name, span.start,
      std::format(R"(,"dur":{}{})", in_microseconds(span.end - span.start), more));
}

void ChromeTrace::add_size(Clock::time_point time, const HeapSize& size) {
  add('C', Track::pauses, name_, time,
      event_args(JsonObject{}
                     .add("live_bytes", size.live_bytes)
                     .add("external_bytes", size.external_bytes)
                     .add("committed_bytes", size.committed_bytes)));
  last_size_ = time;
}

// The survey's track joins the pieces of one stage, which lie in many pauses.
void ChromeTrace::follow_survey(const Span& stage) {
  if (survey_stage_ && survey_stage_->name == stage.name) {
    survey_stage_->end = stage.end;
    return;
  }
  if (survey_stage_) add_span(Track::survey, *survey_stage_);
  survey_stage_ = stage;
}

}  // namespace cyclegc::detail
