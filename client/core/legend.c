#include "client/core/legend.h"

#include <string.h>

#include "common/base/json_writer.h"
#include "common/base/memory.h"
#include "common/state/input.h"
#include "common/state/keys.h"

static const char *label_of(const scene_t *scene, const channel_t *channel)
{
    return scene_text(scene, channel->label ? channel->label : channel->name);
}

static void write_trigger(const scene_t *scene, const binding_t *binding, buffer_t *out)
{
    static const char *const drags[] = {"Drag", "Middle-drag", "Right-drag", ""};
    const char *name = scene_text(scene, binding->name);
    buffer_append_text(out, binding->chord & CHORD_SHIFT ? "Shift+" : "");
    buffer_append_text(out, binding->chord & CHORD_ALT ? "Alt+" : "");
    if (binding->trigger == TRIGGER_DRAG)
        name = drags[binding->chord & CHORD_BUTTON];
    else if (binding->trigger == TRIGGER_WHEEL)
        name = "Wheel";
    buffer_append_text(out, binding->trigger == TRIGGER_KEY ? key_cap(name) : name);
}

/* For a binding with no label: "radius +2/s". An amount that is a formula is left unsaid. */
static void write_action(const scene_t *scene, const action_t *action, buffer_t *out)
{
    instruction_t amount = scene->code[scene->header->controls.first + action->amount];
    double value = instruction_value(amount);
    bool plain = amount.op == OP_CONSTANT && action->verb <= VERB_SET && value - value == 0;
    if (action->channel == CHANNEL_ORTHOGRAPHIC) {
        buffer_append_text(out, value != 0 ? "Orthographic" : "Perspective");
        return;
    }
    buffer_append_text(out, plain ? "" : "Change ");
    buffer_append_text(out, label_of(scene, &scene->channels[action->channel]));
    if (plain) {
        buffer_append_text(out, action->verb == VERB_SET ? " = " : value < 0 ? " " : " +");
        buffer_append_number(out, value, 3);
        buffer_append_text(out, action->verb == VERB_HOLD ? "/s" : "");
    }
}

/* The second column, and the line's end. */
static void write_effect(const scene_t *scene, const binding_t *binding, buffer_t *out)
{
    buffer_append_text(out, "\t");
    buffer_append_text(out, scene_text(scene, binding->label));
    for (uint32_t i = 0; !binding->label && i < binding->action_count; i++) {
        buffer_append_text(out, i ? ", " : "");
        write_action(scene, &scene->actions[binding->first_action + i], out);
    }
    buffer_append_text(out, "\n");
}

void legend_write_help(const scene_t *scene, buffer_t *out)
{
    static const struct {
        input_t input;
        const char *line;
    } usual[] = {
        {{.kind = INPUT_DRAG, .chord = CHORD_LEFT}, "Drag\tTurn the view\n"},
        {{.kind = INPUT_DRAG, .chord = CHORD_RIGHT}, "Right-drag\tPan\n"},
        {{.kind = INPUT_WHEEL}, "Wheel\tNearer, farther\n"},
        {{.kind = INPUT_DRAG, .chord = CHORD_SHIFT}, "Shift+Drag\tNearer, farther\n"},
        {{.kind = INPUT_DRAG, .chord = CHORD_ALT}, "Alt+Drag\tUp, down\n"},
        {{.kind = INPUT_WHEEL, .chord = CHORD_ALT}, "Alt+Wheel\tUp, down\n"},
    };
    for (const binding_t *at = scene->bindings; at < scene->bindings + scene->binding_count; at++) {
        write_trigger(scene, at, out);
        write_effect(scene, at, out);
    }
    for (size_t i = 0; !scene->header->eye_by_formula && i < COUNT_OF(usual); i++) {
        if (input_find_binding(scene, &usual[i].input) == SCENE_NONE)
            buffer_append_text(out, usual[i].line);
    }
}

