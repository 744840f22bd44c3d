/* The shared state: one course for each channel. A course says what its value will be from now on,
 * so motion that keeps its course needs no messages. */
#ifndef COMMON_STATE_STATE_H
#define COMMON_STATE_STATE_H

#include "common/scene/scene.h"

/* The longest that one input's jump is spread over. It is less than a display's lead. */
#define COURSE_GLIDE_S 0.025

#define COURSE_EASE_S 1.0

/* Plain data. Input runs on server time, so it works while paused; the resting rate runs on scene
 * time, so it pauses and scrubs. */
typedef struct {
    double value;     /* at at_s */
    double at_s;      /* server time */
    double glide_s;   /* a screen that runs behind glides to `value` over this long before at_s */
    double rate;      /* from held input, per second of server time */
    double drift;     /* the resting rate, per second of scene time */
    double anchor;    /* scene time at at_s */
    uint32_t holds;   /* keys, buttons and fingers holding it: any of them stops the drift */
    double remainder; /* how far from its course it began a cue's ease, which fades to nothing */
    double eased_s;   /* server time when that ends */
} course_t;

typedef struct {
    course_t courses[CHANNEL_MAX];
    bool changed[CHANNEL_MAX]; /* set with a course; cleared by whoever passes it on */
} state_t;

/* Courses begin on whole milliseconds, as they travel. */
double course_stamp(double now_s);

/* Before the channel's range is applied. */
double course_value(const course_t *course, double now_s, double scene_time);

/* Whether the values between two of a channel's mean anything, so that a screen may show them. */
bool state_can_glide(uint32_t channel, double from, double to);

/* The scene's initial values, with the clock running from 0. Every channel is marked changed. */
void state_init(state_t *state, const scene_t *scene, double now_s);

void state_evaluate(const state_t *state, const scene_t *scene, double now_s,
                    double values[CHANNEL_MAX]);

/* Starts a new course from a finite `value`, keeping the rates, and returns it. */
course_t *state_set(state_t *state, const scene_t *scene, uint32_t channel, double value,
                    double now_s);

/* As state_set(), but it eases there from `present` where the channel has values in between. */
void state_ease(state_t *state, const scene_t *scene, uint32_t channel, double present, double goal,
                double now_s);

/* Runs the formulas of resting rates and bindings, and stores every channel's value. */
void state_run_controls(const state_t *state, const scene_t *scene, double now_s,
                        double values[CHANNEL_MAX], double registers[SCENE_MAX_CONTROL_CODE]);

/* Changes the course of whatever has a rate that is out of date, without a jump: the clock after
 * a change of speed, and parameters after a change in their rate's formula. */
void state_follow_rates(state_t *state, const scene_t *scene, double now_s);

/* Whether a channel that those formulas read is on the move. While one is, follow the rates every
 * STATE_FOLLOW_S. */
#define STATE_FOLLOW_S 0.05
bool state_rates_may_change(const state_t *state, const scene_t *scene, double now_s);

#endif
