/* The same program, through the header's C++ side. */
#include "program.c"
