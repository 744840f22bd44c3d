/* What a cue says of the teaching views. */
#ifndef SERVER_COMPILE_CUE_VIEWS_H
#define SERVER_COMPILE_CUE_VIEWS_H

#include "common/state/views.h"
#include "server/compile/compiler.h"

/* Plain data. All zeroes leaves everything as it was. */
typedef struct {
    bool shows, freezes, builds; /* which parts of `views` it sets */
    views_t views; /* a frozen matrix of all zeroes stands for the node's own, as of this cue */
} cue_views_t;

bool read_cue_views(compiler_t *compiler, const json_t *show, const json_t *freeze,
                    const json_t *build, cue_views_t *out);

/* Lays a cue over the views. `values` are the channels as of that cue. */
void cue_views_apply(const cue_views_t *cue, const scene_t *scene, const double values[CHANNEL_MAX],
                     views_t *views);

/* Reads a list of the three factors' names, into an index of factor_orders. */
bool order_read(const json_t *list, uint32_t *order, failure_t *err);

/* A node's local matrix for these channels, to freeze it at. Fails unless it is finite. */
bool frozen_take(const scene_t *scene, const double values[CHANNEL_MAX], frozen_t *frozen);

#endif
