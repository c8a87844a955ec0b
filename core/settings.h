/* The environment variables, read once. */
#ifndef PAR_SETTINGS_H
#define PAR_SETTINGS_H

#include <parallel.h>

typedef struct {
    par_backend backend;  /* PAR_BACKEND */
    bool fallback;        /* PAR_FALLBACK */
    bool log;             /* PAR_LOG */
    bool check;           /* PAR_CHECK */
    int isa;              /* PAR_ISA: the highest PAR_ISA_*_ to use, if the processor has it */
    size_t device_memory; /* PAR_DEVICE_MEMORY, or SIZE_MAX */
    size_t cache_size;    /* PAR_CACHE_SIZE */
    char problem[240];    /* empty, or the first setting that was refused, and what it should be */
} par_settings;

const par_settings *par_get_settings(void);

/* Reads the settings through `lookup`, which acts like getenv. A refused one keeps its default. */
void par_read_settings(par_settings *settings, char *(*lookup)(const char *name));

/* For messages. */
#define PAR_BACKEND_NAMES "auto, serial, multi_core, cuda or fastest"

bool par_parse_backend(const char *name, par_backend *backend);

#endif
