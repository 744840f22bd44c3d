#include "client/core/timeline.h"

#include <string.h>

#include "common/base/maths.h"
#include "common/state/protocol.h"

static void record(timeline_t *timeline, uint32_t channel)
{
    course_t *course = &timeline->latest.courses[channel];
    course->remainder = timeline->calm ? 0 : course->remainder;
    course_t *courses = timeline->courses[channel];
    uint8_t count = timeline->counts[channel];
    while (count > 0 && courses[count - 1].at_s >= course->at_s)
        count--;
    if (count == TIMELINE_DEPTH)
        memmove(courses, courses + 1, --count * sizeof *courses);
    courses[count] = *course;
    timeline->counts[channel] = count + 1;
}

static void record_changes(timeline_t *timeline)
{
    for (uint32_t i = 0; i < CHANNEL_MAX; i++) {
        if (timeline->latest.changed[i])
            record(timeline, i);
        timeline->latest.changed[i] = false;
    }
}

void timeline_receive(timeline_t *timeline, const json_t *message)
{
    protocol_read_courses(message, &timeline->latest);
    record_changes(timeline);
}

void timeline_let_go(timeline_t *timeline, const scene_t *scene, double server_s)
{
    double values[CHANNEL_MAX];
    state_evaluate(&timeline->latest, scene, server_s, values);
    for (uint32_t i = CHANNEL_THETA; i < scene->channel_count; i++) {
        if (timeline->latest.courses[i].holds == 0)
            continue;
        course_t *course = state_set(&timeline->latest, scene, i, values[i], server_s);
        course->holds = 0;
        course->rate = 0;
    }
    record_changes(timeline);
}

static double value_at(const timeline_t *timeline, const scene_t *scene, uint32_t index,
                       double at_s, double scene_time)
{
    const channel_t *channel = &scene->channels[index];
    const course_t *course = timeline->courses[index];
    const course_t *end = course + timeline->counts[index];
    while (course + 1 < end && course[1].at_s <= at_s)
        course++;
    /* Before the oldest course that we know, its beginning is the best guess. */
    double value = channel_limit(channel, at_s < course->at_s
                                              ? course_value(course, course->at_s, course->anchor)
                                              : course_value(course, at_s, scene_time));

    const course_t *next = course + 1;
    if (next < end && state_can_glide(index, value, next->value)) {
        double begin_s = maths_max(next->at_s - next->glide_s, course->at_s);
        double share = at_s > begin_s ? (at_s - begin_s) / (next->at_s - begin_s) : 0;
        value =
            channel_limit(channel, value + share * channel_difference(channel, value, next->value));
    }
    return value;
}

void timeline_evaluate(const timeline_t *timeline, const scene_t *scene, double server_s,
                       double lead_s, double values[CHANNEL_MAX])
{
    double input_s = server_s - lead_s;
    double scene_time = value_at(timeline, scene, CHANNEL_TIME, input_s, 0);
    for (uint32_t i = 0; i < scene->channel_count; i++) {
        values[i] = i < CHANNEL_THETA ? course_value(&timeline->latest.courses[i], server_s, 0)
                                      : value_at(timeline, scene, i, input_s, scene_time);
    }
}
