#include "common/state/overrides.h"

#include <cglm/cglm.h>
#include <string.h>

#include "common/base/maths.h"

overrides_t overrides_at(const lecture_t *lecture, const scene_t *scene, double now_s)
{
    const views_t *views = &lecture->views;
    overrides_t overrides = {
        .views = views,
        .built = views->building ? scene_find_id(scene, lecture->selected) : SCENE_NONE,
        .steps = ramp_value(&views->steps, now_s),
        .flatness = maths_smooth(ramp_value(&views->flatness, now_s)),
    };
    for (uint32_t i = 0; i < views->frozen_count; i++)
        overrides.frozen[i] = scene_find_id(scene, views->frozen[i].name);
    return overrides;
}

static const frozen_t *find_frozen(const overrides_t *overrides, uint32_t id)
{
    for (uint32_t i = 0; i < overrides->views->frozen_count; i++) {
        if (overrides->frozen[i] == id)
            return &overrides->views->frozen[i];
    }
    return NULL;
}

bool overrides_freeze(const overrides_t *overrides, uint32_t id)
{
    return find_frozen(overrides, id) != NULL;
}

/* Parts a matrix into its scale and rotation. A mirror is put on the axis that leaves the least
 * rotation, and an axis that is scaled to nothing follows from the other two. */
static void factorise(mat4 local, vec3 scale, versor rotation)
{
    mat3 axes;
    int most_reversed = 0;
    for (int i = 0; i < 3; i++) {
        scale[i] = glm_vec3_norm(local[i]);
        glm_vec3_scale(local[i], scale[i] > 0 ? 1 / scale[i] : 0, axes[i]);
        most_reversed = axes[i][i] < axes[most_reversed][most_reversed] ? i : most_reversed;
    }
    for (int i = 0; i < 3; i++) {
        if (scale[i] == 0)
            glm_vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3], axes[i]);
        if (glm_vec3_norm2(axes[i]) == 0)
            axes[i][i] = 1;
    }
    if (glm_mat3_det(axes) < 0) {
        scale[most_reversed] *= -1;
        glm_vec3_negate(axes[most_reversed]);
    }
    glm_mat3_quat(axes, rotation);
}

static void build_up(mat4 local, const uint8_t order[FACTOR_COUNT], double steps)
{
    vec3 scale;
    vec3 position;
    versor rotation;
    factorise(local, scale, rotation);
    glm_vec3_copy(local[3], position);
    glm_mat4_identity(local);
    for (int step = 0; step < FACTOR_COUNT; step++) {
        float share = (float)maths_smooth(steps - step);
        mat4 factor = GLM_MAT4_IDENTITY_INIT;
        for (int i = 0; i < 3; i++) {
            factor[i][i] = order[step] == FACTOR_SCALE ? glm_lerp(1, scale[i], share) : 1;
            factor[3][i] = order[step] == FACTOR_TRANSLATE ? share * position[i] : 0;
        }
        if (order[step] == FACTOR_ROTATE) {
            versor part;
            glm_quat_nlerp(GLM_QUAT_IDENTITY, rotation, share, part);
            glm_quat_mat4(part, factor);
        }
        glm_mat4_mul(factor, local, local);
    }
}

void overrides_apply(const overrides_t *overrides, uint32_t id, mat4 local)
{
    const frozen_t *frozen = find_frozen(overrides, id);
    uint32_t order = overrides->views->order;
    if (frozen)
        memcpy(local, frozen->local, sizeof frozen->local);
    if (id == overrides->built && (overrides->steps < FACTOR_COUNT || order != 0))
        build_up(local, factor_orders[order], overrides->steps);
}

void overrides_pose(const overrides_t *overrides, pose_t *pose, const double channels[CHANNEL_MAX])
{
    pose_evaluate_locals(pose, channels);
    for (uint32_t i = 0; i < overrides->views->frozen_count; i++) {
        uint32_t id = overrides->frozen[i];
        if (id != SCENE_NONE)
            overrides_apply(overrides, id, pose->world[id]);
    }
    if (overrides->built != SCENE_NONE)
        overrides_apply(overrides, overrides->built, pose->world[overrides->built]);
    pose_compose(pose);
}

camera_t overrides_camera(const overrides_t *overrides, const scene_t *scene, camera_t camera)
{
    const scene_header_t *header = scene->header;
    if (!overrides->views->on[VIEW_FRUSTUM])
        return camera;
    double reach = 1.1 * header->radius;
    camera.orthographic = overrides->flatness;
    camera.far = header->far > 0 ? header->far : maths_max(camera.distance, header->near) + reach;
    camera.near =
        header->near > 0 ? header->near : maths_max(camera.distance - reach, camera.distance / 4);
    if (camera.near >= camera.far)
        camera.near = camera.far / 4;
    return camera;
}
