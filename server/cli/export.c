/* Writes a folder that any static web host can serve: the page, the assets, and one file in place
 * of the server, which client/core/solo.h describes. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/json_writer.h"
#include "common/base/memory.h"
#include "common/host/file.h"
#include "common/host/gzip.h"
#include "server/cli/actions.h"
#include "server/cli/terminal.h"
#include "server/compile/cues.h"
#include "server/files/user_folder.h"

#define SCRIPT_FILE "show.bin" /* gzip, under a name that no host will expand by itself */

extern const embedded_t embedded_page[];

static bool write_file(const char *folder, const char *name, const buffer_t *bytes, failure_t *err)
{
    char *path = path_join(folder, name);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    bool written = fd >= 0 && file_write_all(fd, bytes->data, bytes->size);
    if (fd >= 0)
        written = close(fd) == 0 && written;
    if (!written)
        failure_set(err, "cannot write %s: %s", path, strerror(errno));
    free(path);
    return written;
}

static int is_content(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* An earlier export's assets, which might be a model that should no longer be public. */
static int is_asset(const struct dirent *entry)
{
    return strspn(entry->d_name, "0123456789abcdef") == DIGEST_TEXT - 1 &&
           (asset_is(entry->d_name, SCENE_EXTENSION) ||
            asset_is(entry->d_name, GEOMETRY_EXTENSION) ||
            asset_is(entry->d_name, PICTURE_EXTENSION));
}

/* Returns how many entries the filter picks. */
static int sweep(const char *folder, int (*filter)(const struct dirent *), bool deleting)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, filter, NULL);
    for (int i = 0; i < count; i++) {
        char *path = path_join(folder, entries[i]->d_name);
        if (deleting)
            unlink(path);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return count;
}

static bool prepare_folder(const char *folder, const char *assets, failure_t *err)
{
    char *script = path_join(folder, SCRIPT_FILE);
    bool foreign = access(script, F_OK) != 0 && sweep(folder, is_content, false) > 0;
    free(script);
    if (foreign)
        return fail(err, "%s has other files in it; export to a new folder, or an earlier export's",
                    folder);
    if (!folder_make(assets, 0777, err))
        return fail(err, "cannot make %s: %s", assets, err->message);
    sweep(assets, is_asset, true);
    return true;
}

/* A browser loads no modules from disk, so the page would wait there for ever. */
static void add_warning(buffer_t *page)
{
    buffer_truncate(page, (size_t)(strstr(page->data, "</body>") - page->data));
    buffer_append_text(page, "<script>if (location.protocol == 'file:') centre.textContent = "
                             "'This folder needs a web server. Upload it, or run "
                             "\"python3 -m http.server\" in it.'</script></body></html>\n");
}

static bool write_page(const char *folder, failure_t *err)
{
    static const char *const files[][2] = {
        {"solo.html", "index.html"},
        {"page.css"},
        {"main.js"},
        {"solo.js"},
        {"viewer.wasm"},
        {"extras.wasm"},
        {"console.js"},
        {"console.css"},
    };
    bool written = true;
    for (size_t i = 0; written && i < COUNT_OF(files); i++) {
        const embedded_t *file = embedded_find(embedded_page, files[i][0]);
        buffer_t bytes = {0};
        gzip_expand(file->bytes, file->size, SIZE_MAX, &bytes);
        if (files[i][1])
            add_warning(&bytes);
        written = write_file(folder, files[i][1] ? files[i][1] : files[i][0], &bytes, err);
        buffer_free(&bytes);
    }
    return written;
}

