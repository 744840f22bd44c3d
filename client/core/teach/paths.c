/* A node's trail and velocity. Nothing is remembered: both come from its formulas and the present
 * courses, so they are right after a scrub, and for someone who has just joined. */
#include "client/core/teach/views.h"
#include "common/base/maths.h"

#define TRAIL_S 12.0
#define TRAIL_COLOR 0x6fe3e1ffU
#define VELOCITY_STEP_S 0.004
#define ARROW_LENGTH 0.28 /* of the pane's shorter side, at the greatest speed on the trail */
#define LONGEST_ARROW_S 1.5

enum {
    MOST_SAMPLES = 720,
    FEWEST_SAMPLES = 24,
    FRAME_BUDGET = 1500000, /* instructions */
    MOST_UNSELECTED = 6,    /* paths shown while nothing is selected */
    MOST_CANDIDATES = 64,
};

static point_t place_at(const moment_t *moment, probe_t *probe, double seconds, bool with_holds)
{
    double values[CHANNEL_MAX];
    mat4 matrices[PROBED_COUNT];
    moment_shift(moment, seconds, with_holds, values);
    probe_run(probe, values);
    probe_matrices(probe, &moment->overrides, matrices);
    return point_of_floats(matrices[PROBED_WORLD][3]);
}

/* It looks only ahead, so at a corner it shows the way that the node is about to go. */
static point_t velocity_at(const moment_t *moment, probe_t *probe, point_t here)
{
    point_t near = point_along(place_at(moment, probe, VELOCITY_STEP_S, true), here, -1);
    point_t far = point_along(place_at(moment, probe, 2 * VELOCITY_STEP_S, true), here, -1);
    return point_along(point_along((point_t){0}, near, 2 / VELOCITY_STEP_S), far,
                       -0.5 / VELOCITY_STEP_S);
}

/* Returns the greatest speed on it. Samples lie at fixed times, so the line does not shimmer. */
static double draw_trail(const moment_t *moment, probe_t *probe, point_t here, double budget,
                         easel_t *easel)
{
    double now = moment->values[CHANNEL_TIME];
    int samples = (int)maths_clamp(budget / (double)probe->cost, FEWEST_SAMPLES, MOST_SAMPLES);
    double step_s = TRAIL_S / samples;
    double oldest_s = now >= 0 ? maths_min(now, TRAIL_S) : TRAIL_S; /* a scene begins at 0 */
    double fastest = 0;
    double last_age_s = 0;
    for (int i = 0; i <= samples && last_age_s < oldest_s; i++) {
        double age_s = maths_min(maths_mod(now, step_s) + i * step_s, oldest_s);
        point_t there = place_at(moment, probe, -age_s, false);
        easel_line(easel, here, there, 1.25F,
                   color_faded(TRAIL_COLOR, maths_min(1.6 * (1 - age_s / TRAIL_S), 1)));
        double speed = point_length(point_along(there, here, -1)) / step_s;
        fastest = speed > fastest ? speed : fastest;
        here = there;
        last_age_s = age_s;
    }
    return fastest;
}

/* Returns whether the node moves at all. */
static bool draw_path(const moment_t *moment, probe_t *probe, uint32_t id, easel_t *easel)
{
    bool alone = id == moment->selected;
    probe_aim(probe, moment->pose, id);
    if (!alone && !probe->can_move)
        return false;
    point_t here = place_at(moment, probe, 0, false);
    point_t velocity = velocity_at(moment, probe, here);
    double speed = point_length(velocity);
    if (!alone && speed == 0 &&
        point_length(point_along(place_at(moment, probe, -1.1, false), here, -1)) == 0)
        return false;

    double budget = alone ? FRAME_BUDGET : (double)FRAME_BUDGET / MOST_UNSELECTED;
    double fastest = maths_max(draw_trail(moment, probe, here, budget, easel), speed);
    double seconds = maths_min(ARROW_LENGTH * easel_span(easel, here) / fastest, LONGEST_ARROW_S);
    point_t tip = point_along(here, velocity, seconds);
    easel->in_front = true;
    easel_arrow(easel, here, tip, COLOR_LIVE);
    easel_dot(easel, here, TRAIL_COLOR);
    easel->in_front = false;
    if (alone)
        easel_label(easel, tip, here, words_joined("speed ", words_entry(speed, speed).text).text,
                    COLOR_LIVE);
    return true;
}

void paths_draw(const moment_t *moment, probe_t *probe, easel_t *easel)
{
    const scene_t *scene = moment->scene;
    if (moment->selected != SCENE_NONE) {
        draw_path(moment, probe, moment->selected, easel);
        return;
    }
    int drawn = 0;
    for (uint32_t id = 0; id < scene->id_count && id < MOST_CANDIDATES && drawn < MOST_UNSELECTED;
         id++) {
        if (scene_node_of(scene, id)->name && moment->pose->visible[id])
            drawn += draw_path(moment, probe, id, easel);
    }
}
