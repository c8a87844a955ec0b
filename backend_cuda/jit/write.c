#include "backend_cuda/jit/write.h"

#include "backend_cuda/jit/tokens.h"

#include <fenv.h>
#include <stdlib.h>

/* Whether the declarations have a word that starts with `prefix`, if that is not NULL, or that is one of `words`. */
static bool mentions(const par_declaration *declarations, const char *prefix, const char *words) {
    for (const par_declaration *d = declarations; d; d = d->next)
        for (const par_token *at = d->first; at < d->end; at++)
            if (at->kind == TOKEN_WORD &&
                ((prefix && strncmp(at->name->text, prefix, strlen(prefix)) == 0) || par_is_any(at, words)))
                return true;
    return false;
}

static const char standard_operators[] =
    " plus minus multiplies divides modulus negate bit_and bit_or bit_xor bit_not logical_and logical_or logical_not "
    "equal_to not_equal_to less greater less_equal greater_equal identity ";

/* NVRTC reads only the parts of the prelude that the function may need, since each costs it time. */
static void open_namespace(par_translation *t, const par_declaration *declarations, int index, par_text *out) {
    const bool cxx = t->function->source.flags & PAR_DEFINED_IN_CXX_;
    const bool arrays = cxx && mentions(declarations, NULL, " array pair make_pair ");
    par_append(t, out, "#include \"prelude.cuh\"\n");
    if (cxx || mentions(declarations, "__builtin_", PAR_UNPREFIXED_BUILTINS))
        par_append(t, out, "#include \"prelude_builtin.cuh\"\n");
    if (mentions(declarations, "par_atomic_", " ")) par_append(t, out, "#include \"prelude_atomic.cuh\"\n");
    if (mentions(declarations, "par_random_", " ")) par_append(t, out, "#include \"prelude_random.cuh\"\n");
    if (t->uses_complex) par_append(t, out, "#include \"prelude_complex.cuh\"\n");
    if (t->uses_half) par_append(t, out, "#include \"prelude_half.cuh\"\n");
    if (cxx && t->uses_half) par_append(t, out, "#include \"prelude_cxx_half.cuh\"\n");
    if (cxx) par_append(t, out, "#include \"prelude_cxx_call.cuh\"\n");
    if (arrays) par_append(t, out, "#include \"prelude_cxx_bindings.cuh\"\n");

    par_append(t, out, "namespace par_user::unit%d {\n", index);
    if (cxx) par_append(t, out, "#include \"prelude_cxx.cuh\"\n");
    if (arrays) par_append(t, out, "#include \"prelude_cxx_array.cuh\"\n");
    if (cxx && t->uses_complex) par_append(t, out, "#include \"prelude_cxx_complex.cuh\"\n");
    if (cxx && mentions(declarations, NULL, standard_operators))
        par_append(t, out, "#include \"prelude_cxx_functional.cuh\"\n");
    if (cxx && mentions(declarations, NULL, " numeric_limits "))
        par_append(t, out, "#include \"prelude_cxx_limits.cuh\"\n");
}

/* Position 0 is the result. */
static void write_layout_check(par_translation *t, int index, unsigned position, par_type_code code, par_text *out) {
    if ((code & PAR_CLASS_MASK_) == PAR_CLASS_VOID_) return;
    unsigned size = (unsigned)(code >> 32), alignment = (uint32_t)code >> 12;
    par_append(
        t, out,
        "%sstatic_assert(par_user::laid_out<%u>(par::f%d(), %u, %u), \"%s has size %u and alignment %u on the CPU, "
        "but another layout on the GPU; define its type in PAR_CODE, without #pragma pack or compiler options "
        "that change layouts\");\n",
        par_line_directive(t, &t->function->source), position, index, size, alignment,
        position ? par_format(t, "parameter %u", position) : "the result", size, alignment);
}

static bool has_embedded_text(const par_declaration *d) {
    while (d && !(d->source->flags & PAR_DEFINED_EMBEDDED_)) d = d->next;
    return d != NULL;
}

static void write_function(par_translation *t, int index, par_text *text) {
    const par_definition *function = t->function;
    const bool cxx = function->source.flags & PAR_DEFINED_IN_CXX_;
    const par_declaration *declarations = par_reach(t);
    par_text out = {0}, code = {0};
    if (has_embedded_text(declarations)) par_check_fingerprints(t);
    const char *name = (cxx ? par_write_cxx : par_write_c)(t, declarations, &code);
    open_namespace(t, declarations, index, &out);
    const char *address = par_format(t, "&par_user::unit%d::%s", index, name);
    if (cxx) address = par_format(t, "par_user::for_kernels<%s>(%s)", address, address);
    par_append(t, &out, "%s}\nnamespace par { constexpr auto f%d() { return %s; } }\n", par_contents(&code), index,
               address);
    for (unsigned k = 0; k <= function->arity; k++)
        write_layout_check(t, index, k, k ? function->parameters[k - 1] : function->result, &out);
    par_text_add(text, out.data, out.length);
}

par_status par_write_function(const par_definition *function, int index, par_text *out, par_refusal *refusal) {
    jmp_buf way_out;
    fenv_t callers;
    par_translation *const t = calloc(1, sizeof *t);
    if (!t) return PAR_ERROR_MEMORY;
    t->function = function;
    t->source = &function->source;
    t->way_out = &way_out;
    /* Constants are folded as a compiler would, whatever rounding and traps the caller has set. */
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    if (setjmp(way_out) == 0) {
        write_function(t, index, out);
        t->status = out->failed ? PAR_ERROR_MEMORY : PAR_OK;
    }
    fesetenv(&callers);
    par_status status = t->status;
    *refusal = t->refusal;
    refusal->undefined = NULL;
    par_arena_free(&t->arena);
    free(t);
    return status;
}
