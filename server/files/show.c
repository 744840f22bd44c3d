#include "server/files/show.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/base/json_writer.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/host/file.h"
#include "common/host/gzip.h"
#include "common/model/format.h"
#include "server/compile/source.h"
#include "server/compile/suggest.h"
#include "server/files/model_scene.h"
#include "server/files/recording.h"
#include "server/files/saved_cues.h"

enum { MAX_IMPORTS = 256 };

typedef struct {
    import_kind_t kind;
    char *spelt;
    imported_t *imported;
} import_t;

typedef struct {
    show_t *show;
    const char *path; /* of the scene */
    char *folder;
    buffer_t *paths;
} loading_t;

static void note_path(buffer_t *paths, const char *path)
{
    if (paths)
        buffer_list_text(paths, path);
}

static const imported_t *add_import(loading_t *loading, import_kind_t kind, const char *spelt,
                                    const char *path, failure_t *err)
{
    note_path(loading->paths, path);
    imported_t *imported = import_file(kind, path, loading->folder, loading->paths, err);
    if (imported)
        *BUFFER_PUSH(&loading->show->imports, import_t) =
            (import_t){kind, path_format("%s", spelt), imported};
    return imported;
}

static const imported_t *find_or_import(void *context, import_kind_t kind, const char *spelt,
                                        failure_t *err)
{
    loading_t *loading = context;
    const import_t *known = BUFFER_ITEMS(&loading->show->imports, import_t);
    size_t count = BUFFER_COUNT(&loading->show->imports, import_t);
    for (size_t i = 0; i < count; i++) {
        if (known[i].kind == kind && strcmp(known[i].spelt, spelt) == 0)
            return known[i].imported;
    }
    if (count == MAX_IMPORTS) {
        failure_set(err, "a scene may name at most %d models and pictures", MAX_IMPORTS);
        return NULL;
    }

    /* The path may have been typed on Windows. */
    char *path = path_join(loading->folder, spelt);
    for (char *at = path + strlen(path) - strlen(spelt); (at = strchr(at, '\\'));)
        *at = '/';
    const imported_t *imported = add_import(loading, kind, spelt, path, err);
    free(path);
    return imported;
}

static loading_t begin_loading(const char *path, buffer_t *paths)
{
    show_t *show = memory_alloc(1, sizeof *show);
    const char *leaf = path_leaf(path);
    const char *dot = strrchr(leaf, '.');
    int length = dot && dot > leaf ? (int)(dot - leaf) : (int)strlen(leaf);
    snprintf(show->name, sizeof show->name, "%.*s", length, leaf);
    utf8_make_printable(show->name);
    return (loading_t){show, path, path_folder(path), paths};
}

static bool compile(loading_t *loading, const char *bytes, size_t size, failure_t *err)
{
    compile_files_t files = {.context = loading, .import = find_or_import};
    return compile_scene(loading->path, bytes, size, &files, &loading->show->compiled, err);
}

static void warn(show_t *show, const char *file, const char *message)
{
    failure_set(BUFFER_PUSH(&show->compiled.warnings, failure_t), "%s: %s", file, message);
}

static show_t *finish_loading(loading_t *loading, bool loaded)
{
    show_t *show = loading->show;
    free(loading->folder);
    if (!loaded) {
        show_destroy(show);
        return NULL;
    }
    show->scene = show->compiled.scene;
    for (size_t i = 0; i < BUFFER_COUNT(&show->imports, import_t); i++) {
        const import_t *import = &BUFFER_ITEMS(&show->imports, import_t)[i];
        const buffer_t *warnings = &import->imported->warnings;
        for (size_t at = 0; at < warnings->size; at += strlen(warnings->data + at) + 1)
            warn(show, import->spelt, warnings->data + at);
    }
    return show;
}

bool show_is_lesson(const char *scene)
{
    struct stat status;
    return embedded_find(embedded_lessons, scene) &&
           !(stat(scene, &status) == 0 && S_ISREG(status.st_mode));
}

static show_t *with_saved_cues(show_t *show, show_source_t source, buffer_t *paths)
{
    if (show) {
        show->state = source.state;
        show->dropped = source.passing;
        saved_cues_load(show, source, paths);
    }
    return show;
}

show_t *show_load_lesson(const embedded_t *lesson, const char *state, failure_t *err)
{
    loading_t loading = begin_loading(lesson->name, NULL);
    bool loaded = compile(&loading, lesson->bytes, lesson->size, err);
    return with_saved_cues(finish_loading(&loading, loaded), (show_source_t){.state = state}, NULL);
}

static void explain_unreadable(const char *scene, failure_t *err)
{
    suggestion_t near = {.typed = scene};
    buffer_t lessons = {0};
    for (const embedded_t *lesson = embedded_lessons; !strpbrk(scene, "./") && lesson->name;
         lesson++) {
        suggestion_consider(&near, lesson->name);
        buffer_append_text(&lessons, lessons.size ? ", " : "; the built-in lessons are ");
        buffer_append_text(&lessons, lesson->name);
    }
    failure_set(err, "%s:1:1: %s%s", scene, err->message,
                near.text[0] ? near.text : buffer_text(&lessons));
    buffer_free(&lessons);
}

