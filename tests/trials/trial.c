#include "trials/draw.h"

#include <stdio.h>

trial_form form;

trial_form plain_form(number_type t, size_t pick) {
    return (trial_form){.type = t, .other = t, .axes = 1, .pick = pick};
}

trial_form random_form(void) {
    trial_form f = {.user = random_below(3) == 0};
    /* The users' functions take ints, and need no conversion for them. */
    f.type = f.user && random_below(3) ? I32 : (number_type)random_below(NUMBER_TYPES);
    f.other = random_below(2) ? f.type : (number_type)random_below(NUMBER_TYPES);
    bool dense = random_below(3) == 0;
    for (size_t k = 0; k < LENGTH(f.layouts); k++) f.layouts[k] = dense ? DENSE : (layout)random_below(LAYOUTS);
    f.pick = random_below(1000);
    f.twin_scalars = random_below(3) == 0;
    f.axes = random_below(2) ? 1 : random_between(2, MOST_AXES);
    return f;
}

void print_form(void) {
    static const char *const names[] = {"dense",   "strided",  "backward", "window",
                                        "flipped", "computed", "box",      "turned"};
    fprintf(stderr, "  %s and %s, %s %zu, scalars in %s memory, %d axes, layouts", traits[form.type].name,
            traits[form.other].name, form.user ? "a user's function," : "operator", form.pick,
            form.twin_scalars ? "the target's" : "host", form.axes);
    for (size_t k = 0; k < LENGTH(form.layouts); k++) fprintf(stderr, " %s", names[form.layouts[k]]);
    fprintf(stderr, "\n");
}

size_t start_trial(trial_form f, size_t n) {
    form = f;
    print_case = print_form;
    return start_drawing(n);
}

void end_trial(void) {
    VERIFY();
    print_case = NULL;
}

void run_trial(void (*trial)(size_t n), trial_form f, size_t n) {
    trial(start_trial(f, n));
    end_trial();
}
