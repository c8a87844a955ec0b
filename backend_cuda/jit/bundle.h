/* The kernels and the prelude as strings, so that the installed library needs no source file. bundle.py defines them.
 */
#ifndef PAR_JIT_BUNDLE_H
#define PAR_JIT_BUNDLE_H

extern const char *const par_bundle_names[]; /* without their folders */
extern const char *const par_bundle_texts[];
extern const int par_bundle_count;
extern const char par_bundle_digest[]; /* changes whenever any of them does */

#endif
