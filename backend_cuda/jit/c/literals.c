/* Numbers, characters and strings. They are read here and written exactly, whatever the locale. */
#include "backend_cuda/jit/c/parser.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

c_value c_integer(par_translation *t, const c_type *type, uint64_t integer) {
    size_t bits = 8 * c_size(t, type), spare = bits < 64 ? 64 - bits : 0;
    integer = c_is_signed(type) ? (uint64_t)((int64_t)(integer << spare) >> spare) : integer << spare >> spare;
    type = c_requalify(t, type, 0);
    bool small = integer + INT32_MAX <= 2 * (uint64_t)INT32_MAX && (c_is_signed(type) || integer <= INT32_MAX);
    const char *digits = small ? par_format(t, "%d", (int)integer) : par_format(t, "%#lxUL", integer);
    bool bare = type->kind == C_INT && integer <= INT32_MAX;
    return (c_value){.code = bare ? digits : par_format(t, "((%s)%s)", c_spell(t, type), digits),
                     .type = type,
                     .bits = 0,
                     .constant = true,
                     .integer = integer};
}

static const char *spell_magnitude(par_translation *t, double x, const char *suffix) {
    int exponent;
    if (isnan(x)) return par_format(t, "nan%s()", suffix);
    if (isinf(x)) return par_format(t, "infinity%s()", suffix);
    uint64_t digits = (uint64_t)ldexp(frexp(fabs(x), &exponent), 53);
    for (exponent -= 53; digits && digits % 2 == 0; digits /= 2) exponent++;
    return par_format(t, "0x%lxp%d%s", digits, digits ? exponent : 0, suffix);
}

/* A half has 11 binary digits, the last of which is worth 2^-24 or more. */
static long double nearest_half(long double x) {
    int exponent;
    if (!isfinite(x)) return x;
    frexpl(x, &exponent);
    int last_digit = exponent - 11 < -24 ? -24 : exponent - 11;
    x = ldexpl(rintl(ldexpl(x, -last_digit)), last_digit);
    return fabsl(x) < 0x1p16L ? x : x * INFINITY;
}

c_value c_real(par_translation *t, const c_type *type, long double real) {
    if (type->kind == C_HALF) real = nearest_half(real);
    if (type->kind == C_FLOAT) real = (float)real;
    if (type->kind == C_DOUBLE) real = (double)real;
    const char *code = spell_magnitude(t, (double)real, type->kind == C_FLOAT ? "f" : "");
    if (signbit(real) && !isnan(real)) code = par_format(t, "(-%s)", code);
    if (type->kind == C_HALF) code = par_format(t, "builtin::to_half(%s)", code), t->uses_half = true;
    return (c_value){.code = code, .type = type, .constant = true, .real = real};
}

static _Noreturn void refuse_number(par_translation *t, const char *text) {
    par_refuse(t, "the GPU has no type for the number %.40s; use an integer, a float or a double", text);
}

static long double read_magnitude(par_translation *t, const char *text, c_kind kind, char **end) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) par_give_up(t, PAR_ERROR_MEMORY);
    long double real = kind == C_FLOAT    ? strtof_l(text, end, plain)
                       : kind == C_DOUBLE ? strtod_l(text, end, plain)
                                          : strtold_l(text, end, plain);
    freelocale(plain);
    return real;
}

/* An i or a j, before or after the suffix, makes the number imaginary. */
static c_value read_real(par_translation *t, const char *text) {
    char *end;
    read_magnitude(t, text, C_DOUBLE, &end);
    const char *unit = strpbrk(end, "iIjJ");
    const char *rest = unit ? par_format(t, "%.*s%s", (int)(unit - end), end, unit + 1) : end;
    const par_token suffix = {.name = par_intern(t, rest, strlen(rest))};
    c_kind kind = par_is_any(&suffix, " f F ")       ? C_FLOAT
                  : par_is_any(&suffix, " l L ")     ? C_LONG_DOUBLE
                  : par_is_any(&suffix, " f16 F16 ") ? C_HALF
                                                     : C_DOUBLE;
    if (*rest && kind == C_DOUBLE) refuse_number(t, text);
    c_value v = c_real(t, c_basic(kind), read_magnitude(t, text, kind, &end));
    return unit ? c_make_complex(t, c_real(t, v.type, 0), v) : v;
}

/* Reads at most `most` digits. */
static uint64_t read_digits(const char **at, unsigned base, int most) {
    uint64_t value = 0;
    for (; most--; ++*at) {
        unsigned c = (unsigned char)**at, digit = c - '0' < 10         ? c - '0'
                                                  : (c | 32) - 'a' < 6 ? (c | 32) - 'a' + 10
                                                                       : 16;
        if (digit >= base) break;
        value = value * base + digit;
    }
    return value;
}

