/* The names that a function may use without defining them. */
#include "backend_cuda/jit/c/parser.h"

static const struct {
    c_kind kind;
    const char *names;
} types[] = {
    {C_BOOL, " bool "},
    {C_SCHAR, " int8_t int_least8_t int_fast8_t "},
    {C_UCHAR, " uint8_t uint_least8_t uint_fast8_t "},
    {C_SHORT, " int16_t int_least16_t "},
    {C_USHORT, " uint16_t uint_least16_t "},
    {C_INT, " int32_t int_least32_t "},
    {C_UINT, " uint32_t uint_least32_t "},
    {C_LONG, " int64_t int_least64_t int_fast64_t intptr_t intmax_t ptrdiff_t ssize_t "},
    {C_ULONG, " uint64_t uint_least64_t uint_fast64_t uintptr_t uintmax_t size_t "},
    {sizeof(int_fast32_t) == 8 ? C_LONG : C_INT, " int_fast16_t int_fast32_t "},
    {sizeof(int_fast32_t) == 8 ? C_ULONG : C_UINT, " uint_fast16_t uint_fast32_t "},
    {WCHAR_MIN < 0 ? C_INT : C_UINT, " wchar_t "},
    {C_INT128, " __int128_t "},
    {C_UINT128, " __uint128_t "},
    {C_FLOAT, " float_t "},
    {C_DOUBLE, " double_t "},
};

/* prelude.cuh defines the struct. */
static c_record most_aligned = {.code = "max_align_t", .complete = true, .size = 32, .alignment = 16};
static const c_type max_align_type = {.kind = C_RECORD, .record = &most_aligned};
static const c_type void_type = {.kind = C_VOID}, nullptr_type = {.kind = C_POINTER, .target = &void_type};

const c_type *c_library_type(const par_token *token) {
    if (par_is(token, "max_align_t")) return &max_align_type;
    if (par_is(token, "nullptr_t")) return &nullptr_type;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (par_is_any(token, types[i].names)) return c_basic(types[i].kind);
    return NULL;
}

/* A signature is the result and then the parameters, a letter each. A '*' makes a pointer to the next, and a '.' leaves
 * the rest as they come. T is double, or float under the name with an f; for an atomic, what its suffix says. Z is the
 * complex type of T. */
typedef struct {
    const char *signature, *names;
} family;

/* NVRTC declares these itself. */
static const family real_functions[] = {
    {"TT", " acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor j0 j1 lgamma "
           "log log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc y0 y1 "},
    {"TTT", " atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder "},
    {"TTTT", " fma "},
    {"TTi", " ldexp scalbn "},
    {"TTl", " scalbln "},
    {"TiT", " jn yn "},
    {"TT*i", " frexp "},
    {"TT*T", " modf "},
    {"TTT*i", " remquo "},
    {"vT*T*T", " sincos "},
    {"iT", " ilogb "},
    {"lT", " lrint lround "},
    {"qT", " llrint llround "},
    {NULL, NULL},
};

/* These are in prelude_complex.cuh, as templates of T. */
static const family complex_functions[] = {
    {"ZZ", " cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh csqrt ctan ctanh "},
    {"TZ", " cabs carg cimag creal "},
    {"ZZZ", " cpow "},
    {NULL, NULL},
};

static const family other_functions[] = {
    {"ii", " abs "},        {"ll", " labs "},
    {"qq", " llabs "},      {"*v*v*cL", " memcpy "},
    {"*v*viL", " memset "}, {"i*c.", " printf __printf_chk "},
    {NULL, NULL},
};

/* These are in prelude_builtin.cuh. */
static const family builtin_functions[] = {
    {"i.", " isnan isinf isinf_sign isfinite isnormal signbit fpclassify isgreater isgreaterequal isless islessequal "
           "islessgreater isunordered "},
    {"d", " inf huge_val "},
    {"f", " inff huge_valf "},
    {"d*c", " nan "},
    {"f*c", " nanf "},
    {"iu", " popcount clz ctz parity ffs "},
    {"iL", " popcountl clzl ctzl parityl ffsl "},
    {"iQ", " popcountll clzll ctzll parityll ffsll "},
    {"SS", " bswap16 "},
    {"uu", " bswap32 "},
    {"LL", " bswap64 "},
    {"lll", " expect "},
    {"v", " unreachable "},
    {"i", " flt_rounds "},
    {"v*c*cu*c", " __assert_fail "},
    {"i*c*cL", " memcmp "},
    {"*v*v*cL", " memmove "},
    {"L*c", " strlen "},
    {NULL, NULL},
};

