/* A limit on how fast something may be used, with room for a burst. */
#ifndef COMMON_BASE_ALLOWANCE_H
#define COMMON_BASE_ALLOWANCE_H

#include <stdbool.h>

#include "common/base/maths.h"

/* All zeroes is unused. */
typedef struct {
    double used, at_s;
} allowance_t;

/* Whether any is left. Spending may overdraw it, once. */
static inline bool allowance_is_left(allowance_t *allowance, double per_s, double burst,
                                     double now_s)
{
    allowance->used = maths_max(allowance->used - per_s * maths_max(now_s - allowance->at_s, 0), 0);
    allowance->at_s = now_s;
    return allowance->used < burst;
}

#endif