void legend_write_gestures(const scene_t *scene, buffer_t *out)
{
    static const struct {
        uint32_t chord; /* as gesture_feed() reports it */
        const char *name, *usual;
    } gestures[] = {
        {CHORD_LEFT, "Drag", "\tTurn the view\n"},
        {CHORD_SHIFT, "Pinch", "\tNearer, farther\n"},
        {CHORD_MIDDLE, "Two fingers", "\tPan\n"},
    };
    for (size_t i = 0; i < COUNT_OF(gestures); i++) {
        uint32_t index =
            input_find_binding(scene, &(input_t){.kind = INPUT_DRAG, .chord = gestures[i].chord});
        if (index != SCENE_NONE) {
            buffer_append_text(out, gestures[i].name);
            write_effect(scene, &scene->bindings[index], out);
        } else if (!scene->header->eye_by_formula) {
            buffer_append_text(out, gestures[i].name);
            buffer_append_text(out, gestures[i].usual);
        }
    }
}

void legend_write_shortcuts(const scene_t *scene, buffer_t *out)
{
    static const char *const lines[][2] = {
        {"PageDown", "PgDn, PgUp\tNext cue, previous cue\n"},
        {"KeyJ", "J, B, P\tJoin code, blank, pair a phone\n"},
        {"KeyL", "Click, L\tHighlight, laser\n"},
        {"Space", "Space\tPause\n"},
        {"BracketLeft", "[ ]  - =  R  Home\tStep, speed, reverse, restart\n"},
        {"KeyC", "C, Backspace\tCall everyone back, undo a student\n"},
        {"KeyM", "M, V, T, E\tMatrices, camera, tree, from outside\n"},
        {"KeyA", "A, I, W, N, 0\tPath, input, wireframe, normals, none\n"},
        {"KeyS", "D, U, H, S, O\tNext node, parent, freeze, build, reorder\n"},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        input_t key = {.kind = INPUT_KEY};
        memcpy(key.name, lines[i][0], strlen(lines[i][0]) + 1);
        if (input_find_binding(scene, &key) == SCENE_NONE)
            buffer_append_text(out, lines[i][1]);
    }
}

static void write_keys(const scene_t *scene, buffer_t *out)
{
    json_begin_array(out, "keys");
    for (const binding_t *at = scene->bindings; at < scene->bindings + scene->binding_count; at++) {
        if (at->trigger != TRIGGER_KEY)
            continue;
        json_begin_object(out, NULL);
        json_put_string(out, "code", scene_text(scene, at->name));
        json_put_string(out, "cap", key_cap(scene_text(scene, at->name)));
        json_put_string(out, "label", scene_text(scene, at->label));
        json_end_object(out);
    }
    json_end_array(out);
}

void legend_write_widgets(const scene_t *scene, buffer_t *out)
{
    json_put_string(out, "title", scene_text(scene, scene->header->title));
    json_begin_array(out, "params");
    for (uint32_t i = CHANNEL_FIRST_PARAM; i < scene->channel_count; i++) {
        const channel_t *channel = &scene->channels[i];
        /* A slider needs ends, even where the parameter has none. */
        double reach = channel->initial < 0 ? -channel->initial : channel->initial;
        reach = reach > 0 ? 2 * reach : 5;
        bool has_min = channel->min > -CHANNEL_UNBOUNDED;
        bool has_max = channel->max < CHANNEL_UNBOUNDED;
        json_begin_object(out, NULL);
        json_put_number(out, "channel", i);
        json_put_string(out, "name", scene_text(scene, channel->name));
        json_put_string(out, "label", label_of(scene, channel));
        json_put_number(out, "min", has_min ? channel->min : channel->initial - reach);
        json_put_number(out, "max", has_max ? channel->max : channel->initial + reach);
        json_end_object(out);
    }
    json_end_array(out);

    write_keys(scene, out);
    json_begin_array(out, "buttons");
    for (uint32_t i = 0; i < scene->binding_count; i++) {
        if (scene->bindings[i].trigger == TRIGGER_BUTTON)
            json_put_string(out, NULL, scene_text(scene, scene->bindings[i].name));
    }
    json_end_array(out);
}
