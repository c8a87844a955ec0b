/* Initialisers and compound literals. */
#include "corpus.h"

// clang-format off
// NOLINTBEGIN
PAR_CODE(
    typedef struct { int x, y; } point;
    typedef struct { point from, to; float weights[3]; char name[4]; } edge;
    typedef union { uint8_t bytes[4]; uint32_t word; float real; } cell;
    enum { RED, GREEN, BLUE, COLOURS };

    static uint64_t sum_point(point p) { return mix(p.x, p.y); }
    static uint64_t sum_ints(const int *p, size_t n) {
        uint64_t sum = n;
        while (n--) sum = mix(sum, *p++);
        return sum;
    }
    static uint64_t sum_edge(const edge *e) {
        return mix(sum_point(e->from), sum_point(e->to)) + bits(e->weights[0] + 2 * e->weights[1] + 4 * e->weights[2]) +
               mix(e->name[0], e->name[3]);
    }

    static const float gains[COLOURS] = {[BLUE] = 0.114, [RED] = 0.299, 0.587};
    static const edge edges[] = {[1].to.y = 4, 0.5, [0] = {{1, 2}, .name = "abc"}};
    static const char *const names[] = {"red", "green", "blue"};
    static const point origin = {3, 4}, *const to_origin = &origin;
    static const int *const primes = (const int[]){2, 3, 5, 7};
    static const double tau = 2 * M_PI;
    static const int never_set[3];
    static const struct link { int value; const struct link *next; } ends[] = {{1}, {2}}, starts[] = {{3, ends + 1}, {4, &ends[0]}};
);

CASE(narrowing_in_braces, { uint8_t v[] = {a, 300, x > 0, 2.9}; float f[] = {u, 0.1}; return mix(v[0] + v[1] + v[3], bits(f[0] + f[1])); });
CASE(rest_is_zero, { int v[6] = {a, b}; return sum_ints(v, 6); });
CASE(all_zero, { edge e = {0}; return sum_edge(&e); });
CASE(designators_out_of_order, { point p = {.y = a, .x = b}; return sum_point(p); });
CASE(nested_designators, { edge e = {.to.y = a, .weights[1] = x, .from.x = b}; return sum_edge(&e); });
CASE(after_a_designator, { edge e = {.from.y = 1, a, b, x, 2}; return sum_edge(&e); });
CASE(array_designators, { int v[] = {[4] = a, b, [1] = 7, 8}; return sum_ints(v, sizeof v / sizeof *v); });
CASE(computed_designators, { int v[] = {[BLUE * 2 + sizeof(short)] = a, ['b' - 'a'] = b}; return sum_ints(v, 7); });
CASE(later_designator_wins, { int v[3] = {1, 2, 3, [1] = a}; point p = {.x = 1, .x = b}; return sum_ints(v, 3) + p.x; });
CASE(range_designator, { int v[8] = {[1 ... 5] = -1, 4, [3] = a}; return sum_ints(v, 8); });
CASE(braces_left_out, { point v[] = {a, b, 3, 4, 5}; return sizeof v + mix(sum_point(v[0]), sum_point(v[2])); });
CASE(some_braces_left_out, { edge e = {a, b, {3}, x, 1, 2, "hi"}; return sum_edge(&e); });
CASE(matrix, { int m[][3] = {{a}, {1, b}, [3][2] = 9}; return sum_ints(m[u % 4], 3) + sizeof m; });
CASE(struct_inside_braces, { point p = {a, b}; edge e = {p, p, {x}}; point v[] = {p, 1, 2}; return sum_edge(&e) + v[1].y; });
CASE(scalar_in_braces, { int n = {a}; point p = {{b}, 2,}; return n + sum_point(p); });
CASE(union_first_member, { cell c = {{a, b, 3, 4}}; return c.word; });
CASE(union_other_member, { cell c = {.real = x}, d = {.word = 1, .real = 2}; return mix(c.word, d.word); });
CASE(unions_in_an_array, { cell v[] = {1, 2, 3, 4, {.word = u}, [2].real = a}; return v[0].word + v[1].bytes[2] + v[2].word; });
CASE(string_fills_an_array, { char s[3] = "abc", t[8] = "hi", v[] = {"xyz"}; return s[u % 3] + t[u % 8] + sizeof v; });
CASE(array_of_strings, { const char v[][5] = {"one", "three", [3] = "x"}; return v[u % 4][b & 3] + sizeof v; });
CASE(struct_literal, { return sum_point((point){a, b}) + sum_point((point){.y = x}); });
CASE(array_literal, { return sum_ints((int[]){a, b, x}, 3) + (const float[]){1, 2, 4}[u % 3]; });
CASE(literal_outlives_its_statement, { int *p = (int[4]){a}; p[2] = b; int *q = (int[4]){7}; return sum_ints(p, 4) + *q; });
CASE(address_of_a_literal, { return sum_edge(&(edge){.to = (point){a, b}, .name = "q"}); });
CASE(literal_is_an_lvalue, { int *p = &(int){a}; *p += 2; return *p + ++(point){b}.x; });
CASE(literal_in_a_loop, { int sum = 0; for (int k = 0; k < 3; k++) { int *p = (int[2]){k}; sum += p[1] += a + *p; } return sum; });
CASE(swap_through_a_literal, { point p = {a, b}; p = (point){p.y, p.x}; return sum_point(p); });
CASE(size_of_a_literal, { return sizeof (int[]){1, 2, a} + sizeof((char[]){"abcd"}); });
CASE(constant_table, { return bits(gains[u % COLOURS] * x * tau) + never_set[u % 3]; });
CASE(table_of_structs, { return sum_edge(&edges[u & 1]) + sizeof edges; });
CASE(table_of_strings, { return mix(names[u % 3][2], strlen(names[u % 3])); });
CASE(constant_pointers, { return to_origin->y + primes[u % 4] + starts[u % 2].next->value; });
CASE(static_local_table, { static const short steps[] = {1, -2, 4, -8}; return steps[u % 4]; });
CASE(constant_as_a_length, { const int n = 4; int v[n]; for (int k = 0; k < n; k++) v[k] = a * k; return sum_ints(v, n); });
CASE(const_without_a_value, { const int unset; struct { const int n; } s = {a}, t = s; return t.n + sizeof unset; });
CASE(unset_union_is_all_zero, { struct { int n; union { char c; uint64_t w; } v; } s = {a}; return s.n + s.v.w; });
CASE(static_infinity, { static const float limits[] = {-INFINITY, NAN, 1 / 3.0}; return bits(limits[u & 2]) + !!isnan(limits[1]); });
CASE(array_in_a_temporary, { return sum_ints((struct { int v[2]; }){{a, b}}.v, 2); });
CASE(boxed_by_a_switch, {
    point p = {a, b}, q = p, *r = &q;
    volatile char s[] = "abc";
    _Alignas(16) bool less = a < b;
    __auto_type more = a > b;
    switch (u & 1) { case 0: r->y += s[1] + sizeof s; }
    return sum_point(q) + less + sizeof more;
});
// NOLINTEND
