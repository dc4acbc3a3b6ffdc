#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>

#include "cyclegc/object.hpp"
#include "memory/space.hpp"
#include "os/check.hpp"
#include "os/virtual_memory.hpp"

namespace cyclegc::detail {

/// A stack that reserves its worst case as address space, so that it never has to grow.
template <class T>
class ReservedStack {
 public:
  explicit ReservedStack(Space& space) noexcept : space_(space) {}
  ReservedStack(const ReservedStack&) = delete;
  ReservedStack& operator=(const ReservedStack&) = delete;
  ~ReservedStack() { retire(); }

  /// The buffer must be empty. False if there is no memory.
  [[nodiscard]] bool reserve(std::size_t count) noexcept {
    if (count * element_size <= mapped_bytes_) return true;
    retire();
    const std::size_t bytes = std::bit_ceil(std::max(count * element_size, os::granule));
    begin_ = end_ = highest_ = reinterpret_cast<T*>(os::map(bytes));
    if (begin_ != nullptr) mapped_bytes_ = bytes;
    return begin_ != nullptr;
  }

  void push(T element) noexcept {
    check(size() * element_size < mapped_bytes_, "a ReservedStack outgrew its reservation");
    *end_++ = element;
  }

  T pop() noexcept {
    truncate(size() - 1);
    return *end_;
  }

  /// Takes in what has been written past the end, up to `top`.
  void extend_to(T* top) noexcept {
    end_ = top;
    check(size() * element_size <= mapped_bytes_, "a ReservedStack outgrew its reservation");
  }

  void truncate(std::size_t size) noexcept {
    highest_ = std::max(highest_, end_);
    end_ = begin_ + size;
  }

  /// Also gives the memory back, if it is much beside the heap. Faulting it in again is dear.
  void clear() noexcept {
    truncate(0);
    if (touched_bytes() > kept_bytes + space_.used_bytes() / 16) retire();
  }

  [[nodiscard]] std::size_t size() const noexcept {
    return static_cast<std::size_t>(end_ - begin_);
  }
  [[nodiscard]] bool is_full() const noexcept {
    return (size() + 1) * element_size > mapped_bytes_;
  }
  [[nodiscard]] T& back() const noexcept { return end_[-1]; }
  [[nodiscard]] bool empty() const noexcept { return end_ == begin_; }
  [[nodiscard]] T& operator[](std::size_t index) const noexcept { return begin_[index]; }
  [[nodiscard]] std::span<T> elements() const noexcept { return {begin_, end_}; }

 private:
  static constexpr std::size_t element_size = sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  static constexpr std::size_t kept_bytes = std::size_t{256} << 10;

  [[nodiscard]] std::size_t touched_bytes() const noexcept {
    return static_cast<std::size_t>(std::max(highest_, end_) - begin_) * element_size;
  }

  void retire() noexcept {
    if (begin_ == nullptr) return;
    space_.source.unmapper.retire(reinterpret_cast<std::byte*>(begin_), mapped_bytes_,
                                  touched_bytes());
    begin_ = end_ = highest_ = nullptr;
    mapped_bytes_ = 0;
  }

  Space& space_;
  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* highest_ = nullptr;
  std::size_t mapped_bytes_ = 0;
};

using ObjectBuffer = ReservedStack<Object*>;

}  // namespace cyclegc::detail
