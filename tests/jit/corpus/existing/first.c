#define SHAPES_IMPLEMENTATION
#include "shapes.h"

#include <stddef.h>
#include <stdio.h>

// clang-format off
// NOLINTBEGIN
const int16_t steps[4] = {
#include "steps.inc"
};

typedef int16_t cell;
enum mode { LOW = 2, HIGH };
struct tally { cell total; };
struct pair { cell limit, (*pick)(cell); unsigned wide : HIGH; };
static const real limit = 50;
static int calls;

static cell pick(cell c) { return c + LOW; }
static cell (*const chosen)(cell) = pick;
static real clip(real v) { return v < limit ? v : limit; }

real clipped_area(square s) { return clip(area(s)) + s.limit; }
int add_to(tally *t, int n) { return t->total += n; }

int first_only(int n, const int m[n][n]) {
    struct pair p = {.limit = m[1][1], .pick = chosen, 7};
    tally t = {1};
    enum mode mode = HIGH;
    return p.pick(p.limit) + p.wide + offsetof(struct pair, pick) + add_to(&t, mode) + sizeof(cell) + "\"?\\é"[n];
}

cell with_a_private_type(cell c) { return c; }
void on_the_host_only(FILE *file) { fprintf(file, "%d", calls++); }
// NOLINTEND
