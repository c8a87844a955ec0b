/* The tests' own generator, so that a seed and a case number give the same input everywhere. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

void seed_random(uint64_t seed, uint64_t case_number);
void print_seed(void);

uint64_t mix_bits(uint64_t z);
uint64_t random_bits(void);

/* In [0, bound), or 0 if that is empty. */
size_t random_below(size_t bound);

/* In [low, high]. */
int random_between(int low, int high);

/* Often 0, tiny or next to a power of two. */
size_t random_size(size_t most);

void random_bytes(void *to, size_t bytes);

#endif
