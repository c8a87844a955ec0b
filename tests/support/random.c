#include "support/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint64_t state, first_seed, current_case;

/* SplitMix64 (Steele, Lea and Flood, 2014). */
uint64_t mix_bits(uint64_t z) {
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

uint64_t random_bits(void) { return mix_bits(state += UINT64_C(0x9e3779b97f4a7c15)); }

void seed_random(uint64_t seed, uint64_t case_number) {
    state = first_seed = seed;
    state = random_bits() + (current_case = case_number);
    state = random_bits();
}

void print_seed(void) { fprintf(stderr, "seed %" PRIu64 ", case %" PRIu64 "\n", first_seed, current_case); }

size_t random_below(size_t bound) { return (size_t)((unsigned __int128)random_bits() * bound >> 64); }

int random_between(int low, int high) { return (int)(low + (int64_t)random_below((size_t)((int64_t)high - low + 1))); }

void random_bytes(void *to, size_t bytes) {
    for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
        uint64_t bits = random_bits();
        memcpy((char *)to + at, &bits, bytes - at < sizeof bits ? bytes - at : sizeof bits);
    }
}

size_t random_size(size_t most) {
    size_t bits = 0;
    while (most >> bits > 1) bits++;
    size_t power = (size_t)1 << random_below(bits + 1);
    size_t n = random_below(2) ? power - 1 + random_below(3) : power + random_below(power);
    return n < most ? n : most;
}
