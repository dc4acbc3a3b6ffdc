#pragma once

#include <algorithm>
#include <cstdint>

namespace cyclegc::detail {

/// A token bucket for optional collector work. Garbage that the work finds pays for more of it, and
/// allocation adds a minimum rate, which notices when the yield changes.
class RateLimiter {
 public:
  [[nodiscard]] bool has_tokens() const noexcept { return tokens_ > 0; }

  void add_tokens(std::uint64_t count, std::uint64_t capacity) noexcept {
    tokens_ = std::min(tokens_ + to_signed(count), to_signed(capacity));
  }
  /// Work in idle time needs no tokens, so a deficit is only ever that of the last piece of work.
  void spend_tokens(std::uint64_t count) noexcept {
    tokens_ = std::max<std::int64_t>(tokens_, 0) - to_signed(count);
  }

 private:
  static std::int64_t to_signed(std::uint64_t count) noexcept {
    return static_cast<std::int64_t>(std::min(count, UINT64_MAX / 8));
  }

  std::int64_t tokens_ = 1;
};

}  // namespace cyclegc::detail
