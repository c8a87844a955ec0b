/* The program's PAR_FUNCTIONs and PAR_CODE. */
#ifndef PAR_REGISTRY_H
#define PAR_REGISTRY_H

#include <parallel.h>

/* The definition of a PAR_FUNCTION, a <math.h> function or a par_random_* function, or NULL. The definitions above it
 * in its file are source.unit->first and on through state.next_in_unit, in source order. Walk those with the registry
 * locked, since a constructor may be adding one. */
par_definition *par_find_function(void (*address)(void));

/* The bits of a function's state.vetted. */
enum { PAR_VETTED = 1, PAR_STRAIGHT = 2 };

/* Whether the function is known to neither loop nor call, so that it costs about the same whatever it is given. */
static inline bool par_is_straight(const par_definition *function) { return function->state.vetted & PAR_STRAIGHT; }

/* What a function object's definition was made from; NULL for any other definition. */
static inline const par_object_text *par_object_of(const par_definition *definition) {
    return definition->source.version >= 2 ? definition->object : NULL;
}

/* Version 1 had none of these. The list ends with a kind of 0, or is NULL. */
static inline par_tagged_loops *par_list_of(const par_definition *definition) {
    return definition->source.version >= 2 ? definition->list : NULL;
}
static inline par_descend_loop *par_descend_loop_of(const par_definition *definition) {
    return definition->source.version >= 2 ? definition->descend : NULL;
}
static inline par_slot_loop *par_slot_loop_of(const par_definition *definition) {
    return definition->source.version >= 2 ? definition->by_slot : NULL;
}

/* Where the type starts in one of a par_object_text's spellings, and its length. */
const char *par_spelled_type(const char *spelling, int *length);

void par_lock_registry(void);
void par_unlock_registry(void);

/* The library's own PAR_FUNCTION for a <math.h> or par_random_* function, or NULL. */
void (*par_math_wrapper(void (*address)(void)))(void);

#endif
