/* Single values, on their way between the host, the backend and the caller's result pointers. */
#ifndef PAR_RESULT_H
#define PAR_RESULT_H

#include "dispatch/node.h"

/* A variable of dispatch's own, as a result. */
par_expr *par_local_result(par_frame *f, int64_t *variable);

/* Memory that the backend can write and the host can read after par_wait. */
void *par_shared_cells(par_frame *f, int64_t count, par_type type);

/* Where the backend should put a result: its own address if possible. par_deliver then finishes the trip. */
void *par_landing(par_frame *f, const par_expr *result, par_type type);
void par_deliver(par_frame *f, const par_expr *result, const void *landing);

/* Stores a value that the host has. */
void par_set_result(par_frame *f, const par_expr *result, const void *value);
static inline void par_set_size(par_frame *f, const par_expr *result, int64_t size) {
    par_set_result(f, result, &size);
}
static inline void par_set_answer(par_frame *f, const par_expr *result, bool yes) { par_set_result(f, result, &yes); }

/* Element i of an array, as a constant. */
par_expr *par_element_of(par_frame *f, const par_expr *array, int64_t i);

#endif
