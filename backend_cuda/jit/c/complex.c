/* Complex numbers, which become the struct of prelude_complex.cuh. Its operators take operands of one precision. */
#include "backend_cuda/jit/c/parser.h"

c_value c_make_complex(par_translation *t, c_value re, c_value im) {
    const c_type *type = c_complex_of(t, re.type);
    return c_make(par_format(t, "%s{(%s), (%s)}", c_spell(t, type), re.code, im.code), type);
}

c_value c_complex_part(c_parser *p, c_value v, bool imaginary) {
    if (c_is_complex(v.type))
        return (c_value){.code = par_format(p->t, "(%s).%s", v.code, imaginary ? "im" : "re"),
                         .type = c_qualify(p->t, c_part_type(v.type), v.type->qualifiers),
                         .packed = v.packed};
    if (!c_is_number(v.type)) c_unexpected(p);
    if (!imaginary) return v;
    v = c_settle(p, v);
    c_value zero = c_convert(p, c_integer(p->t, c_basic(C_INT), 0), v.type);
    return c_make(par_format(p->t, "((void)(%s), %s)", v.code, zero.code), v.type);
}

c_value c_convert_complex(c_parser *p, c_value v, const c_type *type) {
    const c_type *part = c_part_type(type);
    if (!c_is_number(c_part_type(v.type)) || !c_is_number(part)) c_unexpected(p);
    if (!c_is_complex(v.type)) return c_make_complex(p->t, c_convert(p, v, part), c_real(p->t, part, 0));
    if (c_is_complex(type))
        return c_make(par_format(p->t, "builtin::in_precision<%s>((%s))", c_spell(p->t, part), v.code), type);
    if (type->kind == C_BOOL) return c_make(par_format(p->t, "((bool)(%s))", v.code), type);
    return c_convert(p, c_complex_part(p, v, false), type);
}

const c_type *c_common_complex(c_parser *p, const c_type *a, const c_type *b) {
    a = c_part_type(a), b = c_part_type(b);
    return c_complex_of(p->t, a->kind > b->kind ? a : b);
}

/* As in Annex G, a real operand stays real, since an imaginary part of 0 would change the signs of zeros. The user's
 * compiler may make an exception of integers. */
static bool stays_real(const c_parser *p, const c_type *type) {
    return c_is_real(type) || (c_is_integer(type) && !(p->t->source->flags & PAR_DEFINED_ZERO_IMAG_));
}

c_value c_complex_binary(c_parser *p, const char *op, c_value a, c_value b) {
    const c_type *type = c_common_complex(p, a.type, b.type);
    bool compares = strchr("=!", *op);
    if (!compares && !strchr("+-*/", *op)) c_unexpected(p);
    a = c_convert(p, a, compares || !stays_real(p, a.type) ? type : c_part_type(type));
    b = c_convert(p, b, compares || !stays_real(p, b.type) ? type : c_part_type(type));
    return c_make(par_format(p->t, "%s %s %s", a.code, op, b.code), compares ? c_basic(C_INT) : type);
}
