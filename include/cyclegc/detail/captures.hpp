#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "cyclegc/visitor.hpp"

// Reflection cannot see a lambda's captures, so they are found by their effects. A word of the
// closure is a reference if moving the closure retained its target, or moved a reference to it.

namespace cyclegc::detail {

struct HeapState;

/// One word of a closure that points to a traced object.
struct Capture {
  std::uint64_t word = 0;
  Object* target = nullptr;  ///< Null for any other word.
  std::uint32_t count_before = 0;

  /// It holds a count. Where a raw pointer and a `Ref` have one target, either may be the one.
  bool is_counted = false;
};

/// The heap of the first traced object that `closure` points to, or null.
CYCLEGC_API HeapState* find_captured_heap(const void* closure, std::size_t word_count) noexcept;
/// Call before the closure at `source` is moved.
CYCLEGC_API void begin_capture_search(std::span<Capture> before, const void* source) noexcept;
/// Call after that, with a null `closure` if it threw.
CYCLEGC_API void end_capture_search(std::span<const Capture> before, const void* source,
                                    std::span<Capture> found, const void* closure) noexcept;
/// Reports those that are unchanged.
CYCLEGC_API void trace_captures(std::span<const Capture> captures, void* closure,
                                Visitor& visit) noexcept;

/// A callable that cannot be reflected, with the references that were found in it.
template <class Body>
class CapturingBody {
 public:
  using Captures = std::array<Capture, sizeof(Body) / sizeof(std::uint64_t)>;

  explicit CapturingBody(Body&& source) { move_from(source); }
  CapturingBody(const CapturingBody&) = delete;
  CapturingBody& operator=(const CapturingBody&) = delete;
  ~CapturingBody() { body_.~Body(); }

  template <class... Args>
    requires std::is_invocable_v<Body&, Args...>
  decltype(auto) operator()(Args&&... args) {
    if constexpr (std::is_invocable_v<const Body&, Args...>) {
      return std::invoke(body_, std::forward<Args>(args)...);
    } else {
      const MutableCall call{*this};
      return std::invoke(body_, std::forward<Args>(args)...);
    }
  }

  void trace(Visitor& visit) {
    if (call_depth_ == 0) trace_captures(captures_, std::addressof(body_), visit);
  }

 private:
  // A `mutable` lambda may change its captures, so they are not traced during a call, and are
  // searched for again if it did.
  class MutableCall {
   public:
    explicit MutableCall(CapturingBody& owner) noexcept : owner_(owner) {
      if (owner_.call_depth_++ != 0) return;
      for (const Capture& capture : owner_.captures_) {
        if (capture.is_counted) note_move(*capture.target);
      }
      std::copy_n(owner_.get_bytes(), sizeof(Body), bytes_.data());
    }
    MutableCall(const MutableCall&) = delete;
    MutableCall& operator=(const MutableCall&) = delete;
    ~MutableCall() {
      if (owner_.call_depth_ == 1 && !std::equal(bytes_.begin(), bytes_.end(), owner_.get_bytes()))
        owner_.search_again();
      --owner_.call_depth_;
    }

   private:
    CapturingBody& owner_;
    std::array<std::byte, sizeof(Body)> bytes_{};
  };

  [[nodiscard]] const std::byte* get_bytes() const noexcept {
    return reinterpret_cast<const std::byte*>(std::addressof(body_));
  }

  void move_from(Body& source) {
    struct Search {
      Body& source;
      Captures& found;
      const Body* closure = nullptr;
      Captures before{};
      ~Search() { end_capture_search(before, std::addressof(source), found, closure); }
    } search{source, captures_};
    begin_capture_search(search.before, std::addressof(source));
    search.closure = ::new (std::addressof(body_)) Body(std::move(source));
  }

  void search_again() noexcept {
    captures_ = {};
    if constexpr (std::is_nothrow_move_constructible_v<Body>) {
      Body moved(std::move(body_));
      body_.~Body();
      move_from(moved);
    }
  }

  union {
    Body body_;  // NOLINT(readability-identifier-naming): private, though its union is not
  };
  Captures captures_{};
  std::uint32_t call_depth_ = 0;
};

}  // namespace cyclegc::detail
