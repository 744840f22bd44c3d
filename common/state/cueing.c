#include "common/state/cueing.h"

#include <math.h>
#include <string.h>

/* The clock is cut, and first, since resting rates count from it. */
void cueing_ease_state(state_t *state, const scene_t *scene, const double goals[CHANNEL_MAX],
                       double now_s)
{
    double values[CHANNEL_MAX];
    state_evaluate(state, scene, now_s, values);
    for (uint32_t i = 0; i < scene->channel_count; i++) {
        if (!isnan(goals[i]))
            state_ease(state, scene, i, values[i], goals[i], now_s);
    }
    state_follow_rates(state, scene, now_s);
}

/* A build-up eases from where the node is, or from nothing if the order is new. */
void cueing_ease_views(const lecture_t *before, lecture_t *after, double now_s)
{
    bool same_node = before->views.building && strcmp(before->selected, after->selected) == 0;
    uint32_t order = same_node ? before->views.order : 0;
    double steps = same_node ? ramp_value(&before->views.steps, now_s) : FACTOR_COUNT;
    after->views.steps = (ramp_t){order == after->views.order ? steps : 0, after->views.steps.to,
                                  now_s + COURSE_EASE_S, COURSE_EASE_S};
    after->views.flatness = before->views.flatness;
}

bool cueing_follow(lecture_t *lecture, const state_t *state, const hands_t *held, double now_s)
{
    views_t *views = &lecture->views;
    views->building &= lecture->selected[0] != '\0';

    double flatness = state->courses[CHANNEL_ORTHOGRAPHIC].value >= 0.5;
    bool morphs = views->on[VIEW_FRUSTUM] && flatness != views->flatness.to;
    if (morphs)
        views->flatness = (ramp_t){ramp_value(&views->flatness, now_s), flatness,
                                   now_s + COURSE_EASE_S, COURSE_EASE_S};
    else if (!views->on[VIEW_FRUSTUM])
        views->flatness = (ramp_t){.to = flatness};

    bool pressed = memcmp(held->held, views->held, sizeof views->held) != 0;
    memcpy(views->held, held->held, sizeof views->held);
    return morphs || (pressed && views->on[VIEW_INPUT]);
}
