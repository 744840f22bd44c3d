#include "server/room/command.h"

#include <math.h>
#include <stdio.h>

#include "common/base/memory.h"
#include "server/compile/suggest.h"
#include "server/compile/syntax.h"

#define MAX_DRAG 1000.0

typedef struct {
    authority_t *authority;
    controller_t *controller;
    const scene_t *scene;
    const json_t *message;
    double now_s;
    failure_t *err;
} call_t;

bool field_number(const json_t *message, const char *key, double min, double max, double *out,
                  failure_t *err)
{
    const json_t *value = json_get(message, key);
    double number = json_number(value);
    if (value && !(number >= min && number <= max))
        return fail(err, "%s: expected a number from %g to %g", key, min, max);
    *out = value ? number : *out;
    return true;
}

bool field_flag(const json_t *message, const char *key, bool *out, failure_t *err)
{
    json_type_t type = json_type(json_get(message, key));
    if (type != JSON_MISSING && type != JSON_TRUE && type != JSON_FALSE)
        return fail(err, "%s: expected true or false", key);
    *out = type == JSON_MISSING ? *out : type == JSON_TRUE;
    return true;
}

bool field_sequence(const json_t *message, uint32_t *out, failure_t *err)
{
    double number = *out;
    if (!field_number(message, "seq", 1, UINT32_MAX, &number, err) || number != floor(number))
        return fail(err, "seq: expected a whole number from 1 to %u", UINT32_MAX);
    *out = (uint32_t)number;
    return true;
}

static bool require(const call_t *call, const char *key)
{
    return json_get(call->message, key) || fail(call->err, "%s: missing", key);
}

/* A required name, of fewer than `size` bytes. */
static bool read_name(const call_t *call, const char *key, char *out, size_t size)
{
    const char *text = json_string(json_get(call->message, key));
    if (!text || strlen(text) >= size)
        return fail(call->err, "%s: expected text of at most %zu bytes", key, size - 1);
    memcpy(out, text, strlen(text) + 1);
    return true;
}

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
    authority_input(call->authority, call->controller, inputs, count, call->now_s);
    return true;
}

static bool read_press(const call_t *call, const char *key, input_t *input)
{
    return read_name(call, key, input->name, sizeof input->name) && require(call, "down") &&
           field_flag(call->message, "down", &input->down, call->err);
}

static bool run_key(const call_t *call)
{
    input_t input = {.kind = INPUT_KEY};
    return read_press(call, "code", &input) && submit(call, &input, 1);
}

static bool run_button(const call_t *call)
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

static bool run_drag(const call_t *call)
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

static bool run_wheel(const call_t *call)
{
    input_t input = {.kind = INPUT_WHEEL};
    return require(call, "dy") &&
           field_number(call->message, "dy", -MAX_DRAG, MAX_DRAG, &input.dy, call->err) &&
           read_chord(call, &input) && submit(call, &input, 1);
}

static bool run_blur(const call_t *call)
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
        if (!json_is_text(value, "perspective") && !json_is_text(value, "orthographic"))
            return fail(call->err, "value: expected \"perspective\" or \"orthographic\"");
        number = json_is_text(value, "orthographic");
    }
    if (!isfinite(number))
        return fail(call->err, "value: expected a finite number");
    if (call->scene->header->eye_by_formula && channel <= CHANNEL_TARGET_Z)
        return fail(call->err, "this scene gives the eye by formula, so its angles, distance and "
                               "target cannot be set");
    *out = setting(call->scene, channel, number);
    return true;
}