static const char *without_separators(par_translation *t, const char *text) {
    char *plain = par_allocate(t, strlen(text) + 1), *end = plain;
    for (; *text; text++)
        if (*text != '\'') *end++ = *text;
    return plain;
}

c_value c_number(par_translation *t, const char *text) {
    if (strchr(text, '\'')) text = without_separators(t, text);
    unsigned base = text[0] != '0' ? 10 : (text[1] | 32) == 'x' ? 16 : (text[1] | 32) == 'b' ? 2 : 8;
    if (strpbrk(text, base == 16 ? ".pP" : ".eE")) return read_real(t, text);
    const char *at = base == 16 || base == 2 ? text + 2 : text;
    uint64_t value = read_digits(&at, base, INT32_MAX);
    bool is_unsigned = strpbrk(at, "uU");
    size_t longs = strlen(at) - is_unsigned;
    if (at[strspn(at, "uUlL")] || longs > 2) refuse_number(t, text);
    c_kind kind = longs == 2 ? C_LLONG : longs ? C_LONG : C_INT;
    if (kind == C_INT && value > (is_unsigned || base != 10 ? UINT32_MAX : INT32_MAX)) kind = C_LONG;
    if (base == 10 && !is_unsigned && value > INT64_MAX) refuse_number(t, text);
    if (is_unsigned || value > (kind == C_INT ? INT32_MAX : INT64_MAX)) kind++;
    return c_integer(t, c_basic(kind), value);
}

static void add_byte(c_parser *p, par_text *bytes, uint64_t byte) { par_append(p->t, bytes, "%c", (int)(byte & 255)); }

static void add_utf8(c_parser *p, par_text *bytes, uint64_t code_point) {
    int more = (code_point > 0x7f) + (code_point > 0x7ff) + (code_point > 0xffff);
    add_byte(p, bytes, (more ? 0xff80U >> more : 0) | code_point >> 6 * more);
    while (more--) add_byte(p, bytes, 0x80 | (code_point >> 6 * more & 0x3f));
}

/* `at` is past the backslash. */
static const char *add_escape(c_parser *p, par_text *bytes, const char *at) {
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    if (*at >= '0' && *at <= '7') return add_byte(p, bytes, read_digits(&at, 8, 3)), at;
    char c = *at++;
    const char *letter = strchr(letters, c);
    if (c == 'x')
        add_byte(p, bytes, read_digits(&at, 16, INT32_MAX));
    else if (c == 'u' || c == 'U')
        add_utf8(p, bytes, read_digits(&at, 16, c == 'u' ? 4 : 8));
    else
        add_byte(p, bytes, (uint8_t)(letter ? meanings[letter - letters] : c));
    return at;
}

static void read_quoted(c_parser *p, par_text *bytes) {
    const char *at = p->at->name->text;
    if (strncmp(at, "u8", 2) == 0) at += 2;
    const char quote = *at++;
    if (quote != '"' && quote != '\'') par_refuse(p->t, "the GPU has no wide characters; use plain ones, or numbers");
    while (*at != quote) {
        if (!at[0] || !at[1]) c_unexpected(p);
        if (*at == '\\')
            at = add_escape(p, bytes, at + 1);
        else
            add_byte(p, bytes, (uint8_t)*at++);
    }
    p->at++;
}

c_value c_read_character(c_parser *p) {
    par_text bytes = {0};
    uint64_t value = 0;
    bool is_utf8 = p->at->name->text[0] == 'u';
    read_quoted(p, &bytes);
    for (size_t i = 0; i < bytes.length; i++) value = value << 8 | (uint8_t)bytes.data[i];
    if (is_utf8) return c_integer(p->t, c_basic(C_UCHAR), value);
    if (bytes.length == 1) value = c_integer(p->t, c_plain_char(p->t), value).integer;
    return c_integer(p->t, c_basic(C_INT), value);
}

c_value c_read_string(c_parser *p) {
    par_text *bytes = par_allocate(p->t, sizeof *bytes);
    while (p->at->kind == TOKEN_STRING) read_quoted(p, bytes);
    return c_string(p, bytes);
}

c_value c_string(c_parser *p, const par_text *bytes) {
    par_text initializer = {0};
    par_append(p->t, &initializer, "\"");
    for (size_t i = 0; i < bytes->length; i++) par_append(p->t, &initializer, "\\%03o", (uint8_t)bytes->data[i]);
    par_append(p->t, &initializer, "\"");
    c_symbol *array = c_declare(p, C_OBJECT, NULL, c_array_of(p->t, c_plain_char(p->t), (int64_t)bytes->length + 1));
    c_define_static(p, array, 0, initializer.data);
    c_use(p, array);
    array->value.string = bytes;
    return array->value;
}
