/* A screen's place among several that make one picture. */
#ifndef CLIENT_CORE_WALL_H
#define CLIENT_CORE_WALL_H

#include "client/core/frame.h"

enum { WALL_MAX_SIDE = 32 };

/* All zeroes is a screen by itself. */
typedef struct {
    int columns, rows, column, row;
    double bezel; /* the gap between two pictures, as a share of one's width */
    double yaw;   /* degrees from each column to the next; 0 for a flat wall */
} wall_t;

/* From "COLSxROWS:COL,ROW", a percentage and degrees, of which the last two may be NULL. Returns
 * what is wrong with them, starting with the setting's name, or NULL. */
const char *wall_parse(const char *tile, const char *bezel, const char *yaw, wall_t *wall);

/* Appends the tile as it was given. */
void wall_write_tile(const wall_t *wall, buffer_t *out);

/* The whole picture of which a screen is a part. Every tile works out the same margins, whatever
 * its fonts. */
screen_t wall_picture(const wall_t *wall, screen_t own, const char *caption);

/* Turns a pane's camera to face this column of a panorama. */
void wall_turn(const wall_t *wall, screen_t picture, pane_t *pane);

#endif
