#include "common/state/input.h"

#include <string.h>

#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/scene/camera.h"

#define WHEEL_ZOOM 1.1

/* One input at work on the state. */
typedef struct {
    const scene_t *scene;
    state_t *state;
    hands_t *hands;
    double now_s;
    double values[CHANNEL_MAX];
    double amounts[SCENE_MAX_CONTROL_CODE];
} edit_t;

static void edit_begin(edit_t *edit, const scene_t *scene, state_t *state, hands_t *hands,
                       double now_s)
{
    edit->scene = scene;
    edit->state = state;
    edit->hands = hands;
    edit->now_s = now_s;
    state_run_controls(state, scene, now_s, edit->values, edit->amounts);
}

/* A formula that has no value leaves the channel where it is. */
static course_t *set(edit_t *edit, uint32_t channel, double value)
{
    double usable = isfinite(value) ? value : edit->values[channel];
    course_t *course = state_set(edit->state, edit->scene, channel, usable, edit->now_s);
    edit->values[channel] = course->value;
    return course;
}

static course_t *add(edit_t *edit, uint32_t channel, double amount)
{
    return set(edit, channel, edit->values[channel] + amount);
}

/* Takes or lets go of a binding. Holds add up, and a held drag is a hold at a rate of 0. */
static void grip(edit_t *edit, uint32_t index, bool held)
{
    if (edit->hands->held[index] == held)
        return;
    edit->hands->held[index] = held;

    const binding_t *binding = &edit->scene->bindings[index];
    for (uint32_t i = 0; i < binding->action_count; i++) {
        const action_t *action = &edit->scene->actions[binding->first_action + i];
        if (action->verb == VERB_STEP || action->verb == VERB_SET)
            continue;
        double rate = action->verb == VERB_HOLD ? edit->amounts[action->amount] : 0;
        course_t *course = add(edit, action->channel, 0);
        if (held)
            course->holds++;
        else if (course->holds > 0)
            course->holds--;
        course->rate = course->holds ? course->rate + (held ? rate : -rate) : 0;
    }
}

/* Performs the binding's actions of one verb, `times` over. */
static void perform(edit_t *edit, uint32_t index, verb_t verb, double times)
{
    const binding_t *binding = &edit->scene->bindings[index];
    for (uint32_t i = 0; i < binding->action_count; i++) {
        const action_t *action = &edit->scene->actions[binding->first_action + i];
        if (action->verb != verb)
            continue;
        if (verb == VERB_SET)
            set(edit, action->channel, edit->amounts[action->amount]);
        else
            add(edit, action->channel, times * edit->amounts[action->amount]);
    }
}

static void fire(edit_t *edit, uint32_t index, double times)
{
    perform(edit, index, VERB_SET, 1);
    perform(edit, index, VERB_STEP, times);
}

static void zoom(edit_t *edit, double factor)
{
    factor = maths_min(factor, CHANNEL_UNBOUNDED); /* infinity would be ignored, not clamped */
    set(edit, CHANNEL_DISTANCE, edit->values[CHANNEL_DISTANCE] * factor);
    if (edit->values[CHANNEL_SIZE] > 0)
        set(edit, CHANNEL_SIZE, edit->values[CHANNEL_SIZE] * factor);
}

static void pan(edit_t *edit, double dx, double dy)
{
    camera_axes_t axes = camera_axes(edit->values[CHANNEL_THETA], edit->values[CHANNEL_PHI]);
    double distance = edit->values[CHANNEL_DISTANCE];
    for (uint32_t i = 0; i < 3; i++)
        add(edit, CHANNEL_TARGET_X + i, distance * (dy * axes.up[i] - dx * axes.right[i]));
}

/* What drags and the wheel do where the scene does not bind them. */
static void move_camera(edit_t *edit, const input_t *input)
{
    bool wheel = input->kind == INPUT_WHEEL;
    if (input->dx == 0 && input->dy == 0)
        return;
    if (input->chord & CHORD_ALT) {
        add(edit, CHANNEL_TARGET_Y, input->dy * edit->values[CHANNEL_DISTANCE] / (wheel ? 10 : 1));
    } else if (wheel) {
        zoom(edit, pow(WHEEL_ZOOM, input->dy));
    } else if (input->chord & CHORD_SHIFT) {
        zoom(edit, pow(2, 4 * input->dy));
    } else if ((input->chord & CHORD_BUTTON) != CHORD_LEFT) {
        pan(edit, input->dx, input->dy);
    } else {
        add(edit, CHANNEL_THETA, 360 * input->dx);
        add(edit, CHANNEL_PHI, 360 * input->dy);
    }
}

static void drag(edit_t *edit, const input_t *input, uint32_t index)
{
    /* A controller has one drag, whose modifiers may change on the way. */
    for (uint32_t i = 0; i < edit->scene->binding_count; i++) {
        if (i != index && edit->scene->bindings[i].trigger == TRIGGER_DRAG)
            grip(edit, i, false);
    }
    if (index == SCENE_NONE) {
        if (!edit->scene->header->eye_by_formula)
            move_camera(edit, input);
        return;
    }
    if (!edit->hands->held[index])
        fire(edit, index, 1);
    grip(edit, index, input->down);
    perform(edit, index, VERB_DRAG_X, input->dx);
    perform(edit, index, VERB_DRAG_Y, input->dy);
}

