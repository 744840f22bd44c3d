#include "client/core/stage.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/maths.h"
#include "common/base/memory.h"

/* What comes so soon that a lighter version before it would only flicker. */
enum { QUICK_BYTES = 2000000 };

stage_t *stage_create(const json_t *state, double epoch, appetite_t appetite)
{
    stage_t *stage = memory_alloc(1, sizeof *stage);
    stage->epoch = epoch;
    stage->appetite = appetite;
    json_copy_text(json_get(state, "name"), stage->name, sizeof stage->name);
    json_copy_text(json_get(state, "scene"), stage->asset, sizeof stage->asset);
    return stage;
}

void stage_destroy(stage_t *stage)
{
    if (!stage)
        return;
    pose_free(&stage->pose);
    tutor_free(&stage->tutor);
    parents_free(&stage->parents);
    scene_destroy(stage->scene);
    free((void *)stage->assets);
    free(stage);
}

bool stage_matches(const stage_t *stage, const json_t *state, double epoch)
{
    return stage && stage->epoch == epoch && json_is_text(json_get(state, "scene"), stage->asset) &&
           json_is_text(json_get(state, "name"), stage->name);
}

void stage_receive(stage_t *stage, const json_t *message)
{
    if (!json_is_text(json_get(message, "type"), "state")) {
        timeline_receive(&stage->timeline, message);
        return;
    }

    double lead_s = json_number(json_get(message, "lead"));
    stage->lead_s = lead_s > 0 ? maths_min(lead_s, 1) : 0;
    lecture_t lecture;
    lecture_read(message, &lecture);
    if (lecture.tape.cuts != stage->lecture.tape.cuts)
        memset(stage->timeline.counts, 0, sizeof stage->timeline.counts);
    timeline_receive(&stage->timeline, message);
    bool reselected = strcmp(lecture.selected, stage->lecture.selected) != 0;
    stage->pose_stale |= reselected || lecture.blank != stage->lecture.blank ||
                         lecture.testing != stage->lecture.testing ||
                         views_show_anything(&lecture.views) ||
                         views_show_anything(&stage->lecture.views);
    stage->lecture = lecture;
    if (reselected && stage->scene)
        stage->pose.highlight = scene_find_id(stage->scene, lecture.selected);
    card_read(message, &stage->invitation);
    stage->heads = json_number(json_get(message, "heads"));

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

double stage_time(const stage_t *stage, double now_s)
{
    return tape_time(&stage->lecture.tape, server_clock_now(&stage->clock, now_s));
}

double stage_lead(const stage_t *stage)
{
    return (stage->lead_s + stage->extra_lead_s) * maths_max(tape_rate(&stage->lecture.tape), 0);
}

static void load(stage_t *stage, const buffer_t *bytes)
{
    const scene_t *scene = stage->scene = scene_load(bytes->data, bytes->size);
    stage->unreadable = !scene;
    if (!scene)
        return;
    stage->assets = memory_alloc(scene->asset_count, sizeof(const holding_t *));
    if (stage->appetite == APPETITE_GROWING && stage_detail_cost(stage) <= QUICK_BYTES)
        stage->appetite = APPETITE_FULL;
    pose_init(&stage->pose, scene);
    parents_apply(&stage->parents, &stage->pose);
    stage->pose.highlight = scene_find_id(scene, stage->lecture.selected);
    stage->pose_stale = true;

    const instruction_t *code = scene->code + scene->header->shared.first;
    for (uint32_t i = 0; i < scene->header->shared.count; i++) {
        if (code[i].op == OP_INPUT)
            stage->uses[code[i].a] = true;
    }
}

static const char *version_name(const stage_t *stage, uint32_t asset, detail_t detail)
{
    return scene_text(stage->scene, stage->scene->assets[asset].versions[detail].name);
}

static bool has_full(const stage_t *stage, uint32_t asset)
{
    return stage->assets[asset] &&
           strcmp(stage->assets[asset]->name, version_name(stage, asset, DETAIL_FULL)) == 0;
}

static const holding_t *ready_version(const stage_t *stage, const library_t *library,
                                      uint32_t asset, detail_t detail)
{
    const holding_t *holding = library_find(library, version_name(stage, asset, detail));
    return holding && holding->phase == ASSET_READY ? holding : NULL;
}

bool stage_prepare(stage_t *stage, library_t *library)
{
    const holding_t *own = library_want(library, stage->asset);
    if (own->phase == ASSET_READY && !stage->scene && !stage->unreadable)
        load(stage, &own->bytes);
    if (!stage->scene)
        return false;

    /* What was fetched in full for an earlier version of the scene is kept. */
    bool ready = true;
    for (uint32_t i = 0; i < stage->scene->asset_count; i++) {
        bool full =
            stage->appetite == APPETITE_FULL || ready_version(stage, library, i, DETAIL_FULL);
        const char *name = stage->assets[i]
                               ? stage->assets[i]->name
                               : version_name(stage, i, full ? DETAIL_FULL : DETAIL_LIGHT);
        const holding_t *holding = library_want(library, name);
        stage->unreadable |= holding->phase == ASSET_DAMAGED;
        stage->assets[i] = holding->phase == ASSET_READY ? holding : NULL;
        ready &= holding->phase == ASSET_READY;
    }
    for (uint32_t i = 0;
         ready && stage->appetite != APPETITE_LIGHT && i < stage->scene->asset_count; i++)
        library_want(library, version_name(stage, i, DETAIL_FULL));
    return ready;
}

bool stage_upgrade(stage_t *stage, const library_t *library)
{
    for (uint32_t i = 0; stage->appetite != APPETITE_LIGHT && i < stage->scene->asset_count; i++) {
        const holding_t *full =
            has_full(stage, i) ? NULL : ready_version(stage, library, i, DETAIL_FULL);
        if (full) {
            stage->assets[i] = full;
            return true;
        }
    }
    return false;
}

bool stage_detail_is_damaged(const stage_t *stage, const library_t *library)
{
    for (uint32_t i = 0; i < stage->scene->asset_count; i++) {
        const holding_t *full = library_find(library, version_name(stage, i, DETAIL_FULL));
        if (full && full->phase == ASSET_DAMAGED)
            return true;
    }
    return false;
}

size_t stage_detail_cost(const stage_t *stage)
{
    size_t cost = 0;
    for (uint32_t i = 0; i < stage->scene->asset_count; i++)
        cost += has_full(stage, i) ? 0 : stage->scene->assets[i].versions[DETAIL_FULL].sent_size;
    return cost;
}

double stage_progress(const stage_t *stage, const library_t *library)
{
    double wanted = 0;
    double received = 0;
    bool waiting = false;
    for (uint32_t i = 0; stage->scene && i < stage->scene->asset_count; i++) {
        detail_t detail =
            library_find(library, version_name(stage, i, DETAIL_FULL)) ? DETAIL_FULL : DETAIL_LIGHT;
        const holding_t *holding = library_find(library, version_name(stage, i, detail));
        double size = maths_max(stage->scene->assets[i].versions[detail].size, 1);
        double cost = stage->scene->assets[i].versions[detail].sent_size;
        if (!holding)
            continue;
        waiting |= holding->phase < ASSET_READY;
        wanted += cost;
        received += holding->phase == ASSET_FETCHING
                        ? cost * maths_min((double)holding->received / size, 1)
                        : cost;
    }
    return waiting ? received / wanted : NAN;
}
