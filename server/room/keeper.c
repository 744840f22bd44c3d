#include "server/room/keeper.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "common/base/json_writer.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/host/file.h"
#include "server/files/saved_cues.h"
#include "server/files/scribe.h"
#include "server/room/internal.h"

#define SAVE_INTERVAL_S 0.4
#define REFRESH_INTERVAL_S                                                 \
    20.0 /* of a still scene's file, whose age tells how long we were down \
          */
#define STALE_S 3600.0

#define STATE_FILE "present.json"
#define DROPPED_FOLDER "dropped"

enum { FILE_VERSION = 1, MAX_FILE_BYTES = 1 << 20, MAX_ASSET_BYTES = 1 << 30 };

struct keeper {
    room_t *room;
    char *folder;
    scribe_t *scribe;
    bool failing; /* the scribe's */

    bool changed;
    char dropped[PROTOCOL_ASSET_NAME]; /* the scene whose files are kept, or "" */
    double saved_s;
    buffer_t text;
};

/* Deletes the files in a folder whose names match. */
static void delete_matching(const char *folder, const char *inner, const char *pattern)
{
    char *path = path_join(folder, inner);
    folder_sweep(path, pattern);
    free(path);
}

/* On the scribe's thread, as are the next two. The bytes are a name, its NUL and the contents. */
static void write_file(void *context, const char *bytes, size_t size)
{
    keeper_t *keeper = context;
    size_t skipped = strlen(bytes) + 1;
    char *path = path_join(keeper->folder, bytes);
    char *folder = path_folder(path);
    failure_t err;
    bool written = folder_make(folder, 0700, &err) &&
                   file_replace(path, bytes + skipped, size - skipped, false, &err);
    if (!written && !keeper->failing)
        fprintf(stderr,
                "scenecast: cannot save the lecture's place in %s: %s. The lecture goes on, "
                "and a restart may lose its place.\n",
                keeper->folder, err.message);
    else if (written && keeper->failing)
        fputs("The lecture's place is being saved again.\n", stderr);
    keeper->failing = !written;
    free(folder);
    free(path);
}

static void forget_dropped(void *context, const char *bytes, size_t size)
{
    (void)bytes;
    (void)size;
    delete_matching(((keeper_t *)context)->folder, DROPPED_FOLDER, "*");
}

/* A dropped model is kept as it was baked, and only while it is on. */
static void save(keeper_t *keeper, double now_s)
{
    const authority_t *authority = keeper->room->authority;
    const show_t *show = authority_show(authority);
    const char *dropped = show->dropped ? show->scene_asset->name : "";
    if (strcmp(dropped, keeper->dropped) != 0) {
        scribe_post(keeper->scribe, forget_dropped, keeper, "", 0);
        for (size_t i = 0; show->dropped && i < BUFFER_COUNT(&show->assets, asset_t *); i++) {
            const asset_t *asset = BUFFER_ITEMS(&show->assets, asset_t *)[i];
            char *name = path_join(DROPPED_FOLDER, asset->name);
            scribe_post_named(keeper->scribe, write_file, keeper, name, &asset->bytes);
            free(name);
        }
        snprintf(keeper->dropped, sizeof keeper->dropped, "%s", dropped);
    }

    buffer_t *text = &keeper->text;
    buffer_truncate(text, 0);
    json_begin_object(text, NULL);
    json_put_number(text, "version", FILE_VERSION);
    json_put_number(text, "saved", (double)time(NULL));
    json_put_string(text, "show", show == authority_own_show(authority) ? NULL : show->name);
    json_put_string(text, "dropped", show->dropped ? dropped : NULL);
    authority_save(authority, now_s, text);
    json_end_object(text);
    scribe_post_named(keeper->scribe, write_file, keeper, STATE_FILE, text);
    keeper->changed = false;
    keeper->saved_s = now_s;
}

static void note_change(void *context, const change_t *change)
{
    (void)change;
    ((keeper_t *)context)->changed = true;
}

static double tick(void *context, double now_s)
{
    keeper_t *keeper = context;
    bool moving = keeper->changed || authority_is_moving(keeper->room->authority);
    double interval_s = moving ? SAVE_INTERVAL_S : REFRESH_INTERVAL_S;
    if (now_s < keeper->saved_s + interval_s)
        return keeper->saved_s + interval_s;
    if (scribe_backlog(keeper->scribe) == 0)
        save(keeper, now_s);
    else
        keeper->saved_s = now_s; /* only the latest is worth a slow disk's time */
    return now_s + SAVE_INTERVAL_S;
}

static asset_t *read_asset(const keeper_t *keeper, const char *name)
{
    buffer_t bytes = {0};
    failure_t unused;
    char *path = path_format("%s/" DROPPED_FOLDER "/%s", keeper->folder, path_leaf(name));
    asset_t *asset =
        file_read(path, MAX_ASSET_BYTES, &bytes, &unused) ? asset_adopt(&bytes, name) : NULL;
    buffer_free(&bytes);
    free(path);
    return asset;
}

