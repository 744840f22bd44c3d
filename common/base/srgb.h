/* Between sRGB levels and light. shaders/common.glsl has the same curve. */
#ifndef COMMON_BASE_SRGB_H
#define COMMON_BASE_SRGB_H

#include <math.h>

static inline float srgb_to_linear(float level)
{
    return level <= 0.04045F ? level / 12.92F : powf((level + 0.055F) / 1.055F, 2.4F);
}

static inline float linear_to_srgb(float light)
{
    return light <= 0.0031308F ? light * 12.92F : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}

#endif
