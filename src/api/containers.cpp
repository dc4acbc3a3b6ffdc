// The out-of-line halves of `Vector`, `Map` and `Function`.

#include <format>
#include <functional>
#include <stdexcept>

#include "api/heap_core.hpp"
#include "cyclegc/detail/storage.hpp"
#include "cyclegc/function.hpp"

namespace cyclegc::detail {

bool is_surveying(const Object& object) noexcept {
  return HeapCore::of(&store_of(object)).impl.sliced_trial.phase() != SlicedTrial::Phase::idle;
}

bool grow_in_place(BufferCell& buffer, std::size_t size) noexcept {
  HeapCore& core = HeapCore::of(&store_of(buffer));
  // A second reference is that of `Buffer::truncate`, whose dying slots must not be reused.
  if (use_count(buffer) != 1 || !core.grow_cell(&buffer, size)) return false;
  core.scheduler.claimed();
  return true;
}

void anchor_released(HeapState& heap) noexcept {
  HeapCore& core = HeapCore::of(&heap);
  ObjectStore& store = core;
  if (store.orphaned && !core.abandoned && !store.releases.held()) store.orphan_released();
}

void throw_too_long(const char* container, std::size_t most) {
  throw std::length_error{std::format("cyclegc: a {} holds at most {} elements", container, most)};
}

void throw_bad_index(std::size_t index, std::size_t size) {
  throw std::out_of_range{
      std::format("cyclegc: index {} is outside a Vector of size {}", index, size)};
}

void throw_missing_key() { throw std::out_of_range{"cyclegc: the Map has no such key"}; }

void throw_empty_function() { throw std::bad_function_call{}; }

}  // namespace cyclegc::detail
