/* The messages that move the camera, the parameters and the clock. */
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "common/state/shortcuts.h"
#include "server/compile/suggest.h"
#include "server/room/call.h"
#include "server/room/direction.h"

#define MAX_DRAG 1000.0

static bool read_chord(const call_t *call, input_t *input)
{
    bool shift = false;
    bool alt = false;
    if (!field_flag(call->message, "shift", &shift, call->err) ||
        !field_flag(call->message, "alt", &alt, call->err))
        return false;
    input->chord |= (shift ? CHORD_SHIFT : 0U) | (alt ? CHORD_ALT : 0U);
    return true;
}

static bool submit(const call_t *call, const input_t *inputs, size_t count)
{
    if (!authority_player(call->authority))
        authority_input(call->authority, call->controller, inputs, count, call->now_s);
    return true;
}

static bool read_press(const call_t *call, const char *key, input_t *input)
{
    return call_read_text(call, key, input->name, sizeof input->name) &&
           call_require(call, "down") && field_flag(call->message, "down", &input->down, call->err);
}

bool run_key(const call_t *call)
{
    input_t input = {.kind = INPUT_KEY};
    if (!read_press(call, "code", &input))
        return false;
    const shortcut_t *shortcut = shortcut_find(input.name);
    if (!shortcut || !input.down || !call->controller->presenter ||
        (!authority_player(call->authority) &&
         input_find_binding(call->scene, &input) != SCENE_NONE))
        return submit(call, &input, 1);

    json_t *message = json_parse(shortcut->message, strlen(shortcut->message), NULL);
    bool done = command_run(call->room, call->session, message, call->now_s, call->err);
    json_free(message);
    return done;
}

bool run_button(const call_t *call)
{
    input_t input = {.kind = INPUT_BUTTON};
    if (!read_press(call, "name", &input))
        return false;
    if (input_find_binding(call->scene, &input) != SCENE_NONE)
        return submit(call, &input, 1);

    suggestion_t near = {.typed = input.name};
    for (uint32_t i = 0; i < call->scene->binding_count; i++) {
        if (call->scene->bindings[i].trigger == TRIGGER_BUTTON)
            suggestion_consider(&near, scene_text(call->scene, call->scene->bindings[i].name));
    }
    return fail(call->err, "name: this scene has no button \"%s\"%s", input.name, near.text);
}

bool run_drag(const call_t *call)
{
    input_t input = {.kind = INPUT_DRAG};
    const json_t *message = call->message;
    double button = CHORD_LEFT;
    if (!json_get(message, "dx") && !json_get(message, "dy") && !json_get(message, "held"))
        return fail(call->err, "expected dx, dy or held");
    if (!field_number(message, "button", CHORD_LEFT, CHORD_RIGHT, &button, call->err) ||
        button != floor(button))
        return fail(call->err, "button: expected 0, 1 or 2");
    input.chord = (uint32_t)button;
    return field_number(message, "dx", -MAX_DRAG, MAX_DRAG, &input.dx, call->err) &&
           field_number(message, "dy", -MAX_DRAG, MAX_DRAG, &input.dy, call->err) &&
           field_flag(message, "held", &input.down, call->err) && read_chord(call, &input) &&
           submit(call, &input, 1);
}

bool run_wheel(const call_t *call)
{
    input_t input = {.kind = INPUT_WHEEL};
    return call_require(call, "dy") &&
           field_number(call->message, "dy", -MAX_DRAG, MAX_DRAG, &input.dy, call->err) &&
           read_chord(call, &input) && submit(call, &input, 1);
}

bool run_blur(const call_t *call)
{
    return submit(call, &(input_t){.kind = INPUT_BLUR}, 1);
}

static input_t setting(const scene_t *scene, uint32_t channel, double value)
{
    input_t input = {.kind = INPUT_SET, .value = value};
    snprintf(input.name, sizeof input.name, "%s", scene_text(scene, scene->channels[channel].name));
    return input;
}

