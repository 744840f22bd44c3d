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
    double server_s = server_clock_now(&stage->clock, now_s);
    if (viewer->driving)
        predictor_evaluate(&viewer->predictor, stage->scene, &stage->timeline.latest, server_s,
                           values);
    else
        timeline_evaluate(&stage->timeline, stage->scene, server_s, stage->lead_s, values);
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
    if (driving)
        viewer->busy_s = now_s;
    if (driving == viewer->driving)
        return;
    blend_t blend;
    picture_begin_blend(viewer, now_s, &blend);
    viewer->driving = driving;
    picture_end_blend(viewer, &blend);
}

const frame_t *viewer_frame(viewer_t *viewer, double now_s)
{
    stage_t *stage = viewer->shown;
    if (!stage)
        return NULL;
    if (predictor_is_busy(&viewer->predictor))
        picture_set_driving(viewer, true, now_s);
    else if (now_s > viewer->busy_s + DRIVING_LINGER_S)
        picture_set_driving(viewer, false, now_s);

    frame_t *frame = &viewer->frame;
    double values[CHANNEL_MAX] = {0};
    evaluate(viewer, now_s, values);
    bool upgraded = stage_upgrade(stage, &viewer->library);
    frame->assets_serial += upgraded;
    bool scene_moved = stage->pose_stale || upgraded;
    bool roaming = viewer->roaming.on || now_s < viewer->roaming.back_by_s;
    bool camera_moved = false;
    for (uint32_t i = 0; i < stage->scene->channel_count; i++) {
        bool of_camera = i >= CHANNEL_THETA && i < CHANNEL_FIRST_PARAM;
        *(of_camera ? &camera_moved : &scene_moved) |=
            stage->uses[i] && values[i] != frame->values[i];
    }
    memcpy(frame->values, values, sizeof values);

    if (scene_moved) {
        pose_update(&stage->pose, values);
        stage->pose_stale = false;
        frame->pose = &stage->pose;
        frame->pose_serial++;
    }
    if (scene_moved || camera_moved || roaming || viewer->roamed) {
        camera_t shared = camera_evaluate(&stage->pose.registers, values);
        camera_t camera = roaming_camera(&viewer->roaming, stage->scene, &shared, values, now_s);
        /* While the screens are blank, nothing that moves behind them needs drawing. */
        bool hidden = stage->lecture.blank && frame->blank;
        frame->serial += !hidden && (scene_moved || !camera_equals(&camera, &frame->camera));
        frame->camera = camera;
        frame->blank = stage->lecture.blank;
    }
    viewer->roamed = roaming;
    return frame;
}