static bool run_set(const call_t *call)
{
    const scene_t *scene = call->scene;
    const json_t *value = json_get(call->message, "value");
    char name[SCENE_MAX_NAME];
    input_t inputs[3];
    if (!read_name(call, "name", name, sizeof name))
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

static bool run_clock(const call_t *call)
{
    static const char *const keys[] = {
        [CHANNEL_TIME] = "time", [CHANNEL_SPEED] = "speed", [CHANNEL_PAUSED] = "paused"};
    input_t inputs[COUNT_OF(keys)];
    size_t count = 0;
    for (uint32_t i = 0; i < COUNT_OF(keys); i++) {
        const channel_t *channel = &call->scene->channels[i];
        double value = 0;
        bool paused = false;
        if (i == CHANNEL_PAUSED ? !field_flag(call->message, keys[i], &paused, call->err)
                                : !field_number(call->message, keys[i], channel->min, channel->max,
                                                &value, call->err))
            return false;
        if (json_get(call->message, keys[i]))
            inputs[count++] = setting(call->scene, i, paused ? 1 : value);
    }
    return count ? submit(call, inputs, count) : fail(call->err, "expected time, paused or speed");
}

static bool run_parent(const call_t *call)
{
    char node[SCENE_MAX_COPY_NAME];
    char to[SCENE_MAX_COPY_NAME];
    bool root = json_type(json_get(call->message, "to")) == JSON_NULL;
    return read_name(call, "node", node, sizeof node) &&
           (root || read_name(call, "to", to, sizeof to)) &&
           authority_set_parent(call->authority, node, root ? NULL : to, call->err);
}

static bool run_lesson(const call_t *call)
{
    char name[SCENE_MAX_NAME];
    return read_name(call, "name", name, sizeof name) &&
           authority_switch(call->authority, name, call->now_s, call->err);
}

typedef struct {
    const char *type;
    bool (*run)(const call_t *call);
    const char *fields[6];
} command_t;

static const command_t commands[] = {
    {"drag", run_drag, {"dx", "dy", "button", "shift", "alt", "held"}},
    {"key", run_key, {"code", "down"}},
    {"wheel", run_wheel, {"dy", "shift", "alt"}},
    {"button", run_button, {"name", "down"}},
    {"blur", run_blur, {NULL}},
    {"set", run_set, {"name", "value"}},
    {"clock", run_clock, {"time", "paused", "speed"}},
    {"parent", run_parent, {"node", "to"}},
    {"lesson", run_lesson, {"name"}},
};

/* A misspelt field would otherwise be ignored, and the message would do something else. */
static bool check_fields(const command_t *command, const json_t *message, failure_t *err)
{
    JSON_FOR_EACH (member, message) {
        const char *key = json_key(member);
        bool known = strcmp(key, "type") == 0 || strcmp(key, "seq") == 0;
        for (size_t i = 0; !known && i < COUNT_OF(command->fields) && command->fields[i]; i++)
            known = strcmp(key, command->fields[i]) == 0;
        if (!known) {
            suggestion_t near = {.typed = key};
            suggestion_consider_all(&near, command->fields, COUNT_OF(command->fields));
            return fail(err, "unknown field \"%.32s\"%s", key, near.text);
        }
        if (json_get(message, key) != member)
            return fail(err, "%s: given twice", key);
    }
    return true;
}

bool command_run(authority_t *authority, controller_t *controller, const json_t *message,
                 double now_s, failure_t *err)
{
    const char *type = json_string(json_get(message, "type"));
    const command_t *command = commands;
    while (command < commands + COUNT_OF(commands) && strcmp(command->type, type) != 0)
        command++;
    if (command == commands + COUNT_OF(commands)) {
        suggestion_t near = {.typed = type};
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            suggestion_consider(&near, commands[i].type);
        return fail(err, "unknown message type \"%.32s\"%s", type, near.text);
    }
    if (!controller->presenter)
        return fail(err, "%s: only the presenter can do this, with the presenter's key", type);

    call_t call = {authority, controller, authority_show(authority)->scene, message, now_s, err};
    return (check_fields(command, message, err) && command->run(&call)) ||
           fail(err, "%s: %s", type, err->message);
}

json_t *command_parse(const char *text, size_t size, failure_t *err)
{
    /* Cleaning refuses what cJSON would silently cut short, such as \u0000 in a name. */
    char cleaned[PROTOCOL_MAX_MESSAGE + 1];
    size_t offset;
    if (size > PROTOCOL_MAX_MESSAGE) {
        failure_set(err, "a message may have at most %d bytes", PROTOCOL_MAX_MESSAGE);
        return NULL;
    }
    memcpy(cleaned, text, size + 1);
    bool clean = syntax_clean(cleaned, size, &offset, err);
    json_t *message = clean ? json_parse(text, size, &offset) : NULL;
    if (!message)
        failure_set(err, "the message is not valid JSON in UTF-8, at byte %zu", offset);
    else if (!json_string(json_get(message, "type")))
        failure_set(err, "expected a JSON object with a \"type\"");
    else
        return message;
    json_free(message);
    return NULL;
}
