#include "client/render/pattern.h"

#include <cglm/cglm.h>

#include "common/base/maths.h"
#include "common/base/memory.h"

enum { LATTICE = 64 };

typedef struct {
    float values[LATTICE][LATTICE];
} noise_t;

/* Smooth noise from 0 to 1, with a number of cells across and down that tile. */
static float noise_at(const noise_t *noise, float x, float y, int across, int down)
{
    x *= (float)across;
    y *= (float)down;
    int column = (int)x;
    int row = (int)y;
    float right = glm_smooth(x - (float)column);
    float mixed[2];
    for (int i = 0; i < 2; i++) {
        const float *values = noise->values[(row + i) % down];
        mixed[i] = glm_lerp(values[column % across], values[(column + 1) % across], right);
    }
    return glm_lerp(mixed[0], mixed[1], glm_smooth(y - (float)row));
}

/* How far a position is from the nearest of `count` evenly spaced lines. */
static float from_lines(float position, float count)
{
    return fabsf(position * count - roundf(position * count)) / count;
}

/* The shade of wood whose grain runs along x. */
static float grain(const noise_t *noise, float x, float y)
{
    float rings = y * 9 + 1.3F * noise_at(noise, x, y, 2, 4);
    return 0.8F + 0.1F * (float)maths_sine(rings) * noise_at(noise, x, y, 3, 9) +
           0.2F * noise_at(noise, x, y, 4, 64);
}

static float planks(const noise_t *noise, float x, float y, float count)
{
    int plank = (int)(y * count);
    float joint = glm_smoothstep(0, 0.007F, from_lines(y, count));
    return grain(noise, x + 0.37F * (float)plank, y) * (0.9F + 0.18F * noise->values[7][plank]) *
           (0.55F + 0.45F * joint);
}

/* Upright planks behind a frame and a diagonal brace, with a nail in each corner. */
static float crate(const noise_t *noise, float x, float y)
{
    const float batten = 0.14F;
    float from_side = from_lines(x, 1);
    float from_top = from_lines(y, 1);
    float frame = glm_min(from_side, from_top) - batten;
    float brace = fabsf(x + y - 1) * 0.707F - batten / 2;
    float nail = glm_vec2_norm((vec2){from_side - batten / 2, from_top - batten / 2});
    if (frame < 0)
        return 1.12F * (from_top < batten ? grain(noise, x, y) : grain(noise, y, x)) *
               (0.35F + 0.65F * glm_smoothstep(0.012F, 0.022F, nail));
    float shade =
        0.45F + 0.55F * glm_smoothstep(0, 0.035F, brace < 0 ? frame : glm_min(frame, brace));
    return shade *
           (brace < 0 ? 1.08F * grain(noise, x, (x + y) / 2) : 0.8F * planks(noise, y, x, 6));
}

static float shade_at(pattern_t pattern, const noise_t *noise, float x, float y)
{
    bool odd = (x < 0.5F) != (y < 0.5F);
    switch (pattern) {
    case PATTERN_CHECKER:
        return odd ? 0.55F : 1;
    case PATTERN_STRIPES:
        return x < 0.5F ? 1 : 0.55F;
    case PATTERN_TILES:
        return ((odd ? 0.84F : 0.93F) + 0.07F * noise_at(noise, x, y, 8, 8)) *
               (0.7F +
                0.3F * glm_smoothstep(0, 0.016F, glm_min(from_lines(x, 2), from_lines(y, 2))));
    case PATTERN_WOOD:
        return planks(noise, x, y, 4);
    case PATTERN_CRATE:
        return crate(noise, x, y);
    default:
        return 1;
    }
}

uint8_t *pattern_paint(pattern_t pattern)
{
    static const float tints[PATTERN_COUNT][3] = {
        [PATTERN_NONE] = {255, 255, 255},    [PATTERN_CHECKER] = {255, 255, 255},
        [PATTERN_STRIPES] = {255, 255, 255}, [PATTERN_TILES] = {255, 255, 255},
        [PATTERN_WOOD] = {178, 118, 70},     [PATTERN_CRATE] = {238, 186, 108},
    };
    noise_t noise;
    for (uint64_t i = 0; i < (uint64_t)LATTICE * LATTICE; i++)
        noise.values[i / LATTICE][i % LATTICE] = (float)maths_random(i);

    uint8_t *pixels = memory_alloc((size_t)PATTERN_SIZE * PATTERN_SIZE, 4);
    uint8_t *out = pixels;
    for (int row = 0; row < PATTERN_SIZE; row++) {
        for (int column = 0; column < PATTERN_SIZE; column++) {
            float shade = shade_at(pattern, &noise, ((float)column + 0.5F) / PATTERN_SIZE,
                                   ((float)row + 0.5F) / PATTERN_SIZE);
            for (int i = 0; i < 3; i++)
                *out++ = (uint8_t)glm_min(shade * tints[pattern][i], 255);
            *out++ = 255;
        }
    }
    return pixels;
}
