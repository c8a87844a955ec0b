/* What the GPU cannot run with C's meaning is refused in words, and the rest of the file still runs. */
#include "refusals.h"
#include "shared.h"

#include <complex.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <wchar.h>

// clang-format off
// NOLINTBEGIN
static int outside(int x) { return x; }
static const int outside_scale = 2;
typedef int outside_type;
enum { OUTSIDE_CONSTANT = 3 };
struct outside_struct { int n; };

PAR_CODE(
    static int counter;
    static int count(void) { return ++counter; }
    static int add_all(int n, ...) { return n; }
    static long double precise(int x) { return x; }
    static int only_declared(int);
    typedef struct { long double value; } precise_record;
    typedef float four __attribute__((vector_size(16)));
    typedef struct { int n; int items[]; } flexible;
    typedef struct { float v[4]; } late_aligned __attribute__((aligned(16)));
    struct __attribute__((packed)) packed_bits { char c; unsigned low : 3, high : 30; };
    typedef struct { uint64_t key : 40; } wide_bits;
    typedef struct { int x, y; } point;
    static const struct link { int value; const struct link *next; } ring[] = {{1, ring + 1}, {2, ring}};
    static int helper(void) { return -1; }
    static void forget(int *p) { *p = 0; }
);
static int only_declared(int x) { return x; }

REFUSAL(helper_outside, "`outside` has no definition that the GPU can see; define it in a PAR_CODE", { return outside(x); });
REFUSAL(typedef_outside, "`outside_type`", { outside_type y = x; return y; });
REFUSAL(enum_outside, "`OUTSIDE_CONSTANT`", { return x + OUTSIDE_CONSTANT; });
REFUSAL(struct_outside, "`struct outside_struct`", { struct outside_struct s = {x}; return s.n; });
REFUSAL(prototype_alone, "`only_declared`", { return only_declared(x); });
REFUSAL(allocation, "`malloc`", { int *p = malloc(4); free(p); return x; });
REFUSAL(global_variable, "`counter` is static but not const", { return x + count(); });
REFUSAL(static_variable, "`calls` is static but not const", { static int calls; return x + calls++; });
REFUSAL(long_double_variable, "long double", { long double y = x; return y / 3; });
REFUSAL(long_double_constant, "long double", { return x * 0.1L; });
REFUSAL(long_double_helper, "long double", { return precise(x); });
REFUSAL(long_double_member, "long double", { precise_record r = {0}; return x + sizeof r; });
REFUSAL(long_double_math, "long double", { return sqrtl(x); });
REFUSAL(long_double_complex, "long double", { long double complex z = x; return z * z; });
REFUSAL(long_double_complex_math, "long double", { return cabsl(x); });
REFUSAL(complex_integer, "complex integers", { _Complex int z = x; return z * z; });
REFUSAL(imaginary_integer, "the number 2i", { return x * 2i; });
REFUSAL(packed_complex_update, "`a = a * b`", { struct __attribute__((packed)) { char c; float complex z[2]; } s = {0, {x}}; return s.z[0] *= I; });
REFUSAL(atomic_type, "`_Atomic`; use par_atomic_", { _Atomic int n = x; return n; });
REFUSAL(vector_type, "vector_size", { four v = {x}; return v[0]; });
REFUSAL(variable_length, "variable-length", { int v[x + 1]; v[0] = x; return v[0]; });
REFUSAL(variable_rows, "variable-length", { int v[2][x + 1]; v[1][0] = x; return v[1][0]; });
REFUSAL(flexible_member, "flexible array", { return x + sizeof(flexible); });
REFUSAL(empty_struct, "empty struct", { struct {} s; return x + sizeof s; });
REFUSAL(aligned_typedef, "align the typedef", { return x + _Alignof(late_aligned); });
REFUSAL(packed_bit_field, "packed or aligned bit-fields", { struct packed_bits b = {0, 1, x}; return b.high; });
REFUSAL(wide_bit_field_arithmetic, "bit-field of 40 bits", { wide_bits b = {x}; return b.key << 38 >> 38; });
REFUSAL(variadic_helper, "`...`", { return add_all(x, 1); });
REFUSAL(huge_enumerator, "2^63", { enum { ALL = UINT64_MAX }; return ALL > x; });
REFUSAL(wide_string, "wide characters", { return L"abc"[x % 3]; });
REFUSAL(inline_assembly, "asm", { __asm__(""); return x; });
REFUSAL(cleanup_attribute, "cleanup", { int n __attribute__((cleanup(forget))) = x; return n; });
REFUSAL(unknown_builtin, "__builtin_add_overflow", { return __builtin_add_overflow(x, x, &x); });
REFUSAL(computed_goto, "plain C11", { void *to = &&end; goto *to; end: return x; });
REFUSAL(return_from_an_expression, "statement expression", { return ({ if (x) return 1; 2; }); });
REFUSAL(break_from_an_expression, "break", { for (;;) x = ({ if (x) break; 2; }); return x; });
REFUSAL(overridden_struct, "a part of it", { point p = {x, x}; point v[] = {[0] = p, [0].y = 1}; return v[0].x; });
REFUSAL(table_that_points_to_itself, "Circular", { return ring[x & 1].next->value; });
REFUSAL(printf_result, "printf returns", { return printf("%d", x); });
REFUSAL(printf_conversion, "%hhd", { printf("%hhd", x); return x; });
REFUSAL(printf_variable_format, "string literal", { printf(x ? "%d" : "%x", x); return x; });
REFUSAL(compiler_atomic, "`__atomic_fetch_or`; use par_atomic_", { return __atomic_fetch_or(&x, 1, __ATOMIC_RELAXED); });
REFUSAL(legacy_atomic, "par_atomic_", { return __sync_fetch_and_add(&x, 1); });
REFUSAL(standard_atomic, "par_atomic_", { atomic_int n = x; return atomic_fetch_add(&n, 1); });
REFUSAL(standard_fence, "par_atomic_", { atomic_thread_fence(memory_order_acquire); return x; });

