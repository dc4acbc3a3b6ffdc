#pragma once

#include "cyclegc/c/common.h"

/// The first member of every object. Its fields belong to the library.
///
/// A `void*` named `object` points to a struct that begins with one, and a `void*` named `slot`
/// points to a pointer to such a struct. Here, an object may be null.
typedef struct cyclegc_object {
  alignas(8) uint32_t count;
  uint32_t bits;
} cyclegc_object;

// Internal. src/c_api/object.cpp checks the constants against the C++ header.
#define CYCLEGC_IMMORTAL_COUNT 0x80000000U
#define CYCLEGC_NOTED_BIT 1U
#define CYCLEGC_DROPPED_BIT 0x8000000U
CYCLEGC_C_API void cyclegc_release_slow(void* object);
CYCLEGC_C_API void cyclegc_note_slow(void* object);

/// Adds a reference, and returns `object`.
static inline void* cyclegc_retain(void* object) {
  cyclegc_object* const header = CYCLEGC_CAST(cyclegc_object*, object);
  if (header && header->count < CYCLEGC_IMMORTAL_COUNT) ++header->count;
  return object;
}

/// Drops a reference. Update the slot that held it first: finalizers and `destroy` may run.
static inline void cyclegc_release(void* object) {
  cyclegc_object* const header = CYCLEGC_CAST(cyclegc_object*, object);
  if (!header) return;
  if (CYCLEGC_CAST(int32_t, header->count) > 1 && (header->bits & CYCLEGC_NOTED_BIT) != 0) {
    --header->count;
    header->bits |= CYCLEGC_DROPPED_BIT;
  } else {
    cyclegc_release_slow(object);
  }
}

/// Tells the collector that a reference to `object` left its slot without being released.
static inline void cyclegc_note_move(void* object) {
  const cyclegc_object* const header = CYCLEGC_CAST(cyclegc_object*, object);
  if (header && (header->bits & CYCLEGC_NOTED_BIT) == 0) cyclegc_note_slow(object);
}

// Internal. The slot's own type is some other pointer, so only `memcpy` may touch it.
static inline void* cyclegc_exchange(void* slot, void* object) {
  void* old;
  memcpy(&old, slot, sizeof old);
  memcpy(slot, &object, sizeof object);
  return old;
}

/// Stores a new reference to `object` in `slot`, and drops the one that was there.
static inline void cyclegc_set(void* slot, void* object) {
  cyclegc_release(cyclegc_exchange(slot, cyclegc_retain(object)));
}

/// Stores the caller's own reference to `object` in `slot`, and drops the one that was there.
static inline void cyclegc_give(void* slot, void* object) {
  cyclegc_note_move(object);
  cyclegc_release(cyclegc_exchange(slot, object));
}

/// Sets `slot` to null, and hands its reference to the caller.
static inline void* cyclegc_take(void* slot) {
  void* const object = cyclegc_exchange(slot, CYCLEGC_NULL);
  cyclegc_note_move(object);
  return object;
}

/// The number of references: 0 for null, and 2^31 or more for an immortal.
static inline uint32_t cyclegc_use_count(const void* object) {
  return object ? CYCLEGC_CAST(const cyclegc_object*, object)->count : 0;
}

/// A new reference, or null if `object` is dying. This is how a table of uncounted pointers, whose
/// entries are removed by `destroy`, hands one out.
CYCLEGC_C_API void* cyclegc_try_retain(void* object);

/// Keeps `object`, and so all that it holds, for the rest of the process.
CYCLEGC_C_API void cyclegc_make_immortal(void* object);

/// Lets the finalizer of a resurrected object run again when it next dies.
CYCLEGC_C_API void cyclegc_rearm_finalizer(void* object);
