// Makes C objects, and is the out-of-line half of counting them.

#include <array>
#include <cstddef>
#include <cstring>

#include "c_api/type.hpp"
#include "cyclegc/detail/saturating.hpp"

namespace cyclegc::detail {

static_assert(sizeof(cyclegc_object) == sizeof(Object));
static_assert(alignof(cyclegc_object) == sizeof(Object));
static_assert(offsetof(cyclegc_object, count) == offsetof(Header, count));
static_assert(offsetof(cyclegc_object, bits) == offsetof(Header, bits));
static_assert(CYCLEGC_IMMORTAL_COUNT == Header::immortal && CYCLEGC_NOTED_BIT == Header::noted &&
              CYCLEGC_DROPPED_BIT == Header::dropped);

namespace c {
namespace {

// What `make` takes a new C object for. Its constructor writes the real type into the header.
template <bool Traced>
struct Blank : Object {
  Blank(TrailingSpace<std::byte> fields, std::uint32_t birth_bits) noexcept {
    std::memset(fields.data, 0, fields.size);
    header(*this).bits |= birth_bits;
  }
};

}  // namespace
}  // namespace c

template <bool Traced>
class TypeBinding<c::Blank<Traced>> {
 public:
  static constexpr bool is_traced = Traced;
  static constexpr std::uint32_t birth_bits() noexcept { return 0; }
};

namespace c {
namespace {

template <bool Traced>
[[gnu::always_inline]] inline void* make_blank(cyclegc_heap* heap, const cyclegc_type& type,
                                               std::size_t size, cyclegc_error* error) noexcept {
  try {
    const auto fields = trailing<std::byte>(size - sizeof(Object));
    return state_at(heap).make<Blank<Traced>, Maker::host>(fields, type.birth_bits).detach();
  } catch (...) {
    store_current_exception(error);
    return nullptr;
  }
}

template <bool Traced>
void* make_any(cyclegc_heap* heap, const cyclegc_type& type, cyclegc_error* error,
               std::size_t size) noexcept {
  return make_blank<Traced>(heap, type, size, error);
}

// With the size a constant, the bin is one too, and zeroing is a store or two.
template <bool Traced, std::size_t Size>
void* make_small(cyclegc_heap* heap, const cyclegc_type& type, cyclegc_error* error,
                 std::size_t /*size*/) noexcept {
  return make_blank<Traced>(heap, type, Size, error);
}

template <bool Traced>
cyclegc_type::Make* maker_of_size(std::size_t size) noexcept {
  static constexpr std::array small{&make_small<Traced, 16>, &make_small<Traced, 24>,
                                    &make_small<Traced, 32>, &make_small<Traced, 40>,
                                    &make_small<Traced, 48>, &make_small<Traced, 56>,
                                    &make_small<Traced, 64>};
  return size <= 64 ? small[size_class(size)] : &make_any<Traced>;
}

// Saturates, so that `make` refuses a size that overflows.
std::size_t size_with(const cyclegc_type& type, std::size_t count) noexcept {
  const std::size_t bytes = saturating_mul(count, type.element_size);
  if (bytes > SIZE_MAX / 2) return SIZE_MAX;
  return (type.size + bytes + type.alignment - 1) & ~(type.alignment - 1);
}

[[gnu::cold, gnu::noinline]] void* refuse_argument(cyclegc_error* error,
                                                   const char* message) noexcept {
  guarded(error, [&] { require(false, message); });
  return nullptr;
}

constexpr const char* needs_both = "cyclegc: an object's heap and type must not be null";

}  // namespace

cyclegc_type::Make* maker_for(const cyclegc_type& type, std::size_t size) noexcept {
  const bool traced = (type.birth_bits & Header::collectable) != 0;
  return traced ? maker_of_size<true>(size) : maker_of_size<false>(size);
}

}  // namespace c
}  // namespace cyclegc::detail

namespace c = cyclegc::detail::c;

void* cyclegc_new(cyclegc_heap* heap, const cyclegc_type* type, cyclegc_error* error) {
  if (heap == nullptr || type == nullptr) return c::refuse_argument(error, c::needs_both);
  return type->make(heap, *type, error, type->size);
}

void* cyclegc_new_trailing(cyclegc_heap* heap, const cyclegc_type* type, size_t count,
                           cyclegc_error* error) {
  if (heap == nullptr || type == nullptr) return c::refuse_argument(error, c::needs_both);
  if (count != 0 && type->element_size == 0) {
    return c::refuse_argument(error,
                              "cyclegc: a type with trailing elements needs an element_size");
  }
  const std::size_t size = c::size_with(*type, count);
  return c::maker_for(*type, size)(heap, *type, error, size);
}

void cyclegc_release_slow(void* object) { cyclegc::release(*c::object_at(object)); }

void cyclegc_note_slow(void* object) { cyclegc::note_move(*c::object_at(object)); }

void* cyclegc_try_retain(void* object) { return cyclegc::try_ref(c::object_at(object)).detach(); }

void cyclegc_make_immortal(void* object) {
  if (object != nullptr) cyclegc::make_immortal(*c::object_at(object));
}

void cyclegc_rearm_finalizer(void* object) {
  if (object != nullptr) cyclegc::rearm_finalizer(*c::object_at(object));
}