static bool write_folder(const char *folder, const buffer_t *script, const buffer_t *assets,
                         failure_t *err)
{
    char *inner = path_join(folder, "assets");
    buffer_t packed = {0};
    gzip_compress(script->data, script->size, 6, &packed);
    bool written = prepare_folder(folder, inner, err) &&
                   write_file(folder, SCRIPT_FILE, &packed, err) && write_page(folder, err);
    for (size_t i = 0; written && i < BUFFER_COUNT(assets, asset_t *); i++) {
        const asset_t *asset = BUFFER_ITEMS(assets, asset_t *)[i];
        written = write_file(inner, asset->name, &asset->bytes, err);
    }
    buffer_free(&packed);
    free(inner);
    return written;
}

static void write_cues(const show_t *show, buffer_t *out)
{
    const buffer_t *cues = &show->compiled.cues;
    json_begin_array(out, "cues");
    for (size_t i = 0; i < BUFFER_COUNT(cues, cue_t); i++) {
        double goals[CHANNEL_MAX];
        lecture_t lecture = {.cue = (uint32_t)i + 1,
                             .cue_count = (uint32_t)BUFFER_COUNT(cues, cue_t)};
        cues_resolve(cues, show->scene, i, goals, &lecture);
        snprintf(lecture.caption, sizeof lecture.caption, "%s",
                 BUFFER_ITEMS(cues, cue_t)[i].caption);
        json_begin_object(out, NULL);
        lecture_write(&lecture, false, out);
        json_begin_array(out, "goals");
        for (uint32_t channel = 0; channel < show->scene->channel_count; channel++)
            json_put_number(out, NULL, goals[channel]);
        json_end_array(out);
        json_end_object(out);
    }
    json_end_array(out);
}

static bool export_scene(const options_t *options, buffer_t *script)
{
    failure_t err;
    char *state = state_folder(options->state);
    show_t *show = show_load((show_source_t){options->scene, options->z_up, state}, NULL, &err);
    bool exported = false;
    if (show) {
        print_warnings(show);
        show_publish(show);
        json_put_string(script, "name", show->name);
        json_put_string(script, "scene", show->scene_asset->name);
        write_cues(show, script);
        json_end_object(script);
        exported =
            write_folder(options->folder, script, &show->assets, &err) || print_problem(&err);
    } else {
        fprintf(stderr, "%s\n", err.message);
    }
    show_destroy(show);
    free(state);
    return exported;
}

/* Each block stays text, so that the page parses only those that it plays. */
static void write_blocks(const recording_t *recording, buffer_t *out)
{
    reel_t reel = recording_reel(recording);
    json_put_number(out, "duration", reel.duration_s);
    json_begin_array(out, "begins");
    for (size_t i = 0; i < reel.count; i++)
        json_put_number(out, NULL, reel.begins_s[i]);
    json_end_array(out);
    json_begin_array(out, "blocks");
    buffer_t text = {0};
    for (size_t i = 0; i < reel.count; i++) {
        buffer_truncate(&text, 0);
        json_put_string(out, NULL, recording_expand(recording, i, &text) ? text.data : NULL);
    }
    buffer_free(&text);
    json_end_array(out);
}

static bool export_recording(const options_t *options, buffer_t *script)
{
    failure_t err;
    recording_t recording;
    show_t *first = open_recording(options->scene, &recording);
    bool exported = false;
    if (first) {
        write_blocks(&recording, script);
        json_end_object(script);
        exported =
            write_folder(options->folder, script, &recording.assets, &err) || print_problem(&err);
    }
    show_destroy(first);
    recording_free(&recording);
    return exported;
}

bool action_export(const options_t *options)
{
    if (!options->folder[0]) /* as from an unset variable; joined to a name, it is the root */
        return print_problem(&(failure_t){"export: DIR is empty; name a folder"});
    buffer_t script = {0};
    json_begin_object(&script, NULL);
    bool exported = recording_is_at(options->scene) ? export_recording(options, &script)
                                                    : export_scene(options, &script);
    buffer_free(&script);
    if (exported) {
        fputs("Exported to ", stdout);
        print_shell_word(options->folder);
        puts(". Put the folder on any web host; whoever can open it can keep a copy.");
    }
    return exported;
}
