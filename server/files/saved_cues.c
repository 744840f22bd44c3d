#include "server/files/saved_cues.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/host/file.h"
#include "server/compile/cues.h"
#include "server/compile/source.h"

#define EMPTY_FILE "{\n  \"version\": 1,\n  \"cues\": [\n  ]\n}\n"

static void load_file(show_t *show, const char *path, buffer_t *paths)
{
    if (paths)
        buffer_list_text(paths, path);
    if (access(path, F_OK) != 0)
        return;
    buffer_t text = {0};
    failure_t err;
    bool read =
        file_read(path, SOURCE_MAX_BYTES, &text, &err) || fail(&err, "%s: %s", path, err.message);
    if (!read || !compile_saved_cues(path, buffer_text(&text), text.size, &show->compiled, &err))
        failure_set(BUFFER_PUSH(&show->compiled.warnings, failure_t), "%s (its cues are skipped)",
                    err.message);
    buffer_free(&text);
}

void saved_cues_load(show_t *show, show_source_t source, buffer_t *paths)
{
    const char *scene_path = source.scene;
    if (!scene_path || source.passing) {
        /* A dropped hat.glb must not share the cues of the lesson `hat`. */
        const char *mark = source.passing ? ".dropped" : "";
        show->cues_path =
            show->state ? path_format("%s/%s%s.cues.json", show->state, show->name, mark) : NULL;
        if (show->cues_path)
            load_file(show, show->cues_path, NULL);
        return;
    }
    char *folder = path_folder(scene_path);
    char *beside = path_format("%s/%s.cues.json", folder, show->name);
    load_file(show, beside, paths);

    /* Scenes of one name in different folders must not share their cues. */
    char *full = realpath(scene_path, NULL);
    char digest[DIGEST_TEXT];
    digest_text(full, full ? strlen(full) : 0, digest);
    char *spare =
        show->state ? path_format("%s/%s.%.8s.cues.json", show->state, show->name, digest) : NULL;
    if (spare)
        load_file(show, spare, paths);

    /* Once the spare file has cues, new ones follow them there, or the order would change. */
    bool use_spare = access(folder, W_OK) != 0 || (spare && access(spare, F_OK) == 0);
    show->cues_path = use_spare ? spare : beside;
    free(use_spare ? beside : spare);
    free(full);
    free(folder);
}

/* Puts the cue at the end of the list, which the file's last bracket closes. */
static bool insert(const char *path, const buffer_t *old, const buffer_t *cue, buffer_t *out,
                   failure_t *err)
{
    source_t source;
    bool parsed = source_parse(&source, path, old->data, old->size, err);
    const json_t *list = json_get(source.root, "cues");
    bool versioned = json_number(json_get(source.root, "version")) == 1;
    bool usable =
        parsed && json_type(list) == JSON_ARRAY && json_count(source.root) == (versioned ? 2 : 1);
    if (usable) {
        /* The cleaned text has no comments or trailing commas to mistake for the last value. */
        size_t bracket = (size_t)(strrchr(source.text, ']') - source.text);
        size_t end = bracket;
        while ((unsigned char)source.text[end - 1] <= ' ')
            end--;
        buffer_append(out, old->data, end);
        buffer_append_text(out, json_first(list) ? ",\n    " : "\n    ");
        buffer_append(out, cue->data, cue->size);
        buffer_append(out, old->data + end, old->size - end);
    } else if (parsed) {
        failure_set(err, "%s: expected {\"version\": 1, \"cues\": [...]}", path);
    }
    source_free(&source);
    return usable;
}

/* The file is the user's to arrange: a link to it stays a link, and it keeps its permissions. */
static bool rewrite(const char *path, const buffer_t *text, failure_t *err)
{
    struct stat status;
    char *real = stat(path, &status) == 0 ? realpath(path, NULL) : NULL;
    bool done = file_replace(real ? real : path, text->data, text->size, true, err);
    if (done && real)
        chmod(real, status.st_mode & ACCESSPERMS);
    free(real);
    return done || fail(err, "cannot write %s: %s", path, err->message);
}

static bool append_to_file(const char *path, const buffer_t *cue, failure_t *err)
{
    buffer_t old = {0};
    buffer_t text = {0};
    if (access(path, F_OK) != 0)
        buffer_append_text(&old, EMPTY_FILE);
    bool done = (old.size > 0 || file_read(path, SOURCE_MAX_BYTES, &old, err) ||
                 fail(err, "%s: %s", path, err->message)) &&
                insert(path, &old, cue, &text, err) && rewrite(path, &text, err);
    buffer_free(&old);
    buffer_free(&text);
    return done;
}

/* Reading would skip a cue that it cannot take, with a warning. Here that is a failure. */
static bool append_to_show(show_t *show, const buffer_t *cue, failure_t *err)
{
    buffer_t *warnings = &show->compiled.warnings;
    size_t known = warnings->size;
    char *text = path_format("{\"cues\":[%s]}", cue->data);
    bool read = compile_saved_cues("this view", text, strlen(text), &show->compiled, err);
    free(text);
    if (warnings->size == known)
        return read;
    *err = BUFFER_ITEMS(warnings, failure_t)[known / sizeof(failure_t)];
    buffer_truncate(warnings, known);
    return false;
}

bool saved_cues_add(show_t *show, const buffer_t *cue, failure_t *err)
{
    size_t count = BUFFER_COUNT(&show->compiled.cues, cue_t);
    if (!show->cues_path)
        return fail(err, "this scene has nowhere to keep cues");
    if (count == CUES_MAX)
        return fail(err, "a scene may have at most %d cues", CUES_MAX);
    if (append_to_show(show, cue, err) && append_to_file(show->cues_path, cue, err))
        return true;
    cues_truncate(&show->compiled.cues, count);
    return false;
}
