#include "os/memory_checker.hpp"

#include "cyclegc/detail/platform.hpp"

#ifdef CYCLEGC_HAS_VALGRIND_HEADER
#include <valgrind/memcheck.h>
#define CYCLEGC_MEMCHECK_REQUEST(...)     \
  do {                                    \
    if (is_under_memcheck()) __VA_ARGS__; \
  } while (false)
#else
#define CYCLEGC_MEMCHECK_REQUEST(...) static_cast<void>(0)
#endif

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-*): the sanitizer's own names
#if defined(CYCLEGC_ASAN)
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#elif defined(__ELF__)
// Weak, because the host may have AddressSanitizer though the library was built without it.
extern "C" {
[[gnu::weak]] void __asan_poison_memory_region(const volatile void*, std::size_t);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void*, std::size_t);
[[gnu::weak]] void __lsan_register_root_region(const void*, std::size_t);
[[gnu::weak]] void __lsan_unregister_root_region(const void*, std::size_t);
}
#endif
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-*)

namespace cyclegc::detail::os {
namespace {

/// Each is null without the sanitizer.
struct Sanitizer {
  void (*poison)(const volatile void*, std::size_t);
  void (*unpoison)(const volatile void*, std::size_t);
  void (*add_roots)(const void*, std::size_t);
  void (*remove_roots)(const void*, std::size_t);
};

#if defined(CYCLEGC_ASAN) || defined(__ELF__)
constinit Sanitizer sanitizer{&__asan_poison_memory_region, &__asan_unpoison_memory_region,
                              &__lsan_register_root_region, &__lsan_unregister_root_region};
#else
constinit Sanitizer sanitizer{};
#endif

void call_if_linked(auto* function, const void* memory, std::size_t size) noexcept {
  if (function != nullptr) function(memory, size);
}

bool is_under_memcheck() noexcept {
#ifdef CYCLEGC_HAS_VALGRIND_HEADER
  // Valgrind's other tools ignore this request, which then returns 0.
  static const bool request_handled = VALGRIND_MAKE_MEM_DEFINED(nullptr, 0) != 0;
  return request_handled;
#else
  return false;
#endif
}

}  // namespace

bool has_memory_checker() noexcept { return sanitizer.poison != nullptr || is_under_memcheck(); }

void forbid(std::byte* memory, std::size_t size) noexcept {
  call_if_linked(sanitizer.poison, memory, size);
  CYCLEGC_MEMCHECK_REQUEST(VALGRIND_MAKE_MEM_NOACCESS(memory, size));
}

void allow(std::byte* memory, std::size_t size) noexcept {
  call_if_linked(sanitizer.unpoison, memory, size);
  CYCLEGC_MEMCHECK_REQUEST(VALGRIND_MAKE_MEM_UNDEFINED(memory, size));
}

void announce_allocated(std::byte* cell, std::size_t size) noexcept {
  call_if_linked(sanitizer.unpoison, cell, size);
  CYCLEGC_MEMCHECK_REQUEST(VALGRIND_MALLOCLIKE_BLOCK(cell, size, /*rzB=*/0, /*is_zeroed=*/0));
}

void announce_freed(std::byte* cell, std::size_t size) noexcept {
  call_if_linked(sanitizer.poison, cell, size);
  CYCLEGC_MEMCHECK_REQUEST(VALGRIND_FREELIKE_BLOCK(cell, /*rzB=*/0));
}

void announce_mapped(std::byte* memory, std::size_t size) noexcept {
  call_if_linked(sanitizer.add_roots, memory, size);
}

void announce_unmapped(std::byte* memory, std::size_t size) noexcept {
  call_if_linked(sanitizer.remove_roots, memory, size);
  call_if_linked(sanitizer.unpoison, memory, size);
}

UncheckedCopy::UncheckedCopy(const void* copy, std::size_t size) noexcept
    : copy_(copy), size_(size) {
  CYCLEGC_MEMCHECK_REQUEST(VALGRIND_DISABLE_ERROR_REPORTING);
}

UncheckedCopy::~UncheckedCopy() {
  CYCLEGC_MEMCHECK_REQUEST(VALGRIND_ENABLE_ERROR_REPORTING);
  CYCLEGC_MEMCHECK_REQUEST(VALGRIND_MAKE_MEM_DEFINED(copy_, size_));
}

}  // namespace cyclegc::detail::os
