#include "dispatch/fastest/survey.h"

#include "core/registry.h"
#include "dispatch/arguments/argument.h"

static const par_arg_list *list_in(const par_arg *arg) {
    return par_is_a(arg, PAR_CLASS_MAP_) || par_is_a(arg, PAR_CLASS_BINDING_) ? arg->value : NULL;
}

static bool is_function(const par_arg *arg) { return arg->type == (PAR_POINTER_ | PAR_CLASS_FUNCTION_); }

static uint64_t mix(uint64_t hash, uint64_t word) { return (hash ^ hash >> 29 ^ word) * UINT64_C(0x9e3779b97f4a7c15); }

/* What tells an argument from others of its type, leaving out its data. */
static uint64_t identity_of(const par_arg *arg) {
    const par_object *object = arg->value;
    if (is_function(arg)) return (uintptr_t)par_pointer_in(arg);
    if (par_is_a(arg, PAR_CLASS_VIEW_)) return ((const par_view *)arg->value)->type_ + par_view_kind_(arg->value);
    if (par_is_a(arg, PAR_CLASS_FUNCTOR_)) return ((const par_functor *)arg->value)->op_;
    return par_is_a(arg, PAR_CLASS_OBJECT_) ? (uintptr_t)object->function + object->op : 0;
}

static uint64_t mix_arguments(uint64_t hash, const par_arg *args, size_t count) {
    for (size_t k = 0; k < count; k++) {
        const par_arg *arg = par_unwrap(&args[k]);
        const par_arg_list *list = list_in(arg);
        hash = list ? mix_arguments(hash, list->args, list->count) : mix(hash, arg->type + identity_of(arg));
    }
    return hash;
}

/* There are two classes from each power of two to the next. */
static uint64_t size_class(uint64_t n) {
    int top = par_bit_width(n | 2) - 1;
    return 2 * (uint64_t)top + (n >> (top - 1) & 1);
}

uint64_t par_kind_of_call(const par_frame *f, par_load load) {
    uint64_t hash = mix((uintptr_t)f->call.site.file, (uint64_t)f->call.site.line << 32 ^ (uintptr_t)f->call.algorithm);
    hash = mix(hash, (uint64_t)load.threads << 32 | size_class(f->facts.elements) << 16 |
                         size_class(f->facts.bytes) << 8 | f->facts.cuda_memory);
    return mix_arguments(hash, f->args, f->count) | 1;
}

static par_definition *function_in(const par_arg *arg) {
    if (par_is_a(arg, PAR_CLASS_OBJECT_)) return ((const par_object *)arg->value)->function;
    if (!is_function(arg)) return NULL;
    void (*address)(void);
    memcpy(&address, arg->value, sizeof address);
    return par_find_function(address);
}

static const char *hazard_in(const par_arg *args, size_t count, const char **name) {
    const char *hazard = NULL;
    for (size_t k = 0; k < count && !hazard; k++) {
        const par_arg *arg = par_unwrap(&args[k]);
        const par_arg_list *list = list_in(arg);
        par_definition *function = function_in(arg);
        if (list) hazard = hazard_in(list->args, list->count, name);
        if (function) hazard = par_device()->hazard(function), *name = function->name;
    }
    return hazard;
}

const char *par_hazard_in_call(const par_frame *f, const char **name) { return hazard_in(f->args, f->count, name); }
