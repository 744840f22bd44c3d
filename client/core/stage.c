#include "client/core/stage.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/maths.h"
#include "common/base/memory.h"

static void copy_field(const json_t *message, const char *key, char *out, size_t size)
{
    const char *text = json_string(json_get(message, key));
    if (text && strlen(text) < size)
        memcpy(out, text, strlen(text) + 1);
}

stage_t *stage_create(const json_t *state, double epoch)
{
    stage_t *stage = memory_alloc(1, sizeof *stage);
    stage->epoch = epoch;
    copy_field(state, "name", stage->name, sizeof stage->name);
    copy_field(state, "scene", stage->asset, sizeof stage->asset);
    return stage;
}

void stage_destroy(stage_t *stage)
{
    if (!stage)
        return;
    pose_free(&stage->pose);
    parents_free(&stage->parents);
    scene_destroy(stage->scene);
    free(stage);
}

bool stage_matches(const stage_t *stage, const json_t *state, double epoch)
{
    return stage && stage->epoch == epoch && json_is_text(json_get(state, "scene"), stage->asset) &&
           json_is_text(json_get(state, "name"), stage->name);
}

void stage_receive(stage_t *stage, const json_t *message)
{
    timeline_receive(&stage->timeline, message);
    if (!json_is_text(json_get(message, "type"), "state"))
        return;

    double lead_s = json_number(json_get(message, "lead"));
    stage->lead_s = lead_s > 0 ? maths_min(lead_s, 1) : 0;
    parents_t parents = {0};
    parents_read(message, &parents);
    if (!parents_equal(&parents, &stage->parents)) {
        parents_copy(&parents, &stage->parents);
        if (stage->scene)
            parents_apply(&parents, &stage->pose);
        stage->pose_stale = true;
    }
    parents_free(&parents);
}

static void load(stage_t *stage, const buffer_t *bytes)
{
    const scene_t *scene = stage->scene = scene_load(bytes->data, bytes->size);
    stage->unreadable = !scene;
    if (!scene)
        return;
    pose_init(&stage->pose, scene);
    parents_apply(&stage->parents, &stage->pose);
    stage->pose_stale = true;

    const instruction_t *code = scene->code + scene->header->shared.first;
    for (uint32_t i = 0; i < scene->header->shared.count; i++) {
        if (code[i].op == OP_INPUT)
            stage->uses[code[i].a] = true;
    }
    for (uint32_t i = CHANNEL_THETA; i < CHANNEL_FIRST_PARAM; i++)
        stage->uses[i] = true;
}

bool stage_prepare(stage_t *stage, library_t *library)
{
    const buffer_t *bytes = library_want(library, stage->asset);
    if (bytes && !stage->scene && !stage->unreadable)
        load(stage, bytes);
    bool ready = stage->scene != NULL;
    for (uint32_t i = 0; stage->scene && i < stage->scene->look_count; i++) {
        uint32_t image = stage->scene->looks[i].image;
        ready &= !image || library_want(library, scene_text(stage->scene, image));
    }
    return ready;
}
