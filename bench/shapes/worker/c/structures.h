#pragma once

// The counterpart of workload/structures.hpp. A function that makes something returns a reference
// that the caller owns.

#include <stdio.h>
#include <stdlib.h>

#include "shapes/worker/c/shapes.h"

enum { allocations_per_reading = 256 };

typedef struct Node {
  cyclegc_object base;
  struct Node *first, *second, *third;
} Node;

typedef struct Array {
  cyclegc_object base;
  size_t count;
  Node* slots[];
} Array;

static CRun* run;
static cyclegc_error error;
static const cyclegc_type *node_type, *finalized_type, *array_type;

static void check(bool succeeded) {
  if (succeeded) return;
  fprintf(stderr, "error: %s\n", error.message);
  exit(EXIT_FAILURE);
}

static void trace_node(void* owner, cyclegc_visitor* visitor) {
  Node* node = owner;
  cyclegc_visit(visitor, &node->first);
  cyclegc_visit(visitor, &node->second);
  cyclegc_visit(visitor, &node->third);
}

static void trace_array(void* owner, cyclegc_visitor* visitor) {
  Array* array = owner;
  cyclegc_visit_slots(visitor, array->slots, array->count);
}

static void count_finalized(void* object) {
  (void)object;
  ++run->finalized;
}

static void register_types(void) {
  const size_t slots[] = {offsetof(Node, first), offsetof(Node, second), offsetof(Node, third)};
  cyclegc_type_spec spec = {.name = "Node", .size = sizeof(Node), .notes_moves = run->notes_moves};
  if (run->calls_trace) {
    spec.trace = trace_node;
  } else {
    spec.slots = slots;
    spec.slot_count = 3;
  }
  node_type = cyclegc_register_type(&spec, &error);
  spec.finalize = count_finalized;
  finalized_type = cyclegc_register_type(&spec, &error);
  const cyclegc_type_spec array_spec = {.name = "Array",
                                        .size = sizeof(Array),
                                        .element_size = sizeof(Node*),
                                        .trace = trace_array,
                                        .notes_moves = run->notes_moves};
  array_type = cyclegc_register_type(&array_spec, &error);
  check(node_type && finalized_type && array_type);
}

static inline Node* make_node(const cyclegc_type* type) {
  if (++run->allocations % allocations_per_reading == 0) run->read_clock(run->harness);
  Node* node = cyclegc_new(run->heap, type, &error);
  check(node);
  return node;
}

static Array* make_array(size_t count) {
  Array* array = cyclegc_new_trailing(run->heap, array_type, count, &error);
  check(array);
  array->count = count;
  ++run->arrays;
  return array;
}

static Node* make_list(size_t length) {
  Node* head = nullptr;
  for (size_t i = 0; i < length; ++i) {
    Node* next = make_node(node_type);
    next->first = head;
    head = next;
  }
  return head;
}

static inline Node* make_pair(const cyclegc_type* type) {
  Node* one = make_node(type);
  one->first = make_node(type);
  one->first->first = cyclegc_retain(one);
  return one;
}

static Node* make_ring(size_t length) {
  Node* head = make_node(node_type);
  Node* tail = head;
  for (size_t i = 1; i < length; ++i) {
    tail->first = make_node(node_type);
    tail->first->second = cyclegc_retain(tail);
    tail = tail->first;
  }
  tail->first = cyclegc_retain(head);
  head->second = cyclegc_retain(tail);
  return head;
}

static Node* make_tree(int depth, bool with_parents) {
  Node* root = make_node(node_type);
  if (depth == 0) return root;
  root->first = make_tree(depth - 1, with_parents);
  root->second = make_tree(depth - 1, with_parents);
  if (with_parents) {
    root->first->third = cyclegc_retain(root);
    root->second->third = cyclegc_retain(root);
  }
  return root;
}

static size_t chain_length(const Node* start) {
  size_t length = 0;
  for (const Node* node = start; node && (length == 0 || node != start); node = node->first) {
    ++length;
  }
  return length;
}

static size_t tree_weight(const Node* root) {
  if (!root) return 0;
  return (root->third ? 2U : 1U) + tree_weight(root->first) + tree_weight(root->second);
}

static size_t retired_nearby(const Node* vertex) {
  size_t retired = 0;
  for (int hop = 0; hop < 8; ++hop) {
    vertex = vertex->second;
    if (!vertex->third) ++retired;
  }
  return retired;
}
