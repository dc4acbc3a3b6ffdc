#pragma once

#include <cstddef>
#include <cstdint>

#include "collect/components.hpp"
#include "collect/tally.hpp"
#include "collect/tracer.hpp"

namespace cyclegc::detail {

/// Destroys a set of garbage so that destructors find as many references intact as can be, in
/// slices.
///
///  link     Records the edges within the set, and erases its ephemerons.
///  order    Finds the strongly connected components.
///  cut      Clears the edges within a component, but not those to container buffers, which also
///           hold references that are on no cycle.
///  destroy  Goes through the components, referrers first.
///
/// An object that is still referred to at its turn is left over, for the caller to clear.
class OrderedDestruction final : TracerBase::Hooks {
 public:
  /// The objects are in the state `dead`.
  OrderedDestruction(ObjectStore& store, State dead) noexcept : store_(store), dead_(dead) {}

  /// Makes room for `object_count` objects with `reference_count` references to them in all. False
  /// if there is no memory.
  [[nodiscard]] bool reserve(std::size_t object_count, std::size_t reference_count) noexcept;
  void add(Object& object) noexcept {
    carry_of(object) = static_cast<Index>(objects_.size());
    objects_.push(&object);
  }
  /// Works until the meter is spent, and adds what it frees to `report`. True when it is done.
  bool advance(SurveyReport& report) noexcept;
  /// Afterwards: the objects that are left. They stay valid until `clear`.
  [[nodiscard]] Batch take_leftovers() noexcept;
  void clear() noexcept;

 private:
  using Index = ComponentFinder::Index;
  enum class Stage : std::uint8_t { link, order, cut, destroy };
  struct Releasing;

  bool selects(const Object& target, bool is_repeat) noexcept override;
  [[nodiscard]] bool is_member(const Object& object) const noexcept;
  bool trace_all() noexcept;
  bool destroy_all(SurveyReport& report) noexcept;
  bool destroy_object(Object*& object, SurveyReport& report) noexcept;

  ObjectStore& store_;
  State dead_;
  ComponentFinder finder_{store_};
  ObjectBuffer objects_{store_};  // By node. Null once destroyed.
  Object* half_traced_ = nullptr;
  TraceContinuation continuation_{half_traced_};
  Stage stage_ = Stage::link;
  Index traced_count_ = 0;
  // In `destroy`, as positions in the finder's order: the end of the present component, and of
  // what its present pass has yet to visit.
  Index component_end_ = 0;
  Index position_ = 0;
  unsigned pass_ = 0;
  std::size_t destroyed_count_ = 0;
  bool is_cleared_ = false;    // Of the object before `position_`.
  bool has_survivor_ = false;  // Of this pass.
};

}  // namespace cyclegc::detail
