#include <assert.h>
#include <cyclegc/cyclegc.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Pair {
  cyclegc_object base;
  struct Pair* head;
  struct Pair* tail;
} Pair;

static const size_t pair_slots[] = {offsetof(Pair, head), offsetof(Pair, tail)};
static const cyclegc_type_spec pair_spec = {
    .name = "Pair", .size = sizeof(Pair), .slots = pair_slots, .slot_count = 2};

typedef struct Tuple {
  cyclegc_object base;
  size_t count;
  void* items[];
} Tuple;

static void trace_tuple(void* owner, cyclegc_visitor* visitor) {
  Tuple* tuple = owner;
  cyclegc_visit_slots(visitor, tuple->items, tuple->count);
}

static const cyclegc_type_spec tuple_spec = {
    .name = "Tuple",
    .size = sizeof(Tuple),
    .element_size = sizeof(void*),
    .trace = trace_tuple,
    .notes_moves = true,
};

typedef struct Value {
  bool is_object;
  union {
    double number;
    void* object;
  };
} Value;

typedef struct List {
  cyclegc_object base;
  Value* values;  // From malloc.
  size_t count;
} List;

static void trace_value(void* owner, cyclegc_visitor* visitor) {
  Value* value = owner;
  if (value->is_object && cyclegc_visit_target(visitor, value->object)) value->is_object = false;
}

static void trace_list(void* owner, cyclegc_visitor* visitor) {
  List* list = owner;
  cyclegc_visit_array(visitor, list->values, list->count, sizeof(Value), trace_value);
}

static void destroy_list(void* object) {
  List* list = object;
  cyclegc_adjust_external(cyclegc_heap_of(list), -(ptrdiff_t)(list->count * sizeof(Value)));
  free(list->values);
}

static const cyclegc_type_spec list_spec = {
    .name = "List", .size = sizeof(List), .trace = trace_list, .destroy = destroy_list};

// Takes over the value's reference.
static bool append(List* list, Value value) {
  Value* values = realloc(list->values, (list->count + 1) * sizeof(Value));
  if (!values) return false;
  list->values = values;
  list->values[list->count++] = value;
  cyclegc_adjust_external(cyclegc_heap_of(list), sizeof(Value));
  return true;
}

static void print_pause(const cyclegc_pause_event* pause, void* stream) {
  fprintf(stream, "%s pause: %.3f ms\n", cyclegc_pause_kind_name(pause->kind),
          (double)pause->duration_ns / 1e6);
}

static int fail(const cyclegc_error* error) {
  fprintf(stderr, "%s\n", error->message);
  return EXIT_FAILURE;
}

int main(void) {
  cyclegc_error error;
  const cyclegc_type* pair_type = cyclegc_register_type(&pair_spec, &error);
  if (!pair_type) return fail(&error);
  cyclegc_heap* heap = cyclegc_heap_new("memory_limit=64MiB", &error);
  if (!heap) return fail(&error);

  Pair* pair = cyclegc_new(heap, pair_type, &error);
  if (!pair) return fail(&error);
  cyclegc_set(&pair->tail, pair);
  cyclegc_release(pair);  // It still holds itself.
  cyclegc_collect(heap);  // Or carry on, and the heap finds it.
  assert(cyclegc_heap_stats(heap).live_objects == 0);

  const cyclegc_type* tuple_type = cyclegc_register_type(&tuple_spec, &error);
  const cyclegc_type* list_type = cyclegc_register_type(&list_spec, &error);
  if (!tuple_type || !list_type) return fail(&error);

  const cyclegc_handlers handlers = {.data = stdout, .on_pause = print_pause};
  if (!cyclegc_set_handlers(heap, &handlers, &error)) return fail(&error);

  Tuple* tuple = cyclegc_new_trailing(heap, tuple_type, 3, &error);
  if (!tuple) return fail(&error);
  tuple->count = 3;

  List* list = cyclegc_new(heap, list_type, &error);
  if (!list) return fail(&error);
  cyclegc_give(&tuple->items[0], list);
  if (!append(list, (Value){.number = 1.5})) return EXIT_FAILURE;
  if (!append(list, (Value){.is_object = true, .object = cyclegc_retain(tuple)})) {
    return EXIT_FAILURE;
  }

  cyclegc_weak* weak = cyclegc_weak_new(tuple, nullptr, nullptr, &error);
  if (!weak) return fail(&error);
  cyclegc_release(tuple);
  cyclegc_collect(heap);
  assert(cyclegc_weak_lock(weak) == nullptr);
  cyclegc_release(weak);
  assert(cyclegc_heap_stats(heap).external_bytes == 0);

  assert(cyclegc_new_trailing(heap, tuple_type, 100000000, &error) == nullptr);
  assert(error.status == CYCLEGC_OUT_OF_MEMORY);
  puts(error.message);

  char json[2048];
  if (cyclegc_heap_stats_json(heap, json, sizeof json, &error) == 0) return fail(&error);
  puts(json);

  cyclegc_heap_free(heap);
  return EXIT_SUCCESS;
}
