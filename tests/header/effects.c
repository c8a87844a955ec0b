/* On the serial backend, a function with side effects has those of the plain loop. Others keep their vector loops. */
#include "support/harness.h"

enum { COUNT = 100000 };

static int tallies[4];
PAR_FUNCTION(void, tally, (int v), { tallies[v & 3]++; });

CPU_TEST(counts_into_a_global) {
    int *x = random_ints(COUNT, 1);
    OK(for_each_p(x, COUNT, tally, USING_SERIAL));
    EQUAL(tallies[0], COUNT);
}

/* Each step reads what the last one wrote, at a distance that the compiler cannot know. */
static float totals[COUNT + 1];
static volatile size_t one = 1;
static size_t lag;
PAR_FUNCTION(void, extend, (int64_t i), { totals[(size_t)i + lag] = totals[i] + 1; });

static size_t next;
PAR_FUNCTION(float, append, (float x), {
    totals[next + lag] = totals[next] + x;
    next++;
    return x;
});

CPU_TEST(reads_its_earlier_writes) {
    lag = one;
    OK(for_each_p(par_index, COUNT, extend, USING_SERIAL));
    EQUAL(totals[COUNT], COUNT);
    memset(totals, 0, sizeof totals);
    OK(transform_p(2.0F, COUNT, SCRATCH(float, COUNT), append, USING_SERIAL));
    EQUAL(totals[COUNT], 2 * COUNT);
}

PAR_CODE(typedef struct { int *total; } holder;);
PAR_FUNCTION(void, add_through, (int v, holder h), { *h.total += v; });

CPU_TEST(writes_through_a_pointer_in_its_data) {
    int total = 0;
    OK(for_each_p(3, COUNT, par_bind(add_through, (holder){&total}), USING_SERIAL));
    EQUAL(total, 3 * COUNT);
}

/* No pointer can reach these, since their address is never taken. */
static struct { int counts[4]; } hidden;
PAR_FUNCTION(int, tally_hidden, (int v), { return hidden.counts[v & 3]++; });

CPU_TEST(counts_into_a_global_that_has_no_address) {
    int *x = random_ints(COUNT, 1);
    OK(transform_p(x, COUNT, x, tally_hidden, USING_SERIAL));
    for (int i = 0; i < COUNT; i++) EQUAL(x[i], i);
}

PAR_FUNCTION(void, tally_if_unequal, (int a, int b), { tallies[a & 3] += a != b; });

// clang-format off
PAR_CODE(
    static const float weights[] = {1, 2, 3, 4};
    static float polynomial(float x) {
        float powers[4] = {1}, sum = 0;
        for (int k = 1; k < 4; k++) powers[k] = powers[k - 1] * x;
        for (int k = 0; k < 4; k++) sum += weights[k] * powers[k];
        return sum;
    }
    typedef struct { float x, v; } body;
);
// clang-format on
PAR_FUNCTION(float, saxpy, (float x, float y, float a), { return a * x + y; });
PAR_FUNCTION(float, with_helper, (float x), { return polynomial(x) + sinf(x) + sqrtf(x); });
PAR_FUNCTION(void, advance, (body *b, float *work, float dt), { b->x += b->v * dt, *work += dt; });
PAR_FUNCTION(void, look_up, (uint8_t *p, const uint8_t *table), { *p = table[*p]; });
PAR_FUNCTION(double, noise, (uint64_t i), { return par_random_normal(i, 1); });
PAR_FUNCTION(float, blur, (const float *at, ptrdiff_t row), { return at[-row] + at[0] + at[row]; });
PAR_FUNCTION(int, steps, (unsigned v), {
    int taken = 0;
    for (; v > 1; taken++) v = v % 2 ? 3 * v + 1 : v / 2;
    return taken;
});
PAR_FUNCTION(body, faster, (body b), { return (body){b.x, 2 * b.v}; });
PAR_FUNCTION(int, constant, (void), { return 1; });

static bool has_side_effects(const char *name) {
    const par_definition *d = par_unit_.first;
    while (!d->name || strcmp(d->name, name) != 0) d = d->state.next_in_unit;
    return d->source.flags & PAR_DEFINED_SIDE_EFFECTS_;
}

CPU_TEST(only_side_effects_cost_the_vector_loops) {
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
    skip_test(); /* their checks are side effects */
#endif
    const char *pure[] = {"saxpy", "with_helper", "advance", "look_up", "noise", "blur", "steps", "faster", "constant"};
    for (size_t k = 0; k < LENGTH(pure); k++)
        if (has_side_effects(pure[k])) FAIL("%s lost its vector loops", pure[k]);
#ifdef PAR_PROVE_INDEPENDENCE_
    const char *impure[] = {"tally", "extend", "append", "add_through", "tally_hidden", "tally_if_unequal"};
    for (size_t k = 0; k < LENGTH(impure); k++)
        if (!has_side_effects(impure[k])) FAIL("%s kept its vector loops", impure[k]);
#endif
}
