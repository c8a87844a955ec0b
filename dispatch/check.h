/* PAR_CHECK=1: a call on the CPU finds what would fail on a GPU. Without it, f->facts.checks is NULL, and nothing here
 * is called. */
#ifndef PAR_CHECK_H
#define PAR_CHECK_H

#include "dispatch/frame.h"

void par_begin_checks(par_frame *f);

/* Notes the function of a PAR_CALL, and its tables. */
void par_note_function(par_frame *f, par_expr *call);

/* Once the backend is known to be the CPU's: offers each function to the GPU's compiler, and moves each table to where
 * an overrun faults. */
void par_run_checks(par_frame *f);

/* Copies back what was written to the tables, and frees the copies. */
void par_end_checks(par_frame *f);

#endif
