/* The one clock of the native programs. It ignores the wall clock, and stands still in sleep. */
#ifndef COMMON_HOST_MONOTONIC_H
#define COMMON_HOST_MONOTONIC_H

#include <time.h>

static inline double monotonic_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
