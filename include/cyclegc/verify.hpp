#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cyclegc/heap.hpp"

namespace cyclegc::inspect {

/// What the verifier can find.
enum class FaultKind : std::uint8_t {
  reported_twice,     ///< One `trace` reported one slot more than once.
  not_owned,          ///< It reported another object's slot, or a copy of its own.
  stopped_reporting,  ///< It left out a slot that it had reported. Found only under `verify=on`.
  count_too_low,      ///< More references to an object are reported than its count allows.
  freed_target,       ///< A reported slot points to a freed cell.
  corrupt_heap,       ///< A header, or the heap's own records, cannot be right.
  omitted_member,  ///< It leaves out a member that holds a reference. Found only with reflection.
};

/// One mistake, however many objects show it.
struct Fault {
  FaultKind kind;
  std::string type;   ///< Whose `trace` is at fault; for `count_too_low`, the likeliest.
  std::string field;  ///< Its name, or where it is; see `Reference::field`.
  std::size_t occurrences = 1;
  std::string message;  ///< All of that in a sentence, with the address of one example.
};

/// Checks every `trace` against the counts, and the heap against its own records. It frees
/// nothing, and finds nothing in a sound heap. Throws `std::logic_error` where `collect` could not
/// run.
[[nodiscard]] CYCLEGC_API std::vector<Fault> verify(Heap& heap);

}  // namespace cyclegc::inspect
