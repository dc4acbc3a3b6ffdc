#pragma once

// Questions about a heap's graph; docs/debugging.md is the guide. None of them frees an object, and
// each may come between the slices of a collection. Each throws `std::logic_error` where `collect`
// could not run, and `std::invalid_argument` for an object that no living heap made.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cyclegc/census.hpp"
#include "cyclegc/heap.hpp"
#include "cyclegc/verify.hpp"

namespace cyclegc::detail {
using ObjectNamer = std::function<std::string(const Object&)>;
CYCLEGC_API void name_objects(std::uint32_t birth_bits, ObjectNamer name_of);
}  // namespace cyclegc::detail

namespace cyclegc::inspect {

/// Has paths, censuses, DOT graphs and snapshots call each `T` by `name_of(object)`, such as the
/// name of its class, in every heap. It is not called for a dying object, and must not use the
/// heap. Set it before any thread inspects a `T`.
template <class T, class NameOf>
void name_objects(NameOf name_of) {
  detail::name_objects(detail::TypeBinding<T>::birth_bits(), [name_of](const Object& object) {
    return std::string{name_of(detail::get_value<const T>(const_cast<Object&>(object)))};
  });
}

/// An object in an answer. The answer does not hold it: to keep it, pass `address` to `try_ref`
/// before anything else is done with the heap.
struct Mention {
  const Object* address = nullptr;
  std::string type;  ///< In parentheses for the library's own cells, such as "(Function)".
};

/// One reference. One in a `Vector`, `Map` or `WeakMap` belongs to the owner of the container.
struct Reference {
  Mention from;
  Mention to;
  /// The name given to `visit.named`. Without one it is the slot's offset in the object, as in
  /// "+16", or its index among those reported, as in "#0". An element adds its index.
  std::string field;
};

/// Why an object needs no other object to keep it.
enum class Hold : std::uint8_t {
  none,       ///< It does.
  outside,    ///< It has references that no `trace` explains.
  immortal,   ///< It will never be destroyed.
  frozen,     ///< Nothing reaches it, but it is out of cycle collection.
  finalizer,  ///< It waits for `Heap::run_finalizers`.
  pinned,     ///< An uncounted root points to it; see roots.hpp. That is one of its count.
};

/// An object, and what its count is made of.
struct Standing {
  Mention object;
  std::uint32_t count = 0;
  std::uint32_t unexplained = 0;  ///< The references that no `trace` reports.
  Hold hold = Hold::none;
  bool frozen = false;  ///< Whatever its hold, a cycle through it will not be collected.
};

/// An offset in a type that seems to own references which its `trace` leaves out. It is a guess,
/// from words that look like pointers to objects with unexplained references.
struct MissingEdge {
  std::string type;
  std::size_t offset = 0;
  /// The references are in memory that the word at `offset` points to, as a `std::function`'s are.
  bool indirect = false;
  std::string target_type;
  /// The member at `offset`, and what to do about it. Both are empty without reflection.
  std::string member{};
  std::string advice{};
};

/// The answer of `why_alive`.
struct Explanation {
  Standing subject;
  /// Where `path` starts. With no path it is the subject, which is garbage if its hold is `none`.
  Standing root;
  /// The shortest retaining path to the subject from another object that is held. The subject's own
  /// hold does not count, because whoever asks usually has a `Ref` to it.
  std::vector<Reference> path;
  /// The missing edges that lead to objects of the root's type.
  std::vector<MissingEdge> suspects;
};

/// What keeps `object` alive. It reads the whole heap.
[[nodiscard]] CYCLEGC_API Explanation why_alive(const Object& object);
/// A few lines for a person to read.
[[nodiscard]] CYCLEGC_API std::string to_string(const Explanation& explanation);

/// The references that `object` owns, in the order of its `trace`.
[[nodiscard]] CYCLEGC_API std::vector<Reference> referents(const Object& object);
/// The references to `object` from its own heap, garbage included. It reads the whole heap.
[[nodiscard]] CYCLEGC_API std::vector<Reference> referrers(const Object& object);

/// Calls `visit` for each object that the host made and that is not dying, garbage included.
/// `visit` may use the heap in any way; objects made meanwhile may be left out.
CYCLEGC_API void walk(Heap& heap, const std::function<void(Object&)>& visit);

/// In Graphviz's DOT, the nearest `max_objects` objects within `radius` references of `object`,
/// either way.
[[nodiscard]] CYCLEGC_API std::string draw_neighbourhood(const Object& object, unsigned radius = 2,
                                                         std::size_t max_objects = 100);
/// In DOT, the cycles that `collect` would find now: each shape once, the commonest first, up to
/// `max_objects` objects in all. `Heap::disable` lets them gather.
[[nodiscard]] CYCLEGC_API std::string draw_cycles(Heap& heap, std::size_t max_objects = 100);

/// The types that probably miss an edge, likeliest first.
[[nodiscard]] CYCLEGC_API std::vector<MissingEdge> missing_edges(Heap& heap);
/// What `~Heap` prints of the objects that are still held; empty if there are none. A handler of
/// `on_held_at_exit` may call it. Where `collect` could not run, it only counts them.
[[nodiscard]] CYCLEGC_API std::string leak_report(Heap& heap);

}  // namespace cyclegc::inspect
