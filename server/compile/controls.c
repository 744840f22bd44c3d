#include "server/compile/controls.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "common/base/maths.h"
#include "common/state/keys.h"
#include "server/compile/suggest.h"

enum { MAX_LABEL = 256 };

static bool read_label(compiler_t *compiler, const json_t *value, uint32_t *out)
{
    const char *label = "";
    if (!read_text(compiler, value, MAX_LABEL, &label))
        return false;
    *out = compiler_text(compiler, label);
    return true;
}

/* A formula of the channels. Its ref is an expression until emit_controls(). */
static bool read_rate(compiler_t *compiler, const json_t *value, uint32_t *out)
{
    if (!read_formula(compiler, value, out))
        return false;
    if (value && expr_uses(&compiler->graph, *out) & USES_TIME)
        return refuse(compiler, value, "a rate may use parameters, but not t");
    return true;
}

static bool read_param(compiler_t *compiler, const json_t *param, channel_t *channel)
{
    enum { VALUE, MIN, MAX, WRAP, LABEL, RATE, COUNT };
    static const char *const keys[COUNT] = {"value", "min", "max", "wrap", "label", "rate"};
    const json_t *found[COUNT] = {[VALUE] = param};
    if (json_type(param) == JSON_OBJECT && !read_members(compiler, param, KEYS(keys), found))
        return false;
    if (!read_constant(compiler, found[MIN], channel->min, channel->max, &channel->min) ||
        !read_constant(compiler, found[MAX], -CHANNEL_UNBOUNDED, channel->max, &channel->max))
        return false;
    if (channel->max <= channel->min)
        return refuse(compiler, found[MAX] ? found[MAX] : param,
                      "expected \"max\" to be more than \"min\", %g", channel->min);

    channel->initial = maths_clamp(0, channel->min, channel->max);
    if (!read_constant(compiler, found[VALUE], channel->min, channel->max, &channel->initial) ||
        !read_flag(compiler, found[WRAP], &channel->wraps) ||
        !read_label(compiler, found[LABEL], &channel->label) ||
        !read_rate(compiler, found[RATE], &channel->rate))
        return false;
    if (channel->wraps && !(found[MIN] && found[MAX]))
        return refuse(compiler, found[WRAP], "wrapping needs both \"min\" and \"max\"");
    channel->initial = channel_limit(channel, channel->initial);
    return true;
}

bool declare_params(compiler_t *compiler, const json_t *params)
{
    if (!read_table(compiler, params, SCENE_MAX_PARAMS))
        return false;
    JSON_FOR_EACH (param, params) {
        const char *name = json_key(param);
        if (!scope_check_name(&compiler->scope, name, compiler->err))
            return compiler_blame(compiler, param, SOURCE_AT_KEY);
        uint32_t index = compiler->channel_count++;
        compiler->channels[index] = (channel_t){
            .min = -CHANNEL_UNBOUNDED,
            .max = CHANNEL_UNBOUNDED,
            .name = compiler_text(compiler, name),
            .rate = SCENE_NONE,
        };
        compiler->out->written[index] = true;
        scope_push(&compiler->scope, name, expr_channel(&compiler->graph, index));
    }
    return true;
}

static bool find_channel(compiler_t *compiler, const json_t *member, uint32_t *out)
{
    const char *name = json_key(member);
    suggestion_t near = {.typed = name};
    for (uint32_t i = CHANNEL_THETA; i < compiler->channel_count; i++) {
        const char *candidate = compiler->strings.bytes.data + compiler->channels[i].name;
        if (strcmp(candidate, name) != 0) {
            suggestion_consider(&near, candidate);
        } else if (compiler->header.eye_by_formula && i <= CHANNEL_TARGET_Z) {
            return refuse_key(compiler, member, "this follows from the camera's \"eye\"");
        } else {
            *out = i;
            return true;
        }
    }
    return refuse_key(compiler, member, "unknown parameter \"%.64s\"%s", name, near.text);
}

static bool read_amount(compiler_t *compiler, const json_t *value, action_t *action)
{
    static const char *const projections[] = {"perspective", "orthographic"};
    double rate = 0;
    uint32_t orthographic = 0;
    if (action->channel == CHANNEL_ORTHOGRAPHIC) {
        if (action->verb != VERB_SET)
            return refuse_key(compiler, value, "the projection can only be \"set\"");
        if (!read_word(compiler, value, KEYS(projections), &orthographic))
            return false;
        action->amount = orthographic ? EXPR_ONE : EXPR_ZERO;
        return true;
    }
    if (action->verb != VERB_HOLD)
        return read_formula(compiler, value, &action->amount);
    /* Letting go takes away what pressing added, so it must not change in between. */
    if (!read_constant(compiler, value, -CHANNEL_UNBOUNDED, CHANNEL_UNBOUNDED, &rate))
        return false;
    action->amount = expr_constant(&compiler->graph, rate);
    return true;
}

