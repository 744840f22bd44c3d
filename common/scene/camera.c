#include "common/scene/camera.h"

#include <cglm/cglm.h>

#include "common/base/maths.h"

camera_axes_t camera_axes(double theta, double phi)
{
    double sin_theta = maths_sine(theta / 360);
    double cos_theta = maths_cosine(theta / 360);
    double sin_phi = maths_sine(phi / 360);
    double cos_phi = maths_cosine(phi / 360);
    return (camera_axes_t){
        .right = {sin_theta, 0, -cos_theta},
        .up = {-cos_theta * sin_phi, cos_phi, -sin_theta * sin_phi},
        .back = {cos_theta * cos_phi, sin_phi, sin_theta * cos_phi},
    };
}

static camera_axes_t axes_of(const camera_t *camera)
{
    camera_axes_t ahead = camera_axes(camera->theta, camera->phi);
    camera_axes_t turned = ahead;
    double sine = maths_sine(camera->yaw / 360);
    double cosine = maths_cosine(camera->yaw / 360);
    for (int i = 0; camera->yaw != 0 && i < 3; i++) {
        turned.right[i] = cosine * ahead.right[i] + sine * ahead.back[i];
        turned.back[i] = cosine * ahead.back[i] - sine * ahead.right[i];
    }
    return turned;
}

/* Leaves the camera as it is while the eye is on the target, or not finite. */
static void follow_formulas(camera_t *camera, const registers_t *registers)
{
    const scene_t *scene = registers->scene;
    double target[3];
    double offset[3];
    for (int i = 0; i < 3; i++) {
        target[i] = registers->shared[scene->header->target[i]];
        offset[i] = registers->shared[scene->header->eye[i]] - target[i];
    }
    double level = sqrt(offset[0] * offset[0] + offset[2] * offset[2]);
    double distance = sqrt(level * level + offset[1] * offset[1]);
    if (!isfinite(distance) || distance == 0)
        return;

    const channel_t *angle = &scene->channels[CHANNEL_THETA];
    camera->theta = channel_limit(angle, atan2(offset[2], offset[0]) * (360 / TAU));
    camera->phi = channel_limit(angle, atan2(offset[1], level) * (360 / TAU));
    camera->distance = distance;
    for (int i = 0; i < 3; i++)
        camera->target[i] = target[i];
}

static double half_angle_tangent(double degrees)
{
    return maths_sine(degrees / 720) / maths_cosine(degrees / 720);
}

static void choose_depth_range(camera_t *camera, const scene_header_t *header)
{
    double reach = 8 * (camera->distance + header->radius);
    /* Without perspective nothing is too near, so the view may begin behind the eye. */
    double near = camera->orthographic > 0 ? -reach : camera->distance / 50;
    camera->near = header->near > 0 ? header->near : near;
    camera->far = header->far > 0 ? header->far : camera->near + 2 * reach;
    if (camera->near >= camera->far)
        camera->near = camera->far / 50;
}

static camera_t from_channels(const double channels[CHANNEL_MAX])
{
    return (camera_t){
        .theta = channels[CHANNEL_THETA],
        .phi = channels[CHANNEL_PHI],
        .distance = channels[CHANNEL_DISTANCE],
        .target = {channels[CHANNEL_TARGET_X], channels[CHANNEL_TARGET_Y],
                   channels[CHANNEL_TARGET_Z]},
        .fov = channels[CHANNEL_FOV],
        .size = channels[CHANNEL_SIZE],
        .orthographic = channels[CHANNEL_ORTHOGRAPHIC] >= 0.5,
    };
}

static camera_t complete(camera_t camera, const scene_header_t *header)
{
    camera_axes_t axes = camera_axes(camera.theta, camera.phi);
    for (int i = 0; i < 3; i++)
        camera.eye[i] = camera.target[i] + camera.distance * axes.back[i];
    if (camera.size == 0)
        camera.size = 2 * camera.distance * half_angle_tangent(camera.fov);
    choose_depth_range(&camera, header);
    return camera;
}

camera_t camera_orbit(const scene_t *scene, const double channels[CHANNEL_MAX])
{
    return complete(from_channels(channels), scene->header);
}

