/* The one lock over the library's small shared lists. It is held only briefly, never while taking another, and it is
 * free in a forked child. */
#ifndef PAR_LOCK_H
#define PAR_LOCK_H

void par_lock(void);
void par_unlock(void);

#endif
