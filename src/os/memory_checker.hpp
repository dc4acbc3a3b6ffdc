#pragma once

#include <cstddef>

// What the heap tells AddressSanitizer and Valgrind's memcheck. Both are found when the program
// runs, so one build of the library serves with either, and these do nothing without them.
// Valgrind support needs <valgrind/memcheck.h> when the library is built.

namespace cyclegc::detail::os {

/// False under Valgrind's other tools, which should measure the real allocator.
[[nodiscard]] bool has_memory_checker() noexcept;

/// Any use of these bytes is an error.
void forbid(std::byte* memory, std::size_t size) noexcept;
/// They may be used, and are not yet written.
void allow(std::byte* memory, std::size_t size) noexcept;

/// The same for an object, whose birth and death Valgrind then shows in its reports.
void announce_allocated(std::byte* cell, std::size_t size) noexcept;
void announce_freed(std::byte* cell, std::size_t size) noexcept;

/// The two ends of the life of a mapping, which may hold the only pointers to memory from `malloc`.
void announce_mapped(std::byte* memory, std::size_t size) noexcept;
void announce_unmapped(std::byte* memory, std::size_t size) noexcept;

/// While one lives, Valgrind lets this thread copy any memory to `copy`, and then trusts the copy.
class UncheckedCopy {
 public:
  UncheckedCopy(const void* copy, std::size_t size) noexcept;
  UncheckedCopy(const UncheckedCopy&) = delete;
  UncheckedCopy& operator=(const UncheckedCopy&) = delete;
  ~UncheckedCopy();

 private:
  [[maybe_unused]] const void* copy_;
  [[maybe_unused]] std::size_t size_;
};

}  // namespace cyclegc::detail::os