static show_t *read_dropped(const keeper_t *keeper, const char *name, const char *scene_name)
{
    buffer_t assets = {0};
    asset_t *scene_asset = read_asset(keeper, scene_name);
    show_t *show = show_from_asset(name, scene_asset);
    asset_release(scene_asset);
    for (uint32_t i = 0; show && i < scene_file_count(show->scene); i++) {
        asset_t *asset = read_asset(keeper, scene_file_name(show->scene, i));
        if (asset)
            *BUFFER_PUSH(&assets, asset_t *) = asset;
    }
    if (show && show_take_assets(show, &assets)) {
        show->dropped = true;
        show->state = room_state_folder(keeper->room);
        saved_cues_load(show, (show_source_t){.state = show->state, .passing = true}, NULL);
    } else {
        show_destroy(show);
        show = NULL;
    }
    assets_release(&assets);
    return show;
}

static void resume(keeper_t *keeper, const json_t *saved, double now_s)
{
    authority_t *authority = keeper->room->authority;
    const char *name = json_string(json_get(saved, "show"));
    const char *scene_name = json_string(json_get(saved, "dropped"));
    show_t *dropped = name && scene_name ? read_dropped(keeper, name, scene_name) : NULL;
    failure_t unused;
    if (dropped) {
        authority_present(authority, dropped, now_s);
        memcpy(keeper->dropped, dropped->scene_asset->name, sizeof keeper->dropped);
    } else if (name && (scene_name || !authority_switch(authority, name, now_s, &unused))) {
        fputs("What was showing is no longer there, so the scene starts from its beginning.\n",
              stderr);
        return;
    }
    authority_resume(authority, saved, now_s);

    double values[CHANNEL_MAX];
    mirror_evaluate(keeper->room->mirror, now_s, values);
    uint32_t cue = mirror_lecture(keeper->room->mirror)->cue;
    fprintf(stderr, "Resumed %s where it stopped, at %.1f s", authority_show(authority)->name,
            values[CHANNEL_TIME]);
    fprintf(stderr, cue ? " and cue %u.\n" : ".\n", cue);
}

static bool take_up(keeper_t *keeper, const char *path, bool fresh, double now_s, failure_t *err)
{
    if (access(path, F_OK) != 0)
        return true;
    buffer_t text = {0};
    bool read =
        file_read(path, MAX_FILE_BYTES, &text, err) && utf8_is_valid(buffer_text(&text), text.size);
    json_t *saved = read ? json_parse(buffer_text(&text), text.size, NULL) : NULL;
    double version = json_number(json_get(saved, "version"));
    double age_s = (double)time(NULL) - json_number(json_get(saved, "saved"));
    bool usable = true;
    if (version > FILE_VERSION) {
        usable = fail(err, "%s is from a newer Scenecast; use another --state folder", path);
    } else if (version != FILE_VERSION || isnan(age_s) ||
               json_type(json_get(saved, "channels")) != JSON_OBJECT) {
        char *aside = file_set_aside(path);
        usable =
            aside || fail(err, "%s is damaged, and cannot be moved: %s", path, strerror(errno));
        if (aside)
            fprintf(stderr,
                    "scenecast: %s was damaged, so the scene starts from its beginning; it "
                    "is kept as %s\n",
                    path, aside);
        free(aside);
    } else if (!fresh && age_s <= STALE_S) {
        resume(keeper, saved, now_s);
    }
    json_free(saved);
    buffer_free(&text);
    return usable;
}

static void destroy(keeper_t *keeper)
{
    scribe_destroy(keeper->scribe);
    buffer_free(&keeper->text);
    free(keeper->folder);
    free(keeper);
}

keeper_t *keeper_start(room_t *room, const char *folder, bool fresh, double now_s, failure_t *err)
{
    keeper_t *keeper = memory_alloc(1, sizeof *keeper);
    *keeper = (keeper_t){room, path_format("%s", folder), scribe_create(), .saved_s = -INFINITY};
    char *path = path_join(folder, STATE_FILE);
    bool usable = take_up(keeper, path, fresh, now_s, err);
    free(path);
    if (!usable) {
        destroy(keeper);
        return NULL;
    }
    delete_matching(folder, ".", STATE_FILE ".??????"); /* drafts that a crash left */
    if (!keeper->dropped[0])
        delete_matching(folder, DROPPED_FOLDER, "*");
    room_tap(room, (change_sink_t){note_change, keeper, tick}, now_s);
    return keeper;
}

void keeper_stop(keeper_t *keeper, double now_s)
{
    if (!keeper)
        return;
    save(keeper, now_s);
    destroy(keeper);
}
