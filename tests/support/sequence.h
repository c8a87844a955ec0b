/* A mirror of numbers whose type and layout are chosen at run time. */
#ifndef TESTS_SEQUENCE_H
#define TESTS_SEQUENCE_H

#include "support/grid.h"
#include "support/numbers.h"

/* COMPUTED is read through a par_map that leaves each value as it is. BOX and TURNED are par_strides, with
 * padding and flips; in TURNED, x is not the axis that is closest in memory. */
typedef enum { DENSE, STRIDED, BACKWARD, WINDOW, FLIPPED_WINDOW, COMPUTED, BOX, TURNED, LAYOUTS } layout;

typedef struct {
    number_type type;
    layout layout;
    grid grid;
    size_t n;
    char *first;                  /* element 0 */
    size_t width;                 /* of a window */
    ptrdiff_t step, pitch;        /* in elements */
    ptrdiff_t strides[MOST_AXES]; /* of a BOX or TURNED, likewise */
    char *storage;
    size_t storage_bytes;
} sequence;

sequence new_grid(number_type t, grid g, layout l);
sequence new_sequence(number_type t, size_t n, layout l);
sequence random_sequence(number_type t, size_t n, layout l);

void *element_of(sequence x, size_t i);
static inline number get(sequence x, size_t i) { return load_number(x.type, element_of(x, i)); }
static inline void put(sequence x, size_t i, number value) { store_number(x.type, element_of(x, i), value); }

/* A host copy of the elements. */
number *values_of(sequence x);

/* The twin, for the library. */
par_view view_of(sequence x);

static inline par_shape last_of(sequence x) { return shape_of(x.grid); }

/* par_scalar of the twin's element 0. */
par_view scalar_of(sequence x);

/* FETCH for the elements from `start` on, and for none of the bytes between them. */
void fetch_elements(sequence x, size_t start);

#endif
