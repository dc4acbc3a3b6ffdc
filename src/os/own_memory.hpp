#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>

namespace cyclegc::detail::os {

/// Reads this process's memory through the kernel, so that a wild address gives a short read and
/// not a crash. Only Linux offers that.
class OwnMemory {
 public:
#ifdef __linux__  // Wine would open the file too, but its `long` cannot hold an address.
  OwnMemory() noexcept : file_(std::fopen("/proc/self/mem", "rb")) {
    if (file_) static_cast<void>(std::setvbuf(file_.get(), nullptr, _IONBF, 0));
  }
#endif

  [[nodiscard]] bool available() const noexcept { return file_ != nullptr; }

  /// The start of `words` that could be filled from `address`.
  [[nodiscard]] std::span<std::uintptr_t> read(std::uintptr_t address,
                                               std::span<std::uintptr_t> words) const noexcept {
    if (!file_ || std::fseek(file_.get(), static_cast<long>(address), SEEK_SET) != 0) return {};
    std::clearerr(file_.get());
    return words.first(std::fread(words.data(), sizeof words[0], words.size(), file_.get()));
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const noexcept { static_cast<void>(std::fclose(file)); }
  };

  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace cyclegc::detail::os
