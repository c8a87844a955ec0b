/* The program's PAR_FUNCTIONs and PAR_CODE. */
#ifndef PAR_REGISTRY_H
#define PAR_REGISTRY_H

#include <parallel.h>

/* The definition of a PAR_FUNCTION, a <math.h> function or a par_random_* function, or NULL. The definitions above it
 * in its file are source.unit->first and on through state.next_in_unit, in source order. Walk those with the registry
 * locked, since a constructor may be adding one. */
par_definition *par_find_function(void (*address)(void));

void par_lock_registry(void);
void par_unlock_registry(void);

/* The library's own PAR_FUNCTION for a <math.h> or par_random_* function, or NULL. */
void (*par_math_wrapper(void (*address)(void)))(void);

#endif
