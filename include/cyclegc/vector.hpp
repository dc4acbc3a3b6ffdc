#pragma once

#include <algorithm>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

#include "cyclegc/detail/array.hpp"
#include "cyclegc/heap.hpp"

namespace cyclegc {

/// A `std::vector` in one word, whose elements lie in a heap object, so that they are traced and
/// destroyed in slices. `T` is anything that `trace` can visit, or plain data.
///
/// One that was given no heap uses that of the object it is a member of, or else that of the first
/// reference put in it; failing both, the default heap. Code that runs because an
/// element is built or dropped may use and change the vector.
template <class T>
class Vector {
 public:
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using pointer = T*;
  using const_pointer = const T*;
  using iterator = T*;
  using const_iterator = const T*;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;

  constexpr Vector() noexcept = default;
  explicit Vector(size_type count) { resize(count); }
  Vector(size_type count, const T& value) { resize(count, value); }
  template <std::input_iterator Iterator>
  Vector(Iterator first, Iterator last) {
    array_.append(std::move(first), std::move(last));
  }
  Vector(std::initializer_list<T> values) : Vector(values.begin(), values.end()) {}

  /// The same, in `heap`. An empty vector allocates nothing.
  explicit Vector(Heap& heap) noexcept : array_(&heap.state()) {}
  Vector(Heap& heap, size_type count) : Vector(heap) { resize(count); }
  Vector(Heap& heap, size_type count, const T& value) : Vector(heap) { resize(count, value); }
  template <std::input_iterator Iterator>
  Vector(Heap& heap, Iterator first, Iterator last) : Vector(heap) {
    array_.append(std::move(first), std::move(last));
  }
  Vector(Heap& heap, std::initializer_list<T> values)
      : Vector(heap, values.begin(), values.end()) {}

  Vector(const Vector& other) { *this = other; }
  Vector(Vector&&) noexcept = default;
  Vector& operator=(Vector&&) noexcept = default;

  /// Assignments fill a new buffer and then drop the old one, so they change nothing if they throw.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): copies before it drops
  Vector& operator=(const Vector& other) {
    Array copy{array_.storage.home(other.array_.storage.heap())};
    copy.reserve(other.size());  // First, as it may run finalizers that change `other`.
    copy.append(other.begin(), other.end());
    array_ = std::move(copy);
    return *this;
  }
  Vector& operator=(std::initializer_list<T> values) {
    assign(values);
    return *this;
  }
  void assign(size_type count, const T& value) {
    Array filled{array_.storage.home()};
    filled.append_copies(count, value);
    array_ = std::move(filled);
  }
  template <std::input_iterator Iterator>
  void assign(Iterator first, Iterator last) {
    Array filled{array_.storage.home()};
    filled.append(std::move(first), std::move(last));
    array_ = std::move(filled);
  }
  void assign(std::initializer_list<T> values) { assign(values.begin(), values.end()); }

  [[nodiscard]] T* data() noexcept { return array_.data(); }
  [[nodiscard]] const T* data() const noexcept { return array_.data(); }
  [[nodiscard]] T& operator[](size_type index) noexcept { return data()[index]; }
  [[nodiscard]] const T& operator[](size_type index) const noexcept { return data()[index]; }
  [[nodiscard]] T& at(size_type index) { return data()[checked(index)]; }
  [[nodiscard]] const T& at(size_type index) const { return data()[checked(index)]; }
  [[nodiscard]] T& front() noexcept { return *begin(); }
  [[nodiscard]] const T& front() const noexcept { return *begin(); }
  [[nodiscard]] T& back() noexcept { return end()[-1]; }
  [[nodiscard]] const T& back() const noexcept { return end()[-1]; }

  [[nodiscard]] iterator begin() noexcept { return data(); }
  [[nodiscard]] iterator end() noexcept { return data() + size(); }
  [[nodiscard]] const_iterator begin() const noexcept { return data(); }
  [[nodiscard]] const_iterator end() const noexcept { return data() + size(); }
  [[nodiscard]] const_iterator cbegin() const noexcept { return begin(); }
  [[nodiscard]] const_iterator cend() const noexcept { return end(); }
  [[nodiscard]] reverse_iterator rbegin() noexcept { return reverse_iterator{end()}; }
  [[nodiscard]] reverse_iterator rend() noexcept { return reverse_iterator{begin()}; }
  [[nodiscard]] const_reverse_iterator rbegin() const noexcept { return crbegin(); }
  [[nodiscard]] const_reverse_iterator rend() const noexcept { return crend(); }
  [[nodiscard]] const_reverse_iterator crbegin() const noexcept {
    return const_reverse_iterator{end()};
  }
  [[nodiscard]] const_reverse_iterator crend() const noexcept {
    return const_reverse_iterator{begin()};
  }

  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] size_type size() const noexcept { return array_.size(); }
  [[nodiscard]] size_type capacity() const noexcept { return array_.capacity(); }
  [[nodiscard]] static constexpr size_type max_size() noexcept { return Array::max_size; }
  void reserve(size_type count) { array_.reserve(count); }
  void shrink_to_fit() { array_.shrink_to_fit(); }

