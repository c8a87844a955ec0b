/* Built twice, with another STEP. The loader tends to put the two in one place, so their functions differ in text but
 * not in name or address. */
#include <parallel.h>

PAR_CODE(static int step(void) { return STEP; });
PAR_FUNCTION(int, advance, (int x), { return x + step(); });

/* STEP times n, or minus a status. It gives 0 if there is no such backend. */
int plugin_sum(const char *backend_name, int n) {
    par_backend backend;
    par_queue *queue;
    int sum = 0;
    if (par_backend_parse(backend_name, &backend) != PAR_OK || !par_backend_available(backend)) return 0;
    par_status status = par_queue_create(&queue, .backend = backend, .threads = 4);
    if (status == PAR_OK) status = transform_reduce_p(0, n, 0, par_plus, advance, &sum, queue);
    par_queue_destroy(queue);
    return status == PAR_OK ? sum : -status;
}
