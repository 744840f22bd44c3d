/* Skins and morphs are worked out here and not in a shader, so that shadows, bounds and every
 * client follow them with no code of their own. */
#include "common/scene/look_mesh.h"

#include <cglm/cglm.h>
#include <string.h>

void mesh_scratch_free(mesh_scratch_t *scratch)
{
    mesh_free(&scratch->built);
    buffer_free(&scratch->palette);
}

static void morph(const model_mesh_t *source, const piece_t *piece, const pose_t *pose,
                  vertex_t *vertices)
{
    const scene_t *scene = pose->scene;
    uint32_t targets = source->header.target_count;
    uint32_t limb = scene->nodes[piece->node].limb;
    float weights[GEOMETRY_MAX_TARGETS];
    memcpy(weights, source->weights.data, targets * sizeof(float));
    if (limb)
        limb_weights(&scene->limbs[limb - 1], scene->tracks, scene->numbers,
                     pose->playheads[scene->limbs[limb - 1].rig], weights, targets);

    morph_t *morphs = BUFFER_ITEMS(&source->morphs, morph_t);
    for (uint32_t target = 0; target < targets; target++) {
        for (size_t i = 0; weights[target] != 0 && i < source->header.vertex_count; i++) {
            glm_vec3_muladds(morphs[i * targets + target].position, weights[target],
                             vertices[i].position);
            glm_vec3_muladds(morphs[i * targets + target].normal, weights[target],
                             vertices[i].normal);
        }
    }
}

/* Each bone's matrix from the mesh as it was bound to the mesh's node as it is now. */
static mat4 *fill_palette(const piece_t *piece, const pose_t *pose, buffer_t *palette)
{
    const scene_t *scene = pose->scene;
    mat4 to_node;
    glm_mat4_inv(pose->world[scene->nodes[piece->node].first_id], to_node);
    buffer_truncate(palette, 0);
    mat4 *matrices = buffer_extend(palette, piece->bone_count * sizeof(mat4));
    for (uint32_t i = 0; i < piece->bone_count; i++) {
        const bone_t *bone = &scene->bones[piece->first_bone + i];
        mat4 from_mesh;
        mat4 placed;
        affine_expand(bone->from_mesh, from_mesh);
        glm_mat4_mul(to_node, pose->world[scene->nodes[bone->node].first_id], placed);
        glm_mat4_mul(placed, from_mesh, matrices[i]);
    }
    return matrices;
}

static void skin(const influence_t *influence, mat4 *palette, uint32_t bone_count, vertex_t *vertex)
{
    mat4 blend = GLM_MAT4_ZERO_INIT;
    float total = 0;
    for (int i = 0; i < 4; i++) {
        float bone = influence->bones[i];
        if (influence->weights[i] <= 0 || bone < 0 || bone >= (float)bone_count)
            continue;
        for (int column = 0; column < 4; column++)
            glm_vec4_muladds(palette[(uint32_t)bone][column], influence->weights[i], blend[column]);
        total += influence->weights[i];
    }
    if (total == 0)
        return;
    glm_mat4_mulv3(blend, vertex->position, 1, vertex->position);
    glm_vec3_divs(vertex->position, total, vertex->position);
    glm_mat4_mulv3(blend, vertex->normal, 0, vertex->normal);
}

const mesh_t *look_mesh(const look_t *look, uint32_t copy, const pose_t *pose,
                        const geometry_t *geometry, mesh_scratch_t *scratch)
{
    const piece_t *piece = &look->piece;
    if (look->shape != SHAPE_MODEL) {
        mesh_build(&scratch->built, look, &pose->registers, copy);
        return &scratch->built;
    }
    if (!geometry || piece->mesh >= geometry->mesh_count) {
        scratch->view = (mesh_t){0};
        mesh_measure(&scratch->view);
        return &scratch->view;
    }
    const model_mesh_t *source = &geometry->meshes[piece->mesh];
    if (!piece->deforms)
        return &source->mesh;

    buffer_t *moved = &scratch->built.vertices;
    buffer_truncate(moved, 0);
    buffer_append(moved, source->mesh.vertices.data, source->mesh.vertices.size);
    vertex_t *vertices = BUFFER_ITEMS(moved, vertex_t);
    morph(source, piece, pose, vertices);
    mat4 *palette = fill_palette(piece, pose, &scratch->palette);
    for (size_t i = 0; i < BUFFER_COUNT(&source->influences, influence_t); i++)
        skin(&BUFFER_ITEMS(&source->influences, influence_t)[i], palette, piece->bone_count,
             &vertices[i]);

    scratch->view = source->mesh;
    scratch->view.vertices = *moved;
    mesh_measure(&scratch->view);
    return &scratch->view;
}
