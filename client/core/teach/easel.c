#include "client/core/teach/easel.h"

#include <cglm/cglm.h>
#include <string.h>

#include "common/base/maths.h"

#define HALO 0x0a0d12c0U /* under an arrow, so that it shows on any colour */
#define DEPTH_BIAS 2e-4F /* so that a line on a surface is not hidden by it */

double point_length(point_t vector)
{
    return sqrt(vector.x * vector.x + vector.y * vector.y + vector.z * vector.z);
}

void easel_begin(easel_t *easel, sketch_t *sketch, const pane_t *pane, screen_t screen,
                 float font_size)
{
    easel->sketch = sketch;
    easel->pane = pane;
    easel->line_width = glm_max(glm_min(screen.width, screen.height) / 256, font_size / 11);
    easel->font_size = font_size;
    easel->in_front = false;
    easel->room = pane->fit;
    easel->label_count = easel->taken_count = 0;
    camera_matrices(&pane->camera, (float)area_aspect(pane->fit), easel->view, easel->projection);
}

/* From the eye, which keeps the digits of a scene that lies far out. */
static void to_clip(const easel_t *easel, point_t point, vec4 clip)
{
    point = point_along(point, point_of(easel->pane->camera.eye), -1);
    vec4 seen;
    glm_mat4_mulv((vec4 *)easel->view, (vec4){(float)point.x, (float)point.y, (float)point.z},
                  seen);
    seen[3] = 1;
    glm_mat4_mulv((vec4 *)easel->projection, seen, clip);
}

/* How far past the near plane. */
static float clearance(const vec4 clip)
{
    return clip[2] + clip[3];
}

static dot_t to_dot(const easel_t *easel, const vec4 clip)
{
    area_t fit = easel->pane->fit;
    return (dot_t){fit.x + (1 + clip[0] / clip[3]) / 2 * fit.width,
                   fit.y + (1 - clip[1] / clip[3]) / 2 * fit.height,
                   easel->in_front ? -1 : glm_clamp(clip[2] / clip[3] - DEPTH_BIAS, -1, 1)};
}

static bool project(const easel_t *easel, point_t point, dot_t *dot)
{
    vec4 clip;
    to_clip(easel, point, clip);
    *dot = to_dot(easel, clip);
    return clearance(clip) >= 0;
}

/* Cuts off what lies before the near plane. Returns whether anything is left. */
static bool project_line(const easel_t *easel, point_t from, point_t to, dot_t dots[2])
{
    vec4 ends[2];
    to_clip(easel, from, ends[0]);
    to_clip(easel, to, ends[1]);
    if (!(clearance(ends[0]) >= 0 || clearance(ends[1]) >= 0))
        return false;
    for (int i = 0; i < 2; i++) {
        float own = clearance(ends[i]);
        vec4 kept;
        glm_vec4_lerp(ends[i], ends[1 - i], own < 0 ? own / (own - clearance(ends[1 - i])) : 0,
                      kept);
        dots[i] = to_dot(easel, kept);
    }
    return true;
}

double easel_span(const easel_t *easel, point_t at)
{
    vec4 clip;
    to_clip(easel, at, clip);
    return 2 * fabsf(clip[3]) / glm_max(easel->projection[0][0], easel->projection[1][1]);
}

void easel_line(easel_t *easel, point_t from, point_t to, float weight, color_t color)
{
    dot_t dots[2];
    if (project_line(easel, from, to, dots))
        sketch_line(easel->sketch, dots[0], dots[1], weight * easel->line_width, color);
}

static void take_around(easel_t *easel, float x, float y)
{
    float reach = 2 * easel->line_width;
    if (easel->taken_count < EASEL_MAX_TAKEN - EASEL_MAX_LABELS - 1)
        easel->taken[easel->taken_count++] = (area_t){x - reach, y - reach, 2 * reach, 2 * reach};
}

void easel_keep_clear(easel_t *easel, point_t at)
{
    dot_t dot;
    if (project(easel, at, &dot))
        take_around(easel, dot.x, dot.y);
}

static void draw_arrow(sketch_t *sketch, const dot_t ends[2], float width, float rim, color_t color)
{
    float x = ends[1].x - ends[0].x;
    float y = ends[1].y - ends[0].y;
    float length = sqrtf(x * x + y * y);
    float head = glm_min(4 * width, 0.6F * length);
    x /= length;
    y /= length;
    dot_t neck = {ends[1].x - head * x, ends[1].y - head * y, ends[1].depth};
    dot_t tip = {ends[1].x + 2 * rim * x, ends[1].y + 2 * rim * y, neck.depth};
    dot_t base = {neck.x - rim * x, neck.y - rim * y, neck.depth};
    float wing = 0.42F * head + 1.5F * rim;
    sketch_line(sketch, ends[0], base, width + 2 * rim, color);
    sketch_triangle(sketch, tip, (dot_t){base.x - wing * y, base.y + wing * x, base.depth},
                    (dot_t){base.x + wing * y, base.y - wing * x, base.depth}, color);
}

void easel_arrow(easel_t *easel, point_t from, point_t to, color_t color)
{
    dot_t ends[2];
    float width = 1.5F * easel->line_width;
    if (!project_line(easel, from, to, ends))
        return;
    draw_arrow(easel->sketch, ends, width, width / 3, color_faded(HALO, (color & 0xffU) / 255.0));
    draw_arrow(easel->sketch, ends, width, 0, color);
    for (int i = 1; i <= 4; i++)
        take_around(easel, glm_lerp(ends[0].x, ends[1].x, (float)i / 4),
                    glm_lerp(ends[0].y, ends[1].y, (float)i / 4));
}

