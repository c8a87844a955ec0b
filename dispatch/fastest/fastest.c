#include "dispatch/fastest/fastest.h"

#include "core/error.h"
#include "core/settings.h"
#include "dispatch/choice.h"
#include "dispatch/fastest/clock.h"
#include "dispatch/fastest/errand.h"
#include "dispatch/fastest/ledger.h"
#include "dispatch/fastest/survey.h"
#include "dispatch/fastest/visit.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

/* CUDA did not start, or has been lost. */
static atomic_bool gpu_is_absent;

void par_log_contest(const par_frame *f, const char *format, ...) {
    if (!par_get_settings()->log) return;
    char text[800];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    par_log("%s:%u: %s: fastest: %s", f->call.site.file, f->call.site.line, f->call.algorithm, text);
}

/* ---- Getting the GPU ready ---- */

/* The GPU rounds to nearest, keeps subnormals and never traps. */
static bool float_mode_is_default(void) {
#if defined __x86_64__
    enum { MXCSR_FLAGS = 0x3f, MXCSR_DEFAULT = 0x1f80 };
    if ((__builtin_ia32_stmxcsr() & ~(unsigned)MXCSR_FLAGS) != MXCSR_DEFAULT) return false;
#elif defined __aarch64__
    uint64_t fpcr;
    __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr));
    if (fpcr) return false;
#endif
    return fegetround() == FE_TONEAREST && fegetexcept() <= 0;
}

static void bar(uint64_t kind) {
    par_ledger ledger = par_open_ledger(kind);
    par_back_off(ledger.history);
    ledger.history->barred = true;
    par_close_ledger();
}

static void note_running(uint64_t kind) {
    par_open_ledger(kind).machine->running = true;
    par_close_ledger();
}

static void report_start(uint64_t kind, par_status status, double seconds) {
    if (status == PAR_OK) {
        par_log("fastest: CUDA started in %.0f ms", seconds * 1e3);
        note_running(kind);
    } else {
        par_log("fastest: all calls stay on the CPU: %s", par_last_cause());
        gpu_is_absent = true;
    }
}

static void report_compilation(uint64_t kind, par_status status, double seconds) {
    par_open_ledger(kind).machine->balance -= seconds;
    par_close_ledger();
    if (status == PAR_OK) return;
    par_log("fastest: a call stays on the CPU: %s", par_last_cause());
    bar(kind);
}

static void start_gpu(const par_frame *f, const par_machine *machine, double prospect) {
    par_errand *errand = par_start_pays(machine, prospect) ? par_starting_errand(f) : NULL;
    if (errand && par_send_errand(errand, report_start, f->contest.kind))
        par_log_contest(f, "starting CUDA, which might have saved %.0f ms so far, and %.0f ms more in this call",
                        machine->balance * 1e3, prospect * 1e3);
}

static par_readiness measure_bus(par_frame *f, double prospect) {
    par_bus bus;
    if (par_measure_bus(f, &bus) != PAR_OK) return par_note_setback(f, prospect);
    par_log_contest(f, "the bus carries %.1f GB/s, and a round trip takes %.1f us", bus.bytes_per_second * 1e-9,
                    bus.round_trip * 1e6);
    par_open_ledger(f->contest.kind).machine->bus = bus;
    par_close_ledger();
    return PAR_GPU_NOT_YET; /* the policy may now think otherwise */
}

/* What holds for this very call, whatever is known of its kind. */
static bool is_safe_on_gpu(const par_frame *f) {
    const char *name, *hazard = par_hazard_in_call(f, &name);
    if (hazard) {
        par_log_contest(f, "`%s` stays on the CPU, because %s", name, hazard);
        bar(f->contest.kind);
        return false;
    }
    if (float_mode_is_default()) return true;
    par_log_contest(f, "it stays on the CPU, because the float mode is not the default");
    return false;
}

par_readiness par_ready_gpu(par_frame *f, double prospect) {
    /* An errand reports before it ends, so it is asked about first. */
    bool errand_is_under_way = par_errand_is_under_way();
    const par_costs costs = par_read_ledger(f->contest.kind);
    if (gpu_is_absent || costs.history.barred || !is_safe_on_gpu(f)) return PAR_GPU_RULED_OUT;
    if (errand_is_under_way && !costs.history.timing[PAR_GPU].samples) return PAR_GPU_NOT_YET;
    if (!costs.machine.running) {
        if (!par_device()->in_use()) return start_gpu(f, &costs.machine, prospect), PAR_GPU_NOT_YET;
        note_running(f->contest.kind);
    }
    return costs.machine.bus.bytes_per_second > 0 ? PAR_GPU_READY : measure_bus(f, prospect);
}

static void compile_if_it_pays(par_frame *f, par_errand *errand, double prospect) {
    par_ledger ledger = par_open_ledger(f->contest.kind);
    bool pays = par_compile_pays(ledger.machine, prospect);
    double balance = ledger.machine->balance;
    if (!pays) ledger.history->forgone = 0;
    par_close_ledger();
    if (!pays) errand->drop(errand);
    bool sent = pays && par_send_errand(errand, report_compilation, f->contest.kind);
    par_log_contest(f, "a kernel is %s; the balance is %.0f ms, and this call might save %.0f ms",
                    sent ? "being compiled" : "missing, and must wait", balance * 1e3, prospect * 1e3);
}

