/* Withdrawing the vector loops that could give other results than the plain loop. */
#ifndef PAR_VETTING_H
#define PAR_VETTING_H

#include <parallel.h>

/* Sets those loops of a function to NULL. The backends then use its narrower ones, or its plain loop. */
void par_vet_loops(par_definition *function);

#endif
