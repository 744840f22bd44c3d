#include "client/core/test_pattern.h"

#include <string.h>

#include "client/core/teach/words.h"
#include "common/base/maths.h"

#define BACKGROUND 0x131720ffU
#define GRID_COLOR 0x4a566eff
#define SWEEP_S 2.0 /* across one screen */

enum { GRID_CELLS = 8, CIRCLE_STEPS = 180 };

static void draw_line(sketch_t *sketch, float x, float y, float to_x, float to_y, float width,
                      color_t color)
{
    sketch_line(sketch, (dot_t){x, y, -1}, (dot_t){to_x, to_y, -1}, width, color);
}

/* All of this is in the whole picture's terms, so a wrong place or bezel breaks it at a seam. */
static void draw_lines(sketch_t *sketch, screen_t picture, float width)
{
    float shorter = picture.width < picture.height ? picture.width : picture.height;
    float cell = area_shorter_side(picture.window) / GRID_CELLS;
    dot_t middle = {picture.width / 2, picture.height / 2};
    int count = (int)((picture.width + picture.height) / 2 / cell);
    for (int i = -count; i <= count; i++) {
        float offset = (float)i * cell;
        draw_line(sketch, middle.x + offset, 0, middle.x + offset, picture.height, width / 2,
                  GRID_COLOR);
        draw_line(sketch, 0, middle.y + offset, picture.width, middle.y + offset, width / 2,
                  GRID_COLOR);
    }
    /* Level lines cannot show a wrong bezel beside them; sloping ones do. */
    for (int i = -count / 4; i <= count / 4; i++) {
        float x = middle.x + 8 * (float)i * cell;
        draw_line(sketch, x - middle.y, 0, x + middle.y, picture.height, width, COLOR_ACCENT);
        draw_line(sketch, x + middle.y, 0, x - middle.y, picture.height, width, COLOR_ACCENT);
    }
    dot_t last = {0};
    for (int i = 0; i <= CIRCLE_STEPS; i++) {
        dot_t next = {middle.x + 0.46F * shorter * (float)maths_cosine((double)i / CIRCLE_STEPS),
                      middle.y + 0.46F * shorter * (float)maths_sine((double)i / CIRCLE_STEPS), -1};
        if (i > 0)
            sketch_line(sketch, last, next, 1.5F * width, COLOR_INK);
        last = next;
    }
}

/* `line` counts text heights from the middle of this screen. */
static void write_centred(sketch_t *sketch, area_t window, const char *text, float size, float line)
{
    float width = (float)words_columns(text, strlen(text)) * LETTER_WIDTH * size;
    area_t box = {window.x + (window.width - width) / 2, window.y + window.height / 2 + line * size,
                  width, size};
    sketch_text(sketch, box, text, strlen(text), COLOR_INK);
}

static void write_place(sketch_t *sketch, const wall_t *wall, area_t window, double error_s)
{
    float unit = area_shorter_side(window) / 16;
    buffer_t place = {0};
    if (wall->columns)
        wall_write_tile(wall, &place);
    words_t error = words_joined("clock ±", words_fixed(1000 * error_s, 2).text);
    sketch_plate(sketch,
                 (area_t){window.x + window.width / 2 - 6 * unit,
                          window.y + window.height / 2 - 2.6F * unit, 12 * unit, 4.6F * unit},
                 unit / 3, COLOR_DARK_INK);
    write_centred(sketch, window, wall->columns ? place.data : "display", 2 * unit, -1.05F);
    write_centred(sketch, window, words_joined(error.text, " ms").text, unit, 0.4F);
    buffer_free(&place);
}

void test_pattern_draw(sketch_t *sketch, const wall_t *wall, screen_t picture,
                       const server_clock_t *clock, double now_s)
{
    area_t window = picture.window;
    float width = area_shorter_side(window) / 200;
    sketch_clear(sketch);
    sketch_plate(sketch, window, 0, BACKGROUND);
    draw_lines(sketch, picture, width);

    /* One bar goes across and one down, so that every seam has one that must not break. */
    double swept = server_clock_now(clock, now_s) / SWEEP_S;
    float x = picture.width * (float)maths_mod(swept * window.width / picture.width, 1);
    float y = picture.height * (float)maths_mod(swept * window.height / picture.height, 1);
    draw_line(sketch, x, 0, x, picture.height, 5 * width, COLOR_LIVE);
    draw_line(sketch, 0, y, picture.width, y, 5 * width, COLOR_LIVE);
    write_place(sketch, wall, window, server_clock_error(clock));
}
