#include "tests/unit/reading.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <string.h>

device_t *reading_join(hall_t *hall, screen_t screen)
{
    device_t *device =
        hall_add_screen(hall, screen.projected ? SCREEN_DISPLAY : SCREEN_AUDIENCE, 0.002, 0);
    viewer_set_screen(device->viewer, screen);
    hall_run(hall, 0.6);
    assert_non_null(screen_frame(device));
    return device;
}

size_t reading_count(const frame_t *frame)
{
    return frame->sketch ? BUFFER_COUNT(&frame->sketch->letterings, lettering_t) : 0;
}

const lettering_t *reading_at(const frame_t *frame, size_t index)
{
    assert_true(index < reading_count(frame));
    return &BUFFER_ITEMS(&frame->sketch->letterings, lettering_t)[index];
}

const char *reading_text(const frame_t *frame, size_t index)
{
    return frame->sketch->strings.data + reading_at(frame, index)->text;
}

const lettering_t *reading_find(const frame_t *frame, const char *text)
{
    for (size_t i = reading_count(frame); i-- > 0;) {
        if (strcmp(reading_text(frame, i), text) == 0)
            return reading_at(frame, i);
    }
    return NULL;
}

const char *reading_all(const frame_t *frame)
{
    static char all[8192];
    size_t size = (size_t)snprintf(all, sizeof all, " ");
    for (size_t i = 0; i < reading_count(frame) && size < sizeof all; i++)
        size += (size_t)snprintf(all + size, sizeof all - size, "%s ", reading_text(frame, i));
    return all;
}

static color_t color_of(const sketch_vertex_t *vertex)
{
    const uint8_t *bytes = vertex->color;
    return (color_t)bytes[0] << 24 | (color_t)bytes[1] << 16 | (color_t)bytes[2] << 8 | bytes[3];
}

static bool covers(const sketch_vertex_t corners[3], double x, double y)
{
    int left = 0;
    int right = 0;
    for (int i = 0; i < 3; i++) {
        dot_t a = corners[i].at;
        dot_t b = corners[(i + 1) % 3].at;
        double side = ((double)b.x - a.x) * (y - a.y) - ((double)b.y - a.y) * (x - a.x);
        left += side > 0;
        right += side < 0;
    }
    return (left == 0) != (right == 0);
}

color_t reading_ground(const frame_t *frame, const lettering_t *lettering)
{
    const sketch_vertex_t *vertices = BUFFER_ITEMS(&frame->sketch->vertices, sketch_vertex_t);
    area_t box = lettering->box;
    for (size_t i = BUFFER_COUNT(&frame->sketch->vertices, sketch_vertex_t); i > 0; i -= 3) {
        if (covers(&vertices[i - 3], box.x + 0.51 * box.width, box.y + 0.52 * box.height))
            return color_of(&vertices[i - 1]);
    }
    return 0;
}

dot_t reading_project(const pane_t *pane, const double point[3])
{
    double x;
    double y;
    assert_true(camera_project(&pane->camera, area_aspect(pane->fit), point, &x, &y));
    return (dot_t){pane->fit.x + (float)(1 + x) / 2 * pane->fit.width,
                   pane->fit.y + (float)(1 - y) / 2 * pane->fit.height};
}

double reading_distance(const frame_t *frame, dot_t place, color_t color)
{
    const sketch_vertex_t *vertices = BUFFER_ITEMS(&frame->sketch->vertices, sketch_vertex_t);
    double least = INFINITY;
    for (size_t i = 0; i < BUFFER_COUNT(&frame->sketch->vertices, sketch_vertex_t); i++) {
        if (color_of(&vertices[i]) >> 8 == color >> 8)
            least = fmin(least, hypotf(vertices[i].at.x - place.x, vertices[i].at.y - place.y));
    }
    return least;
}