static bool add_binding(compiler_t *compiler, const json_t *object, binding_t binding)
{
    /* The verbs, in verb_t's order, follow the label. Only a drag has the last two. */
    static const char *const names[1 + VERB_COUNT] = {"label", "hold", "step", "set", "x", "y"};
    keys_t keys = {names, 1 + (binding.trigger == TRIGGER_DRAG ? VERB_COUNT : VERB_DRAG_X)};
    const json_t *found[1 + VERB_COUNT] = {0};
    if (!read_members(compiler, object, keys, found) ||
        !read_label(compiler, found[0], &binding.label))
        return false;
    if (binding.trigger == TRIGGER_WHEEL && found[1 + VERB_HOLD])
        return refuse_key(compiler, found[1 + VERB_HOLD], "the wheel cannot be held: use \"step\"");
    if (BUFFER_COUNT(&compiler->bindings, binding_t) == SCENE_MAX_BINDINGS)
        return refuse(compiler, object, "a scene may have at most %d bindings", SCENE_MAX_BINDINGS);

    binding.first_action = (uint32_t)BUFFER_COUNT(&compiler->actions, action_t);
    for (uint32_t verb = 0; verb < VERB_COUNT; verb++) {
        if (!read_table(compiler, found[1 + verb], CHANNEL_MAX))
            return false;
        JSON_FOR_EACH (amount, found[1 + verb]) {
            action_t action = {.verb = verb};
            if (!find_channel(compiler, amount, &action.channel) ||
                !read_amount(compiler, amount, &action))
                return false;
            buffer_append(&compiler->actions, &action, sizeof action);
            binding.action_count++;
        }
    }
    buffer_append(&compiler->bindings, &binding, sizeof binding);
    return true;
}

static bool check_key_code(compiler_t *compiler, const json_t *member)
{
    const char *code = json_key(member);
    for (int i = 0; i < KEY_USAGE_COUNT; i++) {
        if (key_codes[i] && strcmp(key_codes[i], code) == 0)
            return true;
    }
    /* People write "a", "1" and "Up" for KeyA, Digit1 and ArrowUp. */
    static const char *const prefixes[] = {"Key", "Digit", "Arrow", ""};
    suggestion_t near = {0};
    char guess[64];
    for (size_t i = 0; i < COUNT_OF(prefixes) && (!near.text[0] || near.distance > 0); i++) {
        snprintf(guess, sizeof guess, "%s%s", prefixes[i], code);
        near = (suggestion_t){.typed = guess};
        suggestion_consider_all(&near, key_codes, KEY_USAGE_COUNT);
    }
    return refuse_key(compiler, member, "unknown key \"%.64s\"%s", code,
                      near.text[0] ? near.text
                                   : "; expected a code such as KeyA, Space or ArrowUp");
}

static bool add_named(compiler_t *compiler, const json_t *table, trigger_t trigger)
{
    if (!read_table(compiler, table, SCENE_MAX_BINDINGS))
        return false;
    JSON_FOR_EACH (member, table) {
        const char *name = json_key(member);
        if (trigger == TRIGGER_KEY && !check_key_code(compiler, member))
            return false;
        if (!name[0] || strlen(name) >= SCENE_MAX_NAME)
            return refuse_key(compiler, member, "expected a name of 1 to %d bytes",
                              SCENE_MAX_NAME - 1);
        binding_t binding = {.trigger = trigger, .name = compiler_text(compiler, name)};
        if (!add_binding(compiler, member, binding))
            return false;
    }
    return true;
}

static bool add_drags(compiler_t *compiler, const json_t *table)
{
    enum { BUTTONS = 3, COUNT = 3 * BUTTONS };
    static const char *const chords[COUNT] = {
        "left",        "middle",   "right",      "shift+left", "shift+middle",
        "shift+right", "alt+left", "alt+middle", "alt+right",
    };
    const json_t *found[COUNT];
    if (!read_members(compiler, table, KEYS(chords), found))
        return false;
    for (uint32_t i = 0; i < COUNT; i++) {
        binding_t binding = {.trigger = TRIGGER_DRAG,
                             .chord = i / BUTTONS * CHORD_SHIFT + i % BUTTONS};
        if (found[i] && !add_binding(compiler, found[i], binding))
            return false;
    }
    return true;
}

static bool emit_controls(compiler_t *compiler)
{
    emitter_t emitter = emitter_begin(&compiler->graph, NULL);
    for (uint32_t i = 0; i < compiler->channel_count; i++) {
        if (compiler->channels[i].rate != SCENE_NONE)
            compiler->channels[i].rate = emit(&emitter, compiler->channels[i].rate);
    }
    action_t *actions = BUFFER_ITEMS(&compiler->actions, action_t);
    for (size_t i = 0; i < BUFFER_COUNT(&compiler->actions, action_t); i++)
        actions[i].amount = emit(&emitter, actions[i].amount);

    compiler->header.controls = compiler_keep(compiler, &emitter);
    if (compiler->header.controls.count > SCENE_MAX_CONTROL_CODE)
        return refuse(compiler, compiler->source.root,
                      "rates and bindings pass the limit of %d operations", SCENE_MAX_CONTROL_CODE);
    return true;
}

bool compile_controls(compiler_t *compiler, const controls_source_t *source)
{
    channel_t *channel = &compiler->channels[CHANNEL_FIRST_PARAM];
    JSON_FOR_EACH (param, source->params) {
        if (!read_param(compiler, param, channel++))
            return false;
    }
    return add_named(compiler, source->keys, TRIGGER_KEY) &&
           add_named(compiler, source->buttons, TRIGGER_BUTTON) &&
           add_drags(compiler, source->drags) &&
           (!source->wheel ||
            add_binding(compiler, source->wheel, (binding_t){.trigger = TRIGGER_WHEEL})) &&
           emit_controls(compiler);
}
