#include "server/compile/cues.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/json_writer.h"
#include "server/compile/compiler.h"
#include "server/compile/suggest.h"

/* A value that was saved at a limit such as tau may have been rounded to just beyond it. */
#define ROUNDING 1e-14

enum { SAVED_DIGITS = 9 };

/* In the order of their channels, from CHANNEL_THETA. The target has three. */
static const char *const camera_keys[] = {"theta", "phi",        "distance", "target",
                                          "fov",   "projection", "size"};
static const char *const projections[] = {"perspective", "orthographic"};

static uint32_t camera_channel(size_t key)
{
    return CHANNEL_THETA + (uint32_t)key + (key > 3 ? 2 : 0);
}

static void cue_free(cue_t *cue)
{
    free(cue->caption);
    free(cue->notes);
    free(cue->highlight);
}

void cues_truncate(buffer_t *cues, size_t count)
{
    for (size_t i = count; i < BUFFER_COUNT(cues, cue_t); i++)
        cue_free(&BUFFER_ITEMS(cues, cue_t)[i]);
    buffer_truncate(cues, count * sizeof(cue_t));
}

void cues_free(buffer_t *cues)
{
    cues_truncate(cues, 0);
    buffer_free(cues);
}

static bool read_value(compiler_t *compiler, const json_t *value, uint32_t index, cue_t *cue)
{
    const channel_t *channel = &compiler->out->scene->channels[index];
    bool bounded = !channel->wraps && index != CHANNEL_SIZE;
    double min = bounded ? channel->min : -CHANNEL_UNBOUNDED;
    double max = bounded ? channel->max : CHANNEL_UNBOUNDED;
    return read_constant(compiler, value, min - fabs(min) * ROUNDING, max + fabs(max) * ROUNDING,
                         &cue->values[index]);
}

static bool read_camera(compiler_t *compiler, const json_t *camera, cue_t *cue)
{
    const json_t *found[COUNT_OF(camera_keys)];
    if (!read_members(compiler, camera, KEYS(camera_keys), found))
        return false;
    for (size_t key = 0; key < COUNT_OF(camera_keys); key++) {
        uint32_t channel = camera_channel(key);
        uint32_t orthographic = 0;
        if (!found[key])
            continue;
        if (compiler->out->scene->header->eye_by_formula && channel <= CHANNEL_TARGET_Z)
            return refuse_key(compiler, found[key], "this follows from the camera's \"eye\"");
        if (channel == CHANNEL_TARGET_X
                ? !read_constants(compiler, found[key], 3, &cue->values[channel])
            : channel == CHANNEL_ORTHOGRAPHIC
                ? !read_word(compiler, found[key], KEYS(projections), &orthographic)
                : !read_value(compiler, found[key], channel, cue))
            return false;
        if (channel == CHANNEL_ORTHOGRAPHIC)
            cue->values[channel] = orthographic;
    }
    return true;
}

static bool read_params(compiler_t *compiler, const json_t *table, cue_t *cue)
{
    const scene_t *scene = compiler->out->scene;
    if (!read_table(compiler, table, SCENE_MAX_PARAMS))
        return false;
    JSON_FOR_EACH (entry, table) {
        uint32_t channel = scene_find_channel(scene, json_key(entry));
        if (channel != SCENE_NONE && channel >= CHANNEL_FIRST_PARAM) {
            if (!read_value(compiler, entry, channel, cue))
                return false;
            continue;
        }
        suggestion_t near = {.typed = json_key(entry)};
        for (uint32_t i = CHANNEL_FIRST_PARAM; i < scene->channel_count; i++)
            suggestion_consider(&near, scene_text(scene, scene->channels[i].name));
        return refuse_key(compiler, entry, "unknown parameter \"%.64s\"%s", json_key(entry),
                          near.text);
    }
    return true;
}

static bool read_highlight(compiler_t *compiler, const json_t *value, const char **out)
{
    uint32_t id;
    if (json_type(value) == JSON_NULL)
        *out = "";
    else if (!read_text(compiler, value, SCENE_MAX_COPY_NAME, out))
        return false;
    else if (value && !find_node(compiler->out->scene, *out, &id, compiler->err))
        return compiler_blame(compiler, value, SOURCE_AT_VALUE);
    return true;
}

