/* A function may use every name that the manual lists, and gets the CPU's value from each. */
#include "promised.h"
#include "shared.h"

names_entry *promised_names;

NAMES(c_math, MATH_NAMES());
NAMES(c_types_and_library, TYPE_NAMES() LIBRARY_NAMES());
NAMES(c_others, OTHER_NAMES BESSEL_NAMES(V));

CPU_TEST(every_promised_name_compiles) {
    need_nvrtc();
    for (const names_entry *entry = promised_names; entry; entry = entry->next) OK(par_compile_check(entry->function));
}

BACKEND_TEST(every_promised_name_has_its_value) {
    for (const names_entry *entry = promised_names; entry; entry = entry->next) {
        double x = 0.375, wanted[MOST_NAMES] = {0}, got[MOST_NAMES] = {0};
        int count;
        OK(transform_p(&x, 1, &count, par_bind(entry->function, par_table(got, MOST_NAMES)), queue));
        EQUAL(count, entry->function(x, wanted));
        for (int k = 0; k < count; k++)
            if (got[k] != wanted[k] && !(fabs(got[k] / wanted[k] - 1) < 1e-5))
                FAIL("value %d of %s is %g, not %g", k, entry->name, got[k], wanted[k]);
    }
}
