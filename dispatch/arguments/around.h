/* Neighbourhoods: par_around, par_row and par_plane. */
#ifndef PAR_AROUND_H
#define PAR_AROUND_H

#include "dispatch/grid.h"

/* The PAR_AROUND for a par_around, inside `depth` - 1 maps. */
par_expr *par_read_around(par_frame *f, const par_arg_list *around, const par_grid *grid, int depth);

/* Its parts, for stencil_p. The window's extents are the grid's. */
int par_read_radius(par_frame *f, const par_arg *arg, int limit);
par_edge par_read_edge(par_frame *f, const par_arg *arg);
par_expr *par_neighbours_of(par_frame *f, const par_arg *in, const par_grid *grid, par_window window, int depth);

/* par_row for axis 1, and par_plane for axis 2. */
par_expr *par_neighbour_step(par_frame *f, int axis);

/* Throws if the arguments so far have one of those but no par_around. */
void par_check_neighbour_steps(par_frame *f);

/* Throws for a PAR_AROUND that stands where a value belongs. */
__attribute__((noreturn, cold)) void par_refuse_around(par_frame *f, const char *role);

#endif
