#include "dispatch/temporary.h"

#include "dispatch/arguments/builtin.h"
#include "dispatch/primitive.h"
#include "dispatch/tuple.h"

static par_expr *temporary_in(par_frame *f, par_place place, par_type type, int64_t n) {
    par_expr *e = par_array(f, type, par_dense_layout(par_take(f, place, n, type.size), type), place);
    e->writable = e->temporary = true;
    return e;
}

par_expr *par_temporary(par_frame *f, par_type type, int64_t n) {
    return temporary_in(f, par_on_gpu(f) ? PAR_DEVICE : PAR_HOST, type, n);
}

par_expr *par_host_temporary(par_frame *f, par_type type, int64_t n) { return temporary_in(f, PAR_HOST, type, n); }

par_expr *par_lasting_array(par_frame *f, par_place place, par_type type, int64_t count) {
    size_t bytes = (size_t)par_min64(count, PTRDIFF_MAX / type.size) * type.size;
    par_expr *array = par_array(f, type, par_dense_layout(par_take_apart(f, place, bytes), type), place);
    array->writable = array->temporary = true;
    return array;
}

par_expr *par_temporary_beside(par_frame *f, const par_expr *e, par_type type, int64_t n) {
    return par_staged_bytes(f, e) ? par_host_temporary(f, type, n) : par_temporary(f, type, n);
}

par_expr *par_temporary_like(par_frame *f, const par_expr *out, int64_t n) {
    if (out->kind == PAR_ARRAY) return par_temporary_beside(f, out, out->type, n);
    par_expr *zip = par_clone(f, out);
    for (int k = 0; k < zip->children; k++) zip->child[k] = par_temporary_like(f, out->child[k], n);
    return zip;
}

par_expr *par_stored(par_frame *f, par_expr *e, int64_t n) {
    par_expr *copy = par_temporary(f, e->type, n);
    par_assign(f, copy, e, n);
    return copy;
}

par_expr *par_stored_beside(par_frame *f, par_expr *e, int64_t n) {
    par_expr *copy = par_temporary_beside(f, e, e->type, n);
    par_assign(f, copy, e, n);
    return copy;
}

bool par_is_ready(par_frame *f, const par_expr *e) { return par_is_dense(e) && par_reaches(par_on_gpu(f), e->place); }

par_expr *par_ready(par_frame *f, par_expr *e, int64_t n) { return par_is_ready(f, e) ? e : par_stored(f, e, n); }

int64_t par_staged_bytes(par_frame *f, const par_expr *e) {
    int64_t bytes = e->kind == PAR_ARRAY && !par_reaches(par_on_gpu(f), e->place) ? e->type.size : 0;
    for (int k = 0; k < e->children; k++) bytes += par_staged_bytes(f, e->child[k]);
    return bytes;
}

int64_t par_room_for(par_frame *f, int64_t size, int shares) {
    if (!size || !par_on_gpu(f)) return INT64_MAX;
    return par_max64((int64_t)f->call.device->capacity(&f->call) / shares / size, 1);
}

void par_add_positions(par_frame *f, par_expr *out, par_expr *start, par_expr *position, int64_t n) {
    if (par_kind_of(f, start->type) == PAR_COMPLEX) {
        par_assign(f, out, par_builtin(f, PAR_OP_PLUS_, par_cast(f, position, PAR_F64), start), n);
        return;
    }
    start = par_widen_half(f, start);
    /* Unsigned sums have the bits of signed ones, which matters only on the way to a float, from a large start. */
    bool unsigned_sum =
        start->type.id == PAR_U64 && out && par_is_float(out->type) && !par_constant_fits(start, par_number(PAR_F64));
    par_type_id type = par_is_float(start->type) ? PAR_F64 : unsigned_sum ? PAR_U64 : PAR_I64;
    start = par_convert(f, start, par_number(type), "the start");
    par_assign(f, out, par_arithmetic(f, PAR_OP_PLUS_, par_cast(f, position, type), start), n);
}

par_expr *par_as_words(par_frame *f, const par_expr *array) {
    unsigned size = array->type.size;
    return array->kind == PAR_ARRAY && (size == 4 || size == 8) ? par_retyped(f, array, par_word_of(size)) : NULL;
}
