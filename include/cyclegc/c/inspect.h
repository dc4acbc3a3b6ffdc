#pragma once

// Questions about a heap's graph; docs/debugging.md is the guide, and the names are those of
// inspect.hpp. All but the census fail where there is no safe point. An object or text that a
// function of yours is given is borrowed, and that function must not use the heap unless it says
// so.

#include "cyclegc/c/heap.h"

/// Frees text that a function below returned. Does nothing for null.
CYCLEGC_C_API void cyclegc_text_free(char* text);

/// Has paths, censuses, drawings and snapshots call each object of `type` by the text that
/// `name_of` lends them, such as the name of its class. It is not called for a dying object.
CYCLEGC_C_API bool cyclegc_name_objects(const cyclegc_type* type,
                                        const char* (*name_of)(const void* object),
                                        cyclegc_error* error);

/// One reference.
typedef struct cyclegc_reference {
  void* from;
  const char* from_type;
  const char* field;  ///< Its name, or else its offset, as in "+16".
  void* to;
  const char* to_type;
} cyclegc_reference;
typedef void cyclegc_reference_fn(const cyclegc_reference* reference, void* data);

/// Why an object needs no other object to keep it.
typedef enum cyclegc_hold {
  CYCLEGC_HOLD_NONE,
  CYCLEGC_HOLD_OUTSIDE,
  CYCLEGC_HOLD_IMMORTAL,
  CYCLEGC_HOLD_FROZEN,
  CYCLEGC_HOLD_FINALIZER,
  CYCLEGC_HOLD_PINNED,
} cyclegc_hold;

/// An object, and what its count is made of.
typedef struct cyclegc_standing {
  void* object;
  uint32_t count;
  uint32_t unexplained;  ///< The references that no type reports.
  cyclegc_hold hold;
  bool frozen;
} cyclegc_standing;

/// What keeps `object` alive, as a few lines of text.
CYCLEGC_C_API char* cyclegc_why_alive(const void* object, cyclegc_error* error);
/// The same as data: fills in `subject` and `root`, and calls `step` for each reference of the
/// shortest path between them. Each of the three may be null.
CYCLEGC_C_API bool cyclegc_path_to(const void* object, cyclegc_standing* subject,
                                   cyclegc_standing* root, cyclegc_reference_fn* step, void* data,
                                   cyclegc_error* error);
/// Calls `function` for each reference that `object` owns.
CYCLEGC_C_API bool cyclegc_referents(const void* object, cyclegc_reference_fn* function, void* data,
                                     cyclegc_error* error);
/// Calls `function` for each reference to `object` from its own heap.
CYCLEGC_C_API bool cyclegc_referrers(const void* object, cyclegc_reference_fn* function, void* data,
                                     cyclegc_error* error);
/// Calls `function`, which may use the heap, for each object that the host made, garbage included.
CYCLEGC_C_API bool cyclegc_walk(cyclegc_heap* heap, void (*function)(void* object, void* data),
                                void* data, cyclegc_error* error);

/// The objects of one type.
typedef struct cyclegc_census_row {
  const char* type;
  int64_t objects;
  int64_t bytes;
} cyclegc_census_row;

/// A heap's objects by type, most bytes first. Only the library makes one.
typedef struct cyclegc_census {
  const cyclegc_census_row* rows;
  size_t row_count;
} cyclegc_census;

/// Counts every object, garbage included.
CYCLEGC_C_API cyclegc_census* cyclegc_census_new(cyclegc_heap* heap, cyclegc_error* error);
/// A new census, of what has changed since `before`.
CYCLEGC_C_API cyclegc_census* cyclegc_census_difference(const cyclegc_census* after,
                                                        const cyclegc_census* before,
                                                        cyclegc_error* error);
/// A table, as text.
CYCLEGC_C_API char* cyclegc_census_text(const cyclegc_census* census, cyclegc_error* error);
/// Does nothing for null.
CYCLEGC_C_API void cyclegc_census_free(cyclegc_census* census);

/// As DOT text, the nearest `most` objects within `radius` references of `object`.
CYCLEGC_C_API char* cyclegc_draw_neighbourhood(const void* object, unsigned radius, size_t most,
                                               cyclegc_error* error);
/// As DOT text, up to `most` objects of the cycles that `cyclegc_collect` would find now.
CYCLEGC_C_API char* cyclegc_draw_cycles(cyclegc_heap* heap, size_t most, cyclegc_error* error);

/// Writes a V8 `.heapsnapshot`. A failure leaves what was at `path` as it was.
CYCLEGC_C_API bool cyclegc_write_snapshot(cyclegc_heap* heap, const char* path,
                                          cyclegc_error* error);

/// As text, the objects that are held and the types that probably miss an edge. `on_held_at_exit`
/// may call it.
CYCLEGC_C_API char* cyclegc_leak_report(cyclegc_heap* heap, cyclegc_error* error);

/// What the verifier can find.
typedef enum cyclegc_fault_kind {
  CYCLEGC_FAULT_REPORTED_TWICE,
  CYCLEGC_FAULT_NOT_OWNED,
  CYCLEGC_FAULT_STOPPED_REPORTING,
  CYCLEGC_FAULT_COUNT_TOO_LOW,
  CYCLEGC_FAULT_FREED_TARGET,
  CYCLEGC_FAULT_CORRUPT_HEAP,
  CYCLEGC_FAULT_OMITTED_MEMBER, /* Only for C++ types. */
} cyclegc_fault_kind;

/// One mistake, however many objects show it.
typedef struct cyclegc_fault {
  cyclegc_fault_kind kind;
  const char* type;
  const char* field;
  size_t occurrences;
  const char* message;
} cyclegc_fault;
typedef void cyclegc_fault_fn(const cyclegc_fault* fault, void* data);

/// True if the heap is sound. Otherwise it calls `function`, unless that is null, for each fault,
/// and fails with `CYCLEGC_INVALID_STATE` and the first one's message.
CYCLEGC_C_API bool cyclegc_verify(cyclegc_heap* heap, cyclegc_fault_fn* function, void* data,
                                  cyclegc_error* error);
