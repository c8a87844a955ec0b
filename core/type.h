/* Element types, and the one table of what each is. */
#ifndef PAR_TYPE_H
#define PAR_TYPE_H

#include <parallel.h>

typedef enum __attribute__((packed)) {
    PAR_VOID,
    PAR_BOOL,
    PAR_I8,
    PAR_U8,
    PAR_I16,
    PAR_U16,
    PAR_I32,
    PAR_U32,
    PAR_I64,
    PAR_U64,
    PAR_F32,
    PAR_F64,
    PAR_STRUCT,
    PAR_TYPE_IDS
} par_type_id;

typedef struct {
    par_type_id id;
    uint16_t size, align;
    uint16_t parts; /* if set, dispatch knows what it is made of: see dispatch/tuple.h. Backends ignore it */
} par_type;

typedef struct {
    const char *name;     /* in messages */
    const char *spelling; /* in the GPU's kernels */
    uint8_t size;         /* of a number, which is also its alignment */
    uint8_t digits;       /* the bits of magnitude that it holds exactly */
    uint8_t rank;         /* C's usual conversions choose the operand of the higher rank */
    bool is_integer, is_signed, is_float;
} par_type_facts;

// clang-format off
static const par_type_facts par_types[PAR_TYPE_IDS] = {
    [PAR_VOID]   = {"void",     "void", .size = 0},
    [PAR_BOOL]   = {"bool",     "bool", 1,  1,  1, .is_integer = true},
    [PAR_I8]     = {"int8_t",   "i8",   1,  7,  2, .is_integer = true, .is_signed = true},
    [PAR_U8]     = {"uint8_t",  "u8",   1,  8,  3, .is_integer = true},
    [PAR_I16]    = {"int16_t",  "i16",  2, 15,  4, .is_integer = true, .is_signed = true},
    [PAR_U16]    = {"uint16_t", "u16",  2, 16,  5, .is_integer = true},
    [PAR_I32]    = {"int32_t",  "i32",  4, 31,  6, .is_integer = true, .is_signed = true},
    [PAR_U32]    = {"uint32_t", "u32",  4, 32,  7, .is_integer = true},
    [PAR_I64]    = {"int64_t",  "i64",  8, 63,  8, .is_integer = true, .is_signed = true},
    [PAR_U64]    = {"uint64_t", "u64",  8, 64,  9, .is_integer = true},
    [PAR_F32]    = {"float",    "f32",  4, 24, 10, .is_float = true},
    [PAR_F64]    = {"double",   "f64",  8, 53, 11, .is_float = true},
    [PAR_STRUCT] = {"a struct", "blob", .size = 0},
};
// clang-format on

static inline par_type par_number(par_type_id id) { return (par_type){id, par_types[id].size, par_types[id].size, 0}; }

static inline bool par_is_float(par_type t) { return par_types[t.id].is_float; }
static inline bool par_is_integer(par_type t) { return par_types[t.id].is_integer; }
static inline bool par_is_signed(par_type t) { return par_types[t.id].is_signed; } /* of integers alone */

static inline bool par_same_type(par_type a, par_type b) {
    return a.id == b.id && a.size == b.size && a.align == b.align;
}

/* The unsigned integer of 1, 2, 4 or 8 bytes; PAR_VOID for any other size. */
static inline par_type par_word_of(size_t size) {
    static const par_type_id words[] = {[1] = PAR_U8, [2] = PAR_U16, [4] = PAR_U32, [8] = PAR_U64};
    return par_number(size <= 8 ? words[size] : PAR_VOID);
}

#endif
