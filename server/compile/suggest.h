/* "Did you mean": the known name nearest to a misspelt one. */
#ifndef SERVER_COMPILE_SUGGEST_H
#define SERVER_COMPILE_SUGGEST_H

#include "common/base/failure.h"
#include "common/scene/scene.h"

/* Start it as {.typed = ...}. */
typedef struct {
    const char *typed;
    size_t distance;
    char text[160]; /* `; did you mean "..."?`, or empty if nothing came near */
} suggestion_t;

/* A NULL name is skipped. */
void suggestion_consider(suggestion_t *suggestion, const char *name);
void suggestion_consider_all(suggestion_t *suggestion, const char *const *names, size_t count);

/* scene_find_id(), with a message that suggests a name. */
bool find_node(const scene_t *scene, const char *name, uint32_t *id, failure_t *err);

#endif
