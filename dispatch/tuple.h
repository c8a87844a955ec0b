/* Elements that have parts: zips, complex numbers, halves and packed sort keys.
 *
 * To a backend each is a plain struct or number. Dispatch knows the parts from the type's `parts`, and spells out every
 * conversion and operator on them. */
#ifndef PAR_TUPLE_H
#define PAR_TUPLE_H

#include "dispatch/node.h"

enum { PAR_MAX_PARTS = 16 };

typedef enum { PAR_PLAIN, PAR_HALF, PAR_COMPLEX, PAR_ZIPPED, PAR_PACKED_KEY } par_tuple_kind;

typedef struct par_tuple {
    par_tuple_kind kind;
    int count;
    par_type part[PAR_MAX_PARTS];
    uint16_t offset[PAR_MAX_PARTS];
    /* A packed key's one part is the zip that it stands for. */
    bool descending, carries_zip;
} par_tuple;

const par_tuple *par_tuple_of(const par_frame *f, par_type type);
static inline par_tuple_kind par_kind_of(const par_frame *f, par_type type) {
    return type.parts ? par_tuple_of(f, type)->kind : PAR_PLAIN;
}

/* `type` with those parts. Equal parts give identical types. */
par_type par_with_parts(par_frame *f, par_type type, const par_tuple *tuple);

/* The struct of these members, laid out as C would. */
par_type par_zip_type(par_frame *f, int count, const par_type *parts);
par_type par_complex_of(par_type real);

/* The functions below give a constant when they get constants. */

/* A value of `type`, which is zero but for these values at these offsets. The offsets must outlive the call. */
par_expr *par_assemble(par_frame *f, par_type type, int count, par_expr *const *values, const uint16_t *offsets);

/* A zip or complex number of that type, from its parts; and the zip of whatever types they have. */
par_expr *par_from_parts(par_frame *f, par_type type, par_expr *const *parts);
par_expr *par_zip_of(par_frame *f, int count, par_expr *const *parts);

/* The bytes of e at an offset, as `type`; and part k of a zip or complex number. */
par_expr *par_bytes_of(par_frame *f, par_expr *e, size_t offset, par_type type);
par_expr *par_part_of(par_frame *f, par_expr *e, int k);

/* A formula may use its inputs many times, but each must be evaluated once. So it is written on stand-ins, and then
 * bound:
 *     par_let let = par_begin_let(f, a, b);
 *     return par_end_let(f, let, the formula on let.x[0] and let.x[1]); */
typedef struct {
    par_expr *given[2], *x[2];
} par_let;

par_let par_begin_let(par_frame *f, par_expr *a, par_expr *b); /* b may be NULL */
par_expr *par_end_let(par_frame *f, par_let let, par_expr *formula);

/* The same for a formula that uses each part of e once, and so needs no stand-in for a zip. */
par_let par_begin_split(par_frame *f, par_expr *e);

/* par_convert, where either type has parts. NULL if there is no such conversion. */
par_expr *par_convert_parts(par_frame *f, par_expr *e, par_type type, const char *role);

/* half.c's part. */
par_expr *par_widen_half(par_frame *f, par_expr *e); /* a half as a float; anything else as it is */
par_expr *par_round_to_half(par_frame *f, par_expr *number);

#endif
