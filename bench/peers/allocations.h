/* Counts the calling thread's allocations, by standing in front of glibc's allocator. */
#ifndef BENCH_ALLOCATIONS_H
#define BENCH_ALLOCATIONS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

size_t allocations_so_far(void);

#ifdef __cplusplus
}
#endif

#endif
