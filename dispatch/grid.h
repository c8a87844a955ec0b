/* The elements of a range as a grid of up to three axes, and expressions that follow one. */
#ifndef PAR_GRID_H
#define PAR_GRID_H

#include "dispatch/node.h"

/* A plain count is a grid of one axis. */
typedef struct {
    int64_t count;
    int axes;
    int64_t extent[3];     /* 1 along an axis that it lacks */
    int64_t before, after; /* of a rank's part: the slabs along the last axis that lower and higher ranks hold */
} par_grid;

static inline const par_grid *par_line(par_frame *f, int64_t n) {
    return PAR_NEW(f, (par_grid){n, 1, .extent = {n, 1, 1}});
}

/* The elements of the range that the grid may be a part of, and the position in it of the grid's element i. */
int64_t par_whole_count(const par_grid *grid);
par_expr *par_position_in(par_frame *f, const par_grid *grid);

/* The grid with another extent along one axis. */
par_grid par_resized(par_grid grid, int axis, int64_t extent);

/* x * weight[0] + y * weight[1] + z * weight[2] + start, as a PAR_I64. */
par_expr *par_weighted_position(par_frame *f, const int64_t extent[3], const int64_t weight[3], int64_t start);
par_expr *par_coordinate(par_frame *f, const par_grid *grid, int axis);

/* The elements of e whose coordinate along `axis` lies in `part`, as a smaller grid. It takes an e whose arrays have
 * one stride for each axis of the grid, which leaves out only a par_rect of another width. Either may be NULL. */
bool par_can_crop(const par_expr *e, const par_grid *grid);
par_expr *par_crop(par_frame *f, const par_expr *e, const par_grid *grid, int axis, par_range part);

#endif
