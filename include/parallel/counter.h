/* A number that grows with each use. Clang calls __COUNTER__ an extension, unless it comes from a system header. */
#ifndef PARALLEL_COUNTER_H
#define PARALLEL_COUNTER_H

#ifdef __clang__
#pragma clang system_header
#endif

#define PAR_COUNTER_ __COUNTER__

#endif
