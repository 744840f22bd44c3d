/* One scene on this viewer, with its state. A new one is prepared while the old one is still shown.
 */
#ifndef CLIENT_CORE_STAGE_H
#define CLIENT_CORE_STAGE_H

#include "client/core/library.h"
#include "client/core/teach/tutor.h"
#include "client/core/timeline.h"
#include "common/state/lecture.h"
#include "common/state/parents.h"
#include "common/state/server_clock.h"

/* How much of a scene's models and pictures to fetch. */
typedef enum {
    APPETITE_LIGHT,
    APPETITE_GROWING, /* the light versions, and then the full ones */
    APPETITE_FULL,    /* nothing is shown before the full ones */
} appetite_t;

typedef struct {
    char name[SCENE_MAX_NAME];
    char asset[PROTOCOL_ASSET_NAME];
    double epoch;
    server_clock_t clock;        /* the last estimate of that epoch's clock */
    double lead_s, extra_lead_s; /* the server's, and this screen's own on top */
    timeline_t timeline;
    parents_t parents;
    lecture_t lecture;
    card_t invitation;
    double heads;

    scene_t *scene; /* NULL until it has been fetched */
    bool unreadable;
    appetite_t appetite;
    const holding_t **assets; /* the best version of each that is ready */
    bool uses[CHANNEL_MAX];   /* the pose depends on the channel */
    pose_t pose;
    bool pose_stale;
    double steps; /* of the build-up, in the pose */
    tutor_t tutor;
} stage_t;

/* For the scene that a `state` message names. */
stage_t *stage_create(const json_t *state, double epoch, appetite_t appetite);
void stage_destroy(stage_t *stage);

bool stage_matches(const stage_t *stage, const json_t *state, double epoch);

/* Takes a `state`, `change` or `move` message. */
void stage_receive(stage_t *stage, const json_t *message);

/* The time at which its courses are evaluated, and how far behind that input is. In a replay, both
 * are in the recording's time. */
double stage_time(const stage_t *stage, double now_s);
double stage_lead(const stage_t *stage);

/* Asks for whatever it still lacks. Returns whether it can be drawn. */
bool stage_prepare(stage_t *stage, library_t *library);

/* Takes up one more asset in full detail, if one has come: one a frame holds no frame up. */
bool stage_upgrade(stage_t *stage, const library_t *library);

/* The bytes that full detail would still cost. */
size_t stage_detail_cost(const stage_t *stage);

/* How much of what it is fetching has come, from 0 to 1; NaN if it is fetching nothing. */
double stage_progress(const stage_t *stage, const library_t *library);

/* Whether full detail came damaged, so that a light version stays. */
bool stage_detail_is_damaged(const stage_t *stage, const library_t *library);

#endif
