/* The one clock of the native programs. It ignores the wall clock, and stands still in sleep. */
#ifndef COMMON_HOST_MONOTONIC_H
#define COMMON_HOST_MONOTONIC_H

#include <stdbool.h>
#include <time.h>

static inline double clock_s(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline double monotonic_s(void)
{
    return clock_s(CLOCK_MONOTONIC);
}

/* Whether the machine has slept since the last call with this total, which starts at 0. */
static inline bool monotonic_has_slept(double *asleep_s)
{
    double total_s = clock_s(CLOCK_BOOTTIME);
    total_s -= monotonic_s(); /* second, so that a delay between the two never looks like sleep */
    bool slept = total_s > *asleep_s + 0.1;
    *asleep_s = slept ? total_s : *asleep_s;
    return slept;
}

#endif
