/* What a header that par-embed wrote expands to: the text of other files for the GPU compiler, their fingerprints, and
 * a constructor that hands both to the library. Such headers outlive a release, so these macros keep their arguments.
 */
#ifndef PARALLEL_EMBED_H
#define PARALLEL_EMBED_H

#include "../parallel.h"

// clang-format off

#define PAR_EMBEDDED_SOURCE_(flags_, file_, line_, text_)                                                              \
    {{PAR_ABI_VERSION_, PAR_LANGUAGE_FLAGS_ | PAR_COMPILER_FLAGS_ | (flags_), PAR_COUNTER_, line_, file_, text_,       \
      &par_unit_}},

/* The rows of the table: one top-level declaration, and the hash of one file that the preprocessor read. */
#define PAR_EMBEDDED_(file_, line_, packed_, text_)                                                                    \
    PAR_EMBEDDED_SOURCE_(PAR_DEFINED_EMBEDDED_ | (packed_) * PAR_DEFINED_PACKED_, file_, line_, text_)
#define PAR_FINGERPRINT_(path_, hash_) PAR_EMBEDDED_SOURCE_(PAR_DEFINED_FINGERPRINT_, path_, 0, hash_)

#define PAR_BEGIN_EMBEDDING_(id_)                                                                                      \
    PAR_BEGIN_GENERATED_ PAR_IGNORE_("-Woverlength-strings")                                                           \
    __extension__ static par_definition id_[] = {
#define PAR_END_EMBEDDING_(id_)                                                                                        \
    };                                                                                                                 \
    PAR_ON_LOAD_(id_) {                                                                                                \
        for (size_t par_i_ = 0; par_i_ < sizeof id_ / sizeof *id_; par_i_++) par_register(&id_[par_i_]);               \
    }                                                                                                                  \
    PAR_END_GENERATED_

/* The CPU compiles the listed headers with this file's macros, and the GPU with those that par-embed had. */
#define PAR_QUOTE_MACRO_(...) #__VA_ARGS__
#define PAR_EXPECT_MACRO_(macro_, name_, expansion_)                                                                   \
    __extension__ PAR_ASSERT_(__builtin_strcmp(PAR_QUOTE_MACRO_(macro_), expansion_) == 0,                             \
                              "the macro " name_ " was different for par-embed; give it the same -D flags");

// clang-format on

#endif
