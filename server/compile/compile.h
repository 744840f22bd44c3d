/* Turns a scene file into the scene that is published. docs/scenes.md describes the format. */
#ifndef SERVER_COMPILE_COMPILE_H
#define SERVER_COMPILE_COMPILE_H

#include "common/base/buffer.h"
#include "common/base/failure.h"
#include "common/scene/scene.h"
#include "server/assets/imported.h"

#define UP_IS_DECLARED "the model says which way is up, so the setting is not used"

/* The range of an exhibit's times. */
#define SHORTEST_WAIT_S 0.1
#define LONGEST_WAIT_S 86400.0

/* How the compiler, which opens no files, gets at those that a scene names. */
typedef struct {
    void *context;
    /* Takes a path as the scene spells it. The result must outlast what is compiled. */
    const imported_t *(*import)(void *context, import_kind_t kind, const char *path,
                                failure_t *err);
} compile_files_t;

typedef struct {
    scene_t *scene;
    bool written[CHANNEL_MAX]; /* the file gives the channel's initial value */
    buffer_t warnings;         /* failure_t */
    buffer_t assets; /* asset_pair_t, borrowed: the files of the scene's assets, in order */
    buffer_t cues;   /* cue_t */
    struct {
        double every_s, idle_s; /* 0 unless it is an exhibit */
    } loop;
} compiled_t;

/* A failure's message is "FILE:LINE:COLUMN: field: what was expected", where FILE is `name`. */
bool compile_scene(const char *name, const char *bytes, size_t size, const compile_files_t *files,
                   compiled_t *out, failure_t *err);

/* Adds the cues of a file of saved ones. One that no longer fits the scene is only a warning. */
bool compile_saved_cues(const char *name, const char *bytes, size_t size, compiled_t *compiled,
                        failure_t *err);

void compiled_free(compiled_t *compiled);

#endif
