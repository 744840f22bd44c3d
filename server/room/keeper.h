/* Keeps a room's state on disk, so that a restart takes the lecture up where it was.
 * docs/deploying.md describes the files. */
#ifndef SERVER_ROOM_KEEPER_H
#define SERVER_ROOM_KEEPER_H

#include "server/room/room.h"

typedef struct keeper keeper_t;

/* Resumes the room from its folder, unless it is to be `fresh`, and keeps it there from now on. It
 * tells the terminal what it did. Returns NULL only for a file that it must not touch. Block
 * signals first. */
keeper_t *keeper_start(room_t *room, const char *folder, bool fresh, double now_s, failure_t *err);

/* Saves once more. Call before the room is destroyed. */
void keeper_stop(keeper_t *keeper, double now_s);

#endif