void easel_triangle(easel_t *easel, point_t a, point_t b, point_t c, color_t color)
{
    dot_t dots[3];
    if (project(easel, a, &dots[0]) && project(easel, b, &dots[1]) && project(easel, c, &dots[2]))
        sketch_triangle(easel->sketch, dots[0], dots[1], dots[2], color);
}

void easel_dot(easel_t *easel, point_t at, color_t color)
{
    dot_t dot;
    easel_keep_clear(easel, at);
    for (int rim = 1; rim >= 0 && project(easel, at, &dot); rim--) {
        float radius = (rim ? 2.3F : 1.8F) * easel->line_width;
        sketch_plate(easel->sketch,
                     (area_t){dot.x - radius, dot.y - radius, 2 * radius, 2 * radius}, radius,
                     rim ? HALO : color);
    }
}

void easel_label(easel_t *easel, point_t at, point_t away_from, const char *text, color_t color)
{
    enum { MOST_COLUMNS = 24 };
    label_t label = {.words = words_shortened(text, MOST_COLUMNS), .color = color};
    project(easel, away_from, &label.away_from);
    if (easel->label_count < EASEL_MAX_LABELS && project(easel, at, &label.at) &&
        area_holds(easel->pane->fit, label.at.x, label.at.y))
        easel->labels[easel->label_count++] = label;
}

#define LABEL_MARGIN 0.2F /* of the font's size, on each side */

static area_t plate_for(const char *text, float font_size)
{
    float columns = (float)words_columns(text, strlen(text));
    return (area_t){.width = (columns * LETTER_WIDTH + 2 * LABEL_MARGIN) * font_size,
                    .height = (1 + LABEL_MARGIN) * font_size};
}

static void set_label(sketch_t *sketch, area_t plate, const char *text, color_t color)
{
    float size = plate.height / (1 + LABEL_MARGIN);
    float margin = LABEL_MARGIN * size;
    sketch_plate(sketch, plate, margin, COLOR_PLATE);
    sketch_text(sketch,
                (area_t){plate.x + margin, plate.y + margin / 2, plate.width - 2 * margin, size},
                text, strlen(text), color);
}

static bool is_free(const easel_t *easel, area_t plate)
{
    bool free = area_holds(easel->room, plate.x, plate.y) &&
                area_holds(easel->room, plate.x + plate.width, plate.y + plate.height);
    for (const area_t *other = easel->taken; free && other < easel->taken + easel->taken_count;
         other++)
        free = plate.x >= other->x + other->width || other->x >= plate.x + plate.width ||
               plate.y >= other->y + other->height || other->y >= plate.y + plate.height;
    return free;
}

/* Tries ever wider turns to each side of its best direction, and then again farther off, where it
 * gets a line back to its point. */
static void place_label(easel_t *easel, label_t *label)
{
    enum { WAYS = 12, RINGS = 3 };
    area_t plate = plate_for(label->words.text, easel->font_size);
    float x = label->at.x - label->away_from.x;
    float y = label->at.y - label->away_from.y;
    double best = x * x + y * y > 1 ? atan2((double)y, (double)x) / TAU : -0.25;
    for (int i = 0; i < WAYS * RINGS; i++) {
        int ring = i / WAYS;
        int side = (i % WAYS + 1) / 2 * (i % 2 ? 1 : -1);
        x = (float)maths_cosine(best + (double)side / WAYS);
        y = (float)maths_sine(best + (double)side / WAYS);
        float gap = 2.5F * easel->line_width + (0.15F + (float)ring) * easel->font_size;
        float reach =
            1 / glm_max(fabsf(x) / (plate.width / 2 + gap), fabsf(y) / (plate.height / 2 + gap));
        dot_t middle = {label->at.x + reach * x, label->at.y + reach * y, -1};
        plate.x = middle.x - plate.width / 2;
        plate.y = middle.y - plate.height / 2;
        if (!is_free(easel, plate))
            continue;
        if (ring > 0)
            sketch_line(easel->sketch, (dot_t){label->at.x, label->at.y, -1}, middle,
                        easel->line_width / 2, color_faded(label->color, 0.7));
        easel->taken[easel->taken_count++] = label->plate = plate;
        return;
    }
}

void easel_finish(easel_t *easel, const char *title)
{
    area_t fit = easel->pane->fit;
    float gap = 2 * easel->line_width;
    if (title) {
        float shrinking =
            glm_min((fit.width - 2 * gap) / plate_for(title, easel->font_size).width, 1);
        area_t plate = plate_for(title, shrinking * easel->font_size);
        plate.x = fit.x + gap;
        plate.y = fit.y + gap;
        easel->taken[easel->taken_count++] = plate;
        set_label(easel->sketch, plate, title, COLOR_QUIET);
    }
    for (size_t i = 0; i < easel->label_count; i++)
        place_label(easel, &easel->labels[i]);
    /* Last, so that no label's line crosses another's words. */
    for (const label_t *at = easel->labels; at < easel->labels + easel->label_count; at++) {
        if (at->plate.width > 0)
            set_label(easel->sketch, at->plate, at->words.text, at->color);
    }
}