static const family own_functions[] = {{"LLL", " par_random_bits "},
                                       {"dLL", " par_random_uniform par_random_normal "},
                                       {"fLL", " par_random_uniformf "},
                                       {NULL, NULL}};
static const family atomic_functions[] = {
    {"T*TT",
     " par_atomic_add par_atomic_min par_atomic_max par_atomic_or par_atomic_and par_atomic_xor par_atomic_exchange "},
    {"T*TTT", " par_atomic_cas "},
    {NULL, NULL}};

static const c_type *read_letter(par_translation *t, const char **at, c_kind generic) {
    static const char letters[] = "vcSiulLqQfd";
    static const c_kind kinds[] = {C_VOID,  C_VOID,  C_USHORT, C_INT,   C_UINT,  C_LONG,
                                   C_ULONG, C_LLONG, C_ULLONG, C_FLOAT, C_DOUBLE};
    char letter = *(*at)++;
    if (letter == '*') return c_pointer_to(t, read_letter(t, at, generic));
    if (letter == 'T') return c_basic(generic);
    if (letter == 'Z') return c_complex_of(t, c_basic(generic));
    return c_qualify(t, c_basic(kinds[strchr(letters, letter) - letters]), letter == 'c' ? C_CONST : 0);
}

/* The type of the function that the first `length` bytes of `name` stand for, or NULL. */
static const c_type *find(par_translation *t, const family *f, const char *name, size_t length, c_kind generic) {
    const par_token token = {.name = par_intern(t, name, length)};
    while (f->names && !par_is_any(&token, f->names)) f++;
    if (!f->names) return NULL;
    const char *at = f->signature;
    const c_type *result = read_letter(t, &at, generic);
    c_field *first = NULL;
    for (c_field **link = &first; *at && *at != '.'; link = &(*link)->next) {
        *link = par_allocate(t, sizeof **link);
        (*link)->type = read_letter(t, &at, generic);
    }
    return c_function_of(t, result, first, *at == '.');
}

/* Likewise for a family whose names end in f for floats, and in l for long doubles. */
static const c_type *find_by_suffix(par_translation *t, const family *f, const char *name) {
    size_t length = strlen(name);
    const c_type *type = find(t, f, name, length, C_DOUBLE);
    if (type || !length) return type;
    if (name[length - 1] == 'l' && find(t, f, name, length - 1, C_DOUBLE)) c_refuse_long_double(t);
    return name[length - 1] == 'f' ? find(t, f, name, length - 1, C_FLOAT) : NULL;
}

static bool find_complex(par_translation *t, const char *name, c_value *function) {
    const c_type *type = find_by_suffix(t, complex_functions, name);
    if (!type) return false;
    const c_type *real = c_part_type(type->target);
    int length = (int)strlen(name) - (real->kind == C_FLOAT);
    *function = c_make(par_format(t, "builtin::%.*s<%s>", length, name, c_spell(t, real)), type);
    return t->uses_complex = true;
}

static bool find_atomic(par_translation *t, const char *name, c_value *function) {
    static const char *const suffixes[] = {"_i", "_u", "_l", "_ul", "_ll", "_ull", "_f", "_d"};
    static const c_kind kinds[] = {C_INT, C_UINT, C_LONG, C_ULONG, C_LLONG, C_ULLONG, C_FLOAT, C_DOUBLE};
    const char *suffix = strrchr(name, '_');
    for (size_t i = 0; suffix && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(suffix, suffixes[i]) != 0) continue;
        function->type = find(t, atomic_functions, name, (size_t)(suffix - name), kinds[i]);
        function->code = par_format(t, "%.*s", (int)(suffix - name), name);
    }
    return function->type != NULL;
}

bool c_library_function(par_translation *t, const par_token *token, c_value *function) {
    static const char prefix[] = "__builtin_";
    const char *name = token->name->text;
    bool builtin = strncmp(name, prefix, sizeof prefix - 1) == 0;
    if (builtin) name += sizeof prefix - 1;
    size_t length = strlen(name);

    const c_type *type = find_by_suffix(t, real_functions, name);
    if (par_is_any(token, " nexttoward nexttowardf nexttowardl nanl ")) c_refuse_long_double(t);
    if (!type) type = find(t, other_functions, name, length, C_VOID);
    if (type) return *function = c_make(par_format(t, "::%s", name), type), true;

    if (builtin || par_is_any(token, PAR_UNPREFIXED_BUILTINS)) type = find(t, builtin_functions, name, length, C_VOID);
    if (type) return *function = c_make(par_format(t, "builtin::%s", name), type), true;

    *function = c_make(name, find(t, own_functions, name, length, C_VOID));
    return function->type || find_atomic(t, name, function) || find_complex(t, name, function);
}
