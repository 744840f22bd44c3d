/* What the core hands to the renderer. */
#ifndef CLIENT_CORE_FRAME_H
#define CLIENT_CORE_FRAME_H

#include "client/core/library.h"
#include "client/core/teach/sketch.h"
#include "common/scene/camera.h"
#include "common/scene/pose.h"

/* One view of the scene. */
typedef struct {
    camera_t camera;
    area_t fit;        /* what the camera's field of view spans */
    area_t clip;       /* what is drawn on, which may be more */
    size_t sketch_end; /* its share of the sketch's vertices ends here */
} pane_t;

typedef struct {
    const pose_t *pose;
    const holding_t *const *assets; /* the scene's, in order, each in the detail to draw */
    screen_t screen;
    pane_t panes[2]; /* the first is the one that a look around moves */
    size_t pane_count;
    const sketch_t *sketch; /* NULL unless a teaching view or the test pattern is on */
    bool wireframe, normals;
    bool blank; /* show black in place of the scene */
    double values[CHANNEL_MAX];
    uint32_t scene_serial;  /* changes with the scene */
    uint32_t assets_serial; /* changes when an asset gains detail */
    uint32_t pose_serial;   /* changes when anything in it moves */
    uint32_t serial;        /* changes with the picture, so that a still one need not be redrawn */
} frame_t;

#endif
