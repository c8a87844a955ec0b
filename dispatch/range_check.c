#include "dispatch/range_check.h"

#include "dispatch/queue.h"
#include "dispatch/recordings/recording.h"

#include <inttypes.h>

typedef struct par_flag_user {
    struct par_flag_user *next;
    int **place;
} flag_user;

par_status par_take_range_error(const par_call *call, int *flag, int64_t length) {
    int cause = *flag;
    *flag = 0;
    if (!cause) return PAR_OK;
    if (cause == PAR_BAD_OFFSET)
        return par_fail(call, PAR_ERROR_RANGE,
                        "the offsets decrease, leave the range, or leave an element of a par_segment out; check the "
                        "offsets, and that there is one more of them than segments");
    if (length < 0)
        return par_fail(call, PAR_ERROR_RANGE,
                        "an index is negative, or not below its array's count; check the indices and the counts");
    return par_fail(call, PAR_ERROR_RANGE,
                    "an index is negative, or not below the count of %" PRId64 "; check the indices and the count",
                    length);
}

void par_watch_length(par_frame *f, int64_t length) {
    if (!length) par_rethrow(f, par_take_range_error(&f->call, &(int){PAR_BAD_INDEX}, 0));
    f->facts.watched_length = !f->facts.watched_length || f->facts.watched_length == length ? length : -1;
}

par_expr *par_watched(par_frame *f, par_expr *indices, int64_t length) {
    par_watch_length(f, length);
    par_expr *e = par_checked(f, indices, length, NULL);
    par_want_range_flag(f, &e->flag);
    return e;
}

void par_want_range_flag(par_frame *f, int **place) {
    f->facts.flag_users = PAR_NEW(f, (flag_user){f->facts.flag_users, place});
    if (f->call.backend) par_settle_range_flag(f);
}

static int *new_flag(par_frame *f) {
    int *flag;
    if (!par_on_gpu(f)) return PAR_NEW(f, 0);
    if (par_may_detach(f) && !f->facts.host_data && !f->facts.range_at_once) {
        par_try(f, par_queue_range_flag(&f->call, f->queue, &flag));
        return flag;
    }
    if (f->recording && f->recording->range_flag) return f->recording->range_flag;
    /* No pending step uses this memory, so it can be written now. */
    flag = par_take_apart(f, PAR_PINNED, sizeof *flag);
    *flag = 0;
    if (f->recording) f->recording->range_flag = flag;
    return flag;
}

void par_settle_range_flag(par_frame *f) {
    if (!f->facts.range_flag) f->facts.range_flag = new_flag(f);
    for (; f->facts.flag_users; f->facts.flag_users = f->facts.flag_users->next)
        *f->facts.flag_users->place = f->facts.range_flag;
}

typedef struct {
    par_step step;
    int *flag;
    int64_t length;
} range_check;

static par_status run_check(par_call *call, par_step *step) {
    const range_check *check = (range_check *)step;
    PAR_OR_RETURN(par_wait(call));
    return par_take_range_error(call, check->flag, check->length);
}

void par_add_range_check(par_frame *f) {
    int *flag = f->facts.range_flag;
    bool is_read_later = par_records_on_gpu(f) || (f->queue && flag == f->queue->range_flag);
    if (!flag || is_read_later) return;
    int64_t length = f->facts.watched_length ? f->facts.watched_length : -1;
    par_add_step(f, &PAR_NEW(f, (range_check){{run_check}, flag, length})->step, false);
}
