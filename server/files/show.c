#include "server/files/show.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/host/file.h"
#include "common/host/gzip.h"
#include "server/compile/source.h"
#include "server/compile/suggest.h"
#include "server/files/importer.h"

typedef struct {
    char *path;
    const asset_t *asset;
} known_image_t;

typedef struct {
    show_t *show;
    char *folder;
    buffer_t *paths;
    buffer_t images; /* known_image_t */
} loading_t;

enum { MAX_IMAGES = 256 };

static void add_asset(show_t *show, asset_t *asset)
{
    *BUFFER_PUSH(&show->assets, asset_t *) = asset;
}

static void note_path(buffer_t *paths, const char *path)
{
    if (paths)
        buffer_append(paths, path, strlen(path) + 1);
}

/* Allocates the path that a scene means, which may have been typed on Windows. */
static char *resolve(const loading_t *loading, const char *spelt)
{
    char *path =
        spelt[0] == '/' ? path_format("%s", spelt) : path_format("%s/%s", loading->folder, spelt);
    for (char *at = path + strlen(path) - strlen(spelt); (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

static const asset_t *load_image(loading_t *loading, const char *spelt, failure_t *err)
{
    size_t count = BUFFER_COUNT(&loading->images, known_image_t);
    for (size_t i = 0; i < count; i++) {
        const known_image_t *known = &BUFFER_ITEMS(&loading->images, known_image_t)[i];
        if (strcmp(known->path, spelt) == 0)
            return known->asset;
    }
    if (count == MAX_IMAGES) {
        failure_set(err, "a scene may have at most %d pictures", MAX_IMAGES);
        return NULL;
    }

    char *path = resolve(loading, spelt);
    note_path(loading->paths, path);
    asset_t *asset = import_image(path, err);
    free(path);
    if (!asset) {
        failure_set(err, "cannot use \"%.200s\": %s", spelt, err->message);
        return NULL;
    }
    add_asset(loading->show, asset);
    *BUFFER_PUSH(&loading->images, known_image_t) =
        (known_image_t){path_format("%s", spelt), asset};
    return asset;
}

static bool publish_image(void *context, const char *path, char name[PROTOCOL_ASSET_NAME],
                          failure_t *err)
{
    const asset_t *asset = load_image(context, path, err);
    if (asset)
        memcpy(name, asset->name, sizeof asset->name);
    return asset != NULL;
}

static show_t *compile(const char *path, const char *bytes, size_t size, buffer_t *paths,
                       failure_t *err)
{
    show_t *show = memory_alloc(1, sizeof *show);
    const char *leaf = path_leaf(path);
    const char *dot = strrchr(leaf, '.');
    int length = dot && dot > leaf ? (int)(dot - leaf) : (int)strlen(leaf);
    snprintf(show->name, sizeof show->name, "%.*s", length, leaf);
    utf8_make_printable(show->name);

    loading_t loading = {.show = show, .folder = path_folder(path), .paths = paths};
    compile_files_t files = {.context = &loading, .publish_image = publish_image};
    bool compiled = compile_scene(path, bytes, size, &files, &show->compiled, err);
    for (size_t i = 0; i < BUFFER_COUNT(&loading.images, known_image_t); i++)
        free(BUFFER_ITEMS(&loading.images, known_image_t)[i].path);
    buffer_free(&loading.images);
    free(loading.folder);

    show->scene = show->compiled.scene;
    if (compiled)
        return show;
    show_destroy(show);
    return NULL;
}

bool show_is_lesson(const char *scene)
{
    struct stat status;
    return embedded_find(embedded_lessons, scene) &&
           !(stat(scene, &status) == 0 && S_ISREG(status.st_mode));
}

show_t *show_load_lesson(const embedded_t *lesson, failure_t *err)
{
    return compile(lesson->name, lesson->bytes, lesson->size, NULL, err);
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

show_t *show_load(const char *scene, buffer_t *paths, failure_t *err)
{
    if (show_is_lesson(scene))
        return show_load_lesson(embedded_find(embedded_lessons, scene), err);

    show_t *show = NULL;
    buffer_t text = {0};
    note_path(paths, scene);
    if (file_read(scene, SOURCE_MAX_BYTES, &text, err))
        show = compile(scene, buffer_text(&text), text.size, paths, err);
    else
        explain_unreadable(scene, err);
    buffer_free(&text);
    return show;
}

void show_publish(show_t *show)
{
    /* A large scene is compressed quickly rather than well, to keep its reloads prompt. */
    enum { LARGE = 128 << 10 };
    buffer_t packed = {0};
    gzip_compress(show->scene->bytes, show->scene->size, show->scene->size > LARGE ? 1 : 6,
                  &packed);
    asset_t *asset = asset_create(&packed, true, "scene");
    add_asset(show, asset);
    show->scene_asset = asset->name;
}

void show_destroy(show_t *show)
{
    if (!show)
        return;
    for (size_t i = 0; i < BUFFER_COUNT(&show->assets, asset_t *); i++)
        asset_release(BUFFER_ITEMS(&show->assets, asset_t *)[i]);
    buffer_free(&show->assets);
    compiled_free(&show->compiled);
    free(show);
}

asset_t *show_find_asset(const show_t *show, const char *name)
{
    for (size_t i = 0; i < BUFFER_COUNT(&show->assets, asset_t *); i++) {
        asset_t *asset = BUFFER_ITEMS(&show->assets, asset_t *)[i];
        if (strcmp(asset->name, name) == 0)
            return asset;
    }
    return NULL;
}
