#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "cyclegc/detail/buffer.hpp"

namespace cyclegc::detail {

[[noreturn]] CYCLEGC_API void throw_too_long(const char* container, std::size_t most);
[[noreturn]] CYCLEGC_API void throw_bad_index(std::size_t index, std::size_t size);
[[noreturn]] CYCLEGC_API void throw_missing_key();
/// Frees what is left of a destroyed heap if its anchor was the last thing held.
CYCLEGC_API void anchor_released(HeapState& heap) noexcept;

/// The one word of a container: it owns a buffer, or holds an anchor. It keeps its heap when it is
/// moved from.
class Storage {
 public:
  constexpr Storage() noexcept = default;
  explicit Storage(HeapState* heap) noexcept : head_(anchor_of(heap)) {}
  Storage(Storage&& other) noexcept : Storage(other.heap()) { swap(other); }
  Storage& operator=(Storage&& other) noexcept {
    Storage taken{std::move(other)};
    if (taken.head_->is_anchor() && taken.heap() == nullptr) {
      clear();
    } else {
      swap(taken);
    }
    return *this;
  }
  ~Storage() { drop(*head_); }

  void swap(Storage& other) noexcept {
    std::swap(head_, other.head_);
    if (const Object* const mine = cell()) note_move(*mine);
    if (const Object* const theirs = other.cell()) note_move(*theirs);
  }

  /// Owns `buffer` instead, and then drops what it had.
  template <class T>
  void reset(Ref<Buffer<T>> buffer) noexcept {
    drop(*std::exchange(head_, buffer.detach()));
  }
  /// Drops the buffer.
  void clear() noexcept { drop(*std::exchange(head_, anchor_of(heap()))); }

  [[nodiscard]] const BufferHead& head() const noexcept { return *head_; }
  /// It must have a buffer.
  template <class T>
  [[nodiscard]] Buffer<T>& buffer() const noexcept {
    return static_cast<Buffer<T>&>(*head_);
  }

  /// The heap that it was given or has allocated from, or null.
  [[nodiscard]] HeapState* heap() const noexcept {
    return head_->is_anchor() ? static_cast<Anchor*>(head_)->heap : &state_of(*cell());
  }
  /// `heap()`, or else the heap of the object that this is a member of, or else `fallback`.
  [[nodiscard]] HeapState* home(HeapState* fallback = nullptr) const noexcept {
    if (HeapState* const known = heap()) return known;
    HeapState* const around = heap_containing(reinterpret_cast<std::uintptr_t>(this));
    return around != nullptr ? around : fallback;
  }
  /// `home()`, or else the heap of the first reference in `arriving`, or else the default one.
  template <class T>
  [[nodiscard]] HeapState& heap_for(std::span<const T> arriving) const {
    HeapState* found = home();
    if (found != nullptr) return *found;
    for_each_target(arriving, [&found](const Object& target) {
      if (found == nullptr) found = heap_containing(reinterpret_cast<std::uintptr_t>(&target));
    });
    return found != nullptr ? *found : get_home(this);
  }

  /// Releases a buffer, or an anchor's holder.
  static void drop(BufferHead& head) noexcept {
    if (!head.is_anchor()) {
      release(static_cast<BufferCell&>(head));
      return;
    }
    auto& anchor = static_cast<Anchor&>(head);
    if (anchor.heap != nullptr && --anchor.holders == 0) anchor_released(*anchor.heap);
  }

 private:
  friend struct ValueTraits<Storage>;

  static constexpr BufferHead* unbound() noexcept { return const_cast<Anchor*>(&no_heap); }

  static BufferHead* anchor_of(HeapState* heap) noexcept {
    if (heap == nullptr) return unbound();
    ++heap->anchor.holders;
    return &heap->anchor;
  }

  [[nodiscard]] BufferCell* cell() const noexcept {
    return head_->is_anchor() ? nullptr : static_cast<BufferCell*>(head_);
  }

  BufferHead* head_ = unbound();
};

}  // namespace cyclegc::detail

template <>
struct cyclegc::ValueTraits<cyclegc::detail::Storage> {
  static constexpr bool notes_moves = true;
  static Object* target(const detail::Storage& storage) noexcept { return storage.cell(); }
  static void forget(detail::Storage& storage) noexcept {
    storage.head_ = detail::Storage::unbound();
  }
};
