// The C code of docs/debugging.md.

#include <cyclegc/cyclegc.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

typedef struct Pair {
  cyclegc_object base;
  struct Pair* head;
  struct Pair* tail;
} Pair;

static int fail(const cyclegc_error* error) {
  (void)fprintf(stderr, "%s\n", error->message);
  return 1;
}

int main(void) {
  cyclegc_error error;
  cyclegc_heap* heap = cyclegc_heap_new("", &error);
  if (!heap) return fail(&error);

  const size_t slots[] = {offsetof(Pair, head), offsetof(Pair, tail)};
  const char* const names[] = {"head", "tail"};
  const cyclegc_type_spec spec = {
      .name = "Pair", .size = sizeof(Pair), .slots = slots, .slot_count = 2, .slot_names = names};
  const cyclegc_type* type = cyclegc_register_type(&spec, &error);
  if (!type) return fail(&error);

  Pair* list = cyclegc_new(heap, type, &error);
  if (!list) return fail(&error);
  list->tail = cyclegc_new(heap, type, &error);
  if (!list->tail) return fail(&error);

  char* text = cyclegc_why_alive(list->tail, &error);
  if (!text) return fail(&error);
  (void)fputs(text, stdout);
  const bool named = strstr(text, "tail -> Pair") != nullptr;
  cyclegc_text_free(text);

  if (!cyclegc_verify(heap, nullptr, nullptr, &error)) return fail(&error);
  cyclegc_release(list);
  cyclegc_heap_free(heap);
  return named ? 0 : 1;
}
