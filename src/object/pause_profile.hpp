#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cyclegc/detail/type_info.hpp"

namespace cyclegc::detail {

/// One of the host's functions, as a pause calls it.
struct HostCode {
  enum class Role : std::uint8_t { trace, destructor, finalizer, callback };

  Role role;
  std::uint16_t type;

  friend bool operator==(const HostCode&, const HostCode&) = default;
};

/// Where the time of one pause went, for the log and the timeline. What it has no memory to note
/// is left out.
///
/// The clock is read only when the pause turns from one of the host's functions to another, since
/// a read costs more than most destructors. So a function's time includes the collector's work
/// between its calls.
class PauseProfile {
 public:
  using Clock = std::chrono::steady_clock;

  struct Span {
    std::string_view name;
    Clock::time_point start;
    Clock::time_point end;
  };

  struct Share {
    HostCode code;
    Clock::duration time;
  };

  /// Charges a call to the host's function, apart from what that leads the heap to call in turn.
  class Call {
   public:
    Call(PauseProfile& profile, HostCode code) noexcept;
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

   private:
    PauseProfile& profile_;
    std::optional<HostCode> caller_;
  };

  /// Stages whose names begin with this are the survey's, and go on from one pause to the next.
  static constexpr std::string_view survey_prefix = "survey_";

  void begin() noexcept;
  /// Gives the function that took the most time, if any was called.
  std::optional<Share> end(Clock::time_point now) noexcept;

  /// False if another stage is open, which then includes this one. `name` must be a literal.
  [[gnu::cold]] bool begin_stage(const char* name) noexcept;
  [[gnu::cold]] void end_stage() noexcept;
  [[nodiscard]] std::span<const Span> stages() const noexcept { return stages_; }

 private:
  void turn_to(std::optional<HostCode> code, Clock::time_point now) noexcept;

  std::vector<Span> stages_;
  bool in_stage_ = false;
  std::optional<HostCode> running_;
  std::optional<HostCode> charged_;
  Clock::time_point charged_since_;
  std::vector<Share> shares_;
  /// For each type and role, where in `shares_` it was last.
  std::vector<std::uint32_t> places_;
};

/// Times a scope as one of the collector's stages, unless `profile` is null.
class StageTimer {
 public:
  StageTimer(PauseProfile* profile, const char* name) noexcept
      : profile_(profile != nullptr && profile->begin_stage(name) ? profile : nullptr) {}
  StageTimer(const StageTimer&) = delete;
  StageTimer& operator=(const StageTimer&) = delete;
  ~StageTimer() {
    if (profile_ != nullptr) profile_->end_stage();
  }

 private:
  PauseProfile* profile_;
};

/// Functions that call a type's own, and charge the profile of the object's heap.
[[nodiscard]] TypeOps make_profiled_ops() noexcept;

}  // namespace cyclegc::detail
