/* The loops that are compiled around a user's operator keep its operands in order, and join along the tree of a sum. */
#include "support/harness.h"

PAR_CODE(
    /* x -> scale * x + shift, in wrapping arithmetic. */
    typedef struct { uint8_t scale, shift; } narrow_map;
    typedef struct { uint32_t scale, shift; } word_map;
    typedef struct { uint64_t scale, shift, count; } wide_map;
);

PAR_FUNCTION(narrow_map, narrow_then, (narrow_map f, narrow_map g), { return (narrow_map){(uint8_t)(f.scale * g.scale), (uint8_t)(f.shift * g.scale + g.shift)};
});
PAR_FUNCTION(word_map, word_then, (word_map f, word_map g), { return (word_map){f.scale * g.scale, f.shift * g.scale + g.shift};
});
PAR_FUNCTION(wide_map, wide_then, (wide_map f, wide_map g), { return (wide_map){f.scale * g.scale, f.shift * g.scale + g.shift, f.count + g.count};
});
PAR_FUNCTION(float, add_floats, (float a, float b), { return a + b; });
PAR_FUNCTION(double, add_doubles, (double a, double b), { return a + b; });

#define CHECK_ORDER(T, then, n)                                                                       \
    do {                                                                                              \
        T *maps = SCRATCH(T, n), expected = {.scale = 1}, got;                                        \
        for (size_t i = 0; i < (n); i++) {                                                            \
            uint8_t scale = (uint8_t)(2 * random_below(128) + 1), shift = (uint8_t)random_below(256); \
            maps[i] = (T){.scale = scale, .shift = shift};                                            \
            expected = then(expected, maps[i]);                                                       \
        }                                                                                             \
        OK(reduce_p(maps, n, ((T){.scale = 1}), then, &got, queue));                                  \
        CHECK(got.scale == expected.scale && got.shift == expected.shift);                            \
    } while (0)

static void check_folds(size_t n) {
    next_case();
    CHECK_ORDER(narrow_map, narrow_then, n);
    CHECK_ORDER(word_map, word_then, n);
    CHECK_ORDER(wide_map, wide_then, n);

    float *x = SCRATCH(float, n), single[2];
    double twice[2];
    for (size_t i = 0; i < n; i++) x[i] = ldexpf((float)random_between(-999, 999), random_between(-40, 40));
    OK(reduce_p(x, n, 0, add_floats, &single[0], queue));
    OK(reduce_p(x, n, 0, par_plus, &single[1], queue));
    OK(reduce_p(x, n, 0, add_doubles, &twice[0], queue));
    OK(reduce_p(x, n, 0, par_plus, &twice[1], queue));
    CHECK(single[0] == single[1] && twice[0] == twice[1]);
}

BACKEND_TEST(every_remainder_of_the_first_levels) {
    for (size_t n = 1; n <= 300; n++) check_folds(n);
}

BACKEND_TEST(several_blocks) { FOR_SIZES_UP_TO(n, MANY) check_folds(n); }
