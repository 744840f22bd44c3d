/* The teaching views: which of them show, and what they do to the scene. They are part of the
 * lecture's state, and like a course they need no message while they play. */
#ifndef COMMON_STATE_VIEWS_H
#define COMMON_STATE_VIEWS_H

#include <cglm/types.h>

#include "common/base/buffer.h"
#include "common/base/json.h"
#include "common/scene/scene.h"

typedef enum {
    VIEW_MATRICES,
    VIEW_CAMERA,
    VIEW_TREE,
    VIEW_FRUSTUM,
    VIEW_PATH,
    VIEW_INPUT,
    VIEW_WIREFRAME,
    VIEW_NORMALS,
    VIEW_COUNT,
} view_t;

extern const char *const view_names[VIEW_COUNT];

/* The factors of a node's transform, in the order in which they act. */
typedef enum { FACTOR_SCALE, FACTOR_ROTATE, FACTOR_TRANSLATE, FACTOR_COUNT } factor_t;

extern const char *const factor_names[FACTOR_COUNT];

/* Every order in which they could act. The first is the real one. */
enum { ORDER_COUNT = 6 };
extern const uint8_t factor_orders[ORDER_COUNT][FACTOR_COUNT];

enum { VIEWS_MAX_FROZEN = 8 };

/* A number that goes steadily from one value to another, in server time. */
typedef struct {
    double from, to, end_s, length_s;
} ramp_t;

typedef struct {
    char name[SCENE_MAX_COPY_NAME];
    mat4 local;
} frozen_t;

/* Plain data. All zeroes shows the scene as it is. */
typedef struct {
    bool on[VIEW_COUNT];
    frozen_t frozen[VIEWS_MAX_FROZEN];
    uint32_t frozen_count;

    bool building; /* the selected node has only the first `steps` factors of `order` */
    uint32_t order;
    ramp_t steps;

    ramp_t flatness; /* with VIEW_FRUSTUM: from 0, in perspective, to 1, orthographic */
    bool held[SCENE_MAX_BINDINGS]; /* with VIEW_INPUT: by anyone */
} views_t;

double ramp_value(const ramp_t *ramp, double now_s);

/* Whether they make the picture differ from the plain scene in any way. */
bool views_show_anything(const views_t *views);

/* The first adds members to an open message, and leaves out what is as it began. */
void views_write(const views_t *views, buffer_t *out);
void views_read(const json_t *message, views_t *views);

/* An array of the names of those that are on. */
void views_write_names(const bool on[VIEW_COUNT], const char *key, buffer_t *out);

/* {"steps": N, "order": [...]}, or null if there is no build-up. */
void views_write_build(const views_t *views, buffer_t *out);

/* An object of each frozen node's matrix. */
void views_write_frozen(const views_t *views, const char *key, buffer_t *out);

#endif
