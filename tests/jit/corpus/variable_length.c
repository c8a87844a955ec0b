/* Pointers to variable-length arrays, and assert. */
#include "corpus.h"

#include <assert.h>

// clang-format off
// NOLINTBEGIN
PAR_CODE(
    static const int primes[24] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89};
    static int width(uint32_t u) { return 2 + u % 3; }
    static int corner(int, int, const int [*][*]);
    static int diagonal(int n, const int m[n][n]) { int s = 0; for (int k = 0; k < n; k++) s += m[k][k]; return s; }
    static int corner(int h, int w, const int m[static h][w]) { w = 0; return m[h - 1][1] + sizeof *m; }
    static void multiply(int h, int w, float (*restrict out)[w], const int in[][w + 1], float s) {
        for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) out[y][x] = in[y][x + 1] * s;
    }
    static int in_volume(int h, int w, const int v[][h][w], int z) { return v[z][h - 1][w - 1] + sizeof v[0] + sizeof v[0][0]; }
    static int depth_sum(int n, const int (*m)[n]) { return n == 1 ? **m : depth_sum(n - 1, (const void *)m) + m[1][0]; }
    static int through(int f(int n, const int m[n][n]), int n) { return f(n, (const void *)primes); }
    typedef struct { short x, y; } cell;
    static int checked(int n) { assert(n >= -100 && "in range"); return n; }
);

CASE(vla_index, { int n = width(u); const int (*m)[n] = (const void *)primes; return mix(m[a & 3][1], 1[2[m]]) + (*m)[1] + **(m + 1); });
CASE(vla_cast, { int n = width(u); return ((const int (*)[n])primes)[2][1] + (*((const int (*)[n + 1])primes + 1))[0]; });
CASE(vla_length_is_kept, { int n = width(u); const int (*m)[n++] = (const void *)primes; n *= 2; return mix(m[1][0], n) + sizeof *m; });
CASE(vla_steps, { int n = width(u); const int (*m)[n] = (const void *)primes, (*k)[n] = m; int s = (*k++)[1]; s += (*++k)[0]; k += 3u; k -= 1; s += **k--; s += **--k; return mix(s, k - m) + (m - k) + (k > m) + **(k - 1u) + **(1 + k); });
CASE(vla_sizes, { int n = width(u), k = 0; const int (*m)[2][n] = (const void *)primes; size_t s = sizeof *m++ + sizeof m + sizeof(short[n][++k]) + sizeof(char (*)[n]); return mix(s, k) + ***m + sizeof **m / sizeof ***m + _Alignof(double[n]); });
CASE(vla_typedef, { int n = width(u); typedef const int row[n]; typedef row plane[2]; n = 0; row *r = (row *)primes; plane *p = (plane *)r; return mix(r[3][1], p[1][1][0]) + sizeof(plane); });
CASE(vla_typeof, { int n = width(u); __auto_type m = (const int (*)[n])primes; __typeof__(m) k = m + 1; __typeof__(*m) *j = k; __typeof__((const int (*)[n + 1])0) wide = (const void *)m; __typeof__(int[n]) *own = 0; return k[1][1] + j[0][0] + wide[2][0] + sizeof *own; });
CASE(vla_fixed_elements, { int n = width(u); cell store[24] = {0}; cell (*g)[n][2] = (void *)store; g[1][1][1].y = a; g[2][0]->x = b; return mix(store[2 * n + 3].y, store[4 * n].x) + sizeof **g; });
CASE(vla_parameters, { int n = width(u); return mix(diagonal(n, (const void *)primes), corner(3, n, (const void *)primes)) + through(diagonal, n); });
CASE(vla_written, { int n = width(u); float out[12]; multiply(3, n, (void *)out, (const void *)primes, x); return bits(out[3 * n - 1]) + bits(out[n]); });
CASE(vla_volume, { return in_volume(2, width(u), (const void *)primes, a & 1); });
CASE(vla_from_fixed, { const int m[2][2] = {{a, 1}, {2, b}}; int n = 2; const int (*p)[n] = m, (*q)[2] = p; return diagonal(2, m) + q[1][0] + (&p[1] == m + 1) + (a > 0 ? p : p + 1)[0][1]; });
CASE(vla_recursion, { return depth_sum(width(u), (const void *)primes); });
CASE(vla_in_a_loop, { int s = 0; for (int n = 1; n <= width(u); n++) { const int (*m)[n] = (const void *)primes; switch (n) { case 2: continue; } s += m[2][0]; } return s; });
CASE(assertions, { assert(b <= 100); return checked(a) + (assert(x == x), 1); });
// NOLINTEND
