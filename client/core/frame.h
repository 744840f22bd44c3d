/* What the core hands to the renderer. */
#ifndef CLIENT_CORE_FRAME_H
#define CLIENT_CORE_FRAME_H

#include "client/core/library.h"
#include "common/scene/camera.h"
#include "common/scene/pose.h"

typedef struct {
    const pose_t *pose;
    const holding_t *const *assets; /* the scene's, in order, each in the detail to draw */
    camera_t camera;
    bool blank; /* show nothing but black */
    double values[CHANNEL_MAX];
    uint32_t scene_serial;  /* changes with the scene */
    uint32_t assets_serial; /* changes when an asset gains detail */
    uint32_t pose_serial;   /* changes when anything in it moves */
    uint32_t serial;        /* changes with the picture, so that a still one need not be redrawn */
} frame_t;

#endif
