/* What the viewer core's files share: viewer.c (events), picture.c (frames), overlay.c (text). */
#ifndef CLIENT_CORE_VIEWER_STATE_H
#define CLIENT_CORE_VIEWER_STATE_H

#include "client/core/predictor.h"
#include "client/core/stage.h"
#include "client/core/viewer.h"

typedef struct {
    buffer_t text;
    double until_s;
} toast_t;

struct viewer {
    host_t host;
    connection_t connection;
    library_t library;
    appetite_t appetite; /* for each new scene */
    stage_t *shown;
    stage_t *coming; /* where messages go, until it is ready to be shown */
    bool in_step;    /* the state has come on the present socket */
    double lost_s;   /* when it last fell out of step */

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

void toast_show(toast_t *toast, const char *text, double now_s);

#endif
