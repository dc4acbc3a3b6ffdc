#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "c_api/boundary.hpp"
#include "object/type_registry.hpp"

/// A checked `cyclegc_type_spec`.
struct cyclegc_type {
  using Make = void*(cyclegc_heap* heap, const cyclegc_type& type, cyclegc_error* error,
                     std::size_t size) noexcept;

  Make* make;        ///< For `size`.
  std::size_t size;  ///< A multiple of `alignment`.
  std::size_t element_size;
  std::size_t alignment;
  std::uint32_t birth_bits;
  bool notes_moves;
  std::vector<std::size_t> slots;  ///< Offsets, in order.
  cyclegc_trace_fn* trace;
  void (*finalize)(void* object);
  void (*destroy)(void* object);
};

namespace cyclegc::detail::c {

/// `object` must be of a C type.
[[nodiscard]] inline const cyclegc_type& type_of(const Object& object) noexcept {
  return *static_cast<const cyclegc_type*>(ops_of(object).context);
}

/// The fastest way to make an object of `type` that has `size` bytes.
[[nodiscard]] cyclegc_type::Make* maker_for(const cyclegc_type& type, std::size_t size) noexcept;

/// How the library traces, finalizes and destroys objects of `type`.
[[nodiscard]] TypeOps ops_for(const cyclegc_type& type) noexcept;

}  // namespace cyclegc::detail::c
