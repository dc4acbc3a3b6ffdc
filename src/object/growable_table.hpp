#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>

namespace cyclegc::detail {

/// A process-wide array, indexed by type, that any thread may read while one grows it. Old copies
/// are never freed, because a reader may still have one.
template <class T>
class GrowableTable {
 public:
  /// Makes room for `index`. The caller holds the table's lock.
  void reserve_index(std::size_t index) {
    const std::size_t capacity = get_capacity();
    if (index < capacity) return;
    const std::size_t new_capacity = std::max(min_capacity, std::bit_ceil(index + 1));
    T* const copy = new T[new_capacity]{};
    copies_[static_cast<std::size_t>(std::countr_zero(new_capacity))] = copy;
    std::copy_n(data(), capacity, copy);
    data_.store(copy, std::memory_order_release);
    capacity_.store(new_capacity, std::memory_order_release);
  }

  [[nodiscard]] std::size_t get_capacity() const noexcept {
    return capacity_.load(std::memory_order_acquire);
  }
  [[nodiscard]] T* data() const noexcept { return data_.load(std::memory_order_acquire); }
  [[nodiscard]] T& operator[](std::size_t index) const noexcept { return data()[index]; }

 private:
  static constexpr std::size_t min_capacity = 64;

  std::atomic<T*> data_ = nullptr;  // First, for the gdb printers.
  std::atomic<std::size_t> capacity_ = 0;
  std::array<T*, 17> copies_{};  // Keeps leak checkers quiet.
};

}  // namespace cyclegc::detail
