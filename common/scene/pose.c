#include "common/scene/pose.h"

#include <cglm/cglm.h>
#include <stdlib.h>

#include "common/base/maths.h"
#include "common/base/memory.h"

#define DIMMING 0.38F

void pose_init(pose_t *pose, const scene_t *scene)
{
    *pose = (pose_t){
        .scene = scene,
        .playheads = memory_alloc(scene->rig_count, sizeof(playhead_t)),
        .world = memory_alloc(scene->id_count, sizeof(mat4)),
        .highlight = SCENE_NONE,
        .dimmed = memory_alloc(scene->id_count, sizeof(bool)),
        .visible = memory_alloc(scene->id_count, sizeof(bool)),
        .parent = memory_alloc(scene->id_count, sizeof(uint32_t)),
        .order = memory_alloc(scene->id_count, sizeof(uint32_t)),
    };
    registers_init(&pose->registers, scene);
    pose_reset_parents(pose);
}

void pose_free(pose_t *pose)
{
    registers_free(&pose->registers);
    free(pose->playheads);
    free(pose->world);
    free(pose->visible);
    free(pose->dimmed);
    free(pose->parent);
    free(pose->order);
    *pose = (pose_t){0};
}

void pose_reset_parents(pose_t *pose)
{
    const scene_t *scene = pose->scene;
    for (const node_t *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        for (uint32_t copy = 0; copy < node->copies; copy++)
            pose->parent[node->first_id + copy] = scene_parent_id(scene, node, copy);
    }
    pose->order_stale = true;
}

bool pose_set_parent(pose_t *pose, uint32_t id, uint32_t parent)
{
    for (uint32_t above = parent; above != SCENE_NONE; above = pose->parent[above]) {
        if (above == id)
            return false;
    }
    pose->parent[id] = parent;
    pose->order_stale = true;
    return true;
}

static void sort_parents_first(pose_t *pose)
{
    uint32_t count = pose->scene->id_count;
    bool *placed = memory_alloc(count, sizeof(bool));
    uint32_t end = 0;
    for (uint32_t id = 0; id < count; id++) {
        /* Append the node with the ancestors that are still missing, topmost first. */
        for (uint32_t at = id; at != SCENE_NONE && !placed[at]; at = pose->parent[at])
            end++;
        uint32_t slot = end;
        for (uint32_t at = id; at != SCENE_NONE && !placed[at]; at = pose->parent[at]) {
            pose->order[--slot] = at;
            placed[at] = true;
        }
    }
    free(placed);
    pose->order_stale = false;
}

/* Angles stay doubles until they are wrapped, so that a week's spin is as smooth as the first. */
static void sine_and_cosine(double degrees, float *sine, float *cosine)
{
    *sine = degrees == 0 ? 0 : (float)maths_sine(degrees / 360);
    *cosine = degrees == 0 ? 1 : (float)maths_cosine(degrees / 360);
}

/* translate x Rz Ry Rx x scale */
static void compose(const sweep_t *sweep, const node_t *node, uint32_t lane, mat4 out)
{
    vec3 s;
    vec3 c;
    for (int i = 0; i < 3; i++)
        sine_and_cosine(sweep_value(sweep, node->rotation[i], lane), &s[i], &c[i]);
    vec4 axes[3] = {
        {c[1] * c[2], c[1] * s[2], -s[1]},
        {s[0] * s[1] * c[2] - c[0] * s[2], s[0] * s[1] * s[2] + c[0] * c[2], s[0] * c[1]},
        {c[0] * s[1] * c[2] + s[0] * s[2], c[0] * s[1] * s[2] - s[0] * c[2], c[0] * c[1]},
    };
    for (int i = 0; i < 3; i++)
        glm_vec4_scale(axes[i], (float)sweep_value(sweep, node->scale[i], lane), out[i]);
    sweep_vector(sweep, node->position, lane, out[3]);
    out[3][3] = 1;
}

static void evaluate_copies(pose_t *pose, const node_t *node)
{
    sweep_t sweep;
    for (sweep_begin_copies(&sweep, &pose->registers, node->program, node); sweep_next(&sweep);) {
        for (uint32_t lane = 0; lane < sweep.lanes; lane++) {
            uint32_t id = node->first_id + sweep.done + lane;
            compose(&sweep, node, lane, pose->world[id]);
            pose->visible[id] = fabs(sweep_value(&sweep, node->visible, lane)) > 0;
        }
    }
}

static void evaluate_limb(pose_t *pose, const node_t *node)
{
    const scene_t *scene = pose->scene;
    const limb_t *limb = &scene->limbs[node->limb - 1];
    mat4 local;
    limb_matrix(limb, scene->tracks, scene->numbers, pose->playheads[limb->rig], local);
    for (uint32_t id = node->first_id; id < node->first_id + node->copies; id++) {
        glm_mat4_copy(local, pose->world[id]);
        pose->visible[id] = true;
    }
}

