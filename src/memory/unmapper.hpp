#pragma once

#include <cstddef>
#include <cstdint>

namespace cyclegc::detail {

class Territory;

/// Ends mappings a piece at a time: the system takes about 0.1 ms to take back each megabyte.
class Unmapper {
 public:
  Unmapper() = default;
  Unmapper(const Unmapper&) = delete;
  Unmapper& operator=(const Unmapper&) = delete;
  ~Unmapper() {
    is_suspended = false;
    finish();
  }

  /// Takes a mapping of which no more than the first `touched` bytes are resident. If it is
  /// part of a territory, that is its `home`.
  void retire(std::byte* memory, std::size_t size, std::size_t touched,
              Territory* home = nullptr) noexcept;
  /// Ends one at once.
  static void unmap(std::byte* memory, std::size_t size, Territory* home) noexcept;

  /// Gives back up to `granules` pieces of `os::granule` bytes, and says how many it did.
  std::size_t advance(std::size_t granules) noexcept;
  void finish() noexcept;

  [[nodiscard]] bool idle() const noexcept { return retired_ == nullptr || is_suspended; }
  [[nodiscard]] std::size_t pending_bytes() const noexcept { return pending_bytes_; }
  [[nodiscard]] std::uint64_t returned_bytes() const noexcept { return returned_bytes_; }

  /// Keeps the addresses of retired mappings, so that no other heap can map a segment at one that
  /// this heap may still pass to `Space::contains_object`.
  bool is_suspended = false;

 private:
  // Stored at the start of the mapping, which goes last.
  struct Retired {
    Retired* next;
    std::size_t size;
    std::size_t granules;
    Territory* home;
  };

  Retired* retired_ = nullptr;
  std::size_t pending_bytes_ = 0;
  std::uint64_t returned_bytes_ = 0;
};

}  // namespace cyclegc::detail
