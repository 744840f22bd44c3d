/* Reads a frame's sketch, as someone in the hall would. */
#ifndef TESTS_UNIT_READING_H
#define TESTS_UNIT_READING_H

#include "tests/unit/hall.h"

/* With room for a caption of one line on the wall, and of two, and the buttons, on the phone. */
#define WALL ((screen_t){1920, 1080, .top = 160, .projected = true})
#define PHONE ((screen_t){390, 844, .top = 80, .bottom = 70})

/* Joins, and waits for the picture. */
device_t *reading_join(hall_t *hall, screen_t screen);

size_t reading_count(const frame_t *frame);
const lettering_t *reading_at(const frame_t *frame, size_t index);
const char *reading_text(const frame_t *frame, size_t index);

/* The last lettering with this text, or NULL. Panels come after labels. */
const lettering_t *reading_find(const frame_t *frame, const char *text);

/* All of the text, with a space before and after each piece. It lasts until the next call. */
const char *reading_all(const frame_t *frame);

/* The colour of the topmost shape under the middle of a lettering, or 0. */
color_t reading_ground(const frame_t *frame, const lettering_t *lettering);

/* Where a pane shows a point of the scene, in pixels. */
dot_t reading_project(const pane_t *pane, const double point[3]);

/* How many pixels from there to the nearest corner of a shape with this colour and any opacity. */
double reading_distance(const frame_t *frame, dot_t place, color_t color);

#endif
