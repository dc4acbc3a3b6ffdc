#include "roots/stack_snapshot.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "cyclegc/detail/edge_sink.hpp"
#include "cyclegc/detail/size_class.hpp"

namespace cyclegc::detail {
namespace {

[[gnu::tls_model("initial-exec")]] constinit thread_local StackSnapshot* current_snapshot = nullptr;

// No object is at a lower address, or a higher one.
constexpr os::WordFilter plausible_addresses{UINTPTR_MAX, {page_size, std::uintptr_t{1} << 48}};

}  // namespace

StackSnapshot::StackSnapshot(std::uintptr_t stack_pointer) noexcept
    : stack_pointer_(stack_pointer), outer_snapshot_(std::exchange(current_snapshot, this)) {}

StackSnapshot::~StackSnapshot() { current_snapshot = outer_snapshot_; }

bool StackSnapshot::read_stack() noexcept {
  AddressRange stack = os::thread_stack();
  if (!stack.contains(stack_pointer_)) stack = os::thread_stack_anew();
  if (!stack.contains(stack_pointer_)) return false;  // It is a fiber's.
  std::array<std::uintptr_t, 256> buffer;
  try {
    for (std::uintptr_t next = stack_pointer_ & ~(sizeof next - 1); next < stack.end;
         next += sizeof buffer) {
      const std::size_t count = std::min(buffer.size(), (stack.end - next) / sizeof next);
      words_.append_range(
          os::read_words(next, sizeof next, {buffer.data(), count}, plausible_addresses));
    }
  } catch (const std::bad_alloc&) {
    return false;
  }
  std::ranges::sort(words_);
  return true;
}

bool StackSnapshot::points_into(std::uintptr_t first, std::uintptr_t last) noexcept {
  if (status_ == Status::unread) status_ = read_stack() ? Status::read : Status::unreadable;
  const auto found = std::ranges::lower_bound(words_, first);
  return status_ == Status::unreadable || (found != words_.end() && *found <= last);
}

bool is_in_use(Extent holder, const void* root) noexcept {
  if (current_snapshot == nullptr) return false;
  const auto start = reinterpret_cast<std::uintptr_t>(holder.start);
  // The compiler may keep only the header of a value that is not an `Object`.
  const std::uintptr_t first = holder.start == root ? start - sizeof(Object) : start;
  return current_snapshot->points_into(first, start + holder.size - 1);
}

}  // namespace cyclegc::detail
