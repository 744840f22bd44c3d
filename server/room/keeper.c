#include "server/room/keeper.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdatomic.h>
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
#define BUSY_INTERVAL_S 0.05 /* while the last save is still being written */
/* A still scene is saved too, because the file's date tells how long we were down. */
#define REFRESH_INTERVAL_S 20.0
#define STALE_S 3600.0

#define STATE_FILE "present.json"
#define DROPPED_FOLDER "dropped"

enum { FILE_VERSION = 1, MAX_FILE_BYTES = 1 << 20, MAX_ASSET_BYTES = 1 << 30 };

struct keeper {
    room_t *room;
    char *folder;
    scribe_t *scribe;
    atomic_bool state_failed, model_failed; /* set by the scribe */
    bool warned;                            /* the scribe's own */

    bool changed;
    char dropped[PROTOCOL_ASSET_NAME]; /* the scene whose files are kept, or "" */
    double saved_s, model_saved_s;
    time_t saved_date;
    buffer_t text;
};

/* On the scribe's thread, as are the next three. The bytes are a name, its NUL and the contents. */
static bool write_file(keeper_t *keeper, const char *bytes, size_t size)
{
    size_t skipped = strlen(bytes) + 1;
    char *path = path_join(keeper->folder, bytes);
    char *folder = path_folder(path);
    failure_t err;
    bool written = folder_make(folder, 0700, &err) &&
                   file_replace(path, bytes + skipped, size - skipped, false, &err);
    if (!written && !keeper->warned)
        fprintf(stderr,
                "scenecast: cannot save the lecture's place in %s: %s. The lecture goes on, "
                "and a restart may lose its place.\n",
                keeper->folder, err.message);
    keeper->warned |= !written;
    free(folder);
    free(path);
    return written;
}

static void write_model_file(void *context, const char *bytes, size_t size)
{
    keeper_t *keeper = context;
    if (!keeper->model_failed && !write_file(keeper, bytes, size))
        keeper->model_failed = true;
}

static void write_state(void *context, const char *bytes, size_t size)
{
    keeper_t *keeper = context;
    keeper->state_failed = !write_file(keeper, bytes, size);
    if (keeper->warned && !keeper->state_failed && !keeper->model_failed) {
        fputs("The lecture's place is being saved again.\n", stderr);
        keeper->warned = false;
    }
}

/* The bytes name the files to spare, each with its NUL. */
static void sweep_models(void *context, const char *bytes, size_t size)
{
    char *path = path_join(((keeper_t *)context)->folder, DROPPED_FOLDER);
    DIR *listing = opendir(path);
    free(path);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = bytes;
        while (name < bytes + size && strcmp(name, entry->d_name) != 0)
            name += strlen(name) + 1;
        if (name >= bytes + size)
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
}

static size_t kept_asset_count(const show_t *show)
{
    return show->dropped ? BUFFER_COUNT(&show->assets, asset_t *) : 0;
}

/* A dropped model is kept as it was baked, and only while it is on. */
static void save_model(keeper_t *keeper, const show_t *show)
{
    for (size_t i = 0; i < kept_asset_count(show); i++) {
        const asset_t *asset = BUFFER_ITEMS(&show->assets, asset_t *)[i];
        char *name = path_join(DROPPED_FOLDER, asset->name);
        scribe_post_named(keeper->scribe, write_model_file, keeper, name, &asset->bytes);
        free(name);
    }
}

static void forget_other_models(keeper_t *keeper, const show_t *show)
{
    buffer_t *names = &keeper->text;
    buffer_truncate(names, 0);
    for (size_t i = 0; i < kept_asset_count(show); i++) {
        const char *name = BUFFER_ITEMS(&show->assets, asset_t *)[i]->name;
        buffer_list_text(names, name);
    }
    scribe_post(keeper->scribe, sweep_models, keeper, buffer_text(names), names->size);
}

