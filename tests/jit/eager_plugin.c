/* A plug-in that compiles while it is being loaded. */
#include <parallel.h>
#include <stdio.h>

PAR_FUNCTION(int, next, (int x), { return x + 1; });

__attribute__((constructor)) static void check_at_once(void) { puts(par_status_name(par_compile_check(next))); }
