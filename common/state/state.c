#include "common/state/state.h"

#include "common/base/maths.h"

double course_stamp(double now_s)
{
    return floor(now_s * 1000) / 1000;
}

static double still_to_ease(const course_t *course, double now_s)
{
    return course->remainder * maths_smooth((course->eased_s - now_s) / COURSE_EASE_S);
}

/* Where it would be if its ease were over. */
static double goal_of(const course_t *course, double now_s, double scene_time)
{
    double drift = course->holds ? 0 : course->drift;
    return course->value + course->rate * (now_s - course->at_s) +
           drift * (scene_time - course->anchor);
}

double course_value(const course_t *course, double now_s, double scene_time)
{
    return goal_of(course, now_s, scene_time) + still_to_ease(course, now_s);
}

bool state_can_glide(uint32_t channel, double from, double to)
{
    if (channel == CHANNEL_SIZE)
        return from != 0 && to != 0; /* 0 is not small, but automatic */
    return channel >= CHANNEL_THETA && channel != CHANNEL_ORTHOGRAPHIC;
}

static double scene_time_at(const state_t *state, double now_s)
{
    return course_value(&state->courses[CHANNEL_TIME], now_s, 0);
}

void state_init(state_t *state, const scene_t *scene, double now_s)
{
    *state = (state_t){0};
    for (uint32_t i = 0; i < scene->channel_count; i++) {
        state->courses[i] = (course_t){.value = scene->channels[i].initial, .at_s = now_s};
        state->changed[i] = true;
    }
    state_follow_rates(state, scene, now_s);
}

void state_evaluate(const state_t *state, const scene_t *scene, double now_s,
                    double values[CHANNEL_MAX])
{
    double scene_time = scene_time_at(state, now_s);
    for (uint32_t i = 0; i < scene->channel_count; i++) {
        values[i] =
            channel_limit(&scene->channels[i], course_value(&state->courses[i], now_s, scene_time));
    }
}

course_t *state_set(state_t *state, const scene_t *scene, uint32_t channel, double value,
                    double now_s)
{
    course_t *course = &state->courses[channel];
    if (now_s > course->at_s)
        course->glide_s = maths_min(now_s - course->at_s, COURSE_GLIDE_S);
    if (channel < CHANNEL_THETA)
        course->glide_s = 0;
    else
        course->anchor = scene_time_at(state, now_s);
    course->value = channel_limit(&scene->channels[channel], value);
    course->at_s = now_s;
    course->remainder = course->eased_s = 0;
    state->changed[channel] = true;
    return course;
}

void state_ease(state_t *state, const scene_t *scene, uint32_t channel, double present, double goal,
                double now_s)
{
    course_t *course = state_set(state, scene, channel, goal, now_s);
    course->glide_s = 0;
    if (channel < CHANNEL_THETA || !state_can_glide(channel, present, goal))
        return;
    course->remainder = channel_difference(&scene->channels[channel], course->value, present);
    course->eased_s = course->remainder != 0 ? now_s + COURSE_EASE_S : 0;
}

/* A new rate must not leave an ease half done. */
static void change_drift(state_t *state, const scene_t *scene, uint32_t channel, double drift,
                         double now_s)
{
    course_t old = state->courses[channel];
    double goal = goal_of(&old, now_s, scene_time_at(state, now_s));
    course_t *course = state_set(state, scene, channel, goal, now_s);
    course->drift = drift;
    if (now_s < old.eased_s) {
        course->remainder = old.remainder;
        course->eased_s = old.eased_s;
        course->glide_s = 0;
    }
}

void state_run_controls(const state_t *state, const scene_t *scene, double now_s,
                        double values[CHANNEL_MAX], double registers[SCENE_MAX_CONTROL_CODE])
{
    program_t controls = scene->header->controls;
    state_evaluate(state, scene, now_s, values);
    program_run(scene->code + controls.first, controls.count, values, registers);
}

void state_follow_rates(state_t *state, const scene_t *scene, double now_s)
{
    double values[CHANNEL_MAX] = {0};
    double registers[SCENE_MAX_CONTROL_CODE];
    program_t controls = scene->header->controls;
    /* Nothing calls again when an ease ends, so a rate takes its last value from the start. */
    double scene_time = scene_time_at(state, now_s);
    for (uint32_t i = 0; i < scene->channel_count; i++)
        values[i] =
            channel_limit(&scene->channels[i], goal_of(&state->courses[i], now_s, scene_time));
    program_run(scene->code + controls.first, controls.count, values, registers);

    double speed = values[CHANNEL_PAUSED] != 0 ? 0 : values[CHANNEL_SPEED];
    if (state->courses[CHANNEL_TIME].rate != speed)
        state_set(state, scene, CHANNEL_TIME, values[CHANNEL_TIME], now_s)->rate = speed;

    for (uint32_t i = CHANNEL_FIRST_PARAM; i < scene->channel_count; i++) {
        uint32_t ref = scene->channels[i].rate;
        bool usable = ref != SCENE_NONE && fabs(registers[ref]) <= CHANNEL_UNBOUNDED;
        double drift = usable ? registers[ref] : 0;
        if (state->courses[i].drift != drift)
            change_drift(state, scene, i, drift, now_s);
    }
}

bool state_rates_may_change(const state_t *state, const scene_t *scene, double now_s)
{
    const course_t *courses = state->courses;
    const instruction_t *code = scene->code + scene->header->controls.first;
    for (uint32_t i = 0; i < scene->header->controls.count; i++) {
        if (code[i].op == OP_INPUT && code[i].a != CHANNEL_TIME &&
            (courses[code[i].a].rate != 0 || now_s < courses[code[i].a].eased_s ||
             courses[code[i].a].drift * courses[CHANNEL_TIME].rate != 0))
            return true;
    }
    return false;
}
