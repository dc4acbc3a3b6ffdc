#pragma once

#include <cstdio>
#include <filesystem>
#include <format>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <system_error>

#include "os/file.hpp"

namespace cyclegc::detail {

/// A file that appears only once it is complete. Until `finish`, what was at its path is untouched.
/// A pipe or a device is written directly. Each failure throws `std::system_error`.
class AtomicFileWriter {
 public:
  explicit AtomicFileWriter(const std::string& path) : path_(path) {
    if (path.empty() || path.find('\0') != std::string::npos) {
      throw std::system_error{std::make_error_code(std::errc::invalid_argument)};
    }
    const std::filesystem::file_status status = std::filesystem::status(path_);
    if (is_regular_file(status)) path_ = canonical(path_);  // A link to it stays a link.
    if (is_regular_file(status) || !exists(status)) {
      const std::string name = std::format("cyclegc-{}.partial", std::random_device{}());
      temporary_path_ = (path_.parent_path() / name).string();
    }
    file_.emplace(temporary_path_.empty() ? path : temporary_path_, os::LockedFile::Access::append);
  }
  AtomicFileWriter(const AtomicFileWriter&) = delete;
  AtomicFileWriter& operator=(const AtomicFileWriter&) = delete;
  ~AtomicFileWriter() {
    file_.reset();
    if (!temporary_path_.empty()) static_cast<void>(std::remove(temporary_path_.c_str()));
  }

  void write(std::string_view bytes) const { file_->write(bytes); }

  void finish() {
    file_.reset();
    if (temporary_path_.empty()) return;
    std::filesystem::rename(temporary_path_, path_);
    temporary_path_.clear();
  }

 private:
  std::filesystem::path path_;
  std::string temporary_path_;
  std::optional<os::LockedFile> file_;
};

}  // namespace cyclegc::detail
