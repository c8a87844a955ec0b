/* The differential test's cases, on ranks. The trials stay as they are: every rank draws the same whole arrays, and
 * this file stands between a trial's call and the library. It spoils all of each array but this rank's part, makes the
 * call on that part, and then puts all ranks' parts together for the trial to check. */
#include "mpi/group.h"
#include "trials/trial.h"

#include <dlfcn.h>

enum { MOST_VIEWS = 8, SPOILT = 0x01, NONE = -1, QUICK_ROUNDS = 6 };

/* Which arguments of a call are arrays that every rank has all of, and which gets what a selection keeps. */
typedef struct {
    unsigned whole;
    int selected;
} roles;

typedef struct {
    par_shape shape;
    size_t n, slab;
    division slabs;
    par_view views[MOST_VIEWS];
    size_t view_count;
} split_call;

static size_t size_in(par_view v) { return v.type_ >> 32; }

static par_view dense_like(par_view v, void *data) { return par_make_view_(PAR_VIEW_STRIDE_, v.type_, data, 1, 0); }

static char *download(const split_call *c, par_view v) {
    char *elements = SCRATCH(char, c->n *size_in(v));
    OK(copy_p(v, c->shape, dense_like(v, elements), target.backend));
    return elements;
}

static void upload(par_view v, par_shape shape, char *elements) {
    OK(copy_p(dense_like(v, elements), shape, v, target.backend));
}

static bool is_own(const split_call *c, size_t i) { return i / c->slab - c->slabs.first < c->slabs.count; }

static par_view own_part(split_call *c, par_view v) {
    v.type_ &= ~PAR_CONST_;
    bool seen = false;
    for (size_t k = 0; k < c->view_count; k++) seen |= c->views[k].data_ == v.data_;
    if (!seen) {
        CHECK(c->view_count < MOST_VIEWS);
        char *elements = download(c, c->views[c->view_count++] = v);
        for (size_t i = 0; i < c->n; i++)
            if (!is_own(c, i)) memset(elements + i * size_in(v), SPOILT, size_in(v));
        upload(v, c->shape, elements);
    }
    int64_t stride = par_view_kind_(&v) == PAR_VIEW_STRIDE_ ? v.a_ * (int64_t)c->slab
                                                            : par_stride_along_(&v, (int)c->shape.axes_ - 1);
    v.data_ = c->slabs.count ? (const char *)v.data_ + stride * (int64_t)(c->slabs.first * size_in(v)) : NULL;
    return v;
}

/* The argument, with this rank's part in place of each array in it. */
static par_arg for_own_part(split_call *c, par_arg arg) {
    const par_view *view = arg.value;
    const par_functor *functor = arg.value;
    const par_arg_list *list = arg.value;
    switch (arg.type & (PAR_CLASS_MASK_ | PAR_POINTER_)) {
    case PAR_CLASS_FUNCTOR_: return functor->kept_ ? for_own_part(c, *functor->kept_) : arg;
    case PAR_CLASS_VIEW_:
        if (view->kind_ == PAR_VIEW_KEPT_) return for_own_part(c, *(const par_arg *)view->data_);
        if (par_view_kind_(view) != PAR_VIEW_STRIDE_ && par_view_kind_(view) != PAR_VIEW_STRIDES_) return arg;
        return (par_arg){SAVED((par_view[]){own_part(c, *view)} + 0, 1), arg.type};
    case PAR_CLASS_MAP_:
    case PAR_CLASS_BINDING_: {
        par_arg *args = SCRATCH(par_arg, list->count);
        for (size_t k = 0; k < list->count; k++) args[k] = for_own_part(c, list->args[k]);
        return (par_arg){SAVED(&((par_arg_list){args, list->count}), 1), arg.type};
    }
    default: return arg;
    }
}

/* Puts each rank's `count` elements into `all`, in rank order, and returns their number. */
static size_t gather_all(char *all, const char *own, size_t count, size_t size) {
    int bytes[MOST_RANKS], places[MOST_RANKS + 1] = {0};
    MPI_Allgather(&(int){(int)(count * size)}, 1, MPI_INT, bytes, 1, MPI_INT, group);
    for (int k = 0; k < ranks; k++) places[k + 1] = places[k] + bytes[k];
    MPI_Allgatherv(SAVED(own, count * size), bytes[rank], MPI_BYTE, all, bytes, places, MPI_BYTE, group);
    return (size_t)places[ranks] / size;
}

static size_t join_parts(const split_call *c, par_view v, size_t count) {
    char *elements = download(c, v);
    for (size_t byte = 0; byte < c->n * size_in(v); byte++)
        if (!is_own(c, byte / size_in(v))) EQUAL(elements[byte], SPOILT);
    size_t total = gather_all(elements, elements + c->slabs.first * c->slab * size_in(v), count, size_in(v));
    upload(v, c->shape, elements);
    return total;
}

static size_t join_copies(const split_call *c, par_view out, const par_view *own_out, size_t count) {
    char *elements = SCRATCH(char, c->n *size_in(out));
    copy_bytes(elements, own_out->data_, count * size_in(out));
    size_t total = gather_all(elements, elements, count, size_in(out));
    upload(out, par_shape(total), elements);
    return total;
}

static bool is_shape(par_arg arg) { return (arg.type & (PAR_CLASS_MASK_ | PAR_POINTER_)) == PAR_CLASS_SHAPE_; }