camera_t camera_evaluate(const registers_t *registers, const double channels[CHANNEL_MAX])
{
    camera_t camera = from_channels(channels);
    if (registers->scene->header->eye_by_formula)
        follow_formulas(&camera, registers);
    return complete(camera, registers->scene->header);
}

bool camera_equals(const camera_t *a, const camera_t *b)
{
    bool same = a->theta == b->theta && a->phi == b->phi && a->distance == b->distance &&
                a->fov == b->fov && a->size == b->size && a->orthographic == b->orthographic &&
                a->near == b->near && a->far == b->far;
    for (int i = 0; i < 3; i++)
        same = same && a->target[i] == b->target[i];
    return same;
}

/* What the projection divides by at a depth. A morph pulls the point where the frustum's edges meet
 * back to infinity, which keeps the size of whatever is at the target. */
static double divisor_at(const camera_t *camera, double depth)
{
    double flat = camera->orthographic;
    return ((1 - flat) * depth + flat * camera->distance) / (1 - flat + flat * camera->distance);
}

/* Half the picture's width in the world, at a depth. */
static double half_width(const camera_t *camera, double aspect, double depth)
{
    double flat = camera->orthographic;
    double at_target =
        (1 - flat) * camera->distance * half_angle_tangent(camera->fov) + flat * camera->size / 2;
    double half = at_target * divisor_at(camera, depth) / divisor_at(camera, camera->distance);
    return aspect > 1 ? half * aspect : half;
}

void camera_matrices(const camera_t *camera, float aspect, mat4 view, mat4 projection)
{
    camera_axes_t axes = axes_of(camera);
    const double *rows[3] = {axes.right, axes.up, axes.back};
    glm_mat4_identity(view);
    for (int row = 0; row < 3; row++) {
        double shift = 0;
        for (int column = 0; column < 3; column++) {
            view[column][row] = (float)rows[row][column];
            shift -= rows[row][column] * camera->eye[column];
        }
        view[3][row] = (float)shift;
    }

    double at_near = divisor_at(camera, camera->near);
    double at_far = divisor_at(camera, camera->far);
    double slope = (at_near + at_far) / (camera->far - camera->near);
    double zoom = at_far / half_width(camera, aspect, camera->far);
    glm_mat4_zero(projection);
    projection[0][0] = (float)zoom;
    projection[1][1] = (float)(zoom * aspect);
    projection[2][2] = (float)-slope;
    projection[3][2] = (float)(-at_near - slope * camera->near);
    projection[2][3] = (float)(divisor_at(camera, 0) - divisor_at(camera, 1));
    projection[3][3] = (float)divisor_at(camera, 0);
}

void camera_unproject(const camera_t *camera, double aspect, double x, double y, double depth,
                      double point[3])
{
    camera_axes_t axes = axes_of(camera);
    double half = half_width(camera, aspect, depth);
    for (int i = 0; i < 3; i++)
        point[i] = camera->eye[i] + half * (x * axes.right[i] + y / aspect * axes.up[i]) -
                   depth * axes.back[i];
}

void camera_ray(const camera_t *camera, double aspect, double x, double y, double origin[3],
                double direction[3])
{
    double square = 0;
    camera_unproject(camera, aspect, x, y, camera->near, origin);
    camera_unproject(camera, aspect, x, y, camera->far, direction);
    for (int i = 0; i < 3; i++) {
        direction[i] -= origin[i];
        square += direction[i] * direction[i];
    }
    for (int i = 0; i < 3; i++)
        direction[i] /= sqrt(square);
}

bool camera_project(const camera_t *camera, double aspect, const double point[3], double *x,
                    double *y)
{
    camera_axes_t axes = axes_of(camera);
    double depth = 0;
    *x = *y = 0;
    for (int i = 0; i < 3; i++) {
        *x += (point[i] - camera->eye[i]) * axes.right[i];
        *y += (point[i] - camera->eye[i]) * axes.up[i];
        depth -= (point[i] - camera->eye[i]) * axes.back[i];
    }
    *x /= half_width(camera, aspect, depth);
    *y /= half_width(camera, aspect, depth) / aspect;
    return depth >= camera->near;
}
