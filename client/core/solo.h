/* Stands in for the server in an exported folder. It speaks the protocol to one viewer, so the
 * viewer's own code is the same as in a hall.
 *
 * The folder's script is {"name", "scene", "cues"} for a scene, where a cue has the members of a
 * `state`'s lecture and its channels' "goals". For a recording it is {"duration", "begins",
 * "blocks"}. */
#ifndef CLIENT_CORE_SOLO_H
#define CLIENT_CORE_SOLO_H

#include "common/state/player.h"

/* One lasts as long as its page. */
typedef struct solo solo_t;

/* The student drives the scene, and steps through its cues. It takes over both arguments. */
solo_t *solo_create_for_scene(scene_t *scene, json_t *script, double now_s);

/* The reel's arrays must outlive it. */
solo_t *solo_create_for_reel(reel_t reel, double now_s);

void solo_receive(solo_t *solo, const json_t *message, double now_s);

/* The next message for the viewer, or NULL. It lasts until the next call. */
const char *solo_next(solo_t *solo, double now_s);

/* When there may be one, if nothing is received. */
double solo_due(const solo_t *solo);

#endif