/* The lists are exact: no local, member, label or library name is among them. */
PAR_CODE(
    static int uses_outside(const outside_type *restrict first, int n, int (*map)(int value)) {
        enum { LOW, HIGH = 2 };
        struct { int sum, count; } total = {.sum = LOW}, *view = &total;
        for (int k = 0, step = HIGH; k < n; k += step) view->sum += map(first[k]) * outside_scale;
        return total.sum;
    }
);
REFUSAL(several_missing_names,
        ": `outside`, `OUTSIDE_CONSTANT`, `outside_type`, `struct outside_struct`, `only_declared` and `outside_scale` "
        "have no definition that the GPU can see; define them in a PAR_CODE", {
    int y = outside(x) + OUTSIDE_CONSTANT, pair[2] = {y, abs(x)}, *last = pair + 1;
    if (y > 0) { outside_type z = y, *w = &z; y = *w * z; }
    outside_type *none = 0;
    struct outside_struct s = {sizeof(point)};
    switch (x) { case 1: { const point p = {x, y}; y = p.x; goto done; } default: break; }
done:
    return uses_outside(last, 1, only_declared) + s.n + !none;
});

#pragma pack(push, 1)
PAR_CODE(
    typedef struct { char c; double d; short s; } packed_by_pragma;
    typedef struct { char c; int n; } packed_inside;
);
#pragma pack(pop)
PAR_CODE(
    typedef struct { char c; double d; short s; } plain;
    typedef struct { double d; packed_inside inside; } same_size_either_way;
);
REFUSAL(pack_that_keeps_the_size, "#pragma pack", { same_size_either_way s = {0, {0, x}}; return ((char *)&s)[9]; });
PAR_FUNCTION(packed_by_pragma, bump_packed, (packed_by_pragma r), { r.d += r.c + r.s; return r; });
PAR_FUNCTION(plain, bump_plain, (plain r), { r.d += r.c + r.s; return r; });

/* Its variables share the names of what the GPU cannot have. */
PAR_FUNCTION(int, innocent, (int x), { int count = x, precise = 0, flexible = 0; return count + precise + flexible + helper(); });
// NOLINTEND
// clang-format on

BACKEND_TEST(a_refusal_spares_the_rest_of_its_file) {
    int *x = ARRAY(int, 1, 2);
    RUN(transform_p(TWIN(x), 2, TWIN(x), innocent, queue));
    EXPECT(x, 0, 1);
}

CPU_TEST(a_refusal_spares_the_rest_of_its_file_in_a_check) {
    need_nvrtc();
    OK(par_compile_check(innocent));
    OK(par_compile_check(bump_plain));
    REFUSED(PAR_ERROR_COMPILE, "layout", par_compile_check(bump_packed));
}

BACKEND_TEST(a_struct_keeps_its_layout_or_is_refused) {
    plain in[] = {{1, 0.5, 2}, {3, 1.5, 4}, {5, 2.5, 6}}, out[3];
    packed_by_pragma packed[] = {{1, 0.5, 2}, {3, 1.5, 4}, {5, 2.5, 6}};
    OK(transform_p(in, 3, out, bump_plain, queue));
    for (int i = 0; i < 3; i++) CHECK(out[i].c == in[i].c && out[i].d == 3.5 + 5 * i && out[i].s == in[i].s);
    bool refused = target.backend == USING_CUDA;
    EQUAL(transform_p(packed, 3, packed, bump_packed, queue), refused ? PAR_ERROR_COMPILE : PAR_OK);
    for (int i = 0; i < 3; i++) EQUAL(packed[i].d, refused ? in[i].d : out[i].d);
}

refusal *refusals;

static void check_message(const refusal *r, par_status status) {
    char place[300];
    snprintf(place, sizeof place, "`%s` (%s:%d)", r->name, r->file, r->line);
    if (status != PAR_ERROR_COMPILE) FAIL("%s gives %s", r->name, par_status_name(status));
    const char *cause = strstr(par_last_error(), place);
    if (!cause || !strstr(cause + strlen(place), r->words) || !strstr(cause, "; "))
        FAIL("the message lacks %s, \"%s\" or a remedy: %s", place, r->words, par_last_error());
}

CPU_TEST(a_check_names_the_function_the_cause_and_a_remedy) {
    need_nvrtc();
    CHECK(refusals);
    for (const refusal *r = refusals; r; r = r->next) check_message(r, par_compile_check(r->function));
}

GPU_TEST(a_refused_call_writes_nothing) {
    int *x = ARRAY(int, 1, 2), *y = NEW(int, 2);
    upload_arrays();
    for (const refusal *r = refusals; r; r = r->next)
        check_message(r, transform_p(par_map(innocent, TWIN(x)), 2, TWIN(y), r->function, queue));
    VERIFY();
}
