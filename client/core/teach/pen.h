/* Writes a panel on a grid of columns and lines. With no sketch it only measures, so a panel's one
 * function both sizes and draws it. */
#ifndef CLIENT_CORE_TEACH_PEN_H
#define CLIENT_CORE_TEACH_PEN_H

#include "client/core/teach/sketch.h"
#include "client/core/teach/words.h"

/* The height of a line, as a share of the font's size. */
#define LINE_HEIGHT 1.1F

typedef struct {
    sketch_t *sketch; /* or NULL */
    float x, y, size; /* pixels: the top left, and the font's size */
    float room;       /* columns, for a panel that can wrap */

    float column, line;   /* the cursor */
    float columns, lines; /* how far it has reached */
} pen_t;

/* At the cursor, which moves past it. */
void pen_write(pen_t *pen, const char *text, color_t color);

/* Right-aligned in so many columns. */
void pen_write_right(pen_t *pen, const char *text, float columns, color_t color);

/* Starts a new line, `spacing` lines down and indented, unless so many columns still fit. */
void pen_make_room(pen_t *pen, float columns, float indent, float spacing);

/* These leave the cursor where it is. A box is given in columns and lines. */
void pen_box(pen_t *pen, area_t box, color_t color);
void pen_rule(pen_t *pen, float column, float line, float to_column, float to_line, color_t color);

#endif
