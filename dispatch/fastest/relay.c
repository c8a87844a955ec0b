#include "dispatch/fastest/relay.h"

#include "dispatch/fastest/clock.h"
#include "dispatch/fastest/fastest.h"
#include "dispatch/fastest/ledger.h"
#include "dispatch/fastest/visit.h"
#include "dispatch/prepare.h"
#include "dispatch/primitive.h"
#include "dispatch/range_check.h"

#include <inttypes.h>
#include <string.h>

/* ---- Which jobs can be cut ---- */

/* The GPU takes whole copies of a table or a scatter's target, and a neighbourhood or a segment needs more set up than
 * its tree says. */
static bool can_be_cut(const par_frame *f, const par_expr *e) {
    if (e->kind == PAR_AROUND || e->kind == PAR_SEGMENT || (e->kind == PAR_TABLE && e->writable)) return false;
    if (e->kind == PAR_CHECKED && e->flag != f->facts.range_flag) return false;
    for (int k = 0; k < e->children; k++)
        if (!can_be_cut(f, e->child[k])) return false;
    return true;
}

bool par_can_relay_map(const par_frame *f, const par_map_job *job) {
    bool has_function = false;
    for (const par_store *s = job->stores.store; s < job->stores.store + job->stores.count; s++) {
        if (!can_be_cut(f, s->value) || (s->out && s->out->kind == PAR_AT)) return false;
        has_function |= par_contains(s->value, PAR_CALL);
    }
    return has_function;
}

bool par_can_relay_reduce(const par_frame *f, const par_reduce_job *job) {
    return can_be_cut(f, job->value) && can_be_cut(f, job->op) &&
           (par_contains(job->value, PAR_CALL) || par_contains(job->op, PAR_CALL));
}

/* A tree for the frame of a visit, which has a range flag of its own. */
static par_expr *for_visit(par_frame *f, const par_expr *e) {
    par_expr *copy = par_clone(f, e);
    if (e->kind == PAR_CHECKED) par_want_range_flag(f, &copy->flag);
    for (int k = 0; k < e->children; k++) copy->child[k] = for_visit(f, e->child[k]);
    return copy;
}

/* ---- The relay ---- */

typedef struct relay {
    par_step step;
    par_frame *f;
    par_range whole;
    par_range *piece; /* the job's range */
    par_step *on_cpu; /* these two do that piece */
    par_body *on_gpu; /* with the relay as its frame's `answer` */
    par_pace pace;
    par_load load;
    par_side side; /* of the last piece */
} relay;

static relay new_relay(par_frame *f, par_status (*run)(par_call *, par_step *), par_range *range, par_body *on_gpu) {
    par_load load = f->contest.load;
    load.bytes *= (double)range->count / (double)load.count;
    load.count = range->count;
    return (relay){{run}, f, *range, range, .on_gpu = on_gpu, .load = load};
}

static double prospect_of(const relay *r) {
    const par_costs costs = par_read_ledger(r->f->contest.kind);
    return par_prospect(&costs.machine, &r->pace, r->load);
}

static par_side next_side(relay *r) {
    if (r->pace.gpu_is_out) return PAR_CPU;
    if (r->side == PAR_GPU) return PAR_GPU;
    double prospect = prospect_of(r);
    par_readiness readiness = prospect > 0 ? par_ready_gpu(r->f, prospect) : PAR_GPU_NOT_YET;
    r->pace.gpu_is_out = readiness == PAR_GPU_RULED_OUT;
    return readiness == PAR_GPU_READY ? PAR_GPU : PAR_CPU;
}

/* Cuts a piece of up to `count` elements down to what the job allows after its first `done`. */
typedef int64_t fitting(int64_t done, int64_t count, int64_t left);

/* Does one more piece, which r->piece then names. */
static par_status do_piece(par_call *call, relay *r, fitting *fit) {
    par_frame *f = r->f;
    int64_t done = r->pace.done;
    for (par_side side = next_side(r);; side = PAR_CPU) {
        int64_t count = fit(done, par_next_piece(&r->pace, r->load, side), r->whole.count - done);
        *r->piece = (par_range){r->whole.first + done, count};
        bool wrote = false;
        double start = par_seconds();
        par_status status = side == PAR_GPU ? par_run_visit(f, r->on_gpu, r, &wrote) : r->on_cpu->run(call, r->on_cpu);
        double seconds = par_seconds() - start;
        if (status == PAR_OK) {
            if (side == PAR_GPU || r->side == PAR_GPU)
                par_log_contest(f, "the %s did %" PRId64 " elements after the first %" PRId64 ", in %.1f us",
                                side == PAR_GPU ? "GPU" : "CPU", count, done, seconds * 1e6);
            par_note_piece(&r->pace, r->side = side, count, seconds);
            return PAR_OK;
        }
        if (side == PAR_CPU || wrote || status == PAR_ERROR_RANGE) return status;
        r->pace.gpu_is_out = par_note_setback(f, prospect_of(r)) == PAR_GPU_RULED_OUT;
    }
}

