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

nvrtcResult nvrtcGetNumSupportedArchs(int *count) { return *count = 3, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetSupportedArchs(int *all) { return memcpy(all, architectures, sizeof architectures), NVRTC_SUCCESS; }

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names) {
    if (!(*program = calloc(1, sizeof **program))) return NVRTC_ERROR_OUT_OF_MEMORY;
    append(*program, source);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) { return free(*program), NVRTC_SUCCESS; }
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *const expression) { return NVRTC_SUCCESS; }

/* With MOCK_STALL, it writes a byte to that descriptor and never returns. */
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
    const char *stall = getenv("MOCK_STALL");
    if (stall && write((int)strtol(stall, NULL, 10), "", 1) == 1) pause();
    setlocale(LC_ALL, "C");
    for (int i = 0; i < count; i++) append(program, options[i]);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size) { return *size = 1, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) { return *log = '\0', NVRTC_SUCCESS; }
const char *nvrtcGetErrorString(nvrtcResult result) { return "error"; }

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *const expression, const char **name) {
    return *name = "symbol", NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram p, size_t *size) { return *size = strlen(p->text) + 6, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram p, char *code) { return sprintf(code, "cubin%s", p->text), NVRTC_SUCCESS; }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram p, size_t *size) { return *size = strlen(p->text) + 4, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetPTX(nvrtcProgram p, char *code) { return sprintf(code, "ptx%s", p->text), NVRTC_SUCCESS; }
