#include "common/scene/pose.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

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

/* Rz Ry Rx x scale, as the first three columns. */
static void turn_and_scale(const sweep_t *sweep, const node_t *node, uint32_t lane, mat4 out)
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
}

static inline void translate(const sweep_t *sweep, const node_t *node, uint32_t lane, mat4 out)
{
    sweep_vector(sweep, node->position, lane, out[3]);
    out[3][3] = 1;
}

static void evaluate_copies(pose_t *pose, const node_t *node)
{
    mat4 *world = pose->world + node->first_id;
    bool *visible = pose->visible + node->first_id;
    sweep_t sweep;
    sweep_begin_copies(&sweep, &pose->registers, node->program, node);
    bool alike = node->copies > 1 && !sweep_varies(&sweep, node->rotation, 3) &&
                 !sweep_varies(&sweep, node->scale, 3);
    while (sweep_next(&sweep)) {
        for (uint32_t lane = 0, copy = sweep.done; lane < sweep.lanes; lane++, copy++) {
            if (alike && copy > 0)
                memcpy(world[copy], world[0], 3 * sizeof(vec4));
            else
                turn_and_scale(&sweep, node, lane, world[copy]);
            translate(&sweep, node, lane, world[copy]);
            visible[copy] = fabs(sweep_value(&sweep, node->visible, lane)) > 0;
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
    turn_and_scale(&sweep, node, 0, out);
    translate(&sweep, node, 0, out);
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

/* The node's matrix, with the part's own ends or origin. */
static void fit(const pose_t *pose, const part_t *part, const sweep_t *sweep, uint32_t lane,
                mat4 world, mat4 out)
{
    const float *origin = pose->scene->looks[part->look].piece.origin;
    if (!part->spans) {
        glm_translate_to(world, (vec3){origin[0], origin[1], origin[2]}, out);
        return;
    }
    vec3 from;
    vec3 to;
    mat4 local;
    sweep_vector(sweep, part->from, lane, from);
    sweep_vector(sweep, part->to, lane, to);
    span(from, to, local);
    glm_mul(world, local, out);
}

/* A part's own numbers, which are often the same for every copy. */
typedef struct {
    vec3 size, color;
    float opacity;
} finish_t;

static finish_t finish_of(const part_t *part, const sweep_t *sweep, uint32_t lane)
{
    finish_t finish;
    sweep_vector(sweep, part->size, lane, finish.size);
    sweep_vector(sweep, part->color, lane, finish.color);
    float opacity = (float)sweep_value(sweep, part->color[3], lane);
    bool finite = isfinite(opacity + finish.color[0] + finish.color[1] + finish.color[2]);
    finish.opacity = finite ? glm_clamp_zo(opacity) : 0;
    return finish;
}

/* Returns the sum of the row, which is finite if they all are. */
static inline float place_row(mat4 matrix, const finish_t *finish, int row, vec4 out)
{
    float x = matrix[0][row] * finish->size[0];
    float y = matrix[1][row] * finish->size[1];
    float z = matrix[2][row] * finish->size[2];
    float w = matrix[3][row];
    glm_vec4_copy((vec4){x, y, z, w}, out);
    return (x + y) + (z + w);
}

static inline void place(const pose_t *pose, uint32_t id, mat4 matrix, finish_t *finish,
                         placement_t *out)
{
    float sum = place_row(matrix, finish, 0, out->rows[0]) +
                place_row(matrix, finish, 1, out->rows[1]) +
                place_row(matrix, finish, 2, out->rows[2]);
    glm_vec3_scale(finish->color, pose->dimmed[id] ? DIMMING : 1, out->color);
    out->color[3] = pose->visible[id] && isfinite(sum) ? finish->opacity : 0;
}

void pose_place(const pose_t *pose, const part_t *part, placement_t *placements)
{
    const node_t *node = &pose->scene->nodes[part->node];
    bool fits = part->spans || pose->scene->looks[part->look].shape == SHAPE_MODEL;
    finish_t finish = {0};
    sweep_t sweep;
    sweep_begin_copies(&sweep, &pose->registers, part->program, node);
    bool varies = part->program.count > 0;
    while (sweep_next(&sweep)) {
        for (uint32_t lane = 0, copy = sweep.done; lane < sweep.lanes; lane++, copy++) {
            uint32_t id = node->first_id + copy;
            mat4 fitted;
            if (fits)
                fit(pose, part, &sweep, lane, pose->world[id], fitted);
            if (varies || copy == 0)
                finish = finish_of(part, &sweep, lane);
            place(pose, id, fits ? fitted : pose->world[id], &finish, &placements[copy]);
        }
    }
}
