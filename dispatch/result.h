/* Single values, on their way between the host, the backend and the caller's result pointers. A result is an array of
 * one element, or NULL if nobody wants it. */
#ifndef PAR_RESULT_H
#define PAR_RESULT_H

#include "dispatch/node.h"

/* A variable of dispatch's own, as a result. */
par_expr *par_local_result(par_frame *f, int64_t *variable);

/* Scratch that the backend can write, and that the host can read once it has waited. */
void *par_shared_cells(par_frame *f, int64_t count, par_type type);

/* Where the backend should put a result: its own address if possible. */
void *par_landing(par_frame *f, const par_expr *result, par_type type);

/* Adds a step that waits, and stores what then lies at `landing`. */
void par_deliver(par_frame *f, const par_expr *result, const void *landing);

/* These add a step that stores a value which the host has now. */
void par_set_result(par_frame *f, const par_expr *result, const void *value);
static inline void par_set_size(par_frame *f, const par_expr *result, int64_t size) {
    par_set_result(f, result, &size);
}
static inline void par_set_answer(par_frame *f, const par_expr *result, bool yes) { par_set_result(f, result, &yes); }

/* Element i of an array, as a constant. It runs the steps so far. */
par_expr *par_element_of(par_frame *f, const par_expr *array, int64_t i);

#endif
