/* Draws lines, arrows and labels at places in the scene, as one pane sees them. */
#ifndef CLIENT_CORE_TEACH_EASEL_H
#define CLIENT_CORE_TEACH_EASEL_H

#include "client/core/frame.h"
#include "client/core/teach/words.h"

typedef struct {
    double x, y, z;
} point_t;

static inline point_t point_of(const double v[3])
{
    return (point_t){v[0], v[1], v[2]};
}

static inline point_t point_of_floats(const float v[3])
{
    return (point_t){v[0], v[1], v[2]};
}

/* from + times x step */
static inline point_t point_along(point_t from, point_t step, double times)
{
    return (point_t){from.x + times * step.x, from.y + times * step.y, from.z + times * step.z};
}

double point_length(point_t vector);

enum { EASEL_MAX_LABELS = 24, EASEL_MAX_TAKEN = 96 };

typedef struct {
    dot_t at, away_from;
    words_t words;
    color_t color;
    area_t plate; /* empty unless it has found room */
} label_t;

typedef struct {
    sketch_t *sketch;
    const pane_t *pane;
    float line_width, font_size;
    bool in_front; /* of the scene, whatever its depth; the owner's to set */
    area_t room;   /* for labels: the pane, unless the owner sets less */

    mat4 view, projection;
    label_t labels[EASEL_MAX_LABELS];
    size_t label_count;
    area_t taken[EASEL_MAX_TAKEN]; /* what a label must not cover */
    size_t taken_count;
} easel_t;

void easel_begin(easel_t *easel, sketch_t *sketch, const pane_t *pane, screen_t screen,
                 float font_size);

/* Sets the labels, each where it covers no other, and no arrow. One that has no room is left out,
 * the latest first. A title, unless NULL, goes in the corner. */
void easel_finish(easel_t *easel, const char *title);

/* The length in the scene, at a point, that spans the pane's shorter side. */
double easel_span(const easel_t *easel, point_t at);

/* `weight` multiplies the usual width of a line. */
void easel_line(easel_t *easel, point_t from, point_t to, float weight, color_t color);
void easel_arrow(easel_t *easel, point_t from, point_t to, color_t color);
void easel_triangle(easel_t *easel, point_t a, point_t b, point_t c, color_t color);
void easel_dot(easel_t *easel, point_t at, color_t color);

/* Arrows and dots are kept clear of labels too. */
void easel_keep_clear(easel_t *easel, point_t at);

/* It stands beside a point, on the side away from another if it can. */
void easel_label(easel_t *easel, point_t at, point_t away_from, const char *text, color_t color);

#endif
