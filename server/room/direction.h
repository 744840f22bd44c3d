/* How the presenter directs a lecture: the authority's decisions beyond input. */
#ifndef SERVER_ROOM_DIRECTION_H
#define SERVER_ROOM_DIRECTION_H

#include "server/room/authority.h"

const lecture_t *authority_lecture(const authority_t *authority);

/* For what needs no more than setting: the highlight, blanking, inviting, locking and recalling. */
void authority_set_lecture(authority_t *authority, const lecture_t *lecture, double now_s);

void authority_evaluate(const authority_t *authority, double now_s, double values[CHANNEL_MAX]);

/* Each node's parent, by id, after any moves. */
const uint32_t *authority_parents(const authority_t *authority);

/* `index` must name a cue. */
void authority_cue(authority_t *authority, size_t index, double now_s);

/* Adds the present view as the last cue. */
bool authority_save_cue(authority_t *authority, const char *caption, double now_s, failure_t *err);

void authority_point(authority_t *authority, const spot_t *spot, double now_s);

/* Names the driver: 0 for none. The view from before the first of a run of drivers is remembered.
 */
void authority_lend(authority_t *authority, uint32_t id, const char *name, double now_s);

/* Eases back to that view, if there is one. */
void authority_restore(authority_t *authority, double now_s);

#endif
