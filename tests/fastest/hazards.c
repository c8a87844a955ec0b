/* What keeps a function on the CPU, going by its text. */
#include "hazards.h"

#include "backend_cuda/jit/hazard.h"
#include "backend_cuda/jit/snapshot.h"
#include "core/registry.h"
#include "support/harness.h"

#undef NDEBUG
#include <assert.h>
#include <stdio.h>

static par_definition *definition_of(par_arg functor) {
    void (*address)(void);
    if ((functor.type & PAR_CLASS_MASK_) == PAR_CLASS_OBJECT_) return ((const par_object *)functor.value)->function;
    memcpy(&address, functor.value, sizeof address);
    return par_find_function(address);
}

void check_hazard(par_arg functor, const char *words) {
    par_definition *function = definition_of(functor);
    const char *hazard = par_hazard_of(function);
    if (words ? !hazard || !strstr(hazard, words) : hazard != NULL)
        FAIL("%s at line %u: %s", function->name, function->source.line, hazard ? hazard : "no hazard");

    par_arena arena = {0};
    par_kernel_request copy;
    uint64_t own[2], copied[2];
    CHECK(par_snapshot_request(&arena, &(par_kernel_request){"map.cuh", "map", &function, 1, 90, 0}, &copy));
    par_function_digest(function, own);
    par_function_digest(copy.functions[0], copied);
    CHECK(copy.functions[0]->source.file != function->source.file && own[0] == copied[0] && own[1] == copied[1]);
    par_arena_free(&arena);
}

// clang-format off
PAR_CODE(
    enum { WIDTH = 4 };
    typedef struct { float x, y[2 * WIDTH]; unsigned bits : 3; } plain;
    static const float weights[] = {2 * 3, 4};
    static float dot(plain p) { float dot2 = p.x * p.x; return dot2 * weights[1] * (p.x * p.y[0]); }
    static float shared_twice(plain p) { return dot(p) + dot(p); }
    static float walks_a_table(const float *table, int i) { const float *at = table + i; return *at * (i * 2); }
    static float views_rows(const float *table, int n) { return ((const float (*)[n])table)[1][1]; }
    static int puns(const float *table, float x) { return *(const int *)(table + 1) + *(int *)&x + (int)sizeof(int *); }
    static float copies_bits(uint32_t bits) { float x; memcpy(&x, &bits, sizeof x); return x; }
    static int counts(int *bins, int i) { return par_atomic_add(&bins[i], 1) + (bins == NULL) + isnan((float)i); }

    static int prints(int x) { printf("%d", x); return x; }
    static int prints_below(int x) { return prints(x); }
    static int asserts(int x) { assert(x > 0); return x; }

    static int recurses(int n) { return n ? n * recurses(n - 1) : 1; }
    static bool is_odd(int n);
    static bool is_even(int n) { return !n || is_odd(n - 1); }
    static bool is_odd(int n) { return n && is_even(n - 1); }
    static int by_table(int n);
    static int (*const steps[])(int) = {by_table};
    static int by_table(int n) { return n ? steps[0](n - 1) : 0; }

    typedef struct { int n; const float *data; } slice;
    struct outer { int n; struct { float a, *b; } inner; };
    union word { uint64_t bits; float *at; };
    typedef const float *handle;
    struct handled { handle h; };
    struct rows { float (*at)[4]; };
    static float follows(slice s) { return s.data[0]; }
    static float follows_within(const struct outer *o) { return *o->inner.b; }
    static float follows_a_union(uint64_t bits) { union word w = {bits}; return *w.at; }
    static float follows_a_handle(struct handled h) { return *h.h; }
    static float follows_rows(struct rows r) { return r.at[0][0]; }

    static float casts(uintptr_t address) { return *(const float *)address; }
    static float casts_a_sum(uintptr_t address, int k) { return *(float *)(address + 2 * k); }
    static float casts_an_element(const uintptr_t *table) { return *(float *const)table[0]; }
    static float casts_to_rows(uintptr_t address) { return ((float (*)[4])address)[0][0]; }
    static float casts_twice(const uint64_t *table) { return **(float *const *)table; }
    static float casts_by_typeof(const float *p, uintptr_t address) { return *(__typeof__(p))address; }
    static float copies_a_pointer(uint64_t bits) { float *p; memcpy(&p, &bits, sizeof p); return *p; }
    static float writes_a_pointer(uint64_t bits) { float *p = 0; *(uint64_t *)&p = bits; return *p; }
);
// clang-format on

PAR_FUNCTION(int, printing, (int x), { return prints_below(x); });

/* Each case is a helper, since a PAR_FUNCTION takes long to compile. This makes a definition of a call to one. */
static void check_call(const char *helper, const char *words) {
    char text[100];
    par_definition function = *definition_of(PAR_ARG_(printing));
    par_definition code = *function.source.unit->first;
    par_unit unit = {&code};
    while (!strstr(code.source.text, "WIDTH")) code = *code.state.next_in_unit;
    snprintf(text, sizeof text, "static int f(int x) { return %s(x); }", helper);
    code.state.next_in_unit = &function;
    memset(&function.state, 0, sizeof function.state);
    function.source.text = text, function.source.unit = &unit;
    const char *hazard = par_hazard_of(&function);
    if (words ? !hazard || !strstr(hazard, words) : hazard != NULL) FAIL("%s: %s", helper, hazard ? hazard : "none");
}

#define HAZARD(helper, words) ((void)(helper), check_call(#helper, words))

CPU_TEST(everyday_code_has_no_hazard) {
    HAZARD(shared_twice, NULL);
    HAZARD(walks_a_table, NULL);
    HAZARD(views_rows, NULL);
    HAZARD(puns, NULL);
    HAZARD(copies_bits, NULL);
    HAZARD(counts, NULL);
    check_hazard(PAR_ARG_(sinf), NULL);
    check_hazard(PAR_ARG_(par_random_normal), NULL);
}

CPU_TEST(printing_and_asserting_are_found) {
    check_hazard(PAR_ARG_(printing), "prints");
    HAZARD(asserts, "asserts");
}

CPU_TEST(recursion_is_found) {
    HAZARD(recurses, "recurse");
    HAZARD(is_even, "recurse");
    HAZARD(by_table, "recurse");
}

CPU_TEST(pointers_in_data_are_found) {
    HAZARD(follows, "hold a pointer");
    HAZARD(follows_within, "hold a pointer");
    HAZARD(follows_a_union, "hold a pointer");
    HAZARD(follows_a_handle, "hold a pointer");
    HAZARD(follows_rows, "hold a pointer");
}

CPU_TEST(pointers_from_integers_are_found) {
    HAZARD(casts, "from an integer");
    HAZARD(casts_a_sum, "from an integer");
    HAZARD(casts_an_element, "from an integer");
    HAZARD(casts_to_rows, "from an integer");
    HAZARD(casts_twice, "from an integer");
    HAZARD(casts_by_typeof, "from an integer");
    HAZARD(copies_a_pointer, "from an integer");
    HAZARD(writes_a_pointer, "from an integer");
}

#ifdef HAVE_CXX
CPU_TEST(cxx_has_its_own_ways) { check_cxx_hazards(); }
#endif
