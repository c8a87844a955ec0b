/* Numbers whose type is chosen at run time, and the contract's rules for them, written the slow and obvious way. */
#ifndef TESTS_NUMBERS_H
#define TESTS_NUMBERS_H

#include "support/random.h"

#include <parallel.h>

typedef enum { BOOL, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, NUMBER_TYPES } number_type;

typedef struct {
    const char *name;
    size_t size;
    long double lowest, highest;
    par_view (*stride)(void *p, ptrdiff_t step);
    par_view (*rect)(void *p, size_t width, ptrdiff_t pitch);
    par_view (*strides)(void *p, int axes, const ptrdiff_t *steps);
    par_view (*scalar)(void *p);
} number_traits;

extern const number_traits traits[NUMBER_TYPES];

/* A long double holds every value of every type exactly. */
typedef struct {
    number_type type;
    long double value;
} number;

static inline bool is_float(number_type t) { return t >= F32; }

number load_number(number_type t, const void *p);
void store_number(number_type t, void *p, number x);

/* As in C, but floats saturate into integers, with NaN giving 0. */
number convert(number x, number_type t);

static inline number integer(int64_t value) { return (number){I64, value}; }

typedef enum {
    PLUS,
    MINUS,
    MULTIPLIES,
    DIVIDES,
    MIN,
    MAX,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    LESS,
    GREATER,
    LESS_EQUAL,
    GREATER_EQUAL,
    EQUAL_TO,
    NOT_EQUAL_TO,
    NEGATE, /* from here on they take one operand */
    ABS,
    SQUARE,
    SQRT,
    IDENTITY,
    OPERATORS
} operator_id;

par_functor operator_functor(operator_id op);
static inline bool is_bitwise(operator_id op) { return op >= BIT_AND && op <= BIT_XOR; }

/* What a built-in operator gives. One that takes one operand ignores b. */
number operate(operator_id op, number a, number b);

static inline bool compare(operator_id op, number a, number b) { return operate(op, a, b).value != 0; }

/* Whether a comes before b in the built-in order LESS or GREATER. */
bool precedes(operator_id order, long double a, long double b);

/* The one sum that every backend gives: neighbours are added level by level, and an odd last one moves up. It
 * overwrites x, which has n > 0 numbers of one type. */
number pairwise_sum(number *x, size_t n);

/* Any value of the type; extremes, NaNs, infinities, subnormals and both zeros come up often. */
number random_number(number_type t);

#endif
