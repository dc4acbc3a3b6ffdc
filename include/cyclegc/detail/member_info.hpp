#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "cyclegc/object.hpp"

namespace cyclegc {
class Visitor;
}

namespace cyclegc::detail {

/// One field of a type that owns references, or might.
struct MemberInfo {
  enum class Kind : std::uint8_t {
    // The library traces these from the table alone.
    ref,      ///< A `Ref`, or a type that is just one.
    storage,  ///< A `Vector` or a `Map`.
    ref_array,
    ref_vector,  ///< A `std::vector` of `Ref`s.
    other,       ///< By `trace`.
    // These cannot be seen into.
    function,
    any,
    shared_ptr,
    coroutine,

    opaque,
  };

  const char* name;
  void (*trace)(void* member, Visitor& visit) noexcept;
  std::size_t offset;
  std::size_t size;
  Kind kind;

  [[nodiscard]] constexpr bool is_traced() const noexcept { return kind <= Kind::other; }
  [[nodiscard]] constexpr std::size_t get_ref_count() const noexcept {
    return kind == Kind::ref || kind == Kind::ref_array ? size / sizeof(void*) : 0;
  }
  [[nodiscard]] constexpr bool contains(std::size_t address_offset) const noexcept {
    return address_offset - offset < size;
  }
};

/// Reports the references in `member` of the value at `object`, under its name.
CYCLEGC_API void trace_member(const MemberInfo& member, void* object, Visitor& visit) noexcept;

}  // namespace cyclegc::detail
