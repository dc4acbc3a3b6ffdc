#include "os/stack.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "os/errno_guard.hpp"
#include "os/memory_checker.hpp"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

#if defined(__FreeBSD__) || defined(__DragonFly__) || defined(__OpenBSD__)
#include <pthread_np.h>
#endif

#ifdef __ELF__
// Weak, because the host may have AddressSanitizer though the library was built without it.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-*): the sanitizer's own names
extern "C" [[gnu::weak, gnu::visibility("default")]] void* __asan_get_current_fake_stack();
extern "C" [[gnu::weak, gnu::visibility("default")]] void* __asan_addr_is_in_fake_stack(
    void* fake_stack, void* address, void** begin, void** end);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-*)
#endif

namespace cyclegc::detail::os {
namespace {

void* current_fake_stack() noexcept {
#ifdef __ELF__
  if (__asan_get_current_fake_stack != nullptr) return __asan_get_current_fake_stack();
#endif
  return nullptr;
}

// Stops the compiler from dropping stores to `memory`, or making a tail call of what came before.
[[gnu::always_inline]] inline void keep(const void* memory) noexcept {
  asm volatile("" : : "r"(memory) : "memory");  // NOLINT(hicpp-no-assembler)
}

[[gnu::noinline]] void call_with_mark(void (*body)(void*, StackMark), void* context) {
  body(context,
       {reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)), current_fake_stack()});
  keep(context);
}

}  // namespace

// Not `setjmp`, which scrambles the frame pointer, where optimised code keeps anything.
[[gnu::noinline]] void call_below_mark(void (*body)(void*, StackMark), void* context) {
  __builtin_unwind_init();
  call_with_mark(body, context);
  keep(nullptr);
}

[[gnu::noinline]] std::uintptr_t stack_pointer() noexcept {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

#ifdef _WIN32

AddressRange thread_stack() noexcept {
  ULONG_PTR low = 0;
  ULONG_PTR high = 0;
  ::GetCurrentThreadStackLimits(&low, &high);
  return {low, high};
}

AddressRange thread_stack_anew() noexcept { return thread_stack(); }

AddressRange readable_thread_stack() noexcept {
  const std::uintptr_t end = thread_stack().end;
  std::uintptr_t begin = end;
  MEMORY_BASIC_INFORMATION region{};
  // Reserved pages come first, then guard pages, then those in use.
  for (std::uintptr_t at = thread_stack().begin; at < end; at += region.RegionSize) {
    if (::VirtualQuery(bytes_at(at), &region, sizeof region) == 0) break;
    if (region.State != MEM_COMMIT || region.Protect != PAGE_READWRITE) {
      begin = end;
    } else if (begin == end) {
      begin = at;
    }
  }
  return {begin, end};
}

#else

namespace {

// Asking about the main thread reads a file.
constinit thread_local AddressRange known_stack;

#ifdef __linux__

// Unlike a read, `mincore` does not grow the main thread's stack. EAGAIN means that the kernel is
// short of memory, and says nothing about the page.
bool is_readable(std::uintptr_t page_address) noexcept {
  unsigned char resident = 0;
  while (::mincore(bytes_at(page_address), 1, &resident) != 0) {
    if (errno != EAGAIN) return false;
  }
  return true;
}

#else

// `mincore` does not identify a guard page, and OpenBSD lacks it. `access` has no side effect, and
// fails with EFAULT if the kernel cannot read its path argument.
bool is_readable(std::uintptr_t page_address) noexcept {
  const auto* const path = reinterpret_cast<const char*>(bytes_at(page_address));
  return ::access(path, F_OK) == 0 || errno != EFAULT;
}

#endif

// Returns an empty range on failure.
AddressRange query_thread_stack() noexcept {
  const pthread_t thread = ::pthread_self();
#if defined(__APPLE__)
  const auto end = reinterpret_cast<std::uintptr_t>(::pthread_get_stackaddr_np(thread));
  return {end - ::pthread_get_stacksize_np(thread), end};
#elif defined(__OpenBSD__)
  stack_t segment{};
  if (::pthread_stackseg_np(thread, &segment) != 0) return {};
  const auto end = reinterpret_cast<std::uintptr_t>(segment.ss_sp);
  return {end - segment.ss_size, end};
#else
  pthread_attr_t attributes;
#if defined(__FreeBSD__) || defined(__DragonFly__)
  // Unlike `pthread_getattr_np`, this needs initialized attributes.
  if (::pthread_attr_init(&attributes) != 0) return {};
  if (::pthread_attr_get_np(thread, &attributes) != 0) {
    ::pthread_attr_destroy(&attributes);
    return {};
  }
#else
  if (::pthread_getattr_np(thread, &attributes) != 0) return {};
#endif
  void* begin = nullptr;
  std::size_t size = 0;
  const int error = ::pthread_attr_getstack(&attributes, &begin, &size);
  ::pthread_attr_destroy(&attributes);
  if (error != 0) return {};
  return AddressRange::of(begin, static_cast<std::byte*>(begin) + size);
#endif
}

}  // namespace

AddressRange thread_stack() noexcept {
  return known_stack.empty() ? thread_stack_anew() : known_stack;
}

AddressRange thread_stack_anew() noexcept {
  const ErrnoGuard errno_guard;
  if (const AddressRange stack = query_thread_stack(); !stack.empty()) known_stack = stack;
  return known_stack;
}

// The main thread's stack is mapped only as far as it has grown.
AddressRange readable_thread_stack() noexcept {
  const ErrnoGuard errno_guard;
  const AddressRange stack = thread_stack();
  const auto page = static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
  std::uintptr_t low = stack.begin / page;
  std::uintptr_t high = stack.end / page;
  while (low != high) {
    const std::uintptr_t middle = low + (high - low) / 2;
    if (is_readable(middle * page)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return {std::max(stack.begin, low * page), stack.end};
}

#endif

AddressRange fake_frame([[maybe_unused]] void* fake_stack,
                        [[maybe_unused]] std::uintptr_t word) noexcept {
#ifdef __ELF__
  void* begin = nullptr;
  void* end = nullptr;
  if (__asan_addr_is_in_fake_stack(fake_stack, bytes_at(word), &begin, &end) != nullptr) {
    return AddressRange::of(begin, end);
  }
#endif
  return {};
}

[[gnu::noinline]]
__attribute__((no_sanitize("address", "thread", "undefined"))) std::span<const std::uintptr_t>
read_words(std::uintptr_t from, std::size_t stride, std::span<std::uintptr_t> buffer,
           WordFilter filter) noexcept {
  struct [[gnu::packed, gnu::may_alias]] AnyWord {
    std::uintptr_t value;
  };
  const UncheckedCopy unchecked{buffer.data(), buffer.size_bytes()};
  const std::byte* next = bytes_at(from);
  std::uintptr_t* passed = buffer.data();
  const std::uintptr_t lowest = filter.range.begin;
  const std::size_t size = filter.range.size();
#pragma GCC unroll 4
  for (std::size_t left = buffer.size(); left != 0; --left, next += stride) {
    // Volatile, so that a word that another thread is writing is read once.
    const std::uintptr_t word = reinterpret_cast<const volatile AnyWord*>(next)->value;
    if ((word & filter.bits) - lowest < size) [[unlikely]] {
      *passed++ = word;
    }
  }
  return {buffer.data(), passed};
}

[[gnu::noinline]] __attribute__((no_sanitize("address"))) void clear_stack(
    std::size_t bytes) noexcept {
  void* const area = __builtin_alloca(bytes);
  std::memset(area, 0, bytes);
  keep(area);
}

}  // namespace cyclegc::detail::os
