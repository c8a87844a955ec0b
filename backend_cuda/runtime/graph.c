/* Steps as CUDA graphs. A graph holds the addresses of its lane's memory, so it keeps that lane to itself. Its steps
 * are prepared and captured on a stream of its own, where the program's work and captures never meet them. */
#include "backend_cuda/runtime/queue.h"

#include <stdlib.h>

struct par_device_graph {
    par_lane *lane;
    CUstream stream;
    CUgraphExec runnable;
};

static par_status equip(par_call *call, par_context *context, par_device_graph *graph) {
    if (!graph->lane) PAR_OR_RETURN(par_take_lane(call, context, &graph->lane));
    if (graph->stream) return PAR_OK;
    return PAR_DRIVER(call, "making a stream", cuStreamCreate(&graph->stream, CU_STREAM_NON_BLOCKING));
}

par_status par_gpu_open_graph(par_call *call, par_device_queue *queue, par_device_graph **graph) {
    if (!*graph) *graph = calloc(1, sizeof **graph);
    if (!*graph) return par_fail(call, PAR_ERROR_MEMORY, "there is no host memory left for a graph; free some");
    par_visit visit;
    PAR_OR_RETURN(par_enter_queue(call, queue, &visit));
    par_status status = equip(call, queue->context, *graph);
    if (status != PAR_OK) {
        par_leave_context(visit);
        return status;
    }
    par_lane *lane = call->lane = (*graph)->lane;
    lane->queue = queue;
    lane->graph = *graph;
    lane->visit = visit;
    lane->stream[PAR_COMPUTE] = (*graph)->stream;
    return par_ready_lane(call);
}

static par_status run_captured(par_call *call, par_step *step, CUstream stream) {
    par_lane *lane = call->lane;
    lane->stream[PAR_COMPUTE] = stream;
    lane->is_captured = true;
    par_status status = step->run(call, step);
    lane->is_captured = lane->busy[PAR_COMPUTE] = false;
    lane->stream[PAR_COMPUTE] = lane->graph->stream;
    return status;
}

par_status par_gpu_capture(par_call *call, par_step *step, par_capture_aim aim) {
    const char *action = "making a graph";
    par_device_graph *graph = call->lane->graph;
    PAR_OR_RETURN(par_gpu_wait(call)); /* for what preparing has enqueued */
    if (aim == PAR_INTO_QUEUES_CAPTURE) return run_captured(call, step, call->lane->queue->stream);

    CUgraph captured = NULL;
    PAR_OR_RETURN(PAR_DRIVER(call, action, cuStreamBeginCapture(graph->stream, CU_STREAM_CAPTURE_MODE_RELAXED)));
    par_status status = run_captured(call, step, graph->stream);
    CUresult result = par_driver.cuStreamEndCapture(graph->stream, &captured);
    if (status == PAR_OK && result == CUDA_SUCCESS && aim == PAR_AS_OWN_GRAPH)
        result = par_driver.cuGraphInstantiate(&graph->runnable, captured, 0);
    if (captured) par_driver.cuGraphDestroy(captured);
    return status != PAR_OK ? status : par_driver_check(call, result, action);
}

par_status par_gpu_launch_graph(par_call *call, const par_device_graph *graph) {
    return PAR_DRIVER(call, "launching a graph", cuGraphLaunch(graph->runnable, par_enqueue_on(call, PAR_COMPUTE)));
}

void par_gpu_destroy_graph(par_device_graph *graph) {
    par_lane *lane = graph->lane;
    par_visit visit;
    par_gpu_wait_for_all_queues();
    if (lane && par_context_exists(lane->context) && par_enter_context(lane->context->handle, &visit) == CUDA_SUCCESS) {
        if (graph->runnable) par_driver.cuGraphExecDestroy(graph->runnable);
        if (graph->stream) par_driver.cuStreamDestroy(graph->stream);
        par_leave_context(visit);
    }
    if (lane) {
        lane->graph = NULL;
        par_return_lane(lane);
    }
    free(graph);
}
