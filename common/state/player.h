/* Plays a recording's blocks, for a server or for a page with no server. docs/recordings.md
 * describes a block. */
#ifndef COMMON_STATE_PLAYER_H
#define COMMON_STATE_PLAYER_H

#include "common/state/present.h"

typedef struct {
    const double *begins_s; /* of the blocks, rising; there is at least one */
    size_t count;
    double duration_s;
    json_t *(*load)(void *context, size_t index); /* NULL if it is damaged */
    void *context;
} reel_t;

typedef struct {
    reel_t reel;
    present_t present; /* as of the playhead, which is in its lecture */

    tape_t tape;
    size_t index;
    json_t *block;
    const json_t *next; /* of its changes */
    double reached_s;   /* the position of the last one taken */
    double due_s;
} player_t;

/* It starts playing from the beginning. The reel's arrays must outlive it. */
void player_init(player_t *player, reel_t reel, double now_s);
void player_free(player_t *player);

/* Takes a `clock` message, or a `cue`, which skips a few seconds. Returns false if it has a "do"
 * that is unknown. */
bool player_obey(player_t *player, const json_t *message, double now_s);

/* Brings the present up to the playhead, and returns its news. Call again by `due_s`. */
unsigned player_advance(player_t *player, double now_s);

#endif
