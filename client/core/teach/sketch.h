/* Flat shapes and lettering over the picture. The renderer draws the shapes, and each shell the
 * lettering. */
#ifndef CLIENT_CORE_TEACH_SKETCH_H
#define CLIENT_CORE_TEACH_SKETCH_H

#include <stdint.h>

#include "client/core/screen.h"
#include "common/base/buffer.h"

/* 0xRRGGBBAA, in sRGB. Every ink has a contrast of 7:1 or more on the plates. */
typedef uint32_t color_t;
#define COLOR_PLATE 0x0a0d12f5U
#define COLOR_MARKED_PLATE 0x2e2708ffU
#define COLOR_CHIP 0x232c3dffU
#define COLOR_DARK_INK 0x0a0d12ffU
#define COLOR_INK 0xf2f5faffU
#define COLOR_QUIET 0xb4bfd2ffU
#define COLOR_LIVE 0xffd166ffU
#define COLOR_ACCENT 0x8cc2ffffU

/* x, y and z, and then the origin. */
extern const color_t axis_colors[4];

static inline color_t color_faded(color_t color, double opacity)
{
    return (color & ~0xffU) | (color_t)((color & 0xffU) * opacity);
}

/* In pixels. `depth` runs from -1, before everything, to 1, as in its pane's depth buffer. */
typedef struct {
    float x, y, depth;
} dot_t;

typedef struct {
    dot_t at;
    uint8_t color[4];
} sketch_vertex_t;

/* Fixed-width text, which the shell stretches to fill its box exactly. So the core can lay it out
 * without knowing the font. */
typedef struct {
    area_t box; /* its height is the font's size */
    color_t color;
    uint32_t text; /* an offset into the strings */
} lettering_t;

/* Shares of the font's size: the width of a column, and how far down its box the baseline lies. */
#define LETTER_WIDTH 0.56F
#define LETTER_BASELINE 0.84F

/* All zeroes is empty. */
typedef struct {
    buffer_t vertices;   /* sketch_vertex_t, three to a triangle */
    buffer_t letterings; /* lettering_t */
    buffer_t strings;
} sketch_t;

void sketch_free(sketch_t *sketch);
void sketch_clear(sketch_t *sketch);
bool sketch_equals(const sketch_t *a, const sketch_t *b);

void sketch_triangle(sketch_t *sketch, dot_t a, dot_t b, dot_t c, color_t color);
void sketch_line(sketch_t *sketch, dot_t from, dot_t to, float width, color_t color);
void sketch_plate(sketch_t *sketch, area_t area, float radius, color_t color);

/* Takes the first `size` bytes of the text. */
void sketch_text(sketch_t *sketch, area_t box, const char *text, size_t size, color_t color);

#endif
