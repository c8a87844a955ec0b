/* Names that C++ or CUDA claim, scopes, macros, and generic code. */
#include "corpus.h"

// clang-format off
// NOLINTBEGIN
#define SCALE 3
#define SQUARE(v) ((v) * (v))
#define LARGER(p, q) ({ __typeof__(p) p_ = (p); __auto_type q_ = (q); p_ > q_ ? p_ : q_; })
#define KIND(v) _Generic((v), bool: 1, char: 2, signed char: 3, int: 4, unsigned: 5, long: 6, float: 7, double: 8, \
                         char *: 9, const int *: 10, default: 0)

PAR_CODE(
    typedef struct { double x, y, z; } float3;
    typedef struct class { int public, private; } class;
    typedef int number;
    struct stat { int stat; };
    static const int warpSize = 7;
    static int min(int p, int q) { return p < q ? q : p; }
    static float rsqrtf(float v) { return v + 1; }
    static double norm(float3 v) { return v.x + v.y * v.z; }
    static int stat(struct stat s) { return s.stat; }
    static int template(int typename) { return typename + 1; }
    static int half_int(int v) { return v / 2; }
    static float half_float(float v) { return v / 2; }
    _Static_assert(sizeof(float3) == 24, "it is not CUDA's");
);

CASE(cxx_keywords, { int new = a, class = b, this = 3, delete = 4, operator = 5, try = 6; return new * class + this - delete + operator * try; });
CASE(newer_keywords, { int concept = a, requires = b, co_await = 1, char8_t = 2, constexpr = 3, nullptr = 4; return concept + requires * co_await + char8_t * constexpr - nullptr; });
CASE(operator_words, { int and = a, or = b, not = 1, xor = a ^ b, compl = ~a; return and + or - not + xor * compl; });
CASE(keywords_as_members, { class friend = {.private = a, .public = b}; return template(friend.private) + friend.public; });
CASE(keywords_as_labels, { if (a) goto catch; b++; catch: return b; });
CASE(cuda_variables, { int threadIdx = a, blockDim = b, gridDim = 2; return threadIdx * blockDim + gridDim + warpSize; });
CASE(cuda_types, { float3 dim3 = {x, a, 0.1}; int int2 = b, half = 2; return bits(norm(dim3)) + int2 * half; });
CASE(cuda_functions, { return min(a, b) + bits(rsqrtf(x)); });
CASE(cuda_macros, { int CUDART_VERSION = a, cudaStreamDefault = b, __CUDA_ARCH__ = 1; return CUDART_VERSION + cudaStreamDefault + __CUDA_ARCH__; });
CASE(library_names, { int par = a, std = b, array = 1, box = 2, builtin = 3, f0 = 4; return par * std + array + box * builtin + f0; });
CASE(math_names_as_variables, { double y1 = x, exp = 2, log = 3; return bits(y1 * exp + log); });
CASE(tag_and_function_share_a_name, { return stat((struct stat){a}); });
CASE(variable_hides_a_typedef, { number n = a; { int number = 3; n = (number) * n; } { long size_t = 2; n += size_t; } return (number)+n; });
CASE(local_typedef, { typedef uint8_t number, pair[2]; pair p = {a, b}; return (number)(p[0] + p[1]) + sizeof(pair); });
CASE(blocks_shadow, { int n = a; { int a = n + 1; { float a = x; n += a; } n += a; } return n + a; });
CASE(inner_prototype, { extern int half_int(int); return half_int(a); });
CASE(unusual_letters, { int größe = a, a$b = b; return größe - a$b; });
CASE(macros, { return SQUARE(a + SCALE) + __LINE__; });
CASE(statement_expressions, { int n = LARGER(a++, LARGER(b, 3)); ({ n++; (void)0; }); return mix(n, a) + bits(LARGER(x, 0.1)); });
CASE(loop_in_a_statement_expression, { return ({ int n = 0; while (1) { if (++n > a) break; } (int[]){n, b}[u & 1]; }); });
CASE(typeof_follows_c, { __typeof__(a < b) n = 7; __typeof__('a') c = 300; __typeof__(sqrt(x)) d = 0.1; __typeof__(int[2]) v; return n + c + bits(d) + sizeof v; });
CASE(generic_on_expressions, { return mix(KIND(a < b) + 10 * KIND('a') + 100 * KIND(x * 2), KIND(x * 2.0) + 10 * KIND(u + 1L) + 100 * KIND(sqrt(x))); });
CASE(generic_on_objects, { const char c = 0; int8_t s = 0; const int v[2] = {0}; bool t = 0; return mix(KIND(c) + 10 * KIND(s) + 100 * KIND("s"), KIND(v) + 100 * KIND(t) + 1000 * KIND(&a)); });
CASE(generic_on_enums, { enum { ONE } e = ONE; return KIND(e) + 10 * KIND(ONE); });
CASE(generic_picks_a_function, { return bits(_Generic(x, int: half_int, float: half_float, long double: sqrtl)(x)); });
CASE(assertions_and_attributes, { _Static_assert(SCALE == 3, "a message; with { and \""); int n __attribute__((unused)) = 0; __extension__ long long w = a; return w; });
CASE(loop_pragma, { int n = 0; _Pragma("GCC unroll 4") for (int k = 0; k < 8; k++) n += k ^ a; return n; });
// NOLINTEND