/* In an order such that, wherever a crash falls, the state on disk has its model beside it. */
static void save(keeper_t *keeper, double now_s)
{
    const authority_t *authority = keeper->room->authority;
    const show_t *show = authority_show(authority);
    const char *dropped = show->dropped ? show->scene_asset->name : "";
    bool model_due = strcmp(dropped, keeper->dropped) != 0 ||
                     (keeper->model_failed && now_s >= keeper->model_saved_s + REFRESH_INTERVAL_S);
    if (model_due) {
        keeper->model_failed = false;
        keeper->model_saved_s = now_s;
        snprintf(keeper->dropped, sizeof keeper->dropped, "%s", dropped);
        save_model(keeper, show);
    }
    keeper->changed = false;
    keeper->saved_s = now_s;
    keeper->saved_date = time(NULL);

    buffer_t *text = &keeper->text;
    buffer_truncate(text, 0);
    json_begin_object(text, NULL);
    json_put_number(text, "version", FILE_VERSION);
    json_put_number(text, "saved", (double)keeper->saved_date);
    json_put_string(text, "show", show == authority_own_show(authority) ? NULL : show->name);
    json_put_string(text, "dropped", show->dropped ? dropped : NULL);
    authority_save(authority, now_s, text);
    json_end_object(text);
    scribe_post_named(keeper->scribe, write_state, keeper, STATE_FILE, text);
    if (model_due)
        forget_other_models(keeper, show);
}

static void note_change(void *context, const change_t *change)
{
    (void)change;
    ((keeper_t *)context)->changed = true;
}

static double tick(void *context, double now_s)
{
    keeper_t *keeper = context;
    /* After a sleep, or a change of the wall clock, the file would pass for an old one. */
    bool misdated = fabs(difftime(time(NULL), keeper->saved_date)) > 2 * REFRESH_INTERVAL_S;
    bool outdated = keeper->changed || keeper->state_failed || misdated ||
                    authority_is_moving(keeper->room->authority);
    double due_s = keeper->saved_s + (outdated ? SAVE_INTERVAL_S : REFRESH_INTERVAL_S);
    if (now_s < due_s)
        return due_s;
    if (scribe_backlog(keeper->scribe) > 0) /* only the latest is worth a slow disk's time */
        return now_s + BUSY_INTERVAL_S;
    save(keeper, now_s);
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

static bool set_aside(const char *path, const char *why, failure_t *err)
{
    char *aside = file_set_aside(path);
    if (!aside)
        return fail(err, "%s %s, and cannot be moved: %s", path, why, strerror(errno));
    fprintf(stderr, "scenecast: %s %s, so the scene starts from its beginning; it is kept as %s\n",
            path, why, aside);
    free(aside);
    return true;
}

static bool take_up(keeper_t *keeper, const char *path, bool fresh, double now_s, failure_t *err)
{
    if (access(path, F_OK) != 0)
        return true;
    buffer_t text = {0};
    failure_t why;
    bool read = file_read(path, MAX_FILE_BYTES, &text, &why);
    json_t *saved = read && utf8_is_valid(buffer_text(&text), text.size)
                        ? json_parse(buffer_text(&text), text.size, NULL)
                        : NULL;
    double version = json_number(json_get(saved, "version"));
    double age_s = (double)time(NULL) - json_number(json_get(saved, "saved"));
    bool usable = true;
    if (!read) {
        failure_set(&why, "could not be read (%s)", why.message);
        usable = set_aside(path, why.message, err);
    } else if (version > FILE_VERSION) {
        usable = fail(err, "%s is from a newer Scenecast; use another --state folder", path);
    } else if (version != FILE_VERSION || !isfinite(age_s) ||
               json_type(json_get(saved, "channels")) != JSON_OBJECT) {
        usable = set_aside(path, "was damaged", err);
    } else if (!fresh && age_s > STALE_S) {
        fputs("It stopped over an hour ago, so the scene starts from its beginning.\n", stderr);
    } else if (!fresh) {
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
    folder_sweep(folder, STATE_FILE ".??????"); /* drafts that a crash left */
    forget_other_models(keeper, authority_show(room->authority));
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
