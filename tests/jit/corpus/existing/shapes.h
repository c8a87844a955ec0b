/* Files that know nothing of the library, for par-embed. Their private names clash on purpose. */
#ifndef SHAPES_H
#define SHAPES_H

#include <stdint.h>

#ifdef WIDE
typedef double real;
#else
typedef float real;
#endif

typedef struct {
    real side, limit;
} square;

typedef struct tally tally;

extern const int16_t steps[4];

static inline real area(square s) { return s.side * s.side; }
real clipped_area(square s);
int add_to(tally *t, int n);

#ifdef SHAPES_IMPLEMENTATION
static int spare(int n) { return 3 * n; }
int tripled(int n) { return spare(n); }
#endif

#endif
