#include "backend_serial/short_jobs.h"

#include "backend_serial/plan/plan.h"

static char *element_of(const par_expr *dense, int64_t i) {
    return par_moved(dense->layout.base, i * dense->type.size);
}

par_status par_run_short_fill(par_call *call, par_step *step) {
    (void)call;
    const par_map_job *job = ((par_short_step *)step)->job;
    const par_expr *out = job->stores.store->out;
    uint64_t value; /* the constant may be one of the elements */
    const par_move_kernels *move = PAR_ISA_BEST(par_move_kernels);
    memcpy(&value, job->stores.store->value->value, out->type.size);
    move->fill((size_t)job->range.count, out->type.size, element_of(out, job->range.first), (const char *)&value);
    return PAR_OK;
}

static const par_number_kernels *kernels_of(const par_reduce_job *job) {
    return PAR_ISA_BEST(par_arithmetic_kernels)->of[job->op->type.id];
}

bool par_is_short_fold(const par_reduce_job *job) {
    return job->range.count <= PAR_SHORT_BUILT_IN && job->op->kind == PAR_OPERATOR && par_is_dense(job->value) &&
           (par_is_integer(job->op->type) || par_is_float(job->op->type)) && kernels_of(job) &&
           kernels_of(job)->fold[job->op->op];
}

par_status par_run_short_fold(par_call *call, par_step *step) {
    (void)call;
    const par_reduce_job *job = ((par_short_step *)step)->job;
    const par_number_kernels *kernels = kernels_of(job);
    alignas(uint64_t) char total[sizeof(uint64_t)];
    kernels->fold[job->op->op]((size_t)job->range.count, element_of(job->value, job->range.first), total);
    if (job->init) kernels->apply[job->op->op](1, total, job->init->value, total);
    memcpy(job->result, total, job->op->type.size);
    return PAR_OK;
}

static const par_expr *argument_of(const par_expr *call, int k) {
    return call->child[k]->kind == PAR_ADDRESS ? call->child[k]->child[0] : call->child[k];
}

/* Whether only the plain loop may work in place, or would not round as the vector loops do. A plan then does better. */
static bool needs_plain_loop(const par_store *store) {
    const par_expr *call = store->value;
    uint32_t flags = call->function->source.flags;
    for (int k = 0; flags & PAR_DEFINED_RESTRICT_ && store->out && k < call->children; k++) {
        const par_expr *e = argument_of(call, k);
        if (e->kind == PAR_ARRAY && e->layout.base == store->out->layout.base) return true;
    }
    return flags & PAR_DEFINED_VECTOR_MATH_;
}

int64_t par_short_map_bytes(const par_map_job *job) {
    const par_expr *call = job->stores.store->value;
    int64_t bytes = call->type.size;
    for (int k = 0; k < call->children; k++)
        if (argument_of(call, k)->kind == PAR_ARRAY) bytes += argument_of(call, k)->type.size;
    return bytes;
}

bool par_is_short_map(const par_map_job *job) {
    const par_expr *out = job->stores.store->out, *value = job->stores.store->value;
    if (job->range.count > PAR_SHORT_MAP_BYTES || job->stores.count > 1 || value->kind != PAR_CALL ||
        value->children > PAR_SHORT_MAP_ARITY || (out ? !par_is_dense(out) : value->type.id != PAR_VOID))
        return false;
    for (int k = 0; k < value->children; k++) {
        const par_expr *e = argument_of(value, k);
        if (!par_is_dense(e) && e->kind != PAR_CONSTANT && e->kind != PAR_TABLE) return false;
    }
    return job->range.count <= PAR_TINY_MAP ||
           (job->range.count * par_short_map_bytes(job) <= PAR_SHORT_MAP_BYTES && !needs_plain_loop(job->stores.store));
}

/* Copies of constants, so that those can walk in a vector loop. */
typedef struct {
    alignas(PAR_LINE) char bytes[PAR_SHORT_MAP_REPEATS];
} __attribute__((may_alias)) repeats;

/* Points the arguments in `which` at copies. Returns for how many of `count` elements there are enough. */
static size_t repeat(repeats *room, const par_expr *call, uint64_t which, size_t count, void **args) {
    size_t bytes = sizeof *room / (size_t)par_ceil_power(__builtin_popcountll(which));
    for (uint64_t rest = which; rest; rest &= rest - 1) {
        size_t size = argument_of(call, __builtin_ctzll(rest))->type.size;
        if (count * size > bytes) count = (size_t)par_floor_power((int64_t)(bytes / size));
    }
    for (char *copies = room->bytes; which; which &= which - 1, copies += bytes) {
        int k = __builtin_ctzll(which);
        PAR_ISA_BEST(par_move_kernels)->fill(count, argument_of(call, k)->type.size, copies, args[k]);
        args[k] = copies;
    }
    return count;
}

void par_short_map_work(const par_map_job *job, int64_t done, int64_t count) {
    const par_expr *array = job->stores.store->out, *call = job->stores.store->value;
    void *args[PAR_SHORT_MAP_ARITY];
    par_demands d = {.in_order = count < PAR_TINY_VECTOR_MAP || needs_plain_loop(job->stores.store)};
    for (int k = 0; k < call->children; k++) {
        const par_expr *e = argument_of(call, k);
        par_add_demand(&d, k, e);
        args[k] = e->kind == PAR_CONSTANT ? (void *)e->value : e->layout.base;
    }
    const par_vector_loops *loops = par_choose_loops(call->function, d);
    const uint64_t walks = loops ? loops->walks : d.walking;
    const int isa = count > PAR_TINY_MAP ? par_isa() : PAR_ISA_BASE_; /* the narrowest vectors leave the least over */
    repeats room;
    size_t left = (size_t)count, most = d.constant & walks ? repeat(&room, call, d.constant & walks, left, args) : left;

    for (int64_t first = job->range.first + done; left;) {
        char *out = array ? element_of(array, first) : NULL;
        size_t before_line = par_count_before_line(out, call->type.size, left);
        size_t n = before_line ? before_line : left;
        if (n > most) n = most;
        for (uint64_t rest = d.walking; rest; rest &= rest - 1)
            args[__builtin_ctzll(rest)] = element_of(argument_of(call, __builtin_ctzll(rest)), first);
        par_run_loops(call->function, loops, isa, walks, n, out, args);
        first += (int64_t)n, left -= n;
    }
}

par_status par_run_short_map(par_call *call, par_step *step) {
    (void)call;
    const par_map_job *job = ((par_short_step *)step)->job;
    par_short_map_work(job, 0, job->range.count);
    return PAR_OK;
}
