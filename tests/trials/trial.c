#include "trials/draw.h"

#include <stdio.h>

trial_form form;

trial_form plain_form(number_type t, size_t pick) { return (trial_form){.type = t, .other = t, .pick = pick}; }

trial_form random_form(void) {
    trial_form f = {.user = random_below(3) == 0};
    /* The users' functions take ints, and need no conversion for them. */
    f.type = f.user && random_below(3) ? I32 : (number_type)random_below(NUMBER_TYPES);
    f.other = random_below(2) ? f.type : (number_type)random_below(NUMBER_TYPES);
    bool dense = random_below(3) == 0;
    for (size_t k = 0; k < LENGTH(f.shapes); k++) f.shapes[k] = dense ? DENSE : (shape)random_below(SHAPES);
    f.pick = random_below(1000);
    f.twin_scalars = random_below(3) == 0;
    return f;
}

void print_form(void) {
    static const char *const names[] = {"dense", "strided", "backward", "window", "flipped", "computed"};
    fprintf(stderr, "  %s and %s, %s %zu, scalars in %s memory, shapes", traits[form.type].name,
            traits[form.other].name, form.user ? "a user's function," : "operator", form.pick,
            form.twin_scalars ? "the target's" : "host");
    for (size_t k = 0; k < LENGTH(form.shapes); k++) fprintf(stderr, " %s", names[form.shapes[k]]);
    fprintf(stderr, "\n");
}

size_t random_size(size_t most) {
    size_t bits = 0;
    while (most >> bits > 1) bits++;
    size_t power = (size_t)1 << random_below(bits + 1);
    size_t n = random_below(2) ? power - 1 + random_below(3) : power + random_below(power);
    return n < most ? n : most;
}

void run_trial(void (*trial)(size_t n), trial_form f, size_t n) {
    form = f;
    rewind_shapes();
    print_case = print_form;
    trial(n);
    VERIFY();
    print_case = NULL;
}
