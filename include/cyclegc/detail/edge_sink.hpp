#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "cyclegc/object.hpp"

namespace cyclegc::detail {

/// One reference that `trace` reported. It is a guess if its slot could move without a note.
class Edge {
 public:
  Edge() = default;
  Edge(const Object* target, bool guess) noexcept
      : word_(reinterpret_cast<std::uintptr_t>(target) | std::uintptr_t{guess}) {}

  /// The flags are in the two lowest bits; see `SlotKind`.
  explicit Edge(std::uintptr_t word) noexcept : word_(word) {}

  [[nodiscard]] Object& target() const noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the flags share the pointer's word
    return *reinterpret_cast<Object*>(word_ & ~std::uintptr_t{3});
  }
  [[nodiscard]] bool is_guess() const noexcept { return (word_ & 1) != 0; }
  /// It is from a container's head, which belongs to no buffer if it is an anchor.
  [[nodiscard]] bool may_be_anchor() const noexcept { return (word_ & 2) != 0; }

 private:
  std::uintptr_t word_;
};

/// The bytes of one value.
struct Extent {
  const char* start = nullptr;
  std::size_t size = 0;

  template <class T>
  static Extent of(const T& value) noexcept {
    return {reinterpret_cast<const char*>(std::addressof(value)), sizeof(T)};
  }
  template <class T>
  [[nodiscard, gnu::always_inline]] bool contains(const T& value) const noexcept {
    const char* const address = of(value).start;
    // For a field the answer is a constant, but GCC sees that only between pointers.
    if (__builtin_constant_p(address - start))
      return static_cast<std::size_t>(address - start) < size;
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) <
           size;
  }
};

/// A range that `trace` reported. `address` is 0 unless its elements are contiguous.
struct SlotRange {
  std::uintptr_t address;
  std::size_t stride;
  std::size_t size;
  std::uintptr_t container = 0;  ///< The address of the range itself.
  /// It is not contiguous, but can be walked from a cursor. Its window is then `[cursor, cursor +
  /// count)`.
  bool is_resumable = false;
};

/// The elements `[first, last)` of a range.
struct Window {
  std::size_t first;
  std::size_t last;
};

/// Room for edges. A `trace` writes to one such buffer in every phase of every collector, so that
/// a type needs no code for each phase.
struct EdgeRoom {
  Edge* cursor;
  Edge* end;
  /// A range longer than this is not simply written out.
  std::size_t range_limit;
};

/// The owner of the buffer, for a `trace` that does not fit in it or has a long range.
class EdgeSink {
 public:
  EdgeSink(const EdgeSink&) = delete;
  EdgeSink& operator=(const EdgeSink&) = delete;

  /// Consumes the edges before `cursor`, and returns where to write next.
  virtual Edge* drain(Edge* cursor) noexcept = 0;
  /// Chooses what to visit of a range longer than `range_limit`. Call after `drain`, and follow
  /// the visit with `drain` and `close_window`.
  virtual Window open_window(SlotRange range) noexcept = 0;
  virtual void close_window() noexcept = 0;

  /// Follows the walk of a window of a resumable range. 0 is its end.
  virtual void set_cursor(std::size_t /*cursor*/) noexcept {}
  /// Tells of a long range that is about to be walked in one piece.
  virtual void count_elements(SlotRange /*range*/) noexcept {}

  /// If `is_selective`, whether a reference to `target` is to be reported at all.
  virtual bool selects(const Object& /*target*/) noexcept { return true; }
  /// If `is_recording`, takes the address of a `std::vector`. True if it will check that the vector
  /// has not moved, so that its references count as fields.
  virtual bool record_vector(const void* /*vector*/) noexcept { return false; }

  bool is_selective = false;
  bool is_recording = false;
  /// The nodes of short containers that have been walked, since the owner last cleared this.
  std::size_t node_count = 0;

 protected:
  EdgeSink() = default;
  ~EdgeSink() = default;
};

/// Whether a standard container in `holder`, which is part of the heap object at `root`, may be in
/// the middle of an operation that has reached this safe point. It is if the stack refers to
/// either.
[[nodiscard]] CYCLEGC_API bool is_in_use(Extent holder, const void* root) noexcept;

/// A sink for debugging tools, which sees where each reference is kept and what it is called. It
/// comes with no room, so its calls are all in branches that a full buffer takes anyway.
class SlotInspector : public EdgeSink {
 public:
  /// Every outermost range that is not empty opens a window.
  static constexpr EdgeRoom no_room{nullptr, nullptr, 0};

  Edge* drain(Edge* cursor) noexcept final { return cursor; }
  /// `slot` is null if it is not known.
  virtual void inspect(Edge edge, const void* slot) noexcept = 0;
  /// These bracket the edges of a named field, and nest.
  virtual void enter_field(std::string_view name) noexcept = 0;
  virtual void leave_field() noexcept = 0;

 protected:
  SlotInspector() = default;
  ~SlotInspector() = default;
};

}  // namespace cyclegc::detail
