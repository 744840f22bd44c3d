/* Finds what lies under a point of the picture. */
#ifndef COMMON_SCENE_PICK_H
#define COMMON_SCENE_PICK_H

#include "common/scene/look_mesh.h"

typedef struct {
    vec3 origin, direction; /* the direction is a unit vector */
    float reach;            /* how near it must pass to a point or a line, which have no area */
} ray_t;

typedef struct {
    uint32_t id;     /* of the node that draws it */
    uint32_t anchor; /* the node that it moves with: for a skin, its strongest bone */
    vec3 point;      /* in the anchor's coordinates */
} hit_t;

/* Gives the geometry of a model's asset. */
typedef const geometry_t *geometry_fn(const void *context, uint32_t asset);

/* Returns false if the ray meets nothing that is drawn. */
bool pick(const pose_t *pose, ray_t ray, geometry_fn *geometry_of, const void *context, hit_t *hit);

#endif
