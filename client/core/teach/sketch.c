#include "client/core/teach/sketch.h"

#include <string.h>

#include "common/base/maths.h"

const color_t axis_colors[4] = {0xffa198ffU, 0x7ee787ffU, 0x8cc2ffffU, COLOR_INK};

void sketch_free(sketch_t *sketch)
{
    buffer_free(&sketch->vertices);
    buffer_free(&sketch->letterings);
    buffer_free(&sketch->strings);
}

void sketch_clear(sketch_t *sketch)
{
    buffer_truncate(&sketch->vertices, 0);
    buffer_truncate(&sketch->letterings, 0);
    buffer_truncate(&sketch->strings, 0);
}

bool sketch_equals(const sketch_t *a, const sketch_t *b)
{
    return buffer_equals(&a->vertices, &b->vertices) &&
           buffer_equals(&a->letterings, &b->letterings) && buffer_equals(&a->strings, &b->strings);
}

void sketch_triangle(sketch_t *sketch, dot_t a, dot_t b, dot_t c, color_t color)
{
    if (!isfinite(a.x + a.y + b.x + b.y + c.x + c.y))
        return;
    sketch_vertex_t corners[3] = {{a}, {b}, {c}};
    for (int i = 0; i < 12; i++)
        corners[i / 4].color[i % 4] = (uint8_t)(color >> (24 - 8 * (i % 4)));
    buffer_append(&sketch->vertices, corners, sizeof corners);
}

void sketch_line(sketch_t *sketch, dot_t from, dot_t to, float width, color_t color)
{
    float x = to.x - from.x;
    float y = to.y - from.y;
    float scale = width / 2 / sqrtf(x * x + y * y);
    x *= scale;
    y *= scale;
    /* Its ends overlap the next line's, unless that would show. */
    float cap = (color & 0xffU) == 0xffU ? 0.5F : 0;
    dot_t a = {from.x - cap * x - y, from.y - cap * y + x, from.depth};
    dot_t b = {from.x - cap * x + y, from.y - cap * y - x, from.depth};
    dot_t c = {to.x + cap * x + y, to.y + cap * y - x, to.depth};
    dot_t d = {to.x + cap * x - y, to.y + cap * y + x, to.depth};
    sketch_triangle(sketch, a, b, c, color);
    sketch_triangle(sketch, a, c, d, color);
}

void sketch_plate(sketch_t *sketch, area_t area, float radius, color_t color)
{
    enum { CORNER_STEPS = 4 };
    dot_t middle = {area.x + area.width / 2, area.y + area.height / 2, -1};
    dot_t last = {area.x + area.width, area.y + radius, -1};
    for (int corner = 0; corner < 4; corner++) {
        float x = corner == 0 || corner == 3 ? area.width - radius : radius;
        float y = corner < 2 ? area.height - radius : radius;
        for (int step = 0; step <= CORNER_STEPS; step++) {
            double turns = (corner + (double)step / CORNER_STEPS) / 4;
            dot_t next = {area.x + x + radius * (float)maths_cosine(turns),
                          area.y + y + radius * (float)maths_sine(turns), -1};
            sketch_triangle(sketch, middle, last, next, color);
            last = next;
        }
    }
}

void sketch_text(sketch_t *sketch, area_t box, const char *text, size_t size, color_t color)
{
    if (size == 0)
        return;
    *BUFFER_PUSH(&sketch->letterings, lettering_t) =
        (lettering_t){box, color, (uint32_t)sketch->strings.size};
    memcpy(buffer_extend(&sketch->strings, size + 1), text, size);
}
