#include "dispatch/arguments/functor.h"

#include "core/registry.h"
#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/around.h"
#include "dispatch/arguments/builtin.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/check.h"
#include "dispatch/recordings/recording.h"
#include "dispatch/tuple.h"

#include <stdio.h>
#include <string.h>

/* One application: the algorithm's own values lead, then a map's inputs, then what was bound. */
typedef struct {
    const par_callee *callee;
    const par_grid *grid;
    int depth;
    int own_count, mapped_count;
    par_expr *const *own;
    const par_arg *mapped;
    bool own_writable;
} application;

const char *par_callee_name(const par_callee *c) { return c->function ? c->function->name : par_operators[c->op].name; }

static int arity_of(const par_callee *c) { return c->function ? (int)c->function->arity : par_operators[c->op].arity; }

static par_definition *find_function(par_frame *f, void (*address)(void)) {
    par_definition *function = par_find_function(address);
    if (!function)
        par_throw(
            f, PAR_ERROR_ARGUMENT,
            "the functor is an ordinary function, whose source the library cannot see; define it with PAR_FUNCTION");
    return function;
}

/* A function object is its function's last argument. */
static void read_object(par_frame *f, const par_object *object, par_callee *callee) {
    callee->op = (int)object->op;
    callee->operand = object->operand;
    callee->function = object->function;
    if (!object->function || object->function->object->flags & PAR_OBJECT_EMPTY_) return;
    if (callee->bound_count == PAR_MAX_PARAMETERS)
        par_throw(f, PAR_ERROR_ARGUMENT, "par_bind has more than %d arguments; gather some in a struct",
                  PAR_MAX_PARAMETERS - 1);
    const par_arg *state = &object->state;
    if (object->function->object->flags & PAR_OBJECT_BY_ADDRESS_)
        state = PAR_NEW(f, (par_arg){&state->value, object->function->parameters[object->function->arity - 1]});
    callee->bound[callee->bound_count++] = state;
    callee->binds_object = true;
}

static void peel(par_frame *f, const par_arg *functor, par_callee *callee) {
    functor = par_unwrap(functor);
    if (functor->type == (PAR_POINTER_ | PAR_CLASS_FUNCTION_)) {
        void (*address)(void);
        memcpy(&address, functor->value, sizeof address);
        callee->function = find_function(f, address);
        return;
    }
    int class = functor->type & PAR_POINTER_ ? PAR_CLASS_OTHER_ : par_class_of(functor->type);
    if (class == PAR_CLASS_FUNCTOR_ && par_is_builtin(((const par_functor *)functor->value)->op_)) {
        callee->op = (int)((const par_functor *)functor->value)->op_;
        return;
    }
    if (class == PAR_CLASS_OBJECT_) {
        read_object(f, functor->value, callee);
        return;
    }
    if (class != PAR_CLASS_BINDING_)
        par_throw(
            f, PAR_ERROR_ARGUMENT,
            "a functor is missing; pass a PAR_FUNCTION, an operator such as par_plus or a par_bind, and check the "
            "order of the arguments");
    const par_arg_list *list = functor->value;
    if (list->count - 1 > (size_t)(PAR_MAX_PARAMETERS - callee->bound_count))
        par_throw(f, PAR_ERROR_ARGUMENT, "par_bind has more than %d arguments; gather some in a struct",
                  PAR_MAX_PARAMETERS);
    for (size_t k = 1; k < list->count; k++) callee->bound[callee->bound_count++] = &list->args[k];
    peel(f, &list->args[0], callee);
}

void par_read_callee(par_frame *f, const par_arg *functor, par_callee *callee) {
    callee->op = callee->bound_count = 0;
    callee->function = NULL;
    callee->operand = 0;
    callee->binds_object = false;
    peel(f, functor, callee);
}

static const char *role_of(par_frame *f, const application *a, int k) {
    enum { ROOM = 96 };
    char *role = par_new(f, ROOM, 1);
    snprintf(role, ROOM, "parameter %d of %.64s", k + 1, par_callee_name(a->callee));
    return role;
}

static const par_grid *grid_of(par_frame *f, const application *a) { return a->grid ? a->grid : par_line(f, 1); }

static bool walks(const par_expr *e) {
    if (e->kind == PAR_ZIP) {
        bool any = false;
        for (int k = 0; k < e->children; k++) any |= walks(e->child[k]);
        return any;
    }
    return e->kind != PAR_CONSTANT && !(e->kind == PAR_ARRAY && par_stands_still(&e->layout));
}

static void refuse_walking(par_frame *f, const application *a, int k) {
    par_throw(f, PAR_ERROR_ARGUMENT,
              "%s is bound to a view, but a comparator or binary operator has no element of its own; bind a value or a "
              "par_table",
              role_of(f, a, k));
}

