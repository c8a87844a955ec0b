#include "core/lock.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void par_lock(void) { pthread_mutex_lock(&lock); }
void par_unlock(void) { pthread_mutex_unlock(&lock); }

__attribute__((constructor(101))) static void survive_forks(void) { pthread_atfork(par_lock, par_unlock, par_unlock); }
