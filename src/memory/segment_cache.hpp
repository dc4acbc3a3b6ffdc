#pragma once

#include <array>
#include <cstdint>

#include "cyclegc/detail/size_class.hpp"

namespace cyclegc::detail {

/// A direct-mapped set of segments. It tells that an address is in one heap without reading the
/// memory there, which may belong to another thread or to no heap.
class SegmentCache {
 public:
  [[nodiscard]] bool contains(const void* address) const noexcept {
    const std::uintptr_t tag = get_tag(address);
    return tags_[tag % tags_.size()] == tag;
  }
  void add(const void* address) noexcept {
    const std::uintptr_t tag = get_tag(address);
    tags_[tag % tags_.size()] = static_cast<std::uint32_t>(tag);
  }
  void remove(const void* address) noexcept {
    if (contains(address)) tags_[get_tag(address) % tags_.size()] = no_tag;
  }

 private:
  static constexpr std::uint32_t no_tag = UINT32_MAX;

  static std::uintptr_t get_tag(const void* address) noexcept {
    return reinterpret_cast<std::uintptr_t>(address) / segment_size;
  }

  std::array<std::uint32_t, 256> tags_{no_tag};  // Tag 0 could match only the first entry.
};

}  // namespace cyclegc::detail
