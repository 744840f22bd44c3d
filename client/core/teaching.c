/* Between a viewer and the teaching views. */
#include <math.h>

#include "client/core/viewer_state.h"

bool viewer_needs_extras(const viewer_t *viewer)
{
    const stage_t *stage = viewer->coming ? viewer->coming : viewer->shown;
    return viewer->extras_missing && stage && views_show_anything(&stage->lecture.views);
}

void viewer_extras_loaded(viewer_t *viewer)
{
    viewer->extras_missing = false;
    if (viewer->shown)
        viewer->shown->pose_stale = true;
}

bool teaching_is_on(const viewer_t *viewer)
{
    return !viewer->extras_missing && views_show_anything(&viewer->shown->lecture.views);
}

/* They play at the lead, as input does. Someone who asks for less motion sees only their ends. */
static overrides_t overrides_of(const viewer_t *viewer, double now_s)
{
    const stage_t *stage = viewer->shown;
    double at_s = stage_time(stage, now_s) - stage_lead(stage);
    return overrides_at(&stage->lecture, stage->scene, viewer->calm ? INFINITY : at_s);
}

void teaching_pose(viewer_t *viewer, double now_s)
{
    overrides_t overrides = overrides_of(viewer, now_s);
    overrides_pose(&overrides, &viewer->shown->pose, viewer->frame.values);
    viewer->shown->steps = overrides.steps;
}

bool teaching_compose(viewer_t *viewer, const camera_t *shared, double now_s)
{
    stage_t *stage = viewer->shown;
    moment_t moment = {
        .scene = stage->scene,
        .pose = &stage->pose,
        .lecture = &stage->lecture,
        .selected = stage->pose.highlight,
        .state = &stage->timeline.latest,
        .server_s = stage_time(stage, now_s),
        .values = viewer->frame.values,
        .overrides = overrides_of(viewer, now_s),
        .recent_overrides = overrides_of(viewer, now_s - MOMENT_RECENT_S),
    };
    moment.camera = overrides_camera(&moment.overrides, stage->scene, *shared);
    timeline_evaluate(&stage->timeline, stage->scene, moment.server_s,
                      stage_lead(stage) + MOMENT_RECENT_S, moment.recent_values);
    return tutor_compose(&stage->tutor, &moment, &viewer->roaming, now_s, &viewer->frame);
}