static bool read_setting(const call_t *call, uint32_t channel, const json_t *value, input_t *out)
{
    double number = json_number(value);
    if (channel == CHANNEL_ORTHOGRAPHIC) {
        const char *word = json_string(value) ? json_string(value) : "";
        bool orthographic = strcasecmp(word, "orthographic") == 0;
        if (!orthographic && strcasecmp(word, "perspective") != 0)
            return fail(call->err, "value: expected \"perspective\" or \"orthographic\"");
        number = orthographic;
    }
    if (!isfinite(number))
        return fail(call->err, "value: expected a finite number");
    if (call->scene->header->eye_by_formula && channel <= CHANNEL_TARGET_Z)
        return fail(call->err, "this scene gives the eye by formula, so its angles, distance and "
                               "target cannot be set");
    *out = setting(call->scene, channel, number);
    return true;
}

bool run_set(const call_t *call)
{
    const scene_t *scene = call->scene;
    const json_t *value = json_get(call->message, "value");
    char name[SCENE_MAX_NAME];
    input_t inputs[3];
    if (!call_read_text(call, "name", name, sizeof name))
        return false;

    if (strcmp(name, "camera.target") == 0) {
        if (json_type(value) != JSON_ARRAY || json_count(value) != 3)
            return fail(call->err, "value: expected [x, y, z]");
        uint32_t axis = 0;
        JSON_FOR_EACH (item, value) {
            if (!read_setting(call, CHANNEL_TARGET_X + axis, item, &inputs[axis]))
                return false;
            axis++;
        }
        return submit(call, inputs, 3);
    }

    uint32_t channel = scene_find_channel(scene, name);
    if (channel != SCENE_NONE && channel >= CHANNEL_THETA)
        return read_setting(call, channel, value, inputs) && submit(call, inputs, 1);
    suggestion_t near = {.typed = name};
    for (uint32_t i = CHANNEL_THETA; i < scene->channel_count; i++)
        suggestion_consider(&near, scene_text(scene, scene->channels[i].name));
    return fail(call->err, "name: unknown parameter \"%s\"%s", name, near.text);
}

static const char *const clock_keys[CLOCK_CHANNELS] = {
    [CHANNEL_TIME] = "time", [CHANNEL_SPEED] = "speed", [CHANNEL_PAUSED] = "paused"};

static bool check_clock(const call_t *call)
{
    size_t count = 0;
    for (uint32_t i = 0; i < CLOCK_CHANNELS; i++) {
        const channel_t *channel = &call->scene->channels[i];
        double value = 0;
        bool paused = false;
        if (i == CHANNEL_PAUSED ? !field_flag(call->message, clock_keys[i], &paused, call->err)
                                : !field_number(call->message, clock_keys[i], channel->min,
                                                channel->max, &value, call->err))
            return false;
        count += json_get(call->message, clock_keys[i]) != NULL;
    }
    if (json_get(call->message, "do"))
        return count == 0 || fail(call->err, "do: expected it alone");
    return count > 0 || fail(call->err, "expected time, paused or speed");
}

bool run_clock(const call_t *call)
{
    player_t *player = authority_player(call->authority);
    double before[CHANNEL_MAX];
    double after[CLOCK_CHANNELS];
    authority_evaluate(call->authority, call->now_s, before);
    memcpy(after, before, sizeof after);
    if (!check_clock(call))
        return false;
    if (!(player ? player_obey(player, call->message, call->now_s)
                 : clock_obey(call->message, after)))
        return fail(call->err,
                    "do: expected toggle, back, forward, slower, faster, reverse or restart");
    if (player) {
        authority_tick(call->authority, call->now_s);
        return true;
    }

    input_t inputs[CLOCK_CHANNELS];
    size_t count = 0;
    for (uint32_t i = 0; i < CLOCK_CHANNELS; i++) {
        if (after[i] != before[i] || json_get(call->message, clock_keys[i]))
            inputs[count++] = setting(call->scene, i, after[i]);
    }
    return submit(call, inputs, count);
}
