/* What authority.c (scenes and input) and direction.c (the lecture) share. */
#ifndef SERVER_ROOM_AUTHORITY_STATE_H
#define SERVER_ROOM_AUTHORITY_STATE_H

#include <math.h>

#include "server/room/authority.h"

struct authority {
    show_t *own, *show;
    state_t state;
    parents_t parents;
    pose_t tree; /* only its parents are used */
    change_sink_t sink;

    lecture_t lecture;
    spot_t spot;
    double before_lending[CHANNEL_MAX];

    LIST_HEAD(, controller) controllers; /* those that have hands */
    controller_t script;
    double script_until_s[SCENE_MAX_BINDINGS];
    double script_due_s, follow_due_s;

    bool looping;   /* through an exhibit's cues */
    double acted_s; /* when the loop last stepped, or someone last gave input */

    const recording_t *recording; /* if it is replaying one */
    player_t player;
};

/* Passes on the courses that have changed, with whatever else the change holds. */
void authority_announce(authority_t *authority, change_t change, double now_s);

/* The values as they would be with every ease finished. */
void authority_evaluate_settled(const authority_t *authority, double now_s,
                                double values[CHANNEL_MAX]);

/* Starts the state of a new version of the show from where the present one has got to. */
void resume_in(authority_t *authority, const show_t *show, double now_s);

/* Each does what is due, and returns when to call again. */
double exhibit_tick(authority_t *authority, double now_s);
double replay_tick(authority_t *authority, double now_s);

/* Brings the views into line with the projection and with what is held. Returns whether screens
 * must be told. */
bool direction_follow(authority_t *authority, double now_s);

/* Brings the lecture into line with a new show, or a new version of the same one. */
void direction_restart(authority_t *authority, bool continues);

#endif
