#include "client/core/teach/pen.h"

#include <string.h>

#define RULE_WIDTH 0.085F /* of the font's size: 4 pixels at 1080p */
#define BOX_RADIUS 0.16F

static dot_t reach(pen_t *pen, float column, float line)
{
    pen->columns = column > pen->columns ? column : pen->columns;
    pen->lines = line > pen->lines ? line : pen->lines;
    return (dot_t){pen->x + column * LETTER_WIDTH * pen->size,
                   pen->y + line * LINE_HEIGHT * pen->size, -1};
}

void pen_write(pen_t *pen, const char *text, color_t color)
{
    size_t size = strlen(text);
    dot_t from = reach(pen, pen->column, pen->line);
    pen->column += (float)words_columns(text, size);
    dot_t to = reach(pen, pen->column, pen->line + 1);
    area_t box = {from.x, (from.y + to.y - pen->size) / 2, to.x - from.x, pen->size};
    if (pen->sketch)
        sketch_text(pen->sketch, box, text, size, color);
}

void pen_write_right(pen_t *pen, const char *text, float columns, color_t color)
{
    float spare = columns - (float)words_columns(text, strlen(text));
    pen->column += spare > 0 ? spare : 0;
    pen_write(pen, text, color);
}

void pen_make_room(pen_t *pen, float columns, float indent, float spacing)
{
    if (pen->column + columns > pen->room && pen->column > indent) {
        pen->column = indent;
        pen->line += spacing;
    }
}

void pen_box(pen_t *pen, area_t box, color_t color)
{
    dot_t from = reach(pen, box.x, box.y);
    dot_t to = reach(pen, box.x + box.width, box.y + box.height);
    area_t area = {from.x, from.y, to.x - from.x, to.y - from.y};
    float radius = BOX_RADIUS * pen->size;
    float most = area_shorter_side(area) / 2;
    if (pen->sketch && most > 0)
        sketch_plate(pen->sketch, area, radius < most ? radius : most, color);
}

void pen_rule(pen_t *pen, float column, float line, float to_column, float to_line, color_t color)
{
    dot_t from = reach(pen, column, line);
    dot_t to = reach(pen, to_column, to_line);
    if (pen->sketch)
        sketch_line(pen->sketch, from, to, RULE_WIDTH * pen->size, color);
}
