// Uncounted roots from optimised C.

#include <cyclegc/cyclegc.h>
#include <string.h>

#define CHECK(condition) \
  if (!(condition)) return #condition

typedef struct Pair {
  cyclegc_object object;
  struct Pair* rest;
  size_t number;
} Pair;

// The result is not counted: only a scan keeps it.
static Pair* cons(cyclegc_heap* heap, size_t number, Pair* rest) {
  static const size_t slots[] = {offsetof(Pair, rest)};
  static const cyclegc_type* type;
  if (type == nullptr) {
    const cyclegc_type_spec spec = {
        .name = "Pair", .size = sizeof(Pair), .slots = slots, .slot_count = 1};
    type = cyclegc_register_type(&spec, nullptr);
  }
  Pair* const pair = cyclegc_new(heap, type, nullptr);
  pair->number = number;
  cyclegc_set(&pair->rest, rest);
  cyclegc_release(pair);
  return pair;
}

static size_t survivors(cyclegc_heap* heap) {
  cyclegc_collect(heap);
  return cyclegc_heap_stats(heap).live_objects;
}

static void collect(void* heap) { cyclegc_collect(heap); }

const char* c_locals_hold_objects(const char* config) {
  enum { length = 500 };
  cyclegc_heap* const heap = cyclegc_heap_new(config, nullptr);
  Pair* list = nullptr;
  for (size_t number = 1; number <= length; ++number) list = cons(heap, number, list);
  CHECK(survivors(heap) == length);
  CHECK(cyclegc_is_pinned(list) && cyclegc_use_count(list) == 1);
  CHECK(cyclegc_while_away(heap, collect, heap, nullptr));
  size_t sum = 0;
  for (; list != nullptr; list = list->rest) {
    if (list->number % 100 == 0) cyclegc_collect(heap);
    sum += list->number;
  }
  CHECK(sum == (size_t)length * (length + 1) / 2);
  cyclegc_heap_free(heap);
  return nullptr;
}

typedef struct Machine {
  Pair* accumulator;
  Pair* stack[2];
} Machine;

static void report_machine(cyclegc_root_visitor* visitor, void* data) {
  const Machine* const machine = data;
  cyclegc_visit_root(visitor, machine->accumulator);
  cyclegc_visit_root(visitor, nullptr);
  cyclegc_scan_roots(visitor, machine->stack, machine->stack + 2);
}

const char* c_ranges_and_callbacks_hold_objects(const char* config) {
  cyclegc_heap* const heap = cyclegc_heap_new(config, nullptr);
  Pair* globals[2] = {nullptr, nullptr};
  Machine machine = {nullptr, {nullptr, nullptr}};
  CHECK(cyclegc_add_roots(heap, globals, globals + 2, nullptr));
  CHECK(cyclegc_set_root_callback(heap, report_machine, &machine, nullptr));
  globals[1] = cons(heap, 1, nullptr);
  machine.accumulator = cons(heap, 2, nullptr);
  machine.stack[1] = cons(heap, 3, nullptr);
  CHECK(survivors(heap) == 3 && cyclegc_heap_stats(heap).pinned_objects == 3);
  CHECK(cyclegc_remove_roots(heap, globals, nullptr));
  CHECK(survivors(heap) == 2);
  CHECK(cyclegc_set_root_callback(heap, nullptr, nullptr, nullptr));
  CHECK(survivors(heap) == 0 && !cyclegc_is_pinned(nullptr));
  cyclegc_heap_free(heap);
  return nullptr;
}

static bool says(const cyclegc_error* error, cyclegc_status status, const char* words) {
  return error->status == status && strstr(error->message, words) != nullptr;
}

const char* c_misuse_is_refused(const char* config) {
  void* words[2] = {nullptr, nullptr};
  cyclegc_error error;
  cyclegc_heap* heap = cyclegc_heap_new(config, nullptr);
  CHECK(!cyclegc_add_roots(heap, nullptr, words, &error));
  CHECK(says(&error, CYCLEGC_INVALID_ARGUMENT, "null"));
  CHECK(!cyclegc_add_stack(heap, words + 2, words, &error));
  CHECK(says(&error, CYCLEGC_INVALID_ARGUMENT, "reversed"));
  CHECK(cyclegc_add_stack(heap, words, words + 2, &error));
  CHECK(!cyclegc_add_roots(heap, words, words + 2, &error));
  CHECK(says(&error, CYCLEGC_INVALID_ARGUMENT, "already registered"));
  CHECK(!cyclegc_remove_roots(heap, words + 1, &error));
  CHECK(says(&error, CYCLEGC_INVALID_ARGUMENT, "no registered root range"));
  CHECK(!cyclegc_while_away(heap, nullptr, nullptr, &error));
  CHECK(says(&error, CYCLEGC_INVALID_ARGUMENT, "must not be null"));
  cyclegc_heap_free(heap);

  heap = cyclegc_heap_new("roots=counted", nullptr);
  CHECK(!cyclegc_add_roots(heap, words, words + 2, &error));
  CHECK(says(&error, CYCLEGC_INVALID_STATE, "roots=counted"));
  cyclegc_heap_free(heap);
  return nullptr;
}
