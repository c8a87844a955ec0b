/* Definitions made in C++ keep their text, but for the few things that NVRTC spells or means differently. */
#include "backend_cuda/jit/c/parser.h"
#include "backend_cuda/jit/object.h"
#include "backend_cuda/jit/scope.h"
#include "core/registry.h"

#include <strings.h>

/* Whether the declaration at `at` makes an object that is not const. In a block, parentheses initialise. */
static bool declares_variable(const par_token *at, bool in_block) {
    bool is_const = false;
    if (par_is_any(at, " typedef using template static_assert ; } ")) return false;
    if (par_is_any(at, " struct class union enum ") &&
        (par_is_any(at + 1, " { : class struct alignas __attribute__ ") || par_is_any(at + 2, " { : ; final ")))
        return false;
    for (; at->kind != TOKEN_END && !par_is_any(at, " = ; { "); at++) {
        if (par_is_any(at, " constexpr operator namespace ") || (at->kind == TOKEN_STRING && par_is(at + 1, "{")))
            return false;
        if (par_is(at, "(") && !par_is(at + 1, "*")) return !is_const && (in_block || at[1].kind == TOKEN_NUMBER);
        if (par_is_any(at, " const * ")) is_const = par_is(at, "const");
        if (par_is(at, ")") || (at->kind == TOKEN_WORD && par_is(at + 1, "[") && !par_is(at + 2, "["))) break;
    }
    return !is_const;
}

/* NVRTC lays out a packed struct's bit-fields in its own way, and initialises its arrays with misaligned stores. */
static void check_packed(par_translation *t, const par_declaration *d) {
    for (const par_token *at = d->first + 2; at < d->end; at++) {
        bool bit_field = par_is(at, ":") && at[1].kind == TOKEN_NUMBER;
        if (bit_field || (par_is(at, "[") && at[-1].kind == TOKEN_WORD && !par_is_any(at - 2, " char int8_t uint8_t ")))
            par_refuse(t,
                       "the GPU cannot have a packed C++ struct with bit-fields or arrays of wide numbers; use single "
                       "members, or define it in a C file");
    }
}

static void check(par_translation *t, const par_declaration *d, const par_token *at) {
    if (par_is(at, "double") && (par_is(at + 1, "long") || (at > d->first && par_is(at - 1, "long"))))
        c_refuse_long_double(t);
    bool inner = at > d->first && par_is_any(at, " static thread_local ") && par_is_any(at - 1, " { ; } : ");
    if ((inner || at == d->first) && declares_variable(at, inner && d->source == &t->function->source))
        par_refuse(t,
                   "a static variable is not const, so the GPU would get a copy of its own; make it const, or pass it "
                   "with par_bind or par_table");
    bool in_std = at - d->first >= 2 && par_is(at - 1, "::") && par_is(at - 2, "std");
    if (in_std || strncmp(at->name->text, "__", 2) == 0) par_check_atomics(t, at->name);
    if (par_is_any(at, " _Complex __complex__ __real__ __imag__ "))
        par_refuse(t, "the GPU has no %s in C++; use std::complex", at->name->text);
    if (par_is_any(at, " struct class union ")) par_check_packing(t);
    if (at > d->first && par_is_any(at, " packed __packed__ ") && par_is_any(at - 1, " ( , :: ") &&
        par_is_any(at + 1, " ) , ] ") && par_is_any(d->first, " struct class union typedef "))
        check_packed(t, d);
}

/* The literals of <complex>: `digits` and then i, if or il. */
static const char *spell_imaginary(par_translation *t, const char *digits, const char *suffix) {
    if (strchr(suffix, 'l')) c_refuse_long_double(t);
    t->uses_complex = true;
    return par_format(t, "file::std::complex<%s>(0, %.*s)", suffix[1] ? "float" : "double", (int)(suffix - digits),
                      digits);
}

/* <float.h> writes a double's limits as long doubles, inside a cast. */
static const char *spell_number(par_translation *t, const par_declaration *d, const par_token *at) {
    const char *text = at->name->text;
    const char *unit = strchr(text, '_') ? NULL : strchr(text, 'i');
    if (unit) return spell_imaginary(t, text, unit);
    bool real = strpbrk(text, (text[1] | 32) == 'x' ? "pP" : ".eE");
    if (real && strcasecmp(text + strlen(text) - strnlen(text, 3), "f16") == 0)
        return par_format(t, "builtin::float16(%s)", c_number(t, text).code);
    if (!real || (text[strlen(text) - 1] | 32) != 'l') return text;
    if (at - d->first < 2 || !par_is(at - 2, "double") || !par_is(at + 1, ")")) c_refuse_long_double(t);
    return c_real(t, c_basic(C_DOUBLE), c_number(t, text).real).code;
}

/* Whether this :: starts a name. It must then mean the namespace `file`, since the global one has NVRTC's names. */
static bool is_global_scope(par_translation *t, const par_declaration *d, const par_token *at) {
    static const char keywords[] =
        " return else do case const constexpr static inline using typedef sizeof not and or ";
    c_value function;
    if (!par_is(at, "::")) return false;
    if (at == d->first || par_is_any(at - 1, keywords)) return true;
    if (par_is_any(at - 1, " > >> ")) return at->spaced || c_library_function(t, at + 1, &function);
    return at[-1].kind != TOKEN_WORD;
}

static const char *spell(par_translation *t, const par_declaration *d, const par_token *at) {
    c_value function;
    if (at->kind == TOKEN_NUMBER) return spell_number(t, d, at);
    if (is_global_scope(t, d, at)) return " file::";
    if (par_is(at, "__builtin_offsetof")) return "PAR_OFFSETOF";
    if (par_is(at, "_Float16")) return t->uses_half = true, "builtin::float16";
    if (par_is(at, "__null")) return "nullptr";
    if (par_is(at, "__extension__")) return "";
    /* A kernel instantiated with a static function would be static too, and the driver could not find it. */
    if (d->source == &t->function->source && at == d->first && par_is(at, "static")) return "inline";
    /* So would one with a class from an anonymous namespace. */
    if (at == d->first && par_is(at, "namespace") && par_is(at + 1, "{")) return "inline namespace par_anonymous_";
    if (strncmp(at->name->text, "__builtin_", 10) == 0 && c_library_function(t, at, &function)) return function.code;
    return at->name->text;
}

const char *par_write_cxx(par_translation *t, const par_declaration *declarations, par_text *out) {
    bool uses_char = false;
    par_append(t, out, "namespace file {\n");
    for (const par_declaration *d = declarations; d; d = d->next) {
        t->source = d->source;
        par_append(t, out, "%s", par_line_directive(t, d->source));
        for (const par_token *at = d->first; at < d->end; at++) {
            check(t, d, at);
            t->uses_complex |= par_is_any(at, " complex polar complex_literals ");
            uses_char |= par_is(at, "char") || at->kind == TOKEN_CHARACTER;
            par_append(t, out, "%s%s", at->spaced ? " " : "", spell(t, d, at));
        }
        par_append(t, out, "\n");
    }
    if (uses_char)
        par_append(t, out,
                   "%sstatic_assert((char(-1) > 0) == %d, \"plain char has the other sign on the GPU; use int8_t or "
                   "uint8_t\");\n",
                   par_line_directive(t, &t->function->source), !c_is_signed(c_plain_char(t)));
    par_append(t, out, "}\n");
    if (par_object_of(t->function)) return par_format(t, "file::%s", par_object_function(t->function));
    return par_format(t, "file::%s%s", par_scope_of(t, &t->function->source), t->function->name);
}
