#pragma once

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <cerrno>
#endif

namespace cyclegc::detail::os {

/// Restores `errno`, or the last error on Windows. An embedder may release a reference, and so run
/// a collection, between a failed system call and reading its error code.
class ErrnoGuard {
 public:
  ErrnoGuard() noexcept = default;
  ErrnoGuard(const ErrnoGuard&) = delete;
  ErrnoGuard& operator=(const ErrnoGuard&) = delete;
#ifdef _WIN32
  ~ErrnoGuard() { ::SetLastError(error_); }

 private:
  DWORD error_ = ::GetLastError();
#else
  ~ErrnoGuard() { errno = error_; }

 private:
  int error_ = errno;
#endif
};

}  // namespace cyclegc::detail::os
