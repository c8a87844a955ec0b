/* The views par_zip, par_gather and par_segment. */
#ifndef PAR_COLUMNS_H
#define PAR_COLUMNS_H

#include "dispatch/grid.h"

/* Each lies inside `depth` - 1 maps. */
par_expr *par_read_zip(par_frame *f, const par_arg_list *zip, const par_grid *grid, int depth);
par_expr *par_read_gather(par_frame *f, const par_arg_list *gather, const par_grid *grid, int depth);
par_expr *par_read_segment(par_frame *f, const par_arg_list *segment, const par_grid *grid, int depth);

/* A zip of what `read` makes of each part, such as par_read_in_place. */
par_expr *par_read_zip_by(par_frame *f, const par_arg_list *zip, const par_grid *grid, const char *role,
                          par_expr *(*read)(par_frame *, const par_arg *, const par_grid *, const char *));

/* An input of `length` elements, any of which may be read for any i, any number of times. */
par_expr *par_read_source(par_frame *f, const par_arg *arg, int64_t length, const char *role, int depth);

/* An input of integers. */
par_expr *par_read_indices(par_frame *f, const par_arg *arg, const par_grid *grid, int depth);

#endif
