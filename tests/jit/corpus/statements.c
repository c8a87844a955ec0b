/* Control flow, functions and pointers. */
#include "corpus.h"

// clang-format off
// NOLINTBEGIN
PAR_CODE(
    static bool is_even(unsigned n);
    static bool is_odd(unsigned n) { return n && is_even(n - 1); }
    static int gcd(int p, int q) { return q ? gcd(q, p % q) : p; }
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    static int add(int p, int q) { return p + q; }
    static int subtract(int p, int q) { return p - q; }
    typedef int operation(int, int);
    static operation *const operations[] = {add, &subtract, gcd};
    static int (*choose(int n))(int, int) { return n > 0 ? add : subtract; }
    static int apply(int f(int, int), int n) { return f(n, 3); }
    static inline void swap(void *restrict p, void *restrict q) { int *l = p, *r = q, t = *l; *l = *r; *r = t; }
    static int trace(int m[static 2][2]) { return m[0][0] + m[1][1]; }
    static float total(size_t n, const float v[n]) { float s = 0; while (n) s += v[--n]; return s; }
    static int store(int *p, int n) { if (n < 0) return -1; *p = n; }
    static __attribute__((noinline, const)) int seven() { return 7; }
    static uint8_t low_byte(int n) { return n; }
);
PAR_CODE(static bool is_even(unsigned n) { return !n || is_odd(n - 1); });

CASE(goto_past_a_declaration, { if (a < 0) goto done; int twice = 2 * a; a = twice; done: return a; });
CASE(goto_past_an_array, { if (a < 0) goto done; int v[3] = {a, b}; a = v[u % 3]; done: return a; });
CASE(goto_backwards, { int n = 0; again: n += a; if (++b < 20) goto again; return n; });
CASE(goto_out_of_loops, { int i, j; for (i = 1; i < 9; i++) for (j = 1; j < 9; j++) if (i * j > a) goto out; out: return mix(i, j); });
CASE(goto_into_a_block, { int n = 0; if (a > 0) goto inside; while (n < 5) { n += 2; inside: n++; } return n; });
CASE(label_as_a_body, { if (a > 50) goto b; if (a > 0) b: a++; return a; });
CASE(switch_falls_through, { int n = 0; switch (u % 5) { case 0: n++; case 1: n += 2; break; default: n = 9; __attribute__((fallthrough)); case 4: n *= 3; } return n; });
CASE(switch_past_a_declaration, { switch (u % 2) { case 0:; int n = a; return n; case 1: n = b; return n; } return 0; });
CASE(switch_converts_its_cases, { switch (u) { case -1: return 1; case 'a' + 158: return 2; } switch ((char)a) { case -1: return 3; } return 4; });
CASE(case_ranges, { switch (a) { case -9 ... -1: return 1; case '0' ... '9': return 2; default: return 3; } });
CASE(duffs_device, { int n = u % 9 + 1, k = (n + 3) / 4, s = 0; switch (n % 4) { case 0: do { s += a; case 3: s ^= b; case 2: s++; case 1: s *= 3; } while (--k); } return s; });
CASE(break_and_continue, { int n = 0; for (int k = 0;; k++) { if (k % 3) continue; if (k > a) break; n += k; } return n; });
CASE(do_while, { int n = 0; do n++; while (u /= 10); do { continue; } while (0); return n; });
CASE(for_with_two_variables, { int n = 0; for (int i = a, *p = &i, j = b; *p < j; i++, j--) n++; return n; });
CASE(for_body_shadows, { int n = 0; for (int k = 0; k < 3; k++) { int k = a; n += k; } return n; });
CASE(dangling_else, { if (a > 0) if (b > 0) return 1; else return 2; else if (b) return 3; else; return 4; });
CASE(short_circuits, { int n = 0; (a > 0 && ++n) || (n += 10, b > 0) || (n += 100); a ? (void)n++ : (void)0; return n; });
CASE(recursion, { return mix(gcd(abs(a), abs(b)), fibonacci(u % 8)); });
CASE(mutual_recursion, { return is_even(u % 8); });
CASE(table_of_functions, { return operations[u % 3](abs(a), abs(b)); });
CASE(function_pointers, { operation *f = choose(a); return f(a, b) + apply(subtract, a) + (f == add) + (**f)(1, 2); });
CASE(void_pointers_convert, { swap(&a, &b); void *p = &u; const uint8_t *c = p; return mix(a, b) + c[1] + (p == &u); });
CASE(void_pointers_move, { void *p = &u; return *(uint8_t *)(p + 2) + (p + 3 - p); });
CASE(array_parameters, { int m[2][2] = {{a}, {0, b}}; return trace(m) + bits(total(2, (float[]){x, 1})); });
CASE(pointer_arithmetic, { int v[] = {a, b, 3, 4}, *p = v + 3, *q = &v[u % 4]; return mix(p - q, p[-2] + 1[v]) + (q < p) + *--p; });
CASE(pointer_to_an_array, { int m[2][3] = {1, 2, 3, a, b, 6}, (*row)[3] = m; row++; return (*row)[u % 3] + sizeof *row; });
CASE(null_pointers, { int *p = a > 0 ? &b : NULL, *q = 0; bool set = p; return set + (p != q) + (p ? *p : 0) + sizeof *(a ? NULL : &x); });
CASE(const_is_cast_away, { int n = a; const int *p = &n; *(int *)p += 1; char *s = "abc"; return n + s[u % 4]; });
CASE(result_ignored, { int n = 0; store(&n, a); return n + seven(); });
CASE(arguments_and_results_convert, { return mix(add(x, 2.9), low_byte(a)); });
CASE(string_escapes, { return "a\tb\x41\101\\\"?" "\u00e9é"[u % 13] + sizeof "a\0b" + sizeof u8"é"; });
CASE(string_h, { char s[8] = "abcdefg"; memmove(s + 1, s, u % 7); return mix(s[3], strlen(s)) + (memcmp(s, "aab", 3) > 0); });
CASE(own_name, { return sizeof __func__ + __func__[u % 8]; });
CASE(insertion_sort, {
    int v[] = {a, b, x, u % 100, 0};
    for (register int i = 1; i < 5; i++)
        for (auto int j = i; j && v[j - 1] > v[j]; j--) swap(&v[j - 1], &v[j]);
    return mix(mix(v[0], v[1]), v[3]);
});
// NOLINTEND
