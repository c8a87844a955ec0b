/* USING_FASTEST's decisions, as plain functions of costs. All times are seconds.
 *
 * Only a run can tell what a call costs on either side. So the CPU has it first, and what the GPU might have saved at
 * best is added up. Once that would have paid for finding out, the GPU gets a trial. From then on the faster side has
 * the call, and the other gets a trial now and then, since costs change. */
#ifndef PAR_POLICY_H
#define PAR_POLICY_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { PAR_CPU, PAR_GPU } par_side;

/* The size of a call, or of a part of one. */
typedef struct {
    int64_t count;
    double bytes;
    int threads; /* that the CPU has for it */
} par_load;

/* ---- The machine ---- */

typedef struct {
    double round_trip, bytes_per_second;
} par_bus;

typedef struct {
    par_bus bus;    /* zeros until it is measured */
    double balance; /* what the GPU might have saved in calls that it has not been tried on, less all compiling */
    bool running;   /* CUDA has been started */
} par_machine;

/* Whether so few elements leave the GPU too empty to win, whatever each costs. */
bool par_is_too_narrow(par_load load);

/* The least that the GPU could take, for a load that takes the CPU that long. */
double par_gpu_floor(const par_machine *m, par_load load, double cpu_seconds);

/* Whether to start CUDA, or to compile a kernel, given what the call in progress might still save. */
bool par_start_pays(const par_machine *m, double prospect);
bool par_compile_pays(const par_machine *m, double prospect);

/* ---- Repeated calls ---- */

enum { PAR_SAMPLES = 3 };

typedef struct {
    double per_element[PAR_SAMPLES]; /* newest first */
    int samples;
} par_timing;

/* What is known of one kind of call. It starts as zeros. */
typedef struct {
    par_timing timing[2]; /* by side */
    par_side holder;      /* the side that has the call between trials */
    bool barred;          /* from the GPU, for good */
    int trial_calls;      /* so far in the other side's trial, if it is having one */
    double trial_loss;    /* in those calls */
    double held;          /* the holder's time since the last trial */
    double forgone;       /* what the GPU might have saved, while it has not been tried */
} par_history;

/* What a call takes on that side, or 0 if that is not known. */
double par_estimate(const par_history *h, par_side side, par_load load);

/* Where the next call should run, if the GPU is ready. */
par_side par_advise(const par_machine *m, const par_history *h, par_load load);

/* Takes note of a call's time. */
void par_learn(par_machine *m, par_history *h, par_load load, par_side side, double seconds);

/* Takes note that the GPU failed, for a cause that may pass. */
void par_back_off(par_history *h);

/* ---- One long call ---- */

/* Whether a call on the CPU should go piece by piece, ready to hand the rest over. */
bool par_may_be_long(const par_machine *m, const par_history *h, par_load load);

/* Such a call's progress. It starts as zeros. */
typedef struct {
    int64_t done;
    double elapsed;
    par_timing cpu; /* of the last pieces */
    int gpu_pieces;
    bool gpu_is_out; /* the rest stays on the CPU */
    double saved;    /* by the GPU's pieces; negative if they were slower */
} par_pace;

/* What the GPU might save on the rest of the load, if that is worth a trial; else 0. */
double par_prospect(const par_machine *m, const par_pace *p, par_load load);

/* How many elements that side should do next. */
int64_t par_next_piece(const par_pace *p, par_load load, par_side side);

void par_note_piece(par_pace *p, par_side side, int64_t count, double seconds);

#endif
