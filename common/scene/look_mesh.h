/* The mesh that a look shows in a pose, whether it is a shape, a plot or a piece of a model. */
#ifndef COMMON_SCENE_LOOK_MESH_H
#define COMMON_SCENE_LOOK_MESH_H

#include "common/scene/geometry.h"
#include "common/scene/pose.h"

/* Memory that is reused from call to call. All zeroes is empty. */
typedef struct {
    mesh_t built, view;
    buffer_t palette;
} mesh_scratch_t;

void mesh_scratch_free(mesh_scratch_t *scratch);

/* `geometry` is that of the look's model, if it has one. The result lasts until the next call. */
const mesh_t *look_mesh(const look_t *look, uint32_t copy, const pose_t *pose,
                        const geometry_t *geometry, mesh_scratch_t *scratch);

#endif