/* The argument for parameter k, which is past the algorithm's own. A map takes a bare pointer for its elements. */
static const par_arg *supplied(par_frame *f, const application *a, int k, bool by_value) {
    int rank = k - a->own_count;
    bool mapped = rank < a->mapped_count;
    const par_arg *arg = mapped ? &a->mapped[rank] : a->callee->bound[rank - a->mapped_count];
    par_count_arguments(f, 1);
    /* NOLINTNEXTLINE(clang-analyzer-core.*): the arity has been checked */
    if ((arg->type & PAR_POINTER_) && !(mapped && by_value))
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "%s gets a bare pointer; say par_each(p) for element i, par_table(p, count) for the whole array, or "
                  "par_scalar(p) for *p",
                  role_of(f, a, k));
    return arg;
}

static par_expr *value_argument(par_frame *f, const application *a, int k) {
    bool own = k < a->own_count;
    par_expr *e =
        own ? a->own[k]
            : par_read_nested_input(f, supplied(f, a, k, true), grid_of(f, a), "a functor's argument", a->depth);
    if (e->kind == PAR_AROUND) par_refuse_around(f, role_of(f, a, k));
    if (!own && a->grid == PAR_NO_WALKING && walks(e)) refuse_walking(f, a, k);
    return e;
}

static par_expr *address_of(par_frame *f, par_expr *e, bool written) {
    par_expr *address = PAR_NODE(f, PAR_ADDRESS, e->type, e);
    address->writable = written;
    f->facts.functor_writes |= written;
    return address;
}

static par_expr *own_pointer(par_frame *f, const application *a, int k, bool written) {
    if (written && !a->own_writable)
        par_throw(f, PAR_ERROR_TYPE,
                  "%s could write to an element that this call only reads; make it a const pointer or, to write, use "
                  "for_each_p or a par_map of the function with par_each(p)",
                  role_of(f, a, k));
    return a->own[k]->kind == PAR_AROUND ? a->own[k] : address_of(f, a->own[k], written);
}

static void require_writing_allowed(par_frame *f, const application *a, int k) {
    if (!f->facts.may_write)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "%s is writable, but this call may run a functor any number of times; make it a const pointer",
                  role_of(f, a, k));
}

static par_expr *supplied_pointer(par_frame *f, const application *a, int k, bool written) {
    const char *role = "a functor's pointer argument";
    const par_arg *arg = supplied(f, a, k, false);
    if (par_list_in(arg, PAR_OP_AROUND_)) {
        if (a->grid == PAR_NO_WALKING) refuse_walking(f, a, k);
        if (written)
            par_throw(f, PAR_ERROR_ARGUMENT, "%s is writable, but a par_around is read-only; make it a const pointer",
                      role_of(f, a, k));
        return par_read_nested_input(f, arg, a->grid, role, a->depth);
    }
    if (par_list_in(arg, PAR_OP_ZIP_)) {
        if (a->grid == PAR_NO_WALKING) refuse_walking(f, a, k);
        if (written) require_writing_allowed(f, a, k);
        return address_of(f,
                          written ? par_read_in_place(f, arg, a->grid, role)
                                  : par_read_nested_input(f, arg, a->grid, role, a->depth),
                          written);
    }
    par_expr *e = par_read_storage(f, arg, grid_of(f, a), role);
    if (!e || par_view_in(arg)->kind_ == PAR_VIEW_SCALAR_)
        par_throw(f, PAR_ERROR_TYPE,
                  "%s is a pointer; pass par_each(p) or par_table(p, count), or take the value itself",
                  role_of(f, a, k));
    if (e->kind == PAR_ARRAY && a->grid == PAR_NO_WALKING) refuse_walking(f, a, k);
    if (written) require_writing_allowed(f, a, k);
    if (written) par_require_writable(f, e, grid_of(f, a)->count, role);
    if (e->kind == PAR_TABLE) {
        if (e->length && par_alignment_of(&e->layout, e->type) < e->type.align)
            par_throw(f, PAR_ERROR_ARGUMENT, "the table for %s is not aligned for its type; copy it to an array",
                      role_of(f, a, k));
        e->writable = written;
        f->facts.functor_writes |= written;
        return e;
    }
    if (par_stands_still(&e->layout)) return address_of(f, par_read_input(f, arg, a->grid, role), false);
    par_note_access(f, e, grid_of(f, a)->count, written, role);
    return address_of(f, e, written);
}

static par_expr *argument(par_frame *f, const application *a, int k) {
    par_type_code code = a->callee->function->parameters[k];
    par_type type = par_element_type(f, code, "a parameter of the function");
    if (!(code & PAR_POINTER_)) {
        par_expr *e = value_argument(f, a, k);
        bool is_one_value = f->recording && !walks(e), numbers = e->type.id != PAR_STRUCT && type.id != PAR_STRUCT;
        if (!par_identical_types(e->type, type))
            e = numbers ? par_cast(f, e, type.id) : par_convert(f, e, type, role_of(f, a, k));
        return is_one_value ? par_as_late_constant(f, e) : e;
    }
    bool written = !(code & PAR_CONST_);
    par_expr *e = k < a->own_count ? own_pointer(f, a, k, written) : supplied_pointer(f, a, k, written);
    if (!par_same_type(e->type, type))
        par_throw(f, PAR_ERROR_TYPE, "%s points to %s, but gets %s; pointers never convert, so make the types agree",
                  role_of(f, a, k), par_type_name(f, type), par_type_name(f, e->type));
    return e;
}

