#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "diagnostics/graph/verifier.hpp"

namespace cyclegc::detail {

/// `verify=on`: verifies before each pause, while a wrong `trace` has yet to do harm, and after it.
///
/// Between pauses it also watches for a slot that stops being reported. The bytes cannot show
/// that, because a destroyed `Ref` leaves them behind. But a reference that is dropped or moved
/// notes its target, so one that vanishes while its target stays unnoted has been hidden. To see
/// every such note, the watch clears the `noted` bits after a pause and restores them before the
/// next.
class PauseVerifier {
 public:
  explicit PauseVerifier(ObjectStore& store) noexcept : store_(store) {}

  void before_pause() noexcept;
  void after_pause() noexcept;

  /// Adds the slots that have stopped being reported since the last pause. Their targets are
  /// noted, so that a survey which has counted those slots does not free them.
  void check_watched(FaultList& faults);

 private:
  struct Slot {
    const Object* target;
    const Object* owner;
    std::uintptr_t address;
    auto operator<=>(const Slot&) const = default;
  };
  struct Watched {
    Slot slot;
    std::uint16_t type;
    std::string field;
  };

  [[nodiscard]] bool can_watch(const Object& target) const noexcept;
  void watch();
  void end_watch() noexcept;
  /// False if the heap is too broken to trace.
  bool verify_and_report();

  ObjectStore& store_;
  // Both in order.
  std::vector<Watched> watched_;
  std::vector<const Object*> notes_borrowed_;
  std::set<FaultList::Cause> reported_;
};

}  // namespace cyclegc::detail
