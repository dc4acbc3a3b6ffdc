#include "cyclegc/detail/table_growth.hpp"

#include <new>

namespace cyclegc::detail {
namespace {

// Growth has three stages of equally many steps: extend the cell, clear the next index, and fill
// it. Clearing in order takes the page faults a few at a time, which filling would not.
class TableGrowth {
 public:
  TableGrowth(BufferCell& buffer, TableLayout layout) noexcept : buffer_(buffer), layout_(layout) {}

  // False if the cell cannot grow.
  bool run_step() noexcept {
    if (state_.step_count == failed || capacity_ > max_doubled_capacity) return false;
    const std::size_t stage = state_.step_count / steps_per_stage_;
    const std::size_t step = state_.step_count % steps_per_stage_;
    if (stage == 0 && !extend_cell(step + 1)) {
      state_.step_count = failed;
      return false;
    }
    if (stage == 1) {
      const std::size_t bucket_count = 4 * capacity_ / steps_per_stage_;
      get_index(2 * capacity_).clear(step * bucket_count, (step + 1) * bucket_count);
    }
    if (stage == 2) {
      const std::uint32_t last =
          std::min<std::uint32_t>(state_.indexed_count + entries_per_step, buffer_.size);
      get_index(2 * capacity_).add_range(get_index(capacity_).hashes(), state_.indexed_count, last);
      state_.indexed_count = last;
    } else {
      ++state_.step_count;
    }
    return true;
  }

  bool finish() noexcept {
    while (state_.step_count != 2 * steps_per_stage_ || state_.indexed_count != buffer_.size) {
      if (!run_step()) return false;
    }
    ::new (get_address(layout_.get_growth_offset(2 * capacity_))) TableLayout::Growth;
    buffer_.bound = static_cast<std::uint32_t>(2 * capacity_ + 1);
    return true;
  }

  void remove(std::uint32_t position) noexcept {
    if (position >= state_.indexed_count) return;
    const std::uint32_t last = buffer_.size - 1;
    if (last < state_.indexed_count) {
      get_index(2 * capacity_).remove(position, last);
      --state_.indexed_count;
    } else {
      get_index(2 * capacity_).replace(position, get_index(capacity_).hashes()[last]);
    }
  }

 private:
  static constexpr std::uint32_t entries_per_step = 64;
  static constexpr std::uint32_t failed = UINT32_MAX;
  static constexpr std::size_t max_doubled_capacity = std::size_t{1} << 30;

  [[nodiscard]] void* get_address(std::size_t offset) const noexcept {
    return reinterpret_cast<std::byte*>(&buffer_) + layout_.entries_offset + offset;
  }

  [[nodiscard]] HashIndex get_index(std::size_t capacity) const noexcept {
    return {static_cast<std::uint32_t*>(get_address(layout_.get_index_offset(capacity))), capacity};
  }

  bool extend_cell(std::size_t step_count) noexcept {
    const std::size_t size = layout_.get_size(capacity_);
    const std::size_t step_size = (layout_.get_size(2 * capacity_) - size) / steps_per_stage_;
    return grow_in_place(buffer_, layout_.entries_offset + size + step_count * step_size);
  }

  BufferCell& buffer_;
  TableLayout layout_;
  std::size_t capacity_ = buffer_.capacity();
  std::size_t steps_per_stage_ = std::max<std::size_t>(capacity_ / entries_per_step, 1);
  TableLayout::Growth& state_ =
      *static_cast<TableLayout::Growth*>(get_address(layout_.get_growth_offset(capacity_)));
};

}  // namespace

void advance_table_growth(BufferCell& buffer, TableLayout layout) noexcept {
  TableGrowth{buffer, layout}.run_step();
}

bool finish_table_growth(BufferCell& buffer, TableLayout layout) noexcept {
  return TableGrowth{buffer, layout}.finish();
}

void remove_from_next_index(BufferCell& buffer, TableLayout layout,
                            std::uint32_t position) noexcept {
  TableGrowth{buffer, layout}.remove(position);
}

}  // namespace cyclegc::detail