static bool load_scene_file(loading_t *loading, failure_t *err)
{
    buffer_t text = {0};
    note_path(loading->paths, loading->path);
    bool read = file_read(loading->path, SOURCE_MAX_BYTES, &text, err);
    const char *extension = strrchr(path_leaf(loading->path), '.');
    bool loaded = read && compile(loading, buffer_text(&text), text.size, err);
    if (!loaded && recording_is_at(loading->path))
        failure_set(err, "%s:1:1: this is a recording; serve it with `scenecast replay`",
                    loading->path);
    else if (!read)
        explain_unreadable(loading->path, err);
    else if (!loaded && extension && strcasecmp(extension, ".json") != 0 &&
             !memchr(buffer_text(&text), '{', strnlen(buffer_text(&text), 256)))
        failure_set(err, "%s:1:1: expected a scene file (.json) or a model (" MODEL_EXTENSIONS ")",
                    loading->path);
    buffer_free(&text);
    return loaded;
}

static bool load_model(loading_t *loading, bool z_up, failure_t *err)
{
    /* The scene is text, so it names the model by a spelling that is sure to be valid there. */
    char spelt[NAME_MAX + 1];
    snprintf(spelt, sizeof spelt, "%s", path_leaf(loading->path));
    utf8_make_printable(spelt);
    const imported_t *model = add_import(loading, IMPORT_MODEL, spelt, loading->path, err);
    if (!model)
        return fail(err, "%s:1:1: %s", loading->path, err->message);

    buffer_t text = {0};
    model_scene_write(spelt, model, z_up && !model->declares_up, &text);
    bool loaded = compile(loading, text.data, text.size, err);
    buffer_free(&text);
    if (loaded && z_up && model->declares_up)
        warn(loading->show, "--up z", UP_IS_DECLARED);
    return loaded;
}

show_t *show_load(show_source_t source, buffer_t *paths, failure_t *err)
{
    if (show_is_lesson(source.scene))
        return show_load_lesson(embedded_find(embedded_lessons, source.scene), source.state, err);
    loading_t loading = begin_loading(source.scene, paths);
    bool is_model = model_format_of(source.scene) != FORMAT_NONE;
    bool loaded =
        is_model ? load_model(&loading, source.z_up, err) : load_scene_file(&loading, err);
    return with_saved_cues(finish_loading(&loading, loaded), source, paths);
}

static void hold_asset(show_t *show, asset_t *asset)
{
    if (!assets_find(&show->assets, asset->name))
        *BUFFER_PUSH(&show->assets, asset_t *) = asset_retain(asset);
}

void show_publish(show_t *show)
{
    /* A large scene is compressed quickly rather than well, to keep its reloads prompt. */
    enum { LARGE = 128 << 10 };
    buffer_t packed = {0};
    gzip_compress(show->scene->bytes, show->scene->size, show->scene->size > LARGE ? 1 : 6,
                  &packed);
    show->scene_asset = asset_create(&packed, true, SCENE_EXTENSION);
    hold_asset(show, show->scene_asset);
    asset_release(show->scene_asset);

    const asset_pair_t *pairs = BUFFER_ITEMS(&show->compiled.assets, asset_pair_t);
    for (size_t i = 0; i < DETAIL_COUNT * BUFFER_COUNT(&show->compiled.assets, asset_pair_t); i++)
        hold_asset(show, pairs[i / DETAIL_COUNT].versions[i % DETAIL_COUNT]);
}

show_t *show_from_asset(const char *name, asset_t *scene_asset)
{
    enum { MAX_SCENE_BYTES = 256 << 20 };
    buffer_t bytes = {0};
    bool expanded =
        scene_asset && asset_is(scene_asset->name, SCENE_EXTENSION) &&
        gzip_expand(scene_asset->bytes.data, scene_asset->bytes.size, MAX_SCENE_BYTES, &bytes);
    scene_t *scene = expanded ? scene_load(bytes.data, bytes.size) : NULL;
    buffer_free(&bytes);
    if (!scene)
        return NULL;
    show_t *show = memory_alloc(1, sizeof *show);
    snprintf(show->name, sizeof show->name, "%s", name);
    utf8_make_printable(show->name);
    show->scene = show->compiled.scene = scene;
    show->scene_asset = scene_asset;
    hold_asset(show, scene_asset);
    return show;
}

bool show_take_assets(show_t *show, const buffer_t *assets)
{
    for (uint32_t i = 0; i < scene_file_count(show->scene); i++) {
        asset_t *asset = assets_find(assets, scene_file_name(show->scene, i));
        if (!asset)
            return false;
        hold_asset(show, asset);
    }
    return true;
}

void show_destroy(show_t *show)
{
    if (!show)
        return;
    for (size_t i = 0; i < BUFFER_COUNT(&show->imports, import_t); i++) {
        free(BUFFER_ITEMS(&show->imports, import_t)[i].spelt);
        imported_destroy(BUFFER_ITEMS(&show->imports, import_t)[i].imported);
    }
    buffer_free(&show->imports);
    free(show->cues_path);
    assets_release(&show->assets);
    compiled_free(&show->compiled);
    free(show);
}

void show_write_warnings(const show_t *show, buffer_t *out)
{
    const buffer_t *warnings = &show->compiled.warnings;
    json_begin_array(out, "warnings");
    for (size_t i = 0; i < BUFFER_COUNT(warnings, failure_t); i++)
        json_put_string(out, NULL, BUFFER_ITEMS(warnings, failure_t)[i].message);
    json_end_array(out);
}
