#include "dispatch/segments.h"

#include "core/tuning.h"
#include "dispatch/prepare.h"
#include "dispatch/primitive.h"
#include "dispatch/range_check.h"
#include "dispatch/temporary.h"

/* Whether the backends take these offsets as they are. */
static bool are_ready(par_frame *f, const par_expr *offsets) {
    return offsets->type.size >= sizeof(int32_t) && par_is_ready(f, offsets);
}

static par_type stored_type(const par_expr *offsets) {
    return offsets->type.size >= sizeof(int32_t) ? offsets->type : par_number(PAR_I32);
}

/* Raises PAR_BAD_OFFSET if any of the first `count` values is not in [0, length). */
static void require_below(par_frame *f, par_expr *value, int64_t length, int64_t count) {
    par_expr *checked = par_checked(f, value, length, NULL);
    checked->of_offsets = true;
    par_want_range_flag(f, &checked->flag);
    par_assign(f, NULL, checked, count);
}

static void require_order(par_frame *f, par_expr *offsets, int64_t segments) {
    require_below(f, par_comparison(f, PAR_BELOW, par_slice(f, offsets, 1), offsets), 1, segments);
}

/* ---- The view ---- */

/* Copies of the view's node share the offsets' node and the guide, so both can be filled in later. */
typedef struct par_segment_view {
    struct par_segment_view *next;
    par_expr *offsets;
    int64_t segments, n;
    par_guide guide;
} segment_view;

par_expr *par_segment_of(par_frame *f, par_expr *offsets, int64_t segments, int64_t n) {
    if (!segments) par_rethrow(f, par_take_range_error(&f->call, &(int){PAR_BAD_OFFSET}, 0));
    segment_view *view = PAR_NEW(f, (segment_view){.offsets = par_clone(f, offsets), segments, n});
    view->guide.is_short = segments < INT32_MAX - 1 && n <= INT32_MAX;
    segment_view **last = &f->facts.segment_views; /* a view's offsets may hold an earlier view */
    while (*last) last = &(*last)->next;
    *last = view;
    par_want_range_flag(f, &view->guide.flag);

    par_expr *e = PAR_NODE(f, PAR_SEGMENT, par_number(PAR_I64), view->offsets, par_position(f));
    e->length = segments + 1;
    e->guide = &view->guide;
    if (f->call.backend) par_settle_segment_views(f);
    return e;
}

/* A temporary that holds `count` values until the call ends. */
static par_expr *kept(par_frame *f, par_expr *value, par_type type, int64_t count) {
    par_expr *array = par_lasting_array(f, par_on_gpu(f) ? PAR_DEVICE : PAR_HOST, type, count);
    par_assign(f, array, value, count);
    return array;
}

/* A tile is longer than the mean segment, so the directory has fewer entries than the offsets. */
static void make_directory(par_frame *f, segment_view *view) {
    par_guide *guide = &view->guide;
    guide->shift = PAR_LEAST_DIRECTORY_SHIFT;
    while (view->n >> guide->shift > view->segments) guide->shift++;

    par_type type = view->offsets->type, wide = par_number(type.id == PAR_U64 ? PAR_U64 : PAR_I64);
    par_expr *tile = par_integer(f, PAR_I64, INT64_C(1) << guide->shift);
    par_expr *start = par_cast(f, par_arithmetic(f, PAR_OP_MULTIPLIES_, par_position(f), tile), wide.id);
    par_expr *reached = par_comparison(f, PAR_BELOW | PAR_EQUAL, par_cast(f, par_operand(f, type, 0), wide.id),
                                       par_operand(f, wide, 1));
    par_expr *rank = PAR_NODE(f, PAR_SEARCH, par_number(PAR_I64), view->offsets, start, reached);
    rank->length = view->segments + 1;
    guide->directory = kept(f, rank, rank->type, ((view->n - 1) >> guide->shift) + 2)->layout.base;
}

void par_settle_segment_views(par_frame *f) {
    for (segment_view *view = f->facts.segment_views; view; view = view->next) {
        par_expr *offsets = view->offsets;
        if (!are_ready(f, offsets))
            *offsets = *kept(f, par_clone(f, offsets), stored_type(offsets), view->segments + 1);
        require_order(f, offsets, view->segments);
        if (par_on_gpu(f)) make_directory(f, view);
    }
    f->facts.segment_views = NULL;
    /* The CPU can stop here at no cost. A search must, since it forgives whatever its own steps raise past its answer.
     */
    if (!par_on_gpu(f) || f->facts.range_at_once) par_add_range_check(f);
}

/* ---- The reduction ---- */

static void prepare_reduction(par_frame *f, par_segmented_reduce_job given) {
    par_segmented_reduce_job *job = PAR_NEW(f, given);
    par_want_range_flag(f, &job->flag);
    par_staging *s = par_stage_job(f, PAR_NEW(f, (par_range){0, job->count}));
    s->reach.whole = true;
    par_stage_input(s, &job->value);
    par_stage_input(s, &job->op);
    s->reach.length = job->segments;
    par_stage_output(s, &job->out, PAR_IN_STEP);
    par_plan_staging(s);
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, segmented_reduce, job)), par_is_callers(given.out));
}

void par_add_segmented_reduce(par_frame *f, par_segmented_reduce_job job) {
    if (!job.segments) return;
    par_backend_of(f);
    par_checkpoint start = par_here(f);
    if (!are_ready(f, job.offsets))
        job.offsets = par_stored(f, par_cast(f, job.offsets, stored_type(job.offsets).id), job.segments + 1);
    if (job.out && job.count) {
        prepare_reduction(f, job);
    } else {
        require_order(f, job.offsets, job.segments);
        require_below(f, job.offsets, job.count + 1, job.segments + 1);
        if (job.out) par_assign(f, job.out, job.init, job.segments);
    }
    par_release_since(f, start);
}
