#include "client/core/teach/probe.h"

#include <cglm/cglm.h>

enum { MATRIX_COST = 100 }; /* about what composing a matrix costs, in instructions */

void probe_free(probe_t *probe)
{
    registers_free(&probe->registers);
    buffer_free(&probe->chain);
    buffer_free(&probe->steps);
    buffer_free(&probe->needed);
}

static void need_node(probe_t *probe, const node_t *node, bool *needed)
{
    const scene_t *scene = probe->registers.scene;
    const instruction_t *code = scene->code + node->program.first;
    if (node->limb) {
        const limb_t *limb = &scene->limbs[node->limb - 1];
        if (limb->track_count > 0)
            needed[scene->rigs[limb->rig].clip] = needed[scene->rigs[limb->rig].time] = true;
    }
    for (uint32_t i = 0; i < node->program.count; i++) {
        if (code[i].op == OP_INPUT)
            needed[code[i].a] = true;
    }
    for (int i = 0; node->program.count == 0 && i < 3; i++)
        needed[node->position[i]] = needed[node->rotation[i]] = needed[node->scale[i]] = true;
    probe->cost += MATRIX_COST + (size_t)node->program.count * PROGRAM_LANES / 4;
}

void probe_aim(probe_t *probe, const pose_t *pose, uint32_t id)
{
    const scene_t *scene = pose->scene;
    const scene_header_t *header = scene->header;
    if (!probe->registers.scene)
        registers_init(&probe->registers, scene);
    buffer_truncate(&probe->chain, 0);
    buffer_truncate(&probe->steps, 0);
    buffer_truncate(&probe->needed, 0);
    probe->cost = 0;
    probe->can_move = false;

    bool *needed = buffer_extend(&probe->needed, header->shared.count);
    for (int i = 0; id == SCENE_NONE && header->eye_by_formula && i < 3; i++)
        needed[header->eye[i]] = needed[header->target[i]] = true;
    for (; id != SCENE_NONE; id = pose->parent[id]) {
        *BUFFER_PUSH(&probe->chain, uint32_t) = id;
        need_node(probe, scene_node_of(scene, id), needed);
    }

    const instruction_t *code = scene->code + header->shared.first;
    for (uint32_t i = header->shared.count; i-- > 0;) {
        if (needed[i] && code[i].op >= OP_FIRST_COMPUTED)
            needed[code[i].a] = needed[code[i].b] = true;
    }
    for (uint32_t i = 0; i < header->shared.count; i++) {
        if (!needed[i])
            continue;
        *BUFFER_PUSH(&probe->steps, uint32_t) = i;
        probe->cost++;
        probe->can_move |= code[i].op == OP_INPUT;
    }
}

void probe_run(probe_t *probe, const double channels[CHANNEL_MAX])
{
    const scene_t *scene = probe->registers.scene;
    program_run_steps(scene->code + scene->header->shared.first,
                      BUFFER_ITEMS(&probe->steps, uint32_t), BUFFER_COUNT(&probe->steps, uint32_t),
                      channels, probe->registers.shared);
}

void probe_matrices(const probe_t *probe, const overrides_t *overrides, mat4 out[PROBED_COUNT])
{
    glm_mat4_identity(out[PROBED_WORLD]);
    for (size_t i = BUFFER_COUNT(&probe->chain, uint32_t); i-- > 0;) {
        uint32_t id = BUFFER_ITEMS(&probe->chain, uint32_t)[i];
        glm_mat4_copy(out[PROBED_WORLD], out[PROBED_PARENT]);
        pose_local(&probe->registers, id, out[PROBED_LOCAL]);
        overrides_apply(overrides, id, out[PROBED_LOCAL]);
        glm_mul(out[PROBED_PARENT], out[PROBED_LOCAL], out[PROBED_WORLD]);
    }
}