static int call_on_parts(par_algorithm *algorithm, roles r, par_site site, const par_arg *given, size_t count) {
    par_arg *args = SAVED((par_arg *)given, count);
    size_t last = is_shape(args[0]) ? 0 : is_shape(args[1]) ? 1 : 2; /* or a height */
    split_call c = {.shape = last < 2 ? *(const par_shape *)args[last].value
                                      : par_shape(*(const size_t *)args[1].value, *(const size_t *)args[2].value)};
    par_shape own = c.shape;
    size_t axis = own.axes_ - 1;
    c.slab = (size_t)((axis > 0 ? own.extents_[0] : 1) * (axis > 1 ? own.extents_[1] : 1));
    c.n = c.slab * (size_t)own.extents_[axis];
    c.slabs = divide((size_t)own.extents_[axis]);
    own.extents_[axis] = (int64_t)c.slabs.count;
    args[last].value = last < 2 ? (void *)&own : &c.slabs.count;

    size_t own_n = c.slabs.count * c.slab, kept = 0, total = 0;
    par_view own_out = {0};
    for (size_t k = 0; k + 1 < count; k++) {
        if (r.selected > 0 && (size_t)r.selected == k) {
            const par_view *out = args[k].value;
            own_out = dense_like(*out, take_block(own_n * size_in(*out) + 1));
            args[k].value = &own_out;
        } else if (!(r.whole >> k & 1)) {
            args[k] = for_own_part(&c, args[k]);
        }
    }
    int status = algorithm(site, args, count);
    if (status != PAR_OK) return status;
    par_backend ran_on = par_last_backend();

    void *result = r.selected == NONE ? NULL : *(void *const *)args[count - 2].value;
    if (result) copy_bytes(&kept, result, sizeof kept);
    for (size_t k = 0; k < c.view_count; k++) total = join_parts(&c, c.views[k], r.selected == 0 ? kept : own_n);
    if (r.selected > 0) total = join_copies(&c, *(const par_view *)given[r.selected].value, &own_out, kept);
    if (result) copy_bytes(result, &total, sizeof total);
    OK(copy_p(&total, 1, &kept, ran_on)); /* puts par_last_backend back */
    return PAR_OK;
}

static bool in_trial;

// clang-format off
#define PLAIN(X)                                                                                                       \
    X(fill) X(transform) X(for_each) X(for_each_index) X(generate) X(iota) X(copy) X(swap_ranges) X(replace)           \
    X(replace_if) X(adjacent_difference) X(stencil) X(reduce) X(transform_reduce) X(inner_product) X(count)            \
    X(count_if) X(min_element) X(max_element) X(minmax_element) X(find) X(find_if) X(find_if_not) X(adjacent_find)     \
    X(mismatch) X(equal) X(all_of) X(any_of) X(none_of) X(is_sorted) X(is_sorted_until) X(is_partitioned)              \
    X(inclusive_scan) X(exclusive_scan) X(sort) X(stable_sort) X(sort_by_key) X(sort_on)
#define WITH_ROLES(X)                                                                                                  \
    X(histogram, 1 << 4, NONE) X(scatter_reduce, 1 << 3, NONE) X(top_k, 3 << 3, NONE)                                  \
    X(copy_if, 0, 2) X(unique_copy, 0, 2) X(remove, 0, 0) X(remove_if, 0, 0) X(unique, 0, 0)

#define STAND_BETWEEN(name, whole, selected)                                                                           \
    int par_call_##name(par_site site, const par_arg *args, size_t count) {                                            \
        par_algorithm *algorithm = (par_algorithm *)dlsym(RTLD_NEXT, "par_call_" #name);                               \
        if (!in_trial || args[count - 1].type != PAR_ARG_(queue).type) return algorithm(site, args, count);            \
        return call_on_parts(algorithm, (roles){whole, selected}, site, args, count);                                  \
    }
#define STAND_BETWEEN_PLAIN(name) STAND_BETWEEN(name, 0, NONE)
PLAIN(STAND_BETWEEN_PLAIN)
WITH_ROLES(STAND_BETWEEN)

#define LISTED(name, ...) try_##name,
static void (*const trials[])(size_t n) = {PLAIN(LISTED) WITH_ROLES(LISTED) LISTED(transform_around) LISTED(reduce_around)};
// clang-format on

/* PAR_TEST_ROUNDS says how many cases each algorithm gets, and PAR_TEST_FORMS how many forms those share. */
RANKS_TEST(the_differential_cases_agree_with_their_loops) {
    size_t rounds = number_from_environment("PAR_TEST_ROUNDS", QUICK_ROUNDS);
    size_t forms = number_from_environment("PAR_TEST_FORMS", rounds);
    uint64_t seed = number_from_environment("PAR_TEST_SEED", 1) * MOST_RANKS + (uint64_t)ranks;
    in_trial = true;
    for (size_t k = 0; k < rounds * LENGTH(trials); k++) {
        seed_random(~seed, forms ? k % (forms * LENGTH(trials)) : 0);
        trial_form f = forms ? random_form() : plain_form(F32, 0);
        /* A par_rect cannot start in the middle of a row. */
        for (layout *l = f.layouts; l < f.layouts + LENGTH(f.layouts); l++)
            *l = *l == WINDOW ? BOX : *l == FLIPPED_WINDOW ? TURNED : *l;
        seed_random(seed + ((uint64_t)target.backend << 32), k);
        free_arrays();
        run_trial(trials[k % LENGTH(trials)], f, fit(random_size(random_below(8) ? 3000 : 30000)));
    }
    in_trial = false;
}
