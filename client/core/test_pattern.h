/* What a display shows while a wall is being set up. */
#ifndef CLIENT_CORE_TEST_PATTERN_H
#define CLIENT_CORE_TEST_PATTERN_H

#include "client/core/teach/sketch.h"
#include "client/core/wall.h"
#include "common/state/server_clock.h"

/* Replaces the sketch's contents. */
void test_pattern_draw(sketch_t *sketch, const wall_t *wall, screen_t picture,
                       const server_clock_t *clock, double now_s);

#endif
