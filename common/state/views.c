#include "common/state/views.h"

#include <string.h>

#include "common/base/json_writer.h"
#include "common/base/maths.h"

const char *const view_names[VIEW_COUNT] = {"matrices", "camera", "tree",      "frustum",
                                            "path",     "input",  "wireframe", "normals"};

const char *const factor_names[FACTOR_COUNT] = {"scale", "rotate", "translate"};

const uint8_t factor_orders[ORDER_COUNT][FACTOR_COUNT] = {{0, 1, 2}, {0, 2, 1}, {2, 1, 0},
                                                          {2, 0, 1}, {1, 2, 0}, {1, 0, 2}};

double ramp_value(const ramp_t *ramp, double now_s)
{
    if (now_s >= ramp->end_s || !(ramp->length_s > 0))
        return ramp->to;
    double left = maths_min((ramp->end_s - now_s) / ramp->length_s, 1);
    return ramp->to + left * (ramp->from - ramp->to);
}

bool views_show_anything(const views_t *views)
{
    return views->building || views->frozen_count > 0 || memchr(views->on, true, sizeof views->on);
}

void views_write_names(const bool on[VIEW_COUNT], const char *key, buffer_t *out)
{
    json_begin_array(out, key);
    for (int i = 0; i < VIEW_COUNT; i++) {
        if (on[i])
            json_put_string(out, NULL, view_names[i]);
    }
    json_end_array(out);
}

void views_write_build(const views_t *views, buffer_t *out)
{
    if (!views->building) {
        json_put_string(out, "build", NULL);
        return;
    }
    json_begin_object(out, "build");
    json_put_number(out, "steps", views->steps.to);
    json_begin_array(out, "order");
    for (int i = 0; i < FACTOR_COUNT; i++)
        json_put_string(out, NULL, factor_names[factor_orders[views->order][i]]);
    json_end_array(out);
    json_end_object(out);
}

void views_write_frozen(const views_t *views, const char *key, buffer_t *out)
{
    enum { EXACT_FLOAT_DIGITS = 9 };
    json_begin_object(out, key);
    for (const frozen_t *at = views->frozen; at < views->frozen + views->frozen_count; at++) {
        json_begin_array(out, at->name);
        for (int i = 0; i < 16; i++)
            json_put_rounded(out, NULL, at->local[i / 4][i % 4], EXACT_FLOAT_DIGITS);
        json_end_array(out);
    }
    json_end_object(out);
}

/* Leaves the array open. */
static void begin_ramp(const ramp_t *ramp, const char *key, buffer_t *out)
{
    json_begin_array(out, key);
    json_put_number(out, NULL, ramp->from);
    json_put_number(out, NULL, ramp->to);
    json_put_number(out, NULL, round(ramp->end_s * 1000));
    json_put_number(out, NULL, round(ramp->length_s * 1000));
}

void views_write(const views_t *views, buffer_t *out)
{
    if (memchr(views->on, true, sizeof views->on))
        views_write_names(views->on, "views", out);
    if (views->frozen_count > 0)
        views_write_frozen(views, "frozen", out);
    if (views->building) {
        begin_ramp(&views->steps, "build", out);
        json_put_number(out, NULL, views->order);
        json_end_array(out);
    }
    if (views->on[VIEW_FRUSTUM]) {
        begin_ramp(&views->flatness, "flatness", out);
        json_end_array(out);
    }
    if (views->on[VIEW_INPUT]) {
        json_begin_array(out, "held");
        for (int i = 0; i < SCENE_MAX_BINDINGS; i++) {
            if (views->held[i])
                json_put_number(out, NULL, i);
        }
        json_end_array(out);
    }
}

/* Moves the cursor on. What is missing or out of range is 0. */
static double take_number(const json_t **cursor, double min, double max)
{
    double number = json_number(*cursor);
    *cursor = json_next(*cursor);
    return number >= min && number <= max ? number : 0;
}

static ramp_t take_ramp(const json_t **cursor, double max)
{
    ramp_t ramp;
    ramp.from = take_number(cursor, 0, max);
    ramp.to = take_number(cursor, 0, max);
    ramp.end_s = take_number(cursor, -1e15, 1e15) / 1000;
    ramp.length_s = take_number(cursor, 0, 1e15) / 1000;
    return ramp;
}

void views_read(const json_t *message, views_t *views)
{
    *views = (views_t){0};
    JSON_FOR_EACH (name, json_get(message, "views")) {
        for (int i = 0; i < VIEW_COUNT; i++)
            views->on[i] |= json_is_text(name, view_names[i]);
    }
    JSON_FOR_EACH (member, json_get(message, "frozen")) {
        const char *name = json_key(member);
        if (!name || strlen(name) >= SCENE_MAX_COPY_NAME || views->frozen_count == VIEWS_MAX_FROZEN)
            continue;
        frozen_t *frozen = &views->frozen[views->frozen_count++];
        const json_t *entry = json_first(member);
        memcpy(frozen->name, name, strlen(name));
        for (int i = 0; i < 16; i++)
            frozen->local[i / 4][i % 4] = (float)take_number(&entry, -1e30, 1e30);
    }
    const json_t *cursor = json_first(json_get(message, "build"));
    views->building = cursor != NULL;
    views->steps = take_ramp(&cursor, FACTOR_COUNT);
    views->order = (uint32_t)take_number(&cursor, 0, ORDER_COUNT - 1);
    cursor = json_first(json_get(message, "flatness"));
    views->flatness = take_ramp(&cursor, 1);
    for (cursor = json_first(json_get(message, "held")); cursor;)
        views->held[(int)take_number(&cursor, 0, SCENE_MAX_BINDINGS - 1)] = true;
}
