/* USING_FASTEST's decisions, on given costs. */
#include "dispatch/fastest/policy.h"

#include "support/harness.h"

static const par_load million = {1 << 20, 8 << 20, 16};
static const par_machine running = {{20e-6, 25e9}, .running = true};

typedef struct {
    par_machine machine;
    par_history history;
    par_load load;
    double seconds;
    int calls[2];
} world;

/* Makes calls that take those times, wherever the policy sends them. The counts start afresh. */
static void make_calls(world *w, int count, double cpu, double gpu) {
    w->seconds = w->calls[PAR_CPU] = w->calls[PAR_GPU] = 0;
    for (int k = 0; k < count; k++) {
        par_side side = par_advise(&w->machine, &w->history, w->load);
        double seconds = side == PAR_GPU ? gpu : cpu;
        par_learn(&w->machine, &w->history, w->load, side, seconds);
        w->seconds += seconds;
        w->calls[side]++;
    }
}

CPU_TEST(a_loop_comes_close_to_the_better_side_whatever_the_costs) {
    static const double times[] = {0.5e-3, 0.6e-3, 2e-3, 30e-3, 1};
    for (size_t c = 0; c < LENGTH(times); c++)
        for (size_t g = 0; g < LENGTH(times); g++) {
            world w = {running, .load = million};
            make_calls(&w, 200, times[c], times[g]);
            make_calls(&w, 1000000, times[c], times[g]);
            CHECK(w.seconds < 1.03 * 1000000 * fmin(times[c], times[g]));
        }
}

CPU_TEST(a_call_that_beats_the_bus_never_tries_the_gpu) {
    world w = {running, .load = million};
    make_calls(&w, 100000, 300e-6, 1e-6);
    EQUAL(w.calls[PAR_GPU], 0);
    EQUAL(w.machine.balance, 0);
    w.machine.bus.bytes_per_second *= 4;
    make_calls(&w, 1000, 300e-6, 150e-6);
    CHECK(w.calls[PAR_GPU] > 900);
}

CPU_TEST(a_few_costly_elements_never_try_the_gpu) {
    world w = {running, .load = {64, 512, 16}};
    CHECK(par_is_too_narrow(w.load) && !par_is_too_narrow(million));
    make_calls(&w, 100, 10, 1);
    EQUAL(w.calls[PAR_GPU], 0);
}

CPU_TEST(cuda_starts_once_it_might_have_paid_for_itself) {
    world w = {.load = million};
    for (int calls = 0; calls < 1000; calls++) {
        if (calls < 100) CHECK(!par_start_pays(&w.machine, 0));
        par_learn(&w.machine, &w.history, million, PAR_CPU, 2e-3);
    }
    CHECK(par_start_pays(&w.machine, 0));
    CHECK(par_start_pays(&(par_machine){0}, 5) && !par_start_pays(&(par_machine){0}, 0.05));
}

CPU_TEST(compiling_waits_until_the_last_compilation_is_paid_for) {
    par_machine m = running;
    m.balance = -0.3;
    CHECK(!par_compile_pays(&m, 0) && !par_compile_pays(&m, 0.2) && par_compile_pays(&m, 0.4));
}

CPU_TEST(one_slow_call_changes_nothing) {
    for (int before = 0; before < 4; before++) {
        world w = {running, .load = million};
        for (int k = 0; k < 6; k++) par_learn(&w.machine, &w.history, million, PAR_CPU, k == before ? 1 : 100e-6);
        EQUAL(par_advise(&w.machine, &w.history, million), PAR_CPU);
        CHECK(!par_start_pays(&w.machine, 0));
    }
}

CPU_TEST(a_cold_first_call_on_either_side_is_put_right) {
    world w = {running, .load = million};
    make_calls(&w, 1, 20e-3, 0);
    make_calls(&w, 1, 20e-3, 100e-3);
    make_calls(&w, 100, 20e-3, 4e-3);
    EQUAL(w.calls[PAR_GPU], 100 - w.calls[PAR_CPU]);
    CHECK(w.calls[PAR_CPU] <= PAR_SAMPLES);

    w = (world){running, .load = million};
    make_calls(&w, 1, 20e-3, 0);
    make_calls(&w, 100, 1e-3, 4e-3);
    CHECK(w.calls[PAR_CPU] > 70 && w.history.holder == PAR_CPU);
}

CPU_TEST(a_loop_follows_costs_that_change) {
    world w = {running, .load = million};
    make_calls(&w, 100, 1e-3, 2e-3);
    EQUAL(w.history.holder, PAR_CPU);
    make_calls(&w, 100, 50e-3, 2e-3);
    CHECK(w.calls[PAR_CPU] <= PAR_SAMPLES);
    make_calls(&w, 10000, 1e-3, 2e-3);
    EQUAL(w.history.holder, PAR_CPU);
}

CPU_TEST(a_very_bad_trial_is_one_call) {
    world w = {running, .load = million};
    make_calls(&w, 100, 1, 30);
    EQUAL(w.calls[PAR_GPU], 1);
}

CPU_TEST(the_gpu_gets_another_chance_after_a_failure_unless_it_is_barred) {
    for (int barred = 0; barred < 2; barred++) {
        world w = {running, .load = million};
        make_calls(&w, 10, 10e-3, 1e-3);
        par_back_off(&w.history);
        w.history.barred = barred;
        make_calls(&w, 50, 10e-3, 1e-3);
        EQUAL(w.calls[PAR_GPU], 0);
        make_calls(&w, 1000, 10e-3, 1e-3);
        EQUAL(w.calls[PAR_GPU] > 0, !barred);
    }
}

/* The time of one call by pieces, with these times for all of it on each side. The GPU is ready `delay` after it is
 * first wanted. */
static double relay(double cpu, double gpu, double delay, par_pace *pace) {
    const par_load load = {1 << 26, 1 << 29, 16};
    par_machine machine = {0};
    par_side side = PAR_CPU;
    double ready = INFINITY;
    for (*pace = (par_pace){0}; pace->done < load.count;) {
        double prospect = par_prospect(&machine, pace, load);
        if (par_start_pays(&machine, prospect)) ready = fmin(ready, pace->elapsed + delay);
        side = !pace->gpu_is_out && (side == PAR_GPU || (prospect > 0 && pace->elapsed >= ready)) ? PAR_GPU : PAR_CPU;
        int64_t count = par_next_piece(pace, load, side);
        CHECK(count > 0 && count <= load.count - pace->done);
        double work = (side == PAR_GPU ? gpu : cpu) * (double)count / (double)load.count;
        par_note_piece(pace, side, count, work + 20e-6);
    }
    return pace->elapsed;
}

CPU_TEST(a_long_call_ends_soon_after_the_gpu_is_ready) {
    par_pace pace;
    CHECK(relay(20, 0.1, 1, &pace) < 1.25);
    CHECK(fabs(pace.elapsed + pace.saved - 20) < 1);
    CHECK(relay(2000, 10, 1, &pace) < 11.25);
}

CPU_TEST(a_call_that_ends_sooner_than_cuda_could_start_stays) {
    par_pace pace;
    CHECK(relay(0.3, 0.01, 0, &pace) < 0.303);
    EQUAL(pace.gpu_pieces, 0);
}

CPU_TEST(a_long_call_comes_back_from_a_slower_gpu) {
    par_pace pace;
    CHECK(relay(100, 200, 1, &pace) < 110);
    CHECK(pace.gpu_is_out && pace.saved < 0);
}
