/* From the state to a frame. */
#include <string.h>

#include "client/core/viewer_state.h"
#include "common/base/maths.h"

#define BLEND_S 0.15
#define LONGEST_TIME_BLEND_S 0.25 /* a greater change of the clock is a cut */
#define DRIVING_LINGER_S 0.5

static void evaluate_exactly(const viewer_t *viewer, double now_s, double values[CHANNEL_MAX])
{
    const stage_t *stage = viewer->shown;
    double server_s = stage_time(stage, now_s);
    if (viewer->driving)
        predictor_evaluate(&viewer->predictor, stage->scene, &stage->timeline.latest, server_s,
                           values);
    else
        timeline_evaluate(&stage->timeline, stage->scene, server_s, stage_lead(stage), values);
}

static void evaluate(const viewer_t *viewer, double now_s, double values[CHANNEL_MAX])
{
    const scene_t *scene = viewer->shown->scene;
    double left = maths_clamp(1 - (now_s - viewer->residuals_s) / BLEND_S, 0, 1);
    evaluate_exactly(viewer, now_s, values);
    for (uint32_t i = 0; i < scene->channel_count; i++)
        values[i] =
            channel_limit(&scene->channels[i], values[i] + left * left * viewer->residuals[i]);
}

void picture_begin_blend(const viewer_t *viewer, double now_s, blend_t *blend)
{
    blend->now_s = now_s;
    evaluate(viewer, now_s, blend->values);
}

void picture_end_blend(viewer_t *viewer, const blend_t *blend)
{
    const scene_t *scene = viewer->shown->scene;
    double values[CHANNEL_MAX];
    evaluate_exactly(viewer, blend->now_s, values);
    for (uint32_t i = 0; i < scene->channel_count; i++) {
        double residual = channel_difference(&scene->channels[i], values[i], blend->values[i]);
        bool cut = i == CHANNEL_TIME ? fabs(residual) > LONGEST_TIME_BLEND_S
                                     : !state_can_glide(i, blend->values[i], values[i]);
        viewer->residuals[i] = cut || !isfinite(residual) ? 0 : residual;
    }
    viewer->residuals_s = blend->now_s;
}

void picture_set_driving(viewer_t *viewer, bool driving, double now_s)
{
    driving &= !viewer->wall.columns; /* a tile keeps in step with the others */
    if (driving)
        viewer->busy_s = now_s;
    if (driving == viewer->driving)
        return;
    blend_t blend;
    picture_begin_blend(viewer, now_s, &blend);
    viewer->driving = driving;
    picture_end_blend(viewer, &blend);
}

/* Returns whether anything in the scene has moved. */
static bool update_pose(viewer_t *viewer, double now_s)
{
    stage_t *stage = viewer->shown;
    frame_t *frame = &viewer->frame;
    const views_t *views = &stage->lecture.views;
    double values[CHANNEL_MAX] = {0};
    evaluate(viewer, now_s, values);
    bool upgraded = stage_upgrade(stage, &viewer->library);
    frame->assets_serial += upgraded;
    bool building =
        views->building && views->steps.from != views->steps.to && stage->steps != views->steps.to;
    bool moved = stage->pose_stale || upgraded || building;
    for (uint32_t i = 0; i < stage->scene->channel_count; i++)
        moved |= stage->uses[i] && values[i] != frame->values[i];
    memcpy(frame->values, values, sizeof values);
    if (!moved)
        return false;

    if (teaching_is_on(viewer))
        teaching_pose(viewer, now_s);
    else
        pose_update(&stage->pose, values);
    stage->pose_stale = false;
    frame->pose = &stage->pose;
    frame->pose_serial++;
    return true;
}

/* Returns whether the way that the scene is seen has changed. */
static bool update_panes(viewer_t *viewer, double now_s)
{
    const stage_t *stage = viewer->shown;
    frame_t *frame = &viewer->frame;
    const pane_t before[] = {frame->panes[0], frame->panes[1]};
    camera_t shared = camera_evaluate(&stage->pose.registers, frame->values);
    area_t whole = {0, 0, viewer->screen.width, viewer->screen.height};
    frame->screen = viewer->screen;
    frame->panes[0] =
        (pane_t){roaming_camera(&viewer->roaming, stage->scene, &shared, frame->values, now_s),
                 whole, whole};
    frame->pane_count = 1;
    frame->sketch = NULL;
    frame->wireframe = frame->normals = false;

    bool changed = teaching_is_on(viewer) && teaching_compose(viewer, &shared, now_s);
    /* Panels and parallel rays both need a flat wall. */
    if (viewer->wall.yaw > 0 && !frame->sketch && shared.orthographic == 0)
        wall_turn(&viewer->wall, viewer->screen, &frame->panes[0]);
    for (size_t i = 0; i < frame->pane_count; i++)
        changed |= !camera_equals(&before[i].camera, &frame->panes[i].camera);
    return changed;
}

bool picture_is_testing(const viewer_t *viewer)
{
    return viewer->shown && viewer->shown->lecture.testing && viewer->connection.display &&
           !viewer->extras_missing;
}

/* Only frames in a row count: a still picture is not drawn again, however fast the screen is. */
static void count_frame(viewer_t *viewer, bool changed, double now_s)
{
    double *rate = &viewer->connection.frames_per_s;
    double interval_s = now_s - viewer->changed_s;
    if (changed && viewer->changed_s > 0 && interval_s > 0)
        *rate = *rate > 0 ? 1 / (0.9 / *rate + 0.1 * interval_s) : 1 / interval_s;
    viewer->changed_s = changed ? now_s : NAN;
}

const frame_t *viewer_frame(viewer_t *viewer, double now_s)
{
    if (!viewer->shown)
        return NULL;
    if (predictor_is_busy(&viewer->predictor))
        picture_set_driving(viewer, true, now_s);
    else if (now_s > viewer->busy_s + DRIVING_LINGER_S)
        picture_set_driving(viewer, false, now_s);

    frame_t *frame = &viewer->frame;
    bool changed = update_pose(viewer, now_s);
    changed |= update_panes(viewer, now_s);
    /* While the screens are covered, nothing that moves behind them needs drawing. */
    bool testing = picture_is_testing(viewer);
    bool blank = viewer->shown->lecture.blank || testing;
    changed = (changed && !(blank && frame->blank)) || testing;
    frame->serial += changed;
    frame->blank = blank;
    if (testing)
        tiling_show_pattern(viewer, now_s);
    else if (blank)
        frame->sketch = NULL;
    count_frame(viewer, changed, now_s);
    return frame;
}
