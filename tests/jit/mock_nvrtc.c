/* A stand-in for NVRTC, of any version, that takes no time. Its code is text: the kind, the options and the source.
 * Like some real versions, it resets the locale. */
#include <locale.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct _nvrtcProgram {
    char text[4096];
};

static const int architectures[] = {75, 80, 90};

static void append(nvrtcProgram program, const char *text) {
    size_t used = strlen(program->text);
    snprintf(program->text + used, sizeof program->text - used, " %s", text);
}

/* MOCK_VERSION is written as the driver writes its own. */
nvrtcResult nvrtcVersion(int *major, int *minor) {
    const char *text = getenv("MOCK_VERSION");
    int version = text ? (int)strtol(text, NULL, 10) : 13000;
    *major = version / 1000, *minor = version % 1000 / 10;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *numArchs) { return *numArchs = 3, NVRTC_SUCCESS; }

nvrtcResult nvrtcGetSupportedArchs(int *supportedArchs) {
    return memcpy(supportedArchs, architectures, sizeof architectures), NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name, int numHeaders,
                               const char *const *headers, const char *const *includeNames) {
    if (!(*prog = calloc(1, sizeof **prog))) return NVRTC_ERROR_OUT_OF_MEMORY;
    append(*prog, src);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *prog) { return free(*prog), NVRTC_SUCCESS; }
nvrtcResult nvrtcAddNameExpression(nvrtcProgram prog, const char *const expression) { return NVRTC_SUCCESS; }

/* With MOCK_STALL, it writes a byte to that descriptor and never returns. */
nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char *const *options) {
    const char *stall = getenv("MOCK_STALL");
    if (stall && write((int)strtol(stall, NULL, 10), "", 1) == 1) pause();
    setlocale(LC_ALL, "C");
    for (int i = 0; i < numOptions; i++) append(prog, options[i]);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t *logSize) { return *logSize = 1, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char *log) { return *log = '\0', NVRTC_SUCCESS; }
const char *nvrtcGetErrorString(nvrtcResult result) { return "error"; }

nvrtcResult nvrtcGetLoweredName(nvrtcProgram prog, const char *const expression, const char **name) {
    return *name = "symbol", NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *cubinSize) {
    return *cubinSize = strlen(prog->text) + 6, NVRTC_SUCCESS;
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin) {
    return sprintf(cubin, "cubin%s", prog->text), NVRTC_SUCCESS;
}
nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t *ptxSize) {
    return *ptxSize = strlen(prog->text) + 4, NVRTC_SUCCESS;
}
nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char *ptx) { return sprintf(ptx, "ptx%s", prog->text), NVRTC_SUCCESS; }
