#ifndef PAR_CUDA_QUEUE_H
#define PAR_CUDA_QUEUE_H

/* Waits for what all queues have enqueued. Their errors are left for them to report. */
void par_wait_for_queues(void);

#endif
