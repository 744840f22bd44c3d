/* What the viewer core's files share: viewer.c (the network's events), controls.c (a person's),
 * picture.c (frames), teaching.c (its views), tiling.c (walls), pointing.c (picking and marks) and
 * overlay.c (text).
 */
#ifndef CLIENT_CORE_VIEWER_STATE_H
#define CLIENT_CORE_VIEWER_STATE_H

#include "client/core/predictor.h"
#include "client/core/roaming.h"
#include "client/core/stage.h"
#include "client/core/viewer.h"

typedef struct {
    buffer_t text;
    double until_s;
} toast_t;

typedef struct {
    spot_t spot, previous; /* as the server has it; it glides from one to the other */
    double moved_s;
    spot_t own; /* the last that we sent, which for a while is newer than the server's */
    double own_until_s;

    bool in_hand;
    bool aimed; /* at x and y, which is not yet sent */
    double x, y, sent_s;
} laser_t;

struct viewer {
    host_t host;
    connection_t connection;
    library_t library;
    appetite_t appetite; /* for each new scene */
    stage_t *shown;
    stage_t *coming; /* where messages go, until it is ready to be shown */
    double lost_s;   /* when it last fell out of step */
    bool in_step;    /* the state has come on the present socket */

    bool hidden;
    bool dozing; /* from being hidden until the state has come afresh */
    bool calm, touch;
    bool extras_missing;
    bool alone;
    screen_t screen;
    wall_t wall;
    sketch_t test_pattern;
    double changed_s; /* when the last frame was, if it differed from the one before; else NaN */

    pointer_t tap; /* where a finger came down, that may yet be a tap */
    double tap_until_s;
    laser_t laser;
    roaming_t roaming;
    double roamed_s;
    bool hand_up;
    char name[LECTURE_MAX_NAME];
    card_t pairing;
    double pairing_until_s;
    buffer_t marks;

    gesture_t gesture;
    predictor_t predictor;
    bool driving; /* so the picture has no lead */
    double busy_s;

    /* What the picture still owes to changes that came late. */
    double residuals[CHANNEL_MAX];
    double residuals_s;
    frame_t frame;

    buffer_t lessons; /* names, each with its NUL */
    buffer_t notice;
    toast_t error, hint;
    double loading_s; /* since when something has been on its way */
    bool help, lesson_keys;
    buffer_t scratch;
};

/* A change to the shown stage goes between these two, and then blends in where it would jump. */
typedef struct {
    double values[CHANNEL_MAX];
    double now_s;
} blend_t;
void picture_begin_blend(const viewer_t *viewer, double now_s, blend_t *blend);
void picture_end_blend(viewer_t *viewer, const blend_t *blend);

void picture_set_driving(viewer_t *viewer, bool driving, double now_s);
bool picture_is_testing(const viewer_t *viewer);

/* Whether any teaching view shows. Only then may the other two be called: they are extras. */
bool teaching_is_on(const viewer_t *viewer);
void teaching_pose(viewer_t *viewer, double now_s);

/* Returns whether the sketch has changed. `shared` is the camera as the channels have it. */
bool teaching_compose(viewer_t *viewer, const camera_t *shared, double now_s);

/* Extras too. The second gives the frame a test pattern in place of its sketch. */
void tiling_set_up(viewer_t *viewer, const wall_t *wall);
void tiling_show_pattern(viewer_t *viewer, double now_s);

void controls_send_hand(viewer_t *viewer);

/* x and y are fractions of the picture's width. */
void pointing_tap(viewer_t *viewer, double x, double y, double now_s);
void pointing_hear(viewer_t *viewer, const json_t *message, double now_s);
double pointing_tick(viewer_t *viewer, double now_s);

void toast_show(toast_t *toast, const char *text, double now_s);

#endif
