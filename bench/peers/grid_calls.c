/* The calls for the type ELEMENT. */
#include "grid_calls.h"

#define PASTE(a, b) a##b
#define NAMED(prefix, name) PASTE(prefix, name)

PAR_CODE(typedef ELEMENT T;);

PAR_FUNCTION(T, heat, (const T *at, ptrdiff_t row, ptrdiff_t plane), { return (T)MEAN_OF_7(at[0], at[-1], at[1], at[-row], at[row], at[-plane], at[plane]);
});

PAR_FUNCTION(void, heat_at, (int64_t x, int64_t y, int64_t z, T *out, const T *in, int64_t side), {
    int64_t plane = side * side, i = (z + 1) * plane + (y + 1) * side + x + 1;
    out[i] = (T)MEAN_OF_7(in[i], in[i - 1], in[i + 1], in[i - side], in[i + side], in[i - plane], in[i + plane]);
});

PAR_FUNCTION(void, react, (T *new_u, T *new_v, const T *u, const T *v, ptrdiff_t row), {
    T mean_u = (T)MEAN_OF_5(u[0], u[-1], u[1], u[-row], u[row]), mean_v = (T)MEAN_OF_5(v[0], v[-1], v[1], v[-row], v[row]);
    T own_u = u[0], own_v = v[0];
    *new_u = (T)(mean_u + own_v);
    *new_v = (T)(mean_v - own_u);
});

static par_shape shape_of(grid_lines m) { return par_shape(m.width, m.height); }
static par_view axis_of(grid_lines m) { return m.along_y ? par_y : par_x; }

static par_status sum(const void *in, grid_lines m, void *out, par_backend backend) {
    return reduce_along_p((const T *)in, shape_of(m), axis_of(m), (T *)out, 0, par_plus, backend);
}

static par_status min_element(const void *in, grid_lines m, uint32_t *indices, par_backend backend) {
    return min_element_along_p((const T *)in, shape_of(m), axis_of(m), indices, backend);
}

static par_status scan(const void *in, grid_lines m, bool exclusive, void *out, par_backend backend) {
    if (exclusive)
        return exclusive_scan_along_p((const T *)in, shape_of(m), axis_of(m), (T *)out, 0, par_plus, backend);
    return inclusive_scan_along_p((const T *)in, shape_of(m), axis_of(m), (T *)out, par_plus, backend);
}

static par_status sort(void *keys, grid_lines m, par_backend backend) {
    return sort_along_p((T *)keys, shape_of(m), axis_of(m), backend);
}

static par_status transpose(const void *in, grid_lines m, void *out, par_backend backend) {
    return copy_p(par_strides((const T *)in, m.width, 1), par_shape(m.height, m.width), (T *)out, backend);
}

static par_status subtract_per_line(const void *in, grid_lines m, const void *values, void *out, par_backend backend) {
    par_view repeated = par_strides((const T *)values, m.along_y, !m.along_y);
    return transform_p((const T *)in, shape_of(m), repeated, (T *)out, par_minus, backend);
}

static par_status decrement(const void *in, size_t n, void *out, par_backend backend) {
    return transform_p((const T *)in, n, (T *)out, par_bind(par_minus, 1), backend);
}

static par_status decrement_box(const void *in, size_t side, void *out, par_backend backend) {
    size_t plane = side * side, corner = plane + side + 1;
    return transform_p(par_strides((const T *)in + corner, 1, side, plane), par_shape(side - 2, side - 2, side - 2),
                       par_strides((T *)out + corner, 1, side, plane), par_bind(par_minus, 1), backend);
}

static par_status heat_by_around(const void *in, size_t side, void *out, par_backend backend) {
    return transform_p(par_around((const T *)in, 1, PAR_EDGE_CLAMP), par_shape(side, side, side), (T *)out,
                       par_bind(heat, par_row, par_plane), backend);
}

static par_status heat_by_index(const void *in, size_t side, void *out, par_backend backend) {
    size_t n = side * side * side;
    return for_each_index_p(par_shape(side - 2, side - 2, side - 2),
                            par_bind(heat_at, par_table((T *)out, n), par_table((const T *)in, n), side), backend);
}

static par_status couple(const void *u, const void *v, size_t side, void *new_u, void *new_v, par_backend backend) {
    return for_each_p((T *)new_u, par_shape(side, side),
                      par_bind(react, par_each((T *)new_v), par_around((const T *)u, 1, PAR_EDGE_WRAP),
                               par_around((const T *)v, 1, PAR_EDGE_WRAP), par_row),
                      backend);
}

const grid_calls NAMED(grid_calls_, ELEMENT) = {
    sum,       min_element,   scan,           sort,          transpose, subtract_per_line,
    decrement, decrement_box, heat_by_around, heat_by_index, couple,
};
