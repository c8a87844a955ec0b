/* The kernels and the prelude as strings, so that the installed library needs no source file. embed.py defines them. */
#ifndef PAR_JIT_EMBEDDED_H
#define PAR_JIT_EMBEDDED_H

extern const char *const par_embedded_names[]; /* without their folders */
extern const char *const par_embedded_texts[];
extern const int par_embedded_count;
extern const char par_embedded_digest[]; /* changes whenever any of them does */

#endif