  void push_back(const T& value) { array_.push(value); }
  void push_back(T&& value) { array_.push(std::move(value)); }
  template <class... Args>
  T& emplace_back(Args&&... args) {
    return array_.emplace(std::forward<Args>(args)...);
  }
  void pop_back() noexcept { array_.pop(); }

  iterator insert(const_iterator position, const T& value) { return emplace(position, value); }
  iterator insert(const_iterator position, T&& value) {
    return emplace(position, std::move(value));
  }
  iterator insert(const_iterator position, size_type count, const T& value) {
    const size_type index = index_of(position);
    array_.append_copies(count, value);
    return move_tail_to(index, count);
  }
  template <std::input_iterator Iterator>
  iterator insert(const_iterator position, Iterator first, Iterator last) {
    const size_type index = index_of(position);
    return move_tail_to(index, array_.append(std::move(first), std::move(last)));
  }
  iterator insert(const_iterator position, std::initializer_list<T> values) {
    return insert(position, values.begin(), values.end());
  }
  template <class... Args>
  iterator emplace(const_iterator position, Args&&... args) {
    const size_type index = index_of(position);
    emplace_back(std::forward<Args>(args)...);
    return move_tail_to(index, 1);
  }

  iterator erase(const_iterator position) { return erase(position, position + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    const size_type index = index_of(first);
    array_.erase(index, index_of(last));
    return begin() + std::min(index, size());
  }
  /// A literal 0 would otherwise pass for a null iterator.
  void insert(std::integral auto index, auto&&...) = delete;
  void emplace(std::integral auto index, auto&&...) = delete;
  void erase(std::integral auto index, auto...) = delete;
  void clear() noexcept { array_.truncate(0); }

  void resize(size_type count) {
    count <= size() ? array_.truncate(count) : array_.append_defaults(count - size());
  }
  void resize(size_type count, const T& value) {
    count <= size() ? array_.truncate(count) : array_.append_copies(count - size(), value);
  }

  void swap(Vector& other) noexcept { array_.storage.swap(other.array_.storage); }
  friend void swap(Vector& left, Vector& right) noexcept { left.swap(right); }

  friend bool operator==(const Vector& left, const Vector& right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end());
  }

  void trace([[maybe_unused]] auto& visit) {
    if constexpr (detail::has_references<T>) visit(array_.storage);
  }

 private:
  using Array = detail::Array<T>;

  [[nodiscard]] size_type index_of(const_iterator position) const noexcept {
    return static_cast<size_type>(position - begin());
  }
  [[nodiscard]] size_type checked(size_type index) const {
    if (index >= size()) detail::throw_bad_index(index, size());
    return index;
  }

  // Clamped, because code that ran while the tail was appended may have shortened the vector.
  iterator move_tail_to(size_type index, size_type count) {
    const size_type tail = size() - std::min(count, size());
    if (index < tail) array_.rotate(index, tail);
    return begin() + std::min(index, tail);
  }

  Array array_;
};

template <class T>
struct detail::ElementOf<Vector<T>> {
  using Type = T;
};
template <class T>
inline constexpr detail::MemberInfo::Kind detail::slot_kind<Vector<T>> =
    detail::MemberInfo::Kind::storage;

/// Orders vectors as `std::vector` does.
template <std::three_way_comparable T>
[[nodiscard]] auto operator<=>(const Vector<T>& left, const Vector<T>& right) {
  return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(),
                                                right.end());
}

/// Like `std::erase_if`: removes the elements that `predicate` accepts, and returns how many.
template <class T, class Predicate>
std::size_t erase_if(Vector<T>& vector, Predicate predicate) {
  // Swapped rather than overwritten, so that nothing is dropped before the vector is in order.
  T* kept = vector.begin();
  for (T& element : vector) {
    if (predicate(element)) continue;
    if (kept != std::addressof(element)) std::ranges::swap(*kept, element);
    ++kept;
  }
  const auto removed = static_cast<std::size_t>(vector.end() - kept);
  vector.erase(kept, vector.end());
  return removed;
}

/// Like `std::erase`.
template <class T, class Value>
std::size_t erase(Vector<T>& vector, const Value& value) {
  return erase_if(vector, [&value](const T& element) { return element == value; });
}

}  // namespace cyclegc
