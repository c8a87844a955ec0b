/* Copying a part of a grid, with the neighbours around it, into a worker's memory. */
#ifndef PAR_WINDOW_H
#define PAR_WINDOW_H

#include "backend_serial/plan/plan.h"

/* The columns [left, right) of the rows [top, bottom) of plane z. */
typedef struct {
    int64_t left, right, top, bottom, z;
} par_area;

/* Where element (x, y, z) of a grid lies: at origin + x * stride[0] + y * stride[1] + z * stride[2] bytes. */
typedef struct {
    char *origin;
    int64_t stride[3];
} par_lattice;

static inline char *par_lattice_at(const par_lattice *l, int64_t x, int64_t y, int64_t z) {
    return par_moved(l->origin, x * l->stride[0] + y * l->stride[1] + z * l->stride[2]);
}

/* Where a PAR_AROUND's input lies, if it is an array with one stride for each axis. The origin is past any border. */
bool par_find_lattice(const par_expr *around, par_lattice *lattice);

/* Copies an area of that input and all that lies within the radii of it, as the edge mode has it. */
void par_fill_window(const par_term *around, const par_worker *w, par_area area, const par_lattice *to);

#endif
