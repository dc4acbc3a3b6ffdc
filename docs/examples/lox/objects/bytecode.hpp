#pragma once

#include <cstdint>

// Instructions name the registers of the current frame, and read them in place: a count changes
// only when a value is stored. Register 0 holds `this` or the callee, and the arguments follow.
//
// In this list a, b and c are registers. A jump skips b instructions if its test comes out as
// `flag`. The arithmetic and the comparisons are in the order of `ast::Operation` and `Relation`.
#define LOX_OPS(OP)                                                                \
  OP(copy)                         /* a = b */                                     \
  OP(take)                         /* a = b, emptying b */                         \
  OP(load)                         /* a = bits, which are not an object */         \
  OP(load_string)                  /* a = string */                                \
  OP(get_global)                   /* a = global */                                \
  OP(set_global)                   /* global = a */                                \
  OP(define_global)                /* global = a, emptying a */                    \
  OP(get_capture)                  /* a = capture b */                             \
  OP(get_captured_box)             /* a = contents of capture b */                 \
  OP(set_captured_box)             /* contents of capture b = a */                 \
  OP(get_box)                      /* a = contents of b */                         \
  OP(set_box)                      /* contents of b = a */                         \
  OP(make_box)                     /* a = a box that contains a */                 \
  OP(get_property)                 /* a = b.site */                                \
  OP(set_property)                 /* b.site = a */                                \
  OP(get_super)                    /* a = method site of class b, bound to a */    \
  OP(negate)                       /* a = -b */                                    \
  OP(add)                          /* a = b + c */                                 \
  OP(subtract)                     /* a = b - c */                                 \
  OP(multiply)                     /* a = b * c */                                 \
  OP(divide)                       /* a = b / c */                                 \
  OP(add_number)                   /* a = b + number */                            \
  OP(subtract_number)              /* a = b - number */                            \
  OP(multiply_number)              /* a = b * number */                            \
  OP(divide_number)                /* a = b / number */                            \
  OP(jump)                         /* always */                                    \
  OP(jump_if_true)                 /* on a */                                      \
  OP(jump_if_same)                 /* on a having these bits */                    \
  OP(jump_if_equal)                /* on a == c */                                 \
  OP(jump_if_less)                 /* on a < c */                                  \
  OP(jump_if_less_equal)           /* on a <= c */                                 \
  OP(jump_if_equal_number)         /* on a == number */                            \
  OP(jump_if_less_number)          /* on a < number */                             \
  OP(jump_if_less_equal_number)    /* on a <= number */                            \
  OP(jump_if_greater_number)       /* on a > number */                             \
  OP(jump_if_greater_equal_number) /* on a >= number */                            \
  OP(call)                         /* a = a(the b registers after a) */            \
  OP(invoke)                       /* the same, calling a.site */                  \
  OP(invoke_super)                 /* the same; the class follows the arguments */ \
  OP(leave)                        /* return a, and clear b registers */           \
  OP(make_closure)                 /* a = a closure of function */                 \
  OP(make_class)                   /* a = a class named string */                  \
  OP(inherit)                      /* class a inherits from b */                   \
  OP(add_field)                    /* class a gets a slot named string */          \
  OP(add_method)                   /* class a gets the closure b */                \
  OP(print)                        /* a */

namespace lox {

struct Function;
struct Global;
struct Site;
class String;

enum class Op : std::uint8_t {
#define LOX_ENUMERATOR(name) name,
  LOX_OPS(LOX_ENUMERATOR)
#undef LOX_ENUMERATOR
      stop,  ///< Ends a script.
};

using Register = std::uint16_t;

/// The last field of an instruction. What it points to lives as long as the instruction's function.
union Operand {
  std::uint64_t bits;
  Register c;
  double number;
  String* string;
  Function* function;
  Global* global;
  Site* site;
};

struct Instruction {
  Op op;
  bool flag;
  Register a;
  std::int32_t b;
  Operand operand;
};

}  // namespace lox
