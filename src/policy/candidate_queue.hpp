#pragma once

#include <algorithm>
#include <cstddef>

#include "cyclegc/collector.hpp"
#include "policy/rate_limiter.hpp"

namespace cyclegc::detail {

/// What `bounded` has learned about atomic trials of one kind of note.
class CandidateQueue {
 public:
  explicit CandidateQueue(NoteKind note_kind) noexcept : kind(note_kind) {}

  /// Caps under which a trial and its reclamation usually take about `usual_work`, and the trial
  /// alone, which may trace everything twice, never more than `max_work`.
  [[nodiscard]] Caps get_caps(Work usual_work, Work max_work) const noexcept {
    return {
        .seeds = std::size_t{64} >> seed_shift_, .work = max_work / 3, .enough = usual_work / 5};
  }

  /// Fewer seeds leave each more room, which medium structures need. If that finds nothing either,
  /// the queue is cleared quickly again.
  void record_trial(bool was_capped, bool is_high_yield) noexcept {
    has_high_yield = is_high_yield;
    if (!was_capped) {
      const unsigned period = seed_shift_ > max_seed_shift / 2 ? 1 : widening_period;
      if (++uncapped_count_ % period == 0) seed_shift_ -= std::min(seed_shift_, 1U);
    } else if (has_high_yield) {
      seed_shift_ = std::min(seed_shift_ + 1, max_seed_shift / 2);
    } else {
      seed_shift_ = seed_shift_ >= max_seed_shift ? 0 : std::min(seed_shift_ + 3, max_seed_shift);
    }
  }

  NoteKind kind;
  RateLimiter limiter;
  bool has_high_yield = true;

 private:
  static constexpr unsigned max_seed_shift = 6;
  static constexpr unsigned widening_period = 256;

  unsigned seed_shift_ = 0;
  unsigned uncapped_count_ = 0;
};

}  // namespace cyclegc::detail
