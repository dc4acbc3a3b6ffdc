#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "cyclegc/config.hpp"
#include "diagnostics/timeline/chrome_trace.hpp"
#include "object/object_store.hpp"
#include "schedule/pause_listener.hpp"

namespace cyclegc::detail {

/// Writes one heap's log and timeline. An output that starts to fail is reported once, and loses
/// what is written to it until it works again.
class Recorder final : public PauseListener {
 public:
  /// Throws `ConfigError` if a file cannot be written.
  Recorder(ObjectStore& store, const Config& config);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  void begin_pause() noexcept override;
  void end_pause(const PauseEvent& event, PauseReason request) noexcept override;

  /// Gives the number of this run. The name must last until it ends.
  [[nodiscard]] std::uint64_t begin_phase(std::string_view name);
  void end_phase(std::uint64_t run) noexcept;

 private:
  template <class Writer>
  struct Output {
    std::optional<Writer> writer;
    std::chrono::nanoseconds threshold{};
    bool failing = false;
  };

  [[nodiscard]] HeapSize size() const noexcept;
  /// `write` returns whether it had anything to write.
  template <class Writer, class Write>
  void write_to(Output<Writer>& output, const Write& write) noexcept;

  ObjectStore& store_;
  std::uint64_t heap_;
  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
  Output<OutputFile> log_;
  Output<ChromeTrace> timeline_;
  PauseProfile profile_;
  std::chrono::nanoseconds cpu_before_pause_{};
  HeapSize before_pause_;
  std::uint64_t runs_ = 0;
  std::map<std::uint64_t, std::string_view> open_phases_;
};

}  // namespace cyclegc::detail
