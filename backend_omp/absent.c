/* What stands for the multi-core backend in a build without OpenMP. */
#include "core/backend.h"

static const char *absence(void) { return "the library was built without OpenMP; configure it with -Dopenmp=enabled"; }

const par_backend_table par_omp_backend = {.id = USING_MULTI_CORE, .absence = absence};

int par_default_threads(void) { return 1; }
