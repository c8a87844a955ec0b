#include "dispatch/staging/copier.h"

#include "core/tuning.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/choice.h"
#include "dispatch/staging/stage.h"

#include <string.h>

par_copier par_host_copier(par_frame *f, par_layout to, par_layout from, par_type type, int64_t count,
                           bool bypass_cache) {
    par_store *store = PAR_NEW(f, (par_store){par_array(f, type, to, PAR_HOST), par_array(f, type, from, PAR_HOST)});
    par_map_job *job = PAR_NEW(f, (par_map_job){{0, count}, {1, store}, bypass_cache});
    par_copier c = {NULL, &store->out->layout, &store->value->layout, &job->range.count};
    par_try(f, (par_on_gpu(f) ? par_host_backend() : f->call.backend)->map(&f->call, job, &c.step));
    return c;
}

par_copier par_device_copier(par_frame *f, par_layout to, par_layout from, par_type type, int64_t count) {
    par_move_job *job = PAR_NEW(f, (par_move_job){to, from, type, count});
    par_copier c = {NULL, &job->to, &job->from, &job->count};
    par_try(f, f->call.device->prepare_move(&f->call, job, &c.step));
    return c;
}

/* A copy by the device, of arrays that may be staged. */
typedef struct {
    par_step step;
    par_range range;
    par_expr *to, *from;
    par_copier move;
    bool waits;
} transfer;

static par_status run_transfer(par_call *call, par_step *step) {
    const transfer *t = (transfer *)step;
    PAR_OR_RETURN(par_copy(call, &t->move, par_advance(t->to->layout, t->range.first),
                           par_advance(t->from->layout, t->range.first), t->range.count));
    return t->waits ? par_wait(call) : PAR_OK;
}

/* Whether the driver can do a copy alone, at full speed or else `at_any_speed`. */
static bool is_direct(const par_expr *to, const par_expr *from, int64_t count, bool at_any_speed) {
    const par_expr *host = par_reaches(true, to->place) ? from : to;
    return par_reaches(true, to->place) != par_reaches(true, from->place) && par_is_contiguous(&to->layout, to->type) &&
           par_is_contiguous(&from->layout, from->type) &&
           (at_any_speed || host->place == PAR_PINNED || count * to->type.size <= PAR_DIRECT_COPY_BYTES);
}

par_copier par_any_copier(par_frame *f, const par_expr *to, const par_expr *from, int64_t count) {
    /* What the GPU has left in scratch on the host need not cross the bus again. */
    bool by_host = par_on_gpu(f) ? from->temporary && from->place == PAR_HOST && !par_reaches(true, to->place)
                                 : to->place != PAR_DEVICE && from->place != PAR_DEVICE;
    if (by_host) return par_host_copier(f, to->layout, from->layout, to->type, count, false);

    transfer *t = PAR_NEW(f, (transfer){{run_transfer},
                                        {0, count},
                                        par_array(f, to->type, to->layout, to->place),
                                        par_array(f, from->type, from->layout, from->place),
                                        .waits = false});
    par_copier c = {NULL, &t->to->layout, &t->from->layout, &t->range.count};
    par_staging *s = par_begin_staging(f, true, &t->range);
    bool direct = is_direct(to, from, count, f->recording);
    if (!direct) {
        par_stage_input(s, &t->from);
        par_stage_output(s, &t->to, PAR_IN_STEP);
    }
    /* A staged step waits by itself. The only host memory in a recording is its own, which lasts. */
    t->waits = !par_plan_staging(s) && (direct || !par_on_gpu(f)) && !f->recording;
    t->move = par_device_copier(f, t->to->layout, t->from->layout, to->type, t->range.count);
    c.step = par_staged_step(s, &t->step);
    return c;
}

/* Pieces are too short to share among threads one by one, and too uneven to deal out whole. So they are cut into
 * parcels, and one map copies them all. */
typedef struct par_parcel {
    uint64_t to, from, bytes;
} parcel;

// clang-format off
PAR_FUNCTION(void, copy_parcel, (uint64_t to, uint64_t from, uint64_t bytes), {
    memcpy((void *)(uintptr_t)to, (const void *)(uintptr_t)from, bytes);
});
// clang-format on

static par_expr *of_each_parcel(par_frame *f, uint64_t *member) {
    return par_array(f, par_number(PAR_U64), (par_layout){.base = (char *)member, .step = sizeof(parcel)}, PAR_HOST);
}

par_collector par_host_collector(par_frame *f, const par_expr *from, int64_t pieces, int64_t count) {
    int64_t most = pieces + count * from->type.size / PAR_PARCEL_BYTES;
    parcel *p = par_take(f, PAR_HOST, most, sizeof *p);
    par_expr *copy = PAR_APPLY_OWN(f, copy_parcel, of_each_parcel(f, &p->to), of_each_parcel(f, &p->from),
                                   of_each_parcel(f, &p->bytes));
    par_store *store = PAR_NEW(f, (par_store){NULL, copy});
    par_map_job *job = PAR_NEW(f, (par_map_job){{0, most}, {1, store}, false});
    par_collector c = {NULL, from, p, &job->range.count};
    par_try(f, par_host_backend()->map(&f->call, job, &c.step));
    return c;
}

par_status par_collect(par_call *call, const par_collector *c, char *to, const par_range *piece, int64_t pieces) {
    parcel *next = c->parcels;
    for (int64_t k = 0; k < pieces; k++) {
        const char *from = par_address_of(&c->from->layout, piece[k].first);
        for (int64_t left = piece[k].count * c->from->type.size, bytes; left; left -= bytes) {
            bytes = par_min64(left, PAR_PARCEL_BYTES);
            *next++ = (parcel){(uintptr_t)to, (uintptr_t)from, (uint64_t)bytes};
            to += bytes, from += bytes;
        }
    }
    *c->count = next - c->parcels;
    return c->step->run(call, c->step);
}
