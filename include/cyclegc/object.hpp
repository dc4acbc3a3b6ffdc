#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "cyclegc/detail/entry_directory.hpp"
#include "cyclegc/detail/exclusive_use.hpp"
#include "cyclegc/detail/header.hpp"
#include "cyclegc/detail/platform.hpp"

namespace cyclegc {

class Object;

namespace detail {
inline Header& header(const Object& object) noexcept;
}

/// An optional base for what a heap makes. It puts the header inside the object, which allows a
/// public `void finalize()`, any kind of inheritance, and `Ref{this}` with no check. It needs no
/// virtual destructor.
class Object {
 public:
  Object() noexcept {}  // NOLINT(modernize-use-equals-default): keeps `make` from zeroing it twice
  /// A copy is a new object: the count is not part of the value.
  Object(const Object& /*other*/) noexcept {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp): assigns nothing
  Object& operator=(const Object& /*other*/) noexcept { return *this; }

  // NOLINTBEGIN(misc-new-delete-overloads,cert-dcl54-cpp)
  static void* operator new(std::size_t) = delete (
      "cyclegc: an Object made by `new` belongs to no heap and would leak. Use "
      "cyclegc::make<T>(...).");
  static void* operator new[](std::size_t) = delete (
      "cyclegc: an Object made by `new` belongs to no heap and would leak. Use "
      "cyclegc::make<T>(...).");
  static void* operator new(std::size_t /*size*/, void* memory) noexcept { return memory; }
  // NOLINTEND(misc-new-delete-overloads,cert-dcl54-cpp)

 private:
  friend detail::Header& detail::header(const Object& object) noexcept;

  mutable detail::Header cyclegc_header_;
};

namespace detail {

inline Header& header(const Object& object) noexcept { return object.cyclegc_header_; }

CYCLEGC_API void note_slow(const Object& object) noexcept;
CYCLEGC_API void release_slow(const Object& object) noexcept;
CYCLEGC_API bool fetch_slow(const Object& object) noexcept;
CYCLEGC_API HeapState& state_of(const Object& object) noexcept;
CYCLEGC_API void require_cell_slow(const Object& object);

template <class T>
concept IsObject = std::is_base_of_v<Object, T>;

/// The value that has this header. Any type but an `Object` lies straight after it.
template <class T>
[[gnu::always_inline]] inline T& get_value(Object& object) noexcept {
  if constexpr (IsObject<T>) {
    return static_cast<T&>(object);
  } else {
    return *reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(&object) + sizeof(Object));
  }
}

/// The reverse, for a value that a heap made, or null.
template <class T>
[[gnu::always_inline]] inline Object* get_object(const T* value) noexcept {
  if constexpr (IsObject<T>) {
    return const_cast<Object*>(static_cast<const Object*>(value));
  } else {
    return value == nullptr ? nullptr
                            : reinterpret_cast<Object*>(reinterpret_cast<std::uintptr_t>(value) -
                                                        sizeof(Object));
  }
}

/// Throws `std::invalid_argument` unless a heap has an object with its header at `object`.
CYCLEGC_API void require_header(const Object* object);

/// Throws `std::invalid_argument` for a local, a global or a member, which belongs to no heap.
inline void require_cell(const Object& object) {
  if (header(object).type() == 0) [[unlikely]] {
    require_cell_slow(object);
  }
}

/// The heap to guard while a count changes; null when there is nothing to check.
inline HeapState* checked_heap([[maybe_unused]] const Object& object) noexcept {
#ifdef CYCLEGC_CHECKED
  if (header(object).type() != 0) return &state_of(object);
#endif
  return nullptr;
}

/// Whether `object` is certainly in no trial's set, and not dying. One of no heap is always noted.
[[nodiscard]] inline bool is_uncontested(const Object& object) noexcept {
  const Header& state = header(object);
  return state.is(State::plain) &&
         (state.has(Header::noted) ||
          static_cast<const EntryDirectory*>(segment_start(&object))->trial_page_count == 0);
}

/// Drops a reference if that needs no call: it is not the last, and `object` is noted.
[[gnu::always_inline]] inline bool try_release_noted(const Object& object) noexcept {
  Header& state = header(object);
  if (static_cast<std::int32_t>(state.count) <= 1 || !state.has(Header::noted)) return false;
  [[maybe_unused]] const ExclusiveUse guard{checked_heap(object)};
  --state.count;
  state.bits |= Header::dropped;
  return true;
}

}  // namespace detail

/// Tells the collector that a counted reference to `object` moved from one place to another.
/// `Ref` and `Tagged` do this themselves.
inline void note_move(const Object& object) noexcept {
  if (!detail::header(object).has(detail::Header::noted)) [[unlikely]] {
    detail::note_slow(object);
  }
}

/// Adds one reference by hand. The 2^31st makes the object immortal.
inline void retain(const Object& object) noexcept {
  detail::Header& header = detail::header(object);
  if (header.is_immortal()) [[unlikely]] {
    return;
  }
  [[maybe_unused]] const detail::ExclusiveUse guard{detail::checked_heap(object)};
  ++header.count;
}

/// Drops one reference by hand. Update the slot that held it first: destructors may run.
[[gnu::always_inline]] inline void release(const Object& object) noexcept {
  if (!detail::try_release_noted(object)) detail::release_slow(object);
}

/// The number of references to `object`; 2^31 or more if it is immortal.
[[nodiscard]] inline std::uint32_t use_count(const Object& object) noexcept {
  return detail::header(object).count;
}

/// Whether `object` will never be destroyed. References to it then write no memory.
[[nodiscard]] inline bool is_immortal(const Object& object) noexcept {
  return detail::header(object).is_immortal();
}

/// Keeps `object`, and so all that it holds, for the rest of the process.
CYCLEGC_API void make_immortal(const Object& object) noexcept;

/// Lets the finalizer of a resurrected object run again when it next dies.
CYCLEGC_API void rearm_finalizer(const Object& object) noexcept;

/// The name of the type that `object` was made as.
[[nodiscard]] CYCLEGC_API std::string_view type_name(const Object& object) noexcept;

}  // namespace cyclegc
