#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <ranges>
#include <type_traits>

// Resumes the walk of a container that is not contiguous, from one word that stays valid however
// the container changes. A change may make the walk miss or repeat elements. Their edges are
// unbarriered and so validated anyway. With no change the walk is exact.

namespace cyclegc::detail {

template <class Range>
concept HasBuckets = requires(Range& range) { range.begin(range.bucket_count()); };

/// One of libstdc++'s red-black trees, whose nodes can be found by their path.
template <class Range>
concept HasTreeNodes = requires(Range& range) { range.end()._M_node->_M_parent->_M_left; };

template <class Range>
concept HasWordIterator = std::is_trivially_copyable_v<std::ranges::iterator_t<Range>> &&
                          sizeof(std::ranges::iterator_t<Range>) == sizeof(std::size_t) &&
                          requires(Range& range) { range.get_allocator(); };

/// A dead container cannot change, so there an iterator serves too.
template <class Range>
constexpr bool is_resumable(bool is_dead) noexcept {
  return std::ranges::random_access_range<Range> || HasBuckets<Range> || HasTreeNodes<Range> ||
         (is_dead && HasWordIterator<Range>);
}

// A node's position is its path from the root, as a binary fraction that ends in a 1.
inline constexpr std::size_t root_position = std::size_t{1} << 63;

template <class Range>
auto find_tree_position(Range& range, std::size_t position) noexcept {
  auto found = range.end();
  auto* node = found._M_node->_M_parent;
  for (std::size_t middle = root_position, step = middle / 2; node != nullptr; step /= 2) {
    const bool is_after = position <= middle;
    if (is_after) found._M_node = node;
    node = is_after ? node->_M_left : node->_M_right;
    middle = is_after ? middle - step : middle + step;
  }
  return found;
}

template <class Range>
std::size_t get_tree_position(Range& range, std::ranges::iterator_t<Range> element) noexcept {
  std::size_t position = root_position;
  for (auto* node = element._M_node; node != range.end()._M_node->_M_parent;
       node = node->_M_parent) {
    position = position / 2 + (node == node->_M_parent->_M_right ? root_position : 0);
  }
  return position;
}

template <class Range, class Visit>
auto visit_some(Range& range, std::ranges::iterator_t<Range> next, std::size_t count,
                const Visit& visit) noexcept {
  for (; count != 0 && next != std::ranges::end(range); --count, ++next) visit(*next);
  return next;
}

template <class Range, class Visit>
std::size_t resume_bucket_walk(Range& range, std::size_t bucket, std::size_t count,
                               const Visit& visit) noexcept {
  for (std::size_t step_count = 0; bucket < range.bucket_count(); ++bucket, ++step_count) {
    if (step_count >= count) return bucket;
    for (auto next = range.begin(bucket); next != range.end(bucket); ++next, ++step_count)
      visit(*next);
  }
  return 0;
}

template <class Range, class Visit>
std::size_t resume_node_walk(Range& range, std::size_t cursor, std::size_t count, bool is_dead,
                             const Visit& visit) noexcept {
  // Clearing changes keys, and with them the buckets that the elements seem to be in.
  if constexpr (HasWordIterator<Range>) {
    if (is_dead) {
      using Iterator = std::ranges::iterator_t<Range>;
      const Iterator next = visit_some(
          range, cursor == 0 ? range.begin() : std::bit_cast<Iterator>(cursor), count, visit);
      return next == range.end() ? 0 : std::bit_cast<std::size_t>(next);
    }
  }
  if constexpr (HasBuckets<Range>) {
    return resume_bucket_walk(range, cursor, count, visit);
  } else if constexpr (HasTreeNodes<Range>) {
    const auto next = visit_some(range, find_tree_position(range, cursor), count, visit);
    return next == range.end() ? 0 : get_tree_position(range, next);
  } else {
    return 0;
  }
}

/// Visits about `count` elements from `cursor`, which is 0 at first. Returns the next cursor, or 0
/// at the end.
template <class Range, class Visit>
std::size_t resume_walk(Range& range, std::size_t cursor, std::size_t count, bool is_dead,
                        const Visit& visit) noexcept {
  if constexpr (std::ranges::random_access_range<Range>) {
    if (cursor >= std::ranges::size(range)) return 0;
    const auto first = std::ranges::begin(range);
    const auto next = visit_some(range, first + static_cast<std::ptrdiff_t>(cursor), count, visit);
    return next == std::ranges::end(range) ? 0 : static_cast<std::size_t>(next - first);
  } else {
    return resume_node_walk(range, cursor, count, is_dead, visit);
  }
}

}  // namespace cyclegc::detail
