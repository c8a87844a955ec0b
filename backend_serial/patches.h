/* The order in which a map visits its elements if an array is transposed: in patches of a few rows and columns, so that
 * each array's cache lines are used up while they are at hand. */
#ifndef PAR_PATCHES_H
#define PAR_PATCHES_H

#include "backend_serial/plan/plan.h"

/* The range is seen as a matrix, down whose columns the transposed array's elements lie close together. */
typedef struct {
    const par_layout *layout; /* of that array */
    int64_t pitch;            /* elements in a row of the matrix: one of the layout's rows or planes */
    /* For one run. */
    par_range head, tail; /* the parts of rows at the range's ends */
    int64_t rows;
    int64_t width, height; /* of a patch */
    int64_t shift;         /* columns by which each patch but a row's first starts early */
    int64_t across, down;  /* patches in a row of the layout, and in a column of the matrix */
} par_patches;

/* False if the stores have no transposed array, or cannot go by patches. */
bool par_find_patches(par_stores stores, par_patches *p);

/* Returns how many patches a run has. `out` is an output whose cache lines they should not share, or NULL. */
int64_t par_aim_patches(par_patches *p, par_range range, size_t block, const par_term *out);

/* The batch of a patch, which it points to. */
par_batch par_patch_at(const par_patches *p, int64_t number, par_patch *patch);

#endif
