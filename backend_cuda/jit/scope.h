/* The C++ namespaces that a definition stands in. Its text does not show them, but its __PRETTY_FUNCTION__ does.
 *
 * A scope is written "a::b::", and the global one "". Anonymous namespaces are left out. */
#ifndef PAR_JIT_SCOPE_H
#define PAR_JIT_SCOPE_H

#include "backend_cuda/jit/tokens.h"

/* A name as a compiler spells it, without anonymous namespaces and those that number the standard library's ABI. */
const char *par_without_hidden_namespaces(par_translation *t, const char *name);

/* The scope of a PAR_CODE or a PAR_FUNCTION. */
const char *par_scope_of(par_translation *t, const par_source *source);

/* The scope around any function, as far as it consists of names that are marked `is_namespace`. */
const char *par_namespaces_around(par_translation *t, const char *pretty_function);

/* The text inside that scope. */
const char *par_in_scope(par_translation *t, const char *scope, const char *text);

#endif
