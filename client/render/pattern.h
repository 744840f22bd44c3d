/* The generated textures. Each one tiles, and is the same on every screen. */
#ifndef CLIENT_RENDER_PATTERN_H
#define CLIENT_RENDER_PATTERN_H

#include "common/scene/scene.h"

enum { PATTERN_SIZE = 256 };

/* Allocates PATTERN_SIZE squared pixels of sRGB and opacity, from the top left. */
uint8_t *pattern_paint(pattern_t pattern);

#endif
