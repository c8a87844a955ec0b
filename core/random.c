/* The library's copies of the inline functions in parallel/random.h. */
#define PAR_RANDOM_API_ PAR_API_
#include <parallel.h>
