#pragma once

#include <bit>
#include <utility>

#include "c_api/boundary.hpp"

namespace cyclegc::detail::c {

/// A pointer that the host declared as one to a struct of its own.
using Slot [[gnu::may_alias]] = Object*;

[[gnu::always_inline]] inline void report(Visitor& visit, Slot& slot, bool guess) noexcept {
  if (visit.edge(slot, guess, &slot)) slot = nullptr;
}

/// Lends a `Visitor`'s room to inline C code.
class LentVisitor : public cyclegc_visitor {
 public:
  /// `guess` says that the slots may move without a note.
  [[gnu::always_inline]] LentVisitor(Visitor& visit, bool guess) noexcept
      : cyclegc_visitor{nullptr, nullptr, std::bit_cast<std::uintptr_t>(Edge{nullptr, guess}),
                        visit.takes()},
        visit_(&visit) {}

  /// Calls `use(cyclegc_visitor*)`, once, with the room of the same `visit`.
  template <class Use>
  [[gnu::always_inline]] void lend(Visitor& visit, const Use& use) noexcept {
    borrow(visit.room());
    use(this);
    visit.advance_to(written());
    end_name();
  }

  [[nodiscard]] static LentVisitor& of(cyclegc_visitor* visitor) noexcept {
    return static_cast<LentVisitor&>(*visitor);
  }

  /// Names what is reported from now on, or nothing if `name` is null. A name needs a tool.
  void name(const char* name) noexcept {
    end_name();
    named_ = name != nullptr;
    if (named_) visit_->inspector()->enter_field(name);
  }

  /// Whether a range of this size can be reported as fields are.
  [[nodiscard]] bool is_short_range(std::size_t size) const noexcept {
    return size <= range_limit_;
  }

  /// For what does not fit: calls `use(Visitor&, bool guess)` with the room given back meanwhile.
  template <class Use>
  void reclaim(const Use& use) noexcept {
    visit_->advance_to(written());
    use(*visit_, flag != 0);
    borrow(visit_->room());
  }

 private:
  void end_name() const noexcept {
    if (named_) visit_->inspector()->leave_field();
  }
  void borrow(EdgeRoom room) noexcept {
    cursor = reinterpret_cast<std::uintptr_t*>(room.cursor);
    end = reinterpret_cast<std::uintptr_t*>(room.end);
    range_limit_ = room.range_limit;
  }
  [[nodiscard]] Edge* written() const noexcept { return reinterpret_cast<Edge*>(cursor); }

  bool named_ = false;

  std::size_t range_limit_ = 0;
  Visitor* visit_;
};

}  // namespace cyclegc::detail::c