static bool is_finished(const relay *r) { return r->pace.done == r->whole.count; }

static void end_relay(const relay *r) {
    r->f->contest.saved += r->pace.saved;
    r->f->contest.ended_on_gpu |= r->side == PAR_GPU;
}

/* ---- Maps ---- */

typedef struct {
    relay relay;
    const par_map_job *job;
} map_relay;

static void map_on_gpu(par_frame *f) {
    const par_map_job *job = ((const map_relay *)f->answer)->job;
    par_stores stores = par_new_stores(f, job->stores.count, job->stores.store);
    for (int k = 0; k < stores.count; k++) stores.store[k].value = for_visit(f, stores.store[k].value);
    par_add_map(f, job->range, stores);
}

/* Pieces that start at round numbers keep the arrays' alignment. */
static int64_t fit_map(int64_t done, int64_t count, int64_t left) {
    enum { ROUND = 64 };
    return count == left || count < 2 * ROUND ? count : count - (done + count) % ROUND;
}

static par_status run_map(par_call *call, par_step *step) {
    relay *r = (relay *)step;
    while (!is_finished(r)) PAR_OR_RETURN(do_piece(call, r, fit_map));
    end_relay(r);
    return PAR_OK;
}

par_step *par_prepare_map_relay(par_frame *f, par_map_job *job) {
    map_relay *m = PAR_NEW(f, (map_relay){new_relay(f, run_map, &job->range, map_on_gpu), job});
    m->relay.on_cpu = PAR_PREPARE(f, map, job);
    return &m->relay.step;
}

/* ---- Reductions ---- */

/* Each piece is a subtree of the tree that backend.h describes. Their totals wait on a stack, largest first, and two of
 * one size are joined at once. */
typedef struct {
    relay relay;
    par_reduce_job *job;
    par_reduce_job pair; /* joins the top two totals */
    par_reduce_job last; /* applies `init` to the only one left */
    par_step *join, *finish;
    char *totals;
} reduce_relay;

static par_expr *host_cells(par_frame *f, void *cells, par_type type) {
    par_expr *e = par_array(f, type, par_dense_layout(cells, type), PAR_HOST);
    e->temporary = true;
    return e;
}

static void reduce_on_gpu(par_frame *f) {
    const par_reduce_job *job = ((const reduce_relay *)f->answer)->job;
    par_add_reduce(f, (par_reduce_job){job->range, for_visit(f, job->value), .op = job->op},
                   host_cells(f, job->result, job->value->type));
}

/* A subtree has a power of two of elements, and starts at a multiple of that. The last one may fall short. */
static int64_t fit_subtree(int64_t done, int64_t count, int64_t left) {
    if (done) count = par_min64(count, done & -done);
    return count == left ? left : par_floor_power(count);
}

/* Joins totals from the top until `depth` are left of `height`. */
static par_status join_down(par_call *call, reduce_relay *r, int height, int depth) {
    size_t size = r->job->value->type.size;
    for (; height > depth; height--) {
        r->pair.value->layout.base = r->totals + (size_t)(height - 2) * size;
        PAR_OR_RETURN(r->join->run(call, r->join));
        memcpy(r->pair.value->layout.base, r->pair.result, size);
    }
    return PAR_OK;
}

static par_status run_reduce(par_call *call, par_step *step) {
    reduce_relay *r = (reduce_relay *)step;
    /* The stack has a total for each bit that is set in the number of elements done. */
    for (int height = 0; !is_finished(&r->relay);) {
        r->job->result = r->totals + (size_t)height * r->job->value->type.size;
        PAR_OR_RETURN(do_piece(call, &r->relay, fit_subtree));
        int depth = is_finished(&r->relay) ? 1 : __builtin_popcountll((uint64_t)r->relay.pace.done);
        PAR_OR_RETURN(join_down(call, r, height + 1, depth));
        height = depth;
    }
    end_relay(&r->relay);
    return r->finish->run(call, r->finish);
}

par_step *par_prepare_reduce_relay(par_frame *f, par_reduce_job *job) {
    par_type type = job->value->type;
    size_t most_totals = (size_t)par_bit_width((uint64_t)job->range.count) + 1;
    char *totals = par_new(f, most_totals * type.size, type.align);
    reduce_relay *r =
        PAR_NEW(f, (reduce_relay){new_relay(f, run_reduce, &job->range, reduce_on_gpu), job, .totals = totals});
    r->pair = (par_reduce_job){{0, 2}, host_cells(f, totals, type), job->op, NULL, par_new(f, type.size, type.align)};
    r->last = (par_reduce_job){{0, 1}, host_cells(f, totals, type), job->op, job->init, job->result};
    job->init = NULL;
    job->result = totals;
    r->relay.on_cpu = PAR_PREPARE(f, reduce, job);
    r->join = PAR_PREPARE(f, reduce, &r->pair);
    r->finish = PAR_PREPARE(f, reduce, &r->last);
    return &r->relay.step;
}
