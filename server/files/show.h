/* A compiled scene with the files that viewers need for it. */
#ifndef SERVER_FILES_SHOW_H
#define SERVER_FILES_SHOW_H

#include "common/base/embedded.h"
#include "server/assets/asset.h"
#include "server/compile/compile.h"

#define DEFAULT_LESSON "table"

/* The built-in lessons, by name. */
extern const embedded_t embedded_lessons[];

/* Once it is published, only saving a cue changes it. */
typedef struct {
    char name[SCENE_MAX_NAME]; /* the lesson's, or the file's without its extension */
    compiled_t compiled;
    const scene_t *scene;
    asset_t *scene_asset;
    buffer_t assets;   /* asset_t *: once it is published, every file that a viewer may fetch */
    const char *state; /* as its source's */
    bool dropped;
    char *cues_path;  /* where new cues are saved, or NULL */
    buffer_t imports; /* show.c's */
} show_t;

/* SCENE on the command line: a lesson's name, a scene file or a model file. */
typedef struct {
    const char *scene;
    bool z_up;         /* for a model that does not say */
    const char *state; /* the state folder, which must outlive the show; NULL for none */
    bool passing;      /* its folder is temporary */
} show_source_t;

/* Whether SCENE on the command line means a built-in lesson. A file of that name comes first. */
bool show_is_lesson(const char *scene);

/* May wait for the importer. Every path that it tried to read is appended to `paths`, if given,
 * each with its NUL. Returns NULL on failure. */
show_t *show_load(show_source_t source, buffer_t *paths, failure_t *err);
show_t *show_load_lesson(const embedded_t *lesson, const char *state, failure_t *err);

/* Compresses and names the scene itself, which `check` has no need of. */
void show_publish(show_t *show);

/* A published show with no cues, and as yet no files but its scene. NULL if that is NULL or
 * damaged. */
show_t *show_from_asset(const char *name, asset_t *scene_asset);

/* Finds its other files among some. Returns false if any is missing. */
bool show_take_assets(show_t *show, const buffer_t *assets);

void show_destroy(show_t *show);

/* Adds the member "warnings" to an open JSON object. */
void show_write_warnings(const show_t *show, buffer_t *out);

#endif
