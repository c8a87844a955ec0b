/* The prefetch of the loops that add up an array. */
#ifndef PAR_READ_AHEAD_H
#define PAR_READ_AHEAD_H

#include "backend_serial/tuning.h"

#include <stdint.h>

/* The processor's own prefetcher stops at the end of a page. This address may lie past the end of the array. */
static inline void par_read_ahead(const void *at) {
    __builtin_prefetch((const void *)((uintptr_t)at + PAR_SUM_BYTES_AHEAD));
}

#endif
