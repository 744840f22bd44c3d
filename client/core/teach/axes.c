/* A matrix as a picture: its columns are arrows from its origin, in the colours of their digits. */
#include <cglm/cglm.h>

#include "client/core/teach/views.h"
#include "common/base/maths.h"

#define AXIS_LENGTH 0.2 /* of the pane's shorter side */
#define GHOST_OPACITY 0.45

static double longest_column(mat4 matrix)
{
    return glm_max(glm_max(glm_vec3_norm(matrix[0]), glm_vec3_norm(matrix[1])),
                   glm_vec3_norm(matrix[2]));
}

/* A column of length `unit` is drawn at the usual size, and none at more than twice that. */
static void draw_axes(easel_t *easel, mat4 matrix, double unit, double opacity)
{
    static const char *const names[] = {"x", "y", "z"};
    point_t origin = point_of_floats(matrix[3]);
    double scale =
        AXIS_LENGTH * easel_span(easel, origin) / maths_max(unit, longest_column(matrix) / 2);
    easel->in_front = true;
    for (int i = 0; i < 3; i++) {
        point_t tip = point_along(origin, point_of_floats(matrix[i]), scale);
        easel_arrow(easel, origin, tip, color_faded(axis_colors[i], opacity));
        if (opacity == 1)
            easel_label(easel, tip, origin, names[i], axis_colors[i]);
    }
    easel_dot(easel, origin, color_faded(axis_colors[3], opacity));
    easel->in_front = false;
}

/* The parent's origin, which every factor acts about, and where the real order ends. */
static void draw_build(const moment_t *moment, mat4 real[PROBED_COUNT], easel_t *easel)
{
    point_t pivot = point_of_floats(real[PROBED_PARENT][3]);
    point_t end = point_of_floats(real[PROBED_WORLD][3]);
    point_t here = point_of_floats(moment->pose->world[moment->selected][3]);
    easel_line(easel, pivot, here, 1, COLOR_LIVE);
    easel_dot(easel, pivot, COLOR_LIVE);
    if (point_length(point_along(here, end, -1)) < 0.01 * easel_span(easel, end))
        return;
    draw_axes(easel, real[PROBED_WORLD], longest_column(real[PROBED_WORLD]), GHOST_OPACITY);
    easel_label(easel, end, here, moment->lecture->views.order ? "real order" : "goal",
                COLOR_QUIET);
}

void axes_draw_node(const moment_t *moment, probe_t *probe, easel_t *easel)
{
    overrides_t unbuilt = moment->overrides;
    mat4 real[PROBED_COUNT];
    unbuilt.built = SCENE_NONE;
    probe_aim(probe, moment->pose, moment->selected);
    probe_run(probe, moment->values);
    probe_matrices(probe, &unbuilt, real);
    if (moment->overrides.built != SCENE_NONE)
        draw_build(moment, real, easel);
    draw_axes(easel, moment->pose->world[moment->selected], longest_column(real[PROBED_WORLD]), 1);
}

void axes_draw_world(easel_t *easel)
{
    draw_axes(easel, GLM_MAT4_IDENTITY, 1, 1);
}
