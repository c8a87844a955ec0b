/* A number that grows with each use. Clang calls __COUNTER__ an extension, unless it comes from a system header. */
#ifndef PARALLEL_COUNTER_H
#define PARALLEL_COUNTER_H

#ifdef __clang__
#pragma clang system_header
#if __clang_major__ == 22 /* it makes no such exception, so the warning is off for the rest of the file */
#pragma clang diagnostic ignored "-Wc2y-extensions"
#endif
#endif

#define PAR_COUNTER_ __COUNTER__

#endif