/* What an operator such as std::less<T> sees of a value. A comparison needs no conversion that keeps every value. */
par_expr *par_as_operand(par_frame *f, const par_callee *c, par_expr *e) {
    if (!c->operand) return e;
    par_type type = par_decode(c->operand);
    par_check_operand(f, c->op, e->type);
    if (par_operators[c->op].relations && par_holds_type(type, e->type)) return e;
    return par_convert(f, e, type, par_callee_name(c));
}

static par_expr *apply(par_frame *f, const application *a) {
    const par_callee *c = a->callee;
    int arity = arity_of(c);
    int given = a->own_count + a->mapped_count;
    int wanted = arity - c->binds_object, bound = c->bound_count - c->binds_object;
    if (given + bound != wanted)
        par_throw(f, PAR_ERROR_TYPE, "%s takes %d argument%s, but gets %d from the call and %d from par_bind; %s",
                  par_callee_name(c), wanted, wanted == 1 ? "" : "s", given, bound,
                  given + bound < wanted ? "supply the trailing ones with par_bind" : "bind fewer, or add parameters");
    if (!c->function) {
        par_expr *first = par_as_operand(f, c, value_argument(f, a, 0));
        par_expr *e = par_builtin(f, c->op, first, arity == 2 ? par_as_operand(f, c, value_argument(f, a, 1)) : NULL);
        return par_operators[c->op].relations ? e : par_as_operand(f, c, e);
    }

    par_expr *child[PAR_MAX_PARAMETERS];
    for (int k = 0; k < arity; k++) child[k] = argument(f, a, k);
    par_type_code result = c->function->result;
    par_type type =
        result == PAR_CLASS_VOID_ ? par_number(PAR_VOID) : par_element_type(f, result, "the function's result");
    par_expr *e = par_node(f, PAR_CALL, type, arity, child);
    e->function = c->function;
    if (f->facts.checks) par_note_function(f, e);
    return e;
}

par_expr *par_apply_callee(par_frame *f, const par_callee *callee, const par_grid *grid, par_expr *a, par_expr *b) {
    return apply(f, &(application){callee, grid, .own_count = b ? 2 : 1, .own = (par_expr *[]){a, b}});
}

par_expr *par_apply(par_frame *f, const par_arg *functor, const par_grid *grid, par_expr *a, par_expr *b) {
    par_callee callee;
    par_read_callee(f, functor, &callee);
    return par_apply_callee(f, &callee, grid, a, b);
}

par_expr *par_apply_to_positions(par_frame *f, const par_callee *callee, const par_grid *grid) {
    bool flat = arity_of(callee) - callee->bound_count == 1;
    par_expr *position[3];
    int count = flat ? 1 : grid->axes;
    for (int k = 0; k < count; k++) position[k] = flat ? par_position_in(f, grid) : par_coordinate(f, grid, k);
    return apply(f, &(application){callee, grid, .own_count = count, .own = position});
}

par_expr *par_apply_in_place(par_frame *f, const par_callee *callee, const par_grid *grid, par_expr *element) {
    return apply(f, &(application){callee, grid, .own_count = 1, .own = &element, .own_writable = true});
}

par_expr *par_apply_own(par_frame *f, void (*function)(void), int count, par_expr *const *arguments) {
    const par_callee callee = {.function = find_function(f, function)};
    par_expr *e = apply(f, &(application){&callee, PAR_NO_WALKING, .own_count = count, .own = arguments});
    void *values[PAR_MAX_PARAMETERS];
    for (int k = 0; k < count; k++) {
        if (!par_is_known(e->child[k])) return e;
        values[k] = (void *)e->child[k]->value;
    }
    void *result = par_new(f, e->type.size, e->type.align);
    callee.function->once(result, values);
    return par_constant(f, e->type, result);
}

par_expr *par_read_map(par_frame *f, const par_arg_list *map, const par_grid *grid, int depth) {
    if (map->count - 1 > PAR_MAX_PARAMETERS)
        par_throw(f, PAR_ERROR_ARGUMENT, "par_map has more than %d inputs; gather some in a struct",
                  PAR_MAX_PARAMETERS);
    par_callee callee;
    par_read_callee(f, &map->args[0], &callee);
    par_expr *e =
        apply(f, &(application){&callee, grid, depth, .mapped_count = (int)map->count - 1, .mapped = map->args + 1});
    if (e->type.id == PAR_VOID)
        par_throw(f, PAR_ERROR_TYPE, "%s returns void, so par_map has no elements; return a value",
                  par_callee_name(&callee));
    return e;
}

static void check_function(par_frame *f) {
    par_callee callee;
    par_read_callee(f, &f->args[0], &callee);
    if (!callee.function) return;
    if (!par_device()) par_throw(f, PAR_ERROR_UNAVAILABLE, "%s", par_cuda_backend.absence());
    par_try(f, par_device()->compile_check(&f->call, callee.function));
}

int par_call_compile_check(par_site site, par_arg functor) {
    return par_run(site, "par_compile_check", check_function, (par_arg[]){functor, PAR_ARG_(USING_SERIAL)}, 2,
                   &functor);
}