void pose_local(const registers_t *registers, uint32_t id, mat4 out)
{
    const scene_t *scene = registers->scene;
    const node_t *node = scene_node_of(scene, id);
    if (node->limb) {
        const limb_t *limb = &scene->limbs[node->limb - 1];
        limb_matrix(limb, scene->tracks, scene->numbers,
                    rig_playhead(&scene->rigs[limb->rig], scene->numbers, registers->shared), out);
        return;
    }
    sweep_t sweep;
    sweep_one_copy(&sweep, registers, node, id - node->first_id);
    compose(&sweep, node, 0, out);
}

void pose_evaluate_locals(pose_t *pose, const double channels[CHANNEL_MAX])
{
    const scene_t *scene = pose->scene;
    registers_update(&pose->registers, channels);
    for (uint32_t i = 0; i < scene->rig_count; i++)
        pose->playheads[i] = rig_playhead(&scene->rigs[i], scene->numbers, pose->registers.shared);
    for (const node_t *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        if (node->limb)
            evaluate_limb(pose, node);
        else
            evaluate_copies(pose, node);
    }
}

void pose_compose(pose_t *pose)
{
    if (pose->order_stale)
        sort_parents_first(pose);
    for (uint32_t i = 0; i < pose->scene->id_count; i++) {
        uint32_t id = pose->order[i];
        uint32_t parent = pose->parent[id];
        pose->dimmed[id] =
            id != pose->highlight &&
            (parent != SCENE_NONE ? pose->dimmed[parent] : pose->highlight != SCENE_NONE);
        if (parent != SCENE_NONE) {
            mat4 local;
            glm_mat4_copy(pose->world[id], local);
            glm_mul(pose->world[parent], local, pose->world[id]);
            pose->visible[id] &= pose->visible[parent];
        }
    }
}

void pose_update(pose_t *pose, const double channels[CHANNEL_MAX])
{
    pose_evaluate_locals(pose, channels);
    pose_compose(pose);
}

/* The matrix that lays a unit shape's y axis from one point to another. */
static void span(vec3 from, vec3 to, mat4 out)
{
    glm_mat4_identity(out);
    glm_vec3_center(from, to, out[3]);
    glm_vec3_sub(to, from, out[1]);

    vec3 along;
    glm_vec3_normalize_to(out[1], along);
    glm_vec3_crossn(along, fabsf(along[2]) < 0.9F ? GLM_ZUP : GLM_XUP, out[0]);
    glm_vec3_cross(out[0], along, out[2]);
}

static void place(const pose_t *pose, const part_t *part, const sweep_t *sweep, uint32_t lane,
                  placement_t *out)
{
    uint32_t id = pose->scene->nodes[part->node].first_id + sweep->done + lane;
    const look_t *look = &pose->scene->looks[part->look];
    vec4 *matrix = pose->world[id];
    mat4 fitted;
    if (part->spans) {
        vec3 from;
        vec3 to;
        mat4 local;
        sweep_vector(sweep, part->from, lane, from);
        sweep_vector(sweep, part->to, lane, to);
        span(from, to, local);
        glm_mul(matrix, local, fitted);
        matrix = fitted;
    } else if (look->shape == SHAPE_MODEL) {
        glm_translate_to(
            matrix, (vec3){look->piece.origin[0], look->piece.origin[1], look->piece.origin[2]},
            fitted);
        matrix = fitted;
    }

    vec4 size = {[3] = 1};
    sweep_vector(sweep, part->size, lane, size);
    sweep_vector(sweep, part->color, lane, out->color);
    if (pose->dimmed[id])
        glm_vec3_scale(out->color, DIMMING, out->color);
    float opacity = (float)sweep_value(sweep, part->color[3], lane);
    float sum = opacity + out->color[0] + out->color[1] + out->color[2];
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            out->rows[row][column] = matrix[column][row] * size[column];
        sum += (out->rows[row][0] + out->rows[row][1]) + (out->rows[row][2] + out->rows[row][3]);
    }
    out->color[3] = pose->visible[id] && isfinite(sum) ? glm_clamp_zo(opacity) : 0;
}

void pose_place(const pose_t *pose, const part_t *part, placement_t *placements)
{
    const node_t *node = &pose->scene->nodes[part->node];
    sweep_t sweep;
    for (sweep_begin_copies(&sweep, &pose->registers, part->program, node); sweep_next(&sweep);) {
        for (uint32_t lane = 0; lane < sweep.lanes; lane++)
            place(pose, part, &sweep, lane, &placements[sweep.done + lane]);
    }
}
