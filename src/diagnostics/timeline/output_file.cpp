#include "diagnostics/timeline/output_file.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <format>
#include <stdexcept>
#include <system_error>

#include "diagnostics/json_text.hpp"
#include "os/file.hpp"

namespace cyclegc::detail {

OutputFile::OutputFile(std::string_view key, std::string_view path) : key_(key), path_(path) {
  if (!std::filesystem::path{path_}.has_root_path()) {
    std::error_code gone;  // Then opening the file fails, and says why.
    directory_ = (std::filesystem::current_path(gone) / "").string();
  }
}

std::string OutputFile::expand_path() const {
  std::string path = directory_ + path_;
  for (std::size_t at = directory_.size(); (at = path.find("%p", at)) != std::string::npos;) {
    path.replace(at, 2, std::to_string(os::process_id()));
  }
  return path;
}

void OutputFile::throw_write_error(std::string_view path, const std::runtime_error& cause) const {
  throw std::runtime_error{std::format("cannot write the {} to {}: {}", key_,
                                       json_string(path, Charset::unicode), cause.what())};
}

void OutputFile::add_lines(std::string_view lines) const {
  if (path_ == "stderr" || path_ == "stdout") {
    std::FILE* const stream = path_ == "stderr" ? stderr : stdout;
    if (std::fwrite(lines.data(), 1, lines.size(), stream) == lines.size() &&
        std::fflush(stream) == 0) {
      return;
    }
    throw std::system_error{errno, std::generic_category(), "cannot write the log to " + path_};
  }
  edit_locked(os::LockedFile::Access::append,
              [&](const os::LockedFile& file) { file.write(lines); });
}

}  // namespace cyclegc::detail
