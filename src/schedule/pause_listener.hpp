#pragma once

#include "cyclegc/stats.hpp"

namespace cyclegc::detail {

/// Lets a higher layer instrument each pause. Unlike the embedder's observer, it also sees the
/// start.
class PauseListener {
 public:
  virtual void begin_pause() noexcept = 0;
  /// `request` is why the pause ran, which `event.reason` replaces after an overrun.
  virtual void end_pause(const PauseEvent& event, PauseReason request) noexcept = 0;

 protected:
  ~PauseListener() = default;
};

}  // namespace cyclegc::detail
