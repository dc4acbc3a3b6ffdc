#pragma once

// What all of the C API shares: its handles as C++ objects, and exceptions as errors.

#include <stdexcept>
#include <string_view>
#include <type_traits>

#include "cyclegc/cyclegc.h"
#include "cyclegc/heap.hpp"

namespace cyclegc::detail::c {

[[nodiscard]] inline Object* object_at(const void* object) noexcept {
  return static_cast<Object*>(const_cast<void*>(object));
}

/// A `cyclegc_heap` is a heap's `HeapState`, so that inline C can test for a safe point.
[[nodiscard]] inline HeapState& state_at(cyclegc_heap* heap) noexcept {
  return *reinterpret_cast<HeapState*>(heap);
}
[[nodiscard]] Heap& heap_at(cyclegc_heap* heap) noexcept;

/// Throws `std::invalid_argument` with `message` unless `condition` holds.
inline void require(bool condition, const char* message) {
  if (!condition) [[unlikely]] {
    throw std::invalid_argument{message};
  }
}

/// Writes `text` to the host's buffer as `snprintf` would, and gives its whole length.
inline std::size_t copy_out(std::string_view text, char* buffer, std::size_t size) {
  require(buffer != nullptr || size == 0, "cyclegc: a null buffer must have a size of 0");
  if (size != 0) buffer[text.copy(buffer, size - 1)] = '\0';
  return text.size();
}

/// Describes the exception that is being handled in `error`, unless that is null.
[[gnu::cold]] void store_current_exception(cyclegc_error* error) noexcept;

/// The result of `body`, or true if it has none. If it throws: null, 0 or false, and an error.
template <class Body>
[[gnu::always_inline]] inline auto guarded(cyclegc_error* error, const Body& body) noexcept {
  if constexpr (std::is_void_v<decltype(body())>) {
    return guarded(error, [&] { return body(), true; });
  } else {
    try {
      return body();
    } catch (...) {
      store_current_exception(error);
      return decltype(body()){};
    }
  }
}

}  // namespace cyclegc::detail::c