par_readiness par_note_setback(par_frame *f, double prospect) {
    par_errand *errand = f->contest.postponed;
    f->contest.postponed = NULL;
    if (errand) return compile_if_it_pays(f, errand, prospect), PAR_GPU_NOT_YET;
    par_log_contest(f, "back to the CPU: %s", par_last_cause());
    if (par_cuda_backend.absence()) gpu_is_absent = true;
    par_back_off(par_open_ledger(f->contest.kind).history);
    par_close_ledger();
    return PAR_GPU_RULED_OUT;
}

bool par_retreat_from_gpu(par_frame *f, par_status status) {
    if (f->wrote || status == PAR_ERROR_RANGE) return false;
    par_note_setback(f, 0);
    return true;
}

/* ---- Choosing ---- */

/* Asking may cost a system call, and the number only scales an estimate. */
static int threads_of(const par_frame *f) {
    static atomic_int known;
    if (f->call.threads) return f->call.threads;
    int threads = atomic_load_explicit(&known, memory_order_relaxed);
    if (!threads) known = threads = par_default_threads();
    return threads;
}

static void log_choice(const par_frame *f, const par_costs *costs, par_side advised, par_side side) {
    const par_history *h = &costs->history;
    par_load load = f->contest.load;
    double cpu = par_estimate(h, PAR_CPU, load);
    par_log_contest(f,
                    "%s%s for %" PRId64 " elements and %.0f bytes: CPU %.1f us, GPU %.1f us and at least %.1f us "
                    "(0 is not measured)",
                    side == PAR_GPU ? "GPU" : "CPU",
                    side != advised     ? ", as the GPU is not ready,"
                    : side != h->holder ? ", on trial,"
                                        : "",
                    load.count, load.bytes, cpu * 1e6, par_estimate(h, PAR_GPU, load) * 1e6,
                    par_gpu_floor(&costs->machine, load, cpu) * 1e6);
}

static par_side choose_side(par_frame *f) {
    par_contest *c = &f->contest;
    const par_costs costs = par_read_ledger(c->kind);
    const par_history *h = &costs.history;
    bool is_new = !h->timing[PAR_CPU].samples && !h->timing[PAR_GPU].samples;
    par_side advised = par_advise(&costs.machine, h, c->load), side = PAR_CPU;
    bool ruled_out = false;
    if (f->cuda_failed) {
        advised = PAR_GPU;
    } else if (is_new && par_is_sure_to_pay(f)) {
        advised = PAR_GPU;
        side = is_safe_on_gpu(f) ? PAR_GPU : PAR_CPU;
    } else if (advised == PAR_GPU) {
        par_readiness readiness = par_ready_gpu(f, 0);
        if (readiness == PAR_GPU_READY) side = PAR_GPU;
        ruled_out = readiness == PAR_GPU_RULED_OUT;
    }
    f->facts.relays = side == PAR_CPU && !ruled_out && par_may_be_long(&costs.machine, h, c->load);
    c->disturbed = par_errand_is_under_way();
    if (par_get_settings()->log) log_choice(f, &costs, advised, side);
    return side;
}

const par_backend_table *par_choose_fastest(par_frame *f) {
    if (!par_device() || gpu_is_absent || f->facts.checks) return par_host_backend();
    par_load load = {(int64_t)f->facts.elements, (double)f->facts.bytes, threads_of(f)};
    if (par_is_too_narrow(load)) {
        if (par_get_settings()->log) par_log_contest(f, "CPU for %" PRId64 " elements, which are too few", load.count);
        return par_host_backend();
    }
    par_contest *c = &f->contest;
    *c = (par_contest){.kind = par_kind_of_call(f, load), .load = load};
    c->brief = par_brief_limit(c->kind);
    f->facts.timed = true;
    par_side side = c->brief > 0 ? PAR_CPU : choose_side(f);
    c->start = par_seconds();
    if (side == PAR_CPU) return par_host_backend();
    par_visit_gpu(f, &c->postponed);
    c->start = par_seconds(); /* the program's earlier work on the GPU is no cost of this call's */
    return &par_cuda_backend;
}

/* ---- Learning ---- */

static double brief_limit(par_ledger ledger, par_load load) {
    const par_history *h = ledger.history;
    double cpu = par_estimate(h, PAR_CPU, load), floor = par_gpu_floor(ledger.machine, load, cpu);
    return h->holder == PAR_CPU && cpu < floor ? floor : 0;
}

bool par_end_contest(const par_frame *f) {
    const par_contest *c = &f->contest;
    double seconds = par_seconds() - c->start;
    if (seconds < c->brief) return false;

    par_side side = f->call.backend == &par_cuda_backend ? PAR_GPU : PAR_CPU;
    bool logs = par_get_settings()->log;
    par_log_contest(f, "it took %.1f us", seconds * 1e6);
    seconds += c->saved;
    par_ledger ledger = par_open_ledger(c->kind);
    double before = par_estimate(ledger.history, side, c->load);
    if (before > 0 && (c->disturbed || par_errand_is_under_way())) seconds = fmin(seconds, before);
    par_learn(ledger.machine, ledger.history, c->load, side, seconds);
    par_set_brief_limit(ledger, logs ? 0 : brief_limit(ledger, c->load));
    par_close_ledger();
    return side == PAR_GPU || c->ended_on_gpu;
}