static bool read_cue(compiler_t *compiler, const json_t *object)
{
    enum {
        CAPTION,
        NOTES,
        CAMERA,
        SET,
        HIGHLIGHT,
        TIME,
        SPEED,
        PAUSED,
        SHOW,
        FREEZE,
        BUILD,
        SECONDS,
        COUNT
    };
    static const char *const keys[COUNT] = {"caption",   "notes",  "camera", "set",
                                            "highlight", "time",   "speed",  "paused",
                                            "show",      "freeze", "build",  "seconds"};
    const json_t *found[COUNT];
    const char *caption = "";
    const char *notes = "";
    const char *highlight = NULL;
    uint32_t paused = 0;
    cue_t cue = {0};
    for (int i = 0; i < CHANNEL_MAX; i++)
        cue.values[i] = NAN;
    if (BUFFER_COUNT(&compiler->out->cues, cue_t) == CUES_MAX)
        return refuse(compiler, object, "a scene may have at most %d cues", CUES_MAX);
    if (!read_members(compiler, object, KEYS(keys), found) ||
        !read_text(compiler, found[CAPTION], LECTURE_MAX_CAPTION, &caption) ||
        !read_text(compiler, found[NOTES], CUE_MAX_NOTES, &notes) ||
        !read_camera(compiler, found[CAMERA], &cue) || !read_params(compiler, found[SET], &cue) ||
        !read_highlight(compiler, found[HIGHLIGHT], &highlight) ||
        !read_value(compiler, found[TIME], CHANNEL_TIME, &cue) ||
        !read_value(compiler, found[SPEED], CHANNEL_SPEED, &cue) ||
        !read_flag(compiler, found[PAUSED], &paused) ||
        !read_constant(compiler, found[SECONDS], SHORTEST_WAIT_S, LONGEST_WAIT_S, &cue.seconds) ||
        !read_cue_views(compiler, found[SHOW], found[FREEZE], found[BUILD], &cue.views))
        return false;

    if (found[PAUSED])
        cue.values[CHANNEL_PAUSED] = paused;
    cue.caption = memory_copy(caption, strlen(caption));
    cue.notes = memory_copy(notes, strlen(notes));
    cue.highlight = highlight ? memory_copy(highlight, strlen(highlight)) : NULL;
    buffer_append(&compiler->out->cues, &cue, sizeof cue);
    return true;
}

bool compile_cues(compiler_t *compiler, const json_t *list, bool lenient)
{
    if (list && json_type(list) != JSON_ARRAY)
        return refuse_type(compiler, list, "a list of cues, [{...}, {...}]");
    JSON_FOR_EACH (object, list) {
        if (read_cue(compiler, object))
            continue;
        if (!lenient)
            return false;
        failure_set(BUFFER_PUSH(&compiler->out->warnings, failure_t), "%s (this cue is skipped)",
                    compiler->err->message);
    }
    return true;
}

void cues_resolve(const buffer_t *cues, const scene_t *scene, size_t index,
                  double values[CHANNEL_MAX], lecture_t *lecture)
{
    bool mentioned[CHANNEL_MAX] = {0};
    lecture->selected[0] = '\0';
    lecture->views = (views_t){0};
    for (uint32_t i = 0; i < scene->channel_count; i++)
        values[i] = scene->channels[i].initial;
    for (size_t number = 0; number < BUFFER_COUNT(cues, cue_t); number++) {
        const cue_t *cue = &BUFFER_ITEMS(cues, cue_t)[number];
        for (uint32_t i = 0; i < scene->channel_count; i++) {
            mentioned[i] |= !isnan(cue->values[i]);
            values[i] = number <= index && !isnan(cue->values[i]) ? cue->values[i] : values[i];
        }
        if (number <= index && cue->highlight)
            snprintf(lecture->selected, sizeof lecture->selected, "%s", cue->highlight);
        if (number <= index)
            cue_views_apply(&cue->views, scene, values, &lecture->views);
    }
    lecture->views.building &= lecture->selected[0] != '\0';
    for (uint32_t i = 0; i < CHANNEL_THETA; i++)
        values[i] = mentioned[i] ? values[i] : NAN;
}

void cue_write(const scene_t *scene, const double values[CHANNEL_MAX], const char *caption,
               const lecture_t *lecture, buffer_t *out)
{
    json_begin_object(out, NULL);
    json_put_string(out, "caption", caption);
    json_begin_object(out, "camera");
    for (size_t key = 0; key < COUNT_OF(camera_keys); key++) {
        uint32_t channel = camera_channel(key);
        if (scene->header->eye_by_formula && channel <= CHANNEL_TARGET_Z)
            continue;
        if (channel == CHANNEL_TARGET_X)
            json_put_vector(out, camera_keys[key], &values[channel], SAVED_DIGITS);
        else if (channel == CHANNEL_ORTHOGRAPHIC)
            json_put_string(out, camera_keys[key], projections[values[channel] != 0]);
        else
            json_put_number(out, camera_keys[key], values[channel]);
    }
    json_end_object(out);
    json_begin_object(out, "set");
    for (uint32_t i = CHANNEL_FIRST_PARAM; i < scene->channel_count; i++)
        json_put_number(out, scene_text(scene, scene->channels[i].name), values[i]);
    json_end_object(out);
    json_put_string(out, "highlight", lecture->selected[0] ? lecture->selected : NULL);
    views_write_names(lecture->views.on, "show", out);
    views_write_frozen(&lecture->views, "freeze", out);
    views_write_build(&lecture->views, out);
    json_put_rounded(out, "time", values[CHANNEL_TIME], SAVED_DIGITS);
    json_put_number(out, "speed", values[CHANNEL_SPEED]);
    json_put_bool(out, "paused", values[CHANNEL_PAUSED] != 0);
    json_end_object(out);
}
