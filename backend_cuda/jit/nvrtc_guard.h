/* Keeps threads out of NVRTC when a fork or the process's exit has made it unsafe, and makes exit wait for those that
 * are in it. */
#ifndef PAR_JIT_NVRTC_GUARD_H
#define PAR_JIT_NVRTC_GUARD_H

/* Returns NULL if this thread may load and call NVRTC until par_leave_nvrtc, and otherwise the cause and the remedy. */
const char *par_enter_nvrtc(void);
void par_leave_nvrtc(void);

#endif
