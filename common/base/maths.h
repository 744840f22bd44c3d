/* Small numeric helpers, inline because formulas call them tens of thousands of times a frame. */
#ifndef COMMON_BASE_MATHS_H
#define COMMON_BASE_MATHS_H

#include <math.h>
#include <stdint.h>

#define TAU 6.283185307179586476925

/* Unlike fmin() and fmax(), these vectorise, and pass a NaN on. */
static inline double maths_min(double a, double b)
{
    return a < b || a != a ? a : b;
}

static inline double maths_max(double a, double b)
{
    return a > b || a != a ? a : b;
}

static inline double maths_clamp(double value, double low, double high)
{
    return maths_min(maths_max(value, low), high);
}

/* From 0 to 1 as `share` goes from 0 to 1, starting and ending at rest. */
static inline double maths_smooth(double share)
{
    share = maths_clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

/* The floored remainder, which takes the sign of the divisor. */
static inline double maths_mod(double value, double divisor)
{
    return value - divisor * floor(value / divisor);
}

/* The sine of an angle in whole turns, within 1e-15. Unlike sin(), it has no branches, so it
 * vectorises; it gives the same bits on every client; and right angles come out exact. */
static inline double maths_sine(double turns)
{
    const double no_fraction = 0x1.8p52; /* a sum of this size is rounded to a whole number */
    double fraction = turns - ((turns + no_fraction) - no_fraction);
    double half = fabs(fraction);
    double x = TAU * (half < 0.5 - half ? half : 0.5 - half);
    double square = x * x;

    double series = 1 / 51090942171709440000.0;
    series = series * square - 1 / 121645100408832000.0;
    series = series * square + 1 / 355687428096000.0;
    series = series * square - 1 / 1307674368000.0;
    series = series * square + 1 / 6227020800.0;
    series = series * square - 1 / 39916800.0;
    series = series * square + 1 / 362880.0;
    series = series * square - 1 / 5040.0;
    series = series * square + 1 / 120.0;
    series = series * square - 1 / 6.0;
    double sine = x + x * square * series;
    return copysign(fabs(sine) > 1 ? 1 : sine, fraction);
}

static inline double maths_cosine(double turns)
{
    return maths_sine(turns + 0.25);
}

/* Scrambles a key into [0, 1), the same way on every machine. */
static inline double maths_random(uint64_t key)
{
    key = (key ^ key >> 31 ^ 0x9e3779b97f4a7c15U) * 0xbf58476d1ce4e5b9U;
    key = (key ^ key >> 29) * 0x94d049bb133111ebU;
    key = (key ^ key >> 32) * 0xbf58476d1ce4e5b9U;
    return (double)(key >> 11) * 0x1p-53;
}

#endif
