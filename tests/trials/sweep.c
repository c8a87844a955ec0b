#include "trials/trial.h"

static void try_sizes(void (*trial)(size_t n), trial_form f, int count) {
    FOR_CASES(k, count) run_trial(trial, f, random_size(fit(k ? 3000 : 12000)));
}

void sweep(const char *name, void (*trial)(size_t n)) {
    /* Each form may cost CUDA a compilation, so there the algorithms share the types out between them. The other
     * targets that need a GPU share its time. */
    bool few = target.backend == USING_CUDA || target.memory != HOST;
    uint64_t salt = fingerprint(name, 1, strlen(name));
    for (number_type t = BOOL; t < NUMBER_TYPES; t++)
        if (!few || t == salt % NUMBER_TYPES) try_sizes(trial, plain_form(t, (salt >> 8) % 1000 + t), 2);
    for (uint64_t k = 0; k < (few ? 2 : 12); k++) {
        seed_random(number_from_environment("PAR_TEST_SEED", 1), salt + k + 100 * (few ? 0 : (uint64_t)target.threads));
        try_sizes(trial, random_form(), 2);
    }
}
