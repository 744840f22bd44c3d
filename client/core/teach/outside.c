/* The shared camera, seen from outside. */
#include <string.h>

#include "client/core/teach/views.h"
#include "common/base/maths.h"

#define OUTSIDE_FOV 16.0
#define MARGIN 1.1
#define UP_LENGTH 0.3        /* of the eye's distance */
#define OUTSIDE_TURN (-75.0) /* degrees round from where the scene's camera begins */
#define OUTSIDE_PHI 22.0
#define ARC_RADIUS 0.7 /* of the eye's distance */
#define FRUSTUM_COLOR 0xf2f5faffU
#define THETA_COLOR 0x6fe3e1ffU
#define PHI_COLOR 0xf5a3ffffU

static point_t up_of(const camera_t *camera)
{
    return (point_t){0, camera_is_inverted(camera) ? -1 : 1, 0};
}

/* Anticlockwise from the top right of the square picture. */
static point_t corner_of(const camera_t *camera, int corner, double depth)
{
    double point[3];
    camera_unproject(camera, 1, corner % 4 == 0 || corner == 3 ? 1 : -1, corner % 4 < 2 ? 1 : -1,
                     depth, point);
    return point_of(point);
}

/* How much of the outside view, about the target, the frustum can take as it goes round. */
typedef struct {
    double across, low, high;
} extent_t;

static void extend(extent_t *extent, point_t point, const camera_t *camera)
{
    point = point_along(point, point_of(camera->target), -1);
    double level = sqrt(point.x * point.x + point.z * point.z);
    double height = point.y * maths_cosine(OUTSIDE_PHI / 360);
    double swing = level * maths_sine(OUTSIDE_PHI / 360);
    extent->across = maths_max(extent->across, level);
    extent->low = maths_min(extent->low, height - swing);
    extent->high = maths_max(extent->high, height + swing);
}

/* It holds still while the eye goes round, and while the projection changes. */
void outside_frame(const moment_t *moment, probe_t *probe, double aspect,
                   double values[CHANNEL_MAX])
{
    camera_t camera = moment->camera;
    extent_t extent = {0};
    extend(&extent, point_along(point_of(camera.eye), up_of(&camera), UP_LENGTH * camera.distance),
           &camera);
    extend(&extent, point_of(camera.eye), &camera);
    for (int i = 0; i < 16; i++) {
        camera.orthographic = i % 2;
        extend(&extent, corner_of(&camera, i / 4, i & 2 ? camera.far : camera.near), &camera);
    }
    double radius = MARGIN * maths_max((extent.high - extent.low) / 2, extent.across / aspect) *
                    maths_min(aspect, 1);

    for (uint32_t i = 0; i < moment->scene->channel_count; i++)
        values[i] = moment->scene->channels[i].initial;
    probe_aim(probe, moment->pose, SCENE_NONE);
    probe_run(probe, values);
    values[CHANNEL_THETA] = camera_evaluate(&probe->registers, values).theta + OUTSIDE_TURN;
    values[CHANNEL_PHI] = OUTSIDE_PHI;
    values[CHANNEL_DISTANCE] = radius / maths_sine(OUTSIDE_FOV / 720);
    memcpy(&values[CHANNEL_TARGET_X], camera.target, sizeof camera.target);
    values[CHANNEL_TARGET_Y] += (extent.high + extent.low) / 2;
    values[CHANNEL_FOV] = OUTSIDE_FOV;
    values[CHANNEL_ORTHOGRAPHIC] = values[CHANNEL_SIZE] = 0;
}

static void draw_frustum(const camera_t *camera, easel_t *easel)
{
    point_t eye = point_of(camera->eye);
    for (int plane = 0; plane < 2; plane++) {
        double depth = plane ? camera->far : camera->near;
        point_t first = corner_of(camera, 0, depth);
        for (int i = 0; i < 4; i++) {
            point_t corner = corner_of(camera, i, depth);
            point_t next = corner_of(camera, i + 1, depth);
            if (i == 1 || i == 2)
                easel_triangle(easel, first, corner, next,
                               color_faded(COLOR_ACCENT, plane ? 0.12 : 0.3));
            easel_line(easel, corner, next, 1, COLOR_ACCENT);
            /* Without perspective the edges no longer meet at the eye. */
            easel_line(easel, plane ? corner_of(camera, i, camera->near) : eye, corner, 1,
                       color_faded(FRUSTUM_COLOR, plane ? 0.8 : 0.4 * (1 - camera->orthographic)));
        }
    }
}

static point_t on_orbit(const camera_t *camera, double theta, double phi, double share)
{
    return point_along(point_of(camera->target), point_of(camera_axes(theta, phi).back),
                       share * camera->distance);
}

/* From the x axis round to theta, or from there up to phi. */
static void draw_angle(const camera_t *camera, bool of_phi, easel_t *easel)
{
    enum { STEPS = 48 };
    color_t color = of_phi ? PHI_COLOR : THETA_COLOR;
    double degrees = of_phi ? camera->phi : camera->theta;
    double swept = of_phi && degrees >= 270 ? degrees - 360 : degrees;
    point_t target = point_of(camera->target);
    point_t arc[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) {
        double angle = swept * i / STEPS;
        arc[i] = on_orbit(camera, of_phi ? camera->theta : angle, of_phi ? angle : 0, ARC_RADIUS);
        if (i == 0)
            continue;
        easel_triangle(easel, target, arc[i - 1], arc[i], color_faded(color, 0.22));
        easel_line(easel, arc[i - 1], arc[i], 1.25F, color);
    }
    easel_line(easel, target, arc[0], 1, color);
    words_t words = words_joined(of_phi ? "φ " : "θ ", words_fixed(swept, 0).text);
    easel_keep_clear(easel, arc[STEPS / 2]);
    easel_label(easel, arc[STEPS / 2], target, words_joined(words.text, "°").text, color);
}

void outside_draw(const moment_t *moment, easel_t *easel)
{
    const camera_t *camera = &moment->camera;
    point_t eye = point_of(camera->eye);
    point_t tip = point_along(eye, up_of(camera), UP_LENGTH * camera->distance);
    draw_frustum(camera, easel);

    easel->in_front = true;
    easel_keep_clear(easel, point_of(camera->target));
    easel_label(easel, tip, eye, "up", axis_colors[1]);
    easel_label(easel, eye, point_of(camera->target), "eye", COLOR_LIVE);
    draw_angle(camera, false, easel);
    draw_angle(camera, true, easel);
    easel_line(easel, eye, point_of(camera->target), 1, COLOR_LIVE);
    easel_arrow(easel, eye, tip, axis_colors[1]);
    easel_dot(easel, eye, COLOR_LIVE);
    easel->in_front = false;
    easel_label(easel, corner_of(camera, 0, camera->near), corner_of(camera, 2, camera->near),
                "near", COLOR_ACCENT);
    easel_label(easel, corner_of(camera, 0, camera->far), corner_of(camera, 2, camera->far), "far",
                COLOR_ACCENT);
}
