/* The one table of what each built-in operator is. */
#ifndef PAR_OPERATOR_H
#define PAR_OPERATOR_H

#include <parallel.h>

/* How two numbers can stand to each other. A comparison is the set of relations for which it is true. */
enum {
    PAR_BELOW = 1,
    PAR_EQUAL = 2,
    PAR_ABOVE = 4,
    PAR_LEFT_NAN = 8,
    PAR_RIGHT_NAN = 16,
    PAR_BOTH_NAN = 32,
    PAR_ANY_RELATION = 63,
    PAR_ASCENDING = PAR_BELOW | PAR_RIGHT_NAN, /* the built-in orders, with NaNs last */
    PAR_DESCENDING = PAR_ABOVE | PAR_RIGHT_NAN,
    PAR_TIED = PAR_EQUAL | PAR_BOTH_NAN,
};

typedef struct {
    const char *name;     /* in messages */
    const char *spelling; /* in the GPU's kernels, for the operators of a PAR_OPERATOR */
    uint8_t arity;
    uint8_t relations;  /* for which a comparison is true; 0 for any other operator */
    uint8_t order;      /* the same where it serves as `less`; 0 if it cannot */
    bool associative;   /* it may serve in a reduction or scan */
    bool integers_only; /* it refuses floats */
    bool modular;       /* the low bits of its result depend on the low bits of its operands alone */
    bool selects;       /* its result is one of its operands */
    bool slow;          /* it takes many cycles, even in vectors */
} par_operator_facts;

enum { PAR_OPERATOR_IDS = PAR_OP_IDENTITY_ + 1 };

// clang-format off
static const par_operator_facts par_operators[PAR_OPERATOR_IDS] = {
    [PAR_OP_PLUS_]          = {"par_plus",       "plus",       2, .associative = true, .modular = true},
    [PAR_OP_MINUS_]         = {"par_minus",      "minus",      2, .modular = true},
    [PAR_OP_MULTIPLIES_]    = {"par_multiplies", "multiplies", 2, .associative = true, .modular = true},
    [PAR_OP_DIVIDES_]       = {"par_divides",    "divides",    2, .slow = true},
    [PAR_OP_MIN_]           = {"par_min",        "minimum",    2, .associative = true, .selects = true},
    [PAR_OP_MAX_]           = {"par_max",        "maximum",    2, .associative = true, .selects = true},
    [PAR_OP_BIT_AND_]       = {"par_bit_and",    "bit_and",    2, .associative = true, .integers_only = true, .modular = true},
    [PAR_OP_BIT_OR_]        = {"par_bit_or",     "bit_or",     2, .associative = true, .integers_only = true, .modular = true},
    [PAR_OP_BIT_XOR_]       = {"par_bit_xor",    "bit_xor",    2, .associative = true, .integers_only = true, .modular = true},
    [PAR_OP_LESS_]          = {"par_less",          NULL,      2, PAR_BELOW,                    .order = PAR_ASCENDING},
    [PAR_OP_GREATER_]       = {"par_greater",       NULL,      2, PAR_ABOVE,                    .order = PAR_DESCENDING},
    [PAR_OP_LESS_EQUAL_]    = {"par_less_equal",    NULL,      2, PAR_BELOW | PAR_EQUAL,        .order = PAR_ASCENDING | PAR_TIED},
    [PAR_OP_GREATER_EQUAL_] = {"par_greater_equal", NULL,      2, PAR_ABOVE | PAR_EQUAL,        .order = PAR_DESCENDING | PAR_TIED},
    [PAR_OP_EQUAL_TO_]      = {"par_equal_to",      NULL,      2, .relations = PAR_EQUAL},
    [PAR_OP_NOT_EQUAL_TO_]  = {"par_not_equal_to",  NULL,      2, .relations = PAR_ANY_RELATION ^ PAR_EQUAL},
    [PAR_OP_NEGATE_]        = {"par_negate",     "negate",     1, .modular = true},
    [PAR_OP_ABS_]           = {"par_abs",        "absolute",   .arity = 1},
    [PAR_OP_SQUARE_]        = {"par_square",     "square",     1, .modular = true},
    [PAR_OP_SQRT_]          = {"par_sqrt",       "root",       1, .slow = true},
    [PAR_OP_IDENTITY_]      = {"par_identity",   NULL,         .arity = 1},
};
// clang-format on

#endif
