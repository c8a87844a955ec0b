#include "dispatch/ranks/part.h"

#include "core/registry.h"
#include "dispatch/arguments/argument.h"

void par_require_splitting(par_frame *f) {
    // clang-format off
    static const char *const names[] = {
        "transform_p", "for_each_p", "for_each_index_p", "fill_p", "generate_p", "iota_p", "copy_p", "swap_ranges_p",
        "replace_p", "replace_if_p", "adjacent_difference_p", "stencil_p",
        "reduce_p", "transform_reduce_p", "inner_product_p", "count_p", "count_if_p", "min_element_p", "max_element_p",
        "minmax_element_p", "histogram_p", "scatter_reduce_p", "top_k_p",
        "find_p", "find_if_p", "find_if_not_p", "adjacent_find_p", "mismatch_p", "equal_p", "all_of_p", "any_of_p",
        "none_of_p", "is_sorted_p", "is_sorted_until_p", "is_partitioned_p",
        "inclusive_scan_p", "exclusive_scan_p",
        "copy_if_p", "remove_p", "remove_if_p", "unique_p", "unique_copy_p",
        "sort_p", "stable_sort_p", "sort_by_key_p", "sort_on_p",
    };
    // clang-format on
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        if (!strcmp(names[k], f->call.algorithm)) return;
    par_throw(f, PAR_ERROR_ARGUMENT,
              "%s does not run across ranks; to run it on this rank's part alone, pass a backend or a plain queue",
              f->call.algorithm);
}

/* ---- What the ranks must agree on ---- */

static uint64_t with_element(uint64_t hash, par_type_code code) {
    return par_hash_in(hash, code & ~(PAR_POINTER_ | PAR_CONST_ | PAR_PLAIN_CHAR_));
}

static uint64_t with_function(uint64_t hash, const par_definition *function) {
    return function ? par_hash_text(hash, function->name) : hash;
}

/* Functors and the types of arrays count. Values do not, and nor does the layout of an array. */
static uint64_t with_argument(uint64_t hash, const par_arg *arg, int depth) {
    arg = par_unwrap(arg);
    if (arg->type == (PAR_POINTER_ | PAR_CLASS_FUNCTION_)) {
        void (*address)(void);
        memcpy(&address, arg->value, sizeof address);
        return with_function(hash, par_find_function(address));
    }
    if (par_is_pointer(arg)) return with_element(hash, arg->type);
    const par_view *view = arg->value;
    const par_object *object = arg->value;
    const par_arg_list *list = arg->value;
    switch (par_class_of(arg->type)) {
    case PAR_CLASS_VIEW_: return view->kind_ == PAR_VIEW_SCALAR_ ? hash : with_element(hash, view->type_);
    case PAR_CLASS_FUNCTOR_: return par_hash_in(hash, ((const par_functor *)arg->value)->op_);
    case PAR_CLASS_OBJECT_: return with_function(par_hash_in(hash, object->op), object->function);
    case PAR_CLASS_MAP_:
    case PAR_CLASS_BINDING_:
        for (size_t k = 0; k < list->count && depth < 2 * PAR_MAX_DEPTH; k++)
            hash = with_argument(hash, &list->args[k], depth + 1);
        return hash;
    default: return hash;
    }
}

static int64_t signature_of(const par_frame *f, const par_arg *last) {
    uint64_t hash = 0;
    for (const par_arg *arg = f->args; arg < f->args + f->count; arg++)
        if (arg != last) hash = with_argument(hash, arg, 0);
    return (int64_t)hash;
}

/* ---- The parts ---- */

const par_grid *par_join_parts(par_frame *f, const par_grid *own, const par_arg *last) {
    par_ranks *r = f->ranks;
    const par_network *net = &r->network;
    int axis = own->axes - 1;
    const par_grid one_slab =
        par_checked_grid(f, own->axes, (int64_t[]){axis > 0 ? own->extent[0] : 1, axis > 1 ? own->extent[1] : 1, 1});
    par_topic topic = PAR_TOPIC("a type, a functor, or an extent of the shape other than its last",
                                signature_of(f, last), axis, one_slab.extent[0], one_slab.extent[1]);
    par_try(f, par_meet(&f->call, r, topic, NULL));
    r->slabs[0] = 0, r->slabs[net->rank + 1] = own->extent[axis];
    par_try(f, par_network_status(&f->call, r, net->gather(net->context, r->slabs + 1, NULL, sizeof *r->slabs)));

    r->slab = one_slab.count;
    r->halos = NULL, r->seam = 0;
    for (int k = 1; k <= net->size; k++) {
        if (r->slabs[k] > INT64_MAX / 2 / par_max64(r->slab, 1) - r->slabs[k - 1])
            par_throw(f, PAR_ERROR_ARGUMENT, "the sum of the ranks' counts overflows; check how they were computed");
        r->slabs[k] += r->slabs[k - 1];
    }
    par_grid grid = *own;
    grid.before = r->slabs[net->rank], grid.after = r->slabs[net->size] - r->slabs[net->rank + 1];
    return PAR_NEW(f, grid);
}

int par_holder_of(const par_ranks *r, int64_t slab) {
    int low = 0, high = r->network.size - 1;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (r->slabs[middle + 1] <= slab)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool par_is_split(const par_ranks *r) {
    return par_all_parts(r) && par_holder_of(r, 0) != par_holder_of(r, r->slabs[r->network.size] - 1);
}
