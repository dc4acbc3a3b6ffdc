#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "os/file.hpp"

namespace cyclegc::detail {

/// Where a log or a timeline goes. The file is open only during each write, and nothing is
/// buffered. So a crash loses nothing, a fork repeats nothing, and any number of heaps and
/// processes can share one file. Each function throws `std::runtime_error`, naming the file.
class OutputFile {
 public:
  /// `key` is the config key, a literal. The path is taken from the present working directory.
  OutputFile(std::string_view key, std::string_view path);

  /// Adds whole lines to a log.
  void add_lines(std::string_view lines) const;
  /// Calls `edit(const os::LockedFile&)` with the file open and locked.
  void edit_locked(os::LockedFile::Access access, const auto& edit) const {
    const std::string path = expand_path();
    try {
      edit(os::LockedFile{path, access});
    } catch (const std::runtime_error& error) {
      throw_write_error(path, error);
    }
  }

 private:
  [[nodiscard]] std::string expand_path() const;
  [[noreturn]] void throw_write_error(std::string_view path, const std::runtime_error& cause) const;

  std::string_view key_;
  std::string directory_;
  std::string path_;
};

}  // namespace cyclegc::detail
