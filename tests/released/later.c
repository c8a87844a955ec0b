/* What comes from a later header than the library's own is refused, not misread. */
#include "support/harness.h"

static const par_site later = {PAR_ABI_VERSION_ + 1, __LINE__, __FILE__};

CPU_TEST(a_later_queue_is_refused) {
    par_queue *made;
    const par_queue_options options = {.device = -1};
    EQUAL(par_call_queue_create(later, &made, &options), PAR_ERROR_ARGUMENT);
    CHECK(!made && strstr(par_last_error(), "newer parallel.h"));
}

CPU_TEST(a_later_view_is_not_kept) {
    par_view kept = par_call_keep_view(later, PAR_ARG_(par_index));
    CHECK(!kept.kind_ && strstr(par_last_error(), "newer parallel.h"));
}

CPU_TEST(a_later_definition_is_not_registered) {
    par_unit unit = {NULL};
    par_definition definition = {.source = {.version = PAR_ABI_VERSION_ + 1, .unit = &unit}};
    par_register(&definition);
    CHECK(!unit.first);
}
