/* Arrays in scratch memory. */
#ifndef PAR_TEMPORARY_H
#define PAR_TEMPORARY_H

#include "dispatch/node.h"

/* n uninitialised elements, where the backend is. */
par_expr *par_temporary(par_frame *f, par_type type, int64_t n);

/* The same in plain host memory. */
par_expr *par_host_temporary(par_frame *f, par_type type, int64_t n);

/* The same, but on the host if e is streamed from there, since it may then be larger than the GPU. */
par_expr *par_temporary_beside(par_frame *f, const par_expr *e, par_type type, int64_t n);

/* One that lasts until the call ends, in memory that no other step shares. */
par_expr *par_lasting_array(par_frame *f, par_place place, par_type type, int64_t count);

/* One beside an array, of its type; for a zip, a zip of such. */
par_expr *par_temporary_like(par_frame *f, const par_expr *out, int64_t n);

/* A temporary that holds e's first n elements: where the backend is, or beside e. */
par_expr *par_stored(par_frame *f, par_expr *e, int64_t n);
par_expr *par_stored_beside(par_frame *f, par_expr *e, int64_t n);

/* Whether e is a dense array that the backend can reach. */
bool par_is_ready(par_frame *f, const par_expr *e);

/* e if it is ready, else par_stored. */
par_expr *par_ready(par_frame *f, par_expr *e, int64_t n);

/* The bytes per element of e that lie out of the backend's reach. */
int64_t par_staged_bytes(par_frame *f, const par_expr *e);

/* How many elements of `size` bytes may be on the backend at once, as one of `shares` equal parts of its scratch. */
int64_t par_room_for(par_frame *f, int64_t size, int shares);

/* The narrowest type in which a sort or merge carries the indices below n. */
static inline par_type par_index_type(int64_t n) { return par_number(n <= UINT32_MAX ? PAR_U32 : PAR_U64); }

/* out[i] = start + position[i] for i < n, and the same with i for the position. */
void par_add_positions(par_frame *f, par_expr *out, par_expr *start, par_expr *position, int64_t n);
static inline void par_number_from(par_frame *f, par_expr *out, par_expr *start, int64_t n) {
    par_add_positions(f, out, start, par_position(f), n);
}

/* An array of 4- or 8-byte elements as the values of a sort or merge, else NULL. */
par_expr *par_as_words(par_frame *f, const par_expr *array);

#endif
