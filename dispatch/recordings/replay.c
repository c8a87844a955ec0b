/* Running a recording: as a graph on the GPU, and step by step on the CPU. */
#include "core/error.h"
#include "dispatch/arguments/argument.h"
#include "dispatch/choice.h"
#include "dispatch/queue.h"
#include "dispatch/range_check.h"
#include "dispatch/recordings/recording.h"

/* An error names the call that was recorded. */
static par_status run_call(par_call *call, const par_recorded_call *recorded) {
    call->site = recorded->site;
    call->algorithm = recorded->algorithm;
    for (const par_pending *p = recorded->steps; p; p = p->next) PAR_OR_RETURN(p->step->run(call, p->step));
    return PAR_OK;
}

static par_status run_playback(par_call *call, par_step *step) {
    const par_playback *p = (par_playback *)step;
    const par_site site = call->site;
    const char *algorithm = call->algorithm;
    par_status outcome = PAR_OK;
    for (int64_t round = 0; p->calls && round < p->times; round++)
        for (const par_recorded_call *recorded = p->calls; recorded; recorded = recorded->next) {
            par_status status = run_call(call, recorded);
            if (status != PAR_OK && status != PAR_ERROR_RANGE) return status;
            if (status != PAR_OK) outcome = status;
        }
    call->site = site;
    call->algorithm = algorithm;
    return outcome;
}

par_playback par_playback_of(const par_recorded_call *calls, int64_t times) {
    return (par_playback){{run_playback}, calls, times};
}

/* A team is kept only for steps that have shown that they want one. */
static void replay_on_cpu(par_frame *f, par_recording *r, int64_t times) {
    par_status (*with_team)(par_call *, par_step *) = f->call.backend->run_with_team;
    par_playback alone = par_playback_of(r->calls, r->spread || !with_team ? 0 : par_min64(times, 1));
    par_playback rest = par_playback_of(r->calls, times - alone.times);
    par_status first = run_playback(&f->call, &alone.step);
    bool wants_team = with_team && rest.times && (r->spread || f->call.spread);
    par_status second = (wants_team ? with_team : run_playback)(&f->call, &rest.step);
    r->spread = f->call.spread;
    par_try(f, second != PAR_OK ? second : first);
}

static void replay_on_gpu(par_frame *f, const par_recording *r, int64_t times) {
    for (int64_t round = 0; r->graph && round < times; round++) {
        par_try(f, f->call.device->launch(&f->call, r->graph));
        f->wrote = true;
    }
    if (!r->range_flag || par_may_detach(f)) return;
    par_try(f, par_wait(&f->call));
    par_try(f, par_take_range_error(&f->call, r->range_flag, -1));
}

static void replay(par_frame *f) {
    par_recording *r = f->answer;
    if (par_open_recording(f->queue))
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "this thread is recording on the queue, and a replay cannot be recorded; make the calls themselves");
    int64_t times = par_read_count(f, f->args, "the number of replays");
    par_follow_recording(f, r);
    f->facts.cuda_memory |= r->cuda_memory;
    if (par_on_gpu(f) != r->on_gpu)
        par_throw(f, PAR_ERROR_UNAVAILABLE, "the GPU that the recording is for is out of reach; record again");
    par_note_backend(f);
    if (r->on_gpu)
        replay_on_gpu(f, r, times);
    else
        replay_on_cpu(f, r, times);
}

static const char *misuse(par_recording *r) {
    if (!r) return "the recording is NULL; check the status of par_record_end";
    if (!r->queue) return "the recording's queue has been destroyed; free a recording before its queue";
    if (par_came_through_fork(r)) return "the recording was made before a fork; record again in this process";
    return pthread_mutex_lock(&r->in_use) ? "the recording is in the midst of a replay; let that return first" : NULL;
}

int par_call_replay(par_site site, par_recording *recording, par_arg times) {
    const par_call call = {.site = site, .algorithm = "par_replay"};
    const char *why = misuse(recording);
    if (why) return par_report(par_fail(&call, PAR_ERROR_ARGUMENT, "%s", why));
    par_status status =
        par_run(site, call.algorithm, replay, (par_arg[]){times, PAR_ARG_(recording->queue)}, 2, recording);
    pthread_mutex_unlock(&recording->in_use);
    return status;
}
