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

bool par_is_short_map(const par_map_job *job) {
    const par_expr *out = job->stores.store->out, *value = job->stores.store->value;
    if (job->range.count > PAR_SHORT_MAP || job->stores.count > 1 || value->kind != PAR_CALL ||
        value->children > PAR_SHORT_MAP_ARITY || (out ? !par_is_dense(out) : value->type.id != PAR_VOID))
        return false;
    for (int k = 0; k < value->children; k++) {
        const par_expr *e = argument_of(value, k);
        if (!par_is_dense(e) && e->kind != PAR_CONSTANT && e->kind != PAR_TABLE) return false;
    }
    return true;
}

/* Copies of a constant of 4 or 8 bytes, so that it can walk in a vector loop. */
typedef struct {
    uint64_t words[PAR_SHORT_MAP];
} __attribute__((may_alias)) repeated;

static void *repeat(repeated *r, const par_expr *constant, size_t count) {
    uint64_t word;
    if (constant->type.size == sizeof word) {
        memcpy(&word, constant->value, sizeof word);
    } else {
        uint32_t half;
        memcpy(&half, constant->value, sizeof half);
        word = (uint64_t)half << 32 | half;
        count = (count + 1) / 2;
    }
    for (size_t i = 0; i < count; i += 4) r->words[i] = r->words[i + 1] = r->words[i + 2] = r->words[i + 3] = word;
    return r;
}

void par_short_map_work(const par_map_job *job, int64_t done, int64_t count) {
    const par_expr *array = job->stores.store->out, *value = job->stores.store->value;
    const par_definition *function = value->function;
    const int64_t first = job->range.first + done;
    void *out = array ? element_of(array, first) : NULL, *args[PAR_SHORT_MAP_ARITY];
    const bool exclusive = function->source.flags & PAR_DEFINED_RESTRICT_;
    /* The narrowest vectors leave the least over. */
    const bool varies = function->source.flags & PAR_DEFINED_VECTOR_MATH_;
    par_loop *vector = count >= PAR_SHORT_VECTOR_MAP && !varies ? function->vector[0].by_isa[PAR_ISA_BASE_] : NULL;
    repeated constants[PAR_SHORT_MAP_ARITY];
    uint64_t walks = 0;
    for (int k = 0; k < value->children; k++) {
        const par_expr *e = argument_of(value, k);
        if (e->kind == PAR_ARRAY) {
            walks |= (uint64_t)1 << k;
            args[k] = element_of(e, first);
            if (exclusive && args[k] == out) vector = NULL;
        } else if (vector && e->kind == PAR_CONSTANT && (e->type.size == 4 || e->type.size == 8) &&
                   PAR_WALKS_(function->vector[0].walks, k)) {
            args[k] = repeat(&constants[k], e, (size_t)count);
        } else {
            args[k] = e->kind == PAR_CONSTANT ? (void *)e->value : e->layout.base;
            vector = NULL;
        }
    }
    size_t end = vector ? vector(0, (size_t)count, out, args, walks) : 0;
    if (end < (size_t)count) function->loop(end, (size_t)count, out, args, walks);
}

par_status par_run_short_map(par_call *call, par_step *step) {
    (void)call;
    const par_map_job *job = ((par_short_step *)step)->job;
    par_short_map_work(job, 0, job->range.count);
    return PAR_OK;
}
