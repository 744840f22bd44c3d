#include "client/core/wall.h"

#include <string.h>

#include "client/core/teach/words.h"
#include "common/base/maths.h"

#define MAX_BEZEL_PERCENT 50
#define MAX_YAW 120

/* A caption, as both shells set it: shares of the shorter side, and of its font's size. */
#define CAPTION_TOP 0.03
#define CAPTION_TEXT 0.048
#define CAPTION_LINE 1.37
#define CAPTION_LETTER 0.55

/* Digits, with a decimal point or comma if `fraction`, and then `end`. NaN if that is not there. */
static double take_number(const char **text, bool fraction, char end)
{
    const char *at = *text + strspn(*text, " ");
    double value = *at >= '0' && *at <= '9' ? 0 : NAN;
    double scale = 1;
    for (bool after_point = false;; at++) {
        if (*at >= '0' && *at <= '9') {
            value = 10 * value + (*at - '0');
            scale *= after_point ? 10 : 1;
        } else if (fraction && !after_point && (*at == '.' || *at == ',')) {
            after_point = true;
        } else {
            break;
        }
    }
    at += strspn(at, " %");
    if (*at != end && !(end == 'x' && *at == 'X'))
        return NAN;
    *text = at + (end != '\0');
    return value / scale;
}

const char *wall_parse(const char *tile, const char *bezel, const char *yaw, wall_t *wall)
{
    *wall = (wall_t){0};
    if (!tile)
        return bezel ? "bezel: it needs a tile" : yaw ? "yaw: it needs a tile" : NULL;
    double columns = take_number(&tile, false, 'x');
    double rows = take_number(&tile, false, ':');
    double column = take_number(&tile, false, ',');
    double row = take_number(&tile, false, '\0');
    double percent = bezel ? take_number(&bezel, true, '\0') : 0;
    double degrees = yaw ? take_number(&yaw, true, '\0') : 0;
    if (!(columns + rows + column + row >= 0) || columns > WALL_MAX_SIDE || rows > WALL_MAX_SIDE)
        return "tile: expected COLSxROWS:COL,ROW such as 2x2:0,1, with up to 32 each way";
    if (column >= columns || row >= rows)
        return "tile: that is outside the wall; tiles count from 0, from the top left";
    if (!(percent <= MAX_BEZEL_PERCENT))
        return "bezel: expected the gap between pictures, from 0 to 50 percent of one's width";
    if (!(degrees <= MAX_YAW))
        return "yaw: expected the angle from one column to the next, from 0 to 120 degrees";
    *wall = (wall_t){(int)columns, (int)rows, (int)column, (int)row, percent / 100, degrees};
    return NULL;
}

void wall_write_tile(const wall_t *wall, buffer_t *out)
{
    const int numbers[] = {wall->columns, wall->rows, wall->column, wall->row};
    for (int i = 0; i < 4; i++) {
        buffer_append_number(out, numbers[i], 2);
        buffer_append(out, &"x:,"[i], i < 3);
    }
}

static double caption_height(const char *caption, double width, double shorter)
{
    double size = CAPTION_TEXT * shorter;
    double per_line = (0.9 * width / size - 2) / CAPTION_LETTER;
    double lines = 0;
    for (const char *line = caption; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        lines += maths_max(ceil(words_columns(line, length) / per_line), 1);
        line += length;
    }
    return lines > 0 ? CAPTION_TOP * shorter + size * (1 + CAPTION_LINE * lines) : 0;
}

screen_t wall_picture(const wall_t *wall, screen_t own, const char *caption)
{
    float gap = roundf((float)wall->bezel * own.width);
    screen_t picture = {
        .width = (float)wall->columns * (own.width + gap) - gap,
        .height = (float)wall->rows * (own.height + gap) - gap,
        .projected = true,
        .bare = own.bare,
        .window = {(float)wall->column * (own.width + gap), (float)wall->row * (own.height + gap),
                   own.width, own.height},
    };
    picture.top = (float)caption_height(own.bare ? "" : caption, picture.width,
                                        maths_min(picture.width, picture.height));
    return picture;
}

void wall_turn(const wall_t *wall, screen_t picture, pane_t *pane)
{
    camera_t *camera = &pane->camera;
    pane->fit = (area_t){picture.window.x, 0, picture.window.width, picture.height};
    /* A screen and its share of the bezels span the angle, so neighbours meet exactly. */
    double half_width =
        maths_sine(wall->yaw / 720) / maths_cosine(wall->yaw / 720) / (1 + wall->bezel);
    camera->fov = atan2(half_width / maths_max(area_aspect(pane->fit), 1), 1) * (720 / TAU);
    camera->yaw = wall->yaw * (wall->column - (wall->columns - 1) / 2.0);
}