uint32_t input_find_binding(const scene_t *scene, const input_t *input)
{
    bool named = input->kind == INPUT_KEY || input->kind == INPUT_BUTTON;
    for (uint32_t i = 0; input->kind < INPUT_SET && i < scene->binding_count; i++) {
        const binding_t *binding = &scene->bindings[i];
        if (binding->trigger == input->kind &&
            (named ? strcmp(scene_text(scene, binding->name), input->name) == 0
                   : binding->chord == input->chord))
            return i;
    }
    return SCENE_NONE;
}

void input_apply(const input_t *input, const scene_t *scene, state_t *state, hands_t *hands,
                 double now_s)
{
    edit_t edit;
    edit_begin(&edit, scene, state, hands, now_s);
    uint32_t index = input->kind == INPUT_SET ? scene_find_channel(scene, input->name)
                                              : input_find_binding(scene, input);
    switch (input->kind) {
    case INPUT_KEY:
    case INPUT_BUTTON:
        if (index != SCENE_NONE && input->down)
            fire(&edit, index, 1);
        if (index != SCENE_NONE)
            grip(&edit, index, input->down);
        break;
    case INPUT_DRAG:
        drag(&edit, input, index);
        break;
    case INPUT_WHEEL:
        if (index != SCENE_NONE)
            fire(&edit, index, input->dy);
        else if (!scene->header->eye_by_formula)
            move_camera(&edit, input);
        break;
    case INPUT_SET:
        if (index != SCENE_NONE)
            set(&edit, index, input->value);
        break;
    case INPUT_BLUR:
        for (uint32_t i = 0; i < scene->binding_count; i++)
            grip(&edit, i, false);
        break;
    }
    state_follow_rates(state, scene, now_s);
}

void input_move_camera(const input_t *input, const scene_t *scene, double values[CHANNEL_MAX])
{
    state_t unused = {0};
    edit_t edit = {.scene = scene, .state = &unused};
    memcpy(edit.values, values, sizeof edit.values);
    move_camera(&edit, input);
    memcpy(values, edit.values, sizeof edit.values);
}

void input_release(uint32_t binding, const scene_t *scene, state_t *state, hands_t *hands,
                   double now_s)
{
    edit_t edit;
    edit_begin(&edit, scene, state, hands, now_s);
    grip(&edit, binding, false);
}

static const char *const types[] = {
    [INPUT_KEY] = "key",     [INPUT_BUTTON] = "button", [INPUT_DRAG] = "drag",
    [INPUT_WHEEL] = "wheel", [INPUT_SET] = "set",       [INPUT_BLUR] = "blur",
};

void input_write(const input_t *input, uint32_t sequence, buffer_t *out)
{
    json_begin_message(out, types[input->kind]);
    if (input->name[0])
        json_put_string(out, input->kind == INPUT_KEY ? "code" : "name", input->name);
    if (input->kind == INPUT_KEY || input->kind == INPUT_BUTTON)
        json_put_bool(out, "down", input->down);
    if (input->kind == INPUT_SET)
        json_put_number(out, "value", input->value);
    if (input->kind == INPUT_DRAG) {
        json_put_bool(out, "held", input->down);
        json_put_number(out, "button", input->chord & CHORD_BUTTON);
        json_put_rounded(out, "dx", input->dx, JSON_FLOAT_DIGITS);
    }
    if (input->kind == INPUT_DRAG || input->kind == INPUT_WHEEL) {
        json_put_rounded(out, "dy", input->dy, JSON_FLOAT_DIGITS);
        if (input->chord & CHORD_SHIFT)
            json_put_bool(out, "shift", true);
        if (input->chord & CHORD_ALT)
            json_put_bool(out, "alt", true);
    }
    json_put_number(out, "seq", sequence);
    json_end_object(out);
}

bool input_read(const json_t *message, input_t *input)
{
    *input = (input_t){
        .down = json_flag(message, "down") || json_flag(message, "held"),
        .chord = (uint32_t)maths_clamp(json_bounded(message, "button", 0), 0, CHORD_RIGHT) |
                 (json_flag(message, "shift") ? CHORD_SHIFT : 0U) |
                 (json_flag(message, "alt") ? CHORD_ALT : 0U),
        .dx = json_bounded(message, "dx", 0),
        .dy = json_bounded(message, "dy", 0),
        .value = json_bounded(message, "value", 0),
    };
    while (input->kind < INPUT_BLUR && !json_is_text(json_get(message, "type"), types[input->kind]))
        input->kind++;
    json_copy_text(json_get(message, input->kind == INPUT_KEY ? "code" : "name"), input->name,
                   sizeof input->name);
    return json_is_text(json_get(message, "type"), types[input->kind]);
}
