#include "roots/root_ranges.hpp"

#include <format>
#include <iterator>
#include <stdexcept>
#include <string>

namespace cyclegc::detail {
namespace {

[[noreturn]] void reject_range(AddressRange range, std::string_view problem) {
  throw std::invalid_argument{std::format("cyclegc: the root range from {:#x} to {:#x} {}",
                                          range.begin, range.end, problem)};
}

}  // namespace

void RootRanges::add(AddressRange range, Kind kind) {
  if (range.begin == 0 || range.end == 0) reject_range(range, "has a null bound");
  if (range.begin > range.end) reject_range(range, "is reversed: its end is before its beginning");
  if (range.empty()) reject_range(range, "is empty");
  const auto after = ranges_.lower_bound(range.end);
  if (after != ranges_.begin() && std::prev(after)->second.end > range.begin) {
    const AddressRange other{std::prev(after)->first, std::prev(after)->second.end};
    reject_range(range,
                 other.begin == range.begin && other.end == range.end
                     ? "is already registered"
                     : std::format("overlaps one that is already registered, from {:#x} to {:#x}",
                                   other.begin, other.end));
  }
  ranges_.emplace_hint(after, range.begin, Range{range.end, kind});
}

void RootRanges::remove(std::uintptr_t begin) {
  const auto found = ranges_.find(begin);
  if (found == ranges_.end()) {
    throw std::invalid_argument{
        std::format("cyclegc: no registered root range begins at {:#x}", begin)};
  }
  // A fiber that is thrown away never resumes.
  const std::uintptr_t end = found->second.end;
  auto left = suspended_.lower_bound(begin);
  while (left != suspended_.end() && left->first < end) {
    left = left->second.end == end ? suspended_.erase(left) : std::next(left);
  }
  ranges_.erase(found);
}

void RootRanges::clear() noexcept {
  ranges_.clear();
  suspended_.clear();
}

std::optional<Stack> RootRanges::stack_at(std::uintptr_t address) const noexcept {
  AddressRange thread = os::thread_stack();
  if (thread.empty()) return std::nullopt;
  if (const auto after = ranges_.upper_bound(address); after != ranges_.begin()) {
    const auto& [begin, range] = *std::prev(after);
    // A fiber's stack may be a local array of the thread's.
    if (address < range.end && (!thread.contains(address) || range.end < thread.end)) {
      return Stack{{begin, range.end}, /*is_threads=*/false, range.kind == Kind::stack};
    }
  }
  if (!thread.contains(address)) thread = os::thread_stack_anew();
  if (!thread.contains(address)) return std::nullopt;
  return Stack{thread, /*is_threads=*/true, /*is_whole=*/true};
}

void RootRanges::suspend(os::StackMark mark) {
  const std::optional<Stack> stack = stack_at(mark.pointer);
  if (!stack) throw std::logic_error{std::string{"cyclegc: "} + unknown_stack_message};
  // A range of data is scanned whole in any case.
  if (!stack->is_whole) return;
  suspended_.insert_or_assign(mark.pointer, Suspended{stack->addresses.end, mark.fake_stack});
}

bool RootRanges::is_suspended(AddressRange stack) const noexcept {
  const auto first = suspended_.lower_bound(stack.begin);
  return first != suspended_.end() && first->second.end == stack.end;
}

bool RootRanges::is_thread_suspended() const noexcept {
  const AddressRange thread = os::thread_stack();
  const auto after = suspended_.lower_bound(thread.end);
  return after != suspended_.begin() && std::prev(after)->second.end == thread.end;
}

}  // namespace cyclegc::detail
