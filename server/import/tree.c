/* The model's nodes, and the parts that they show. */
#include <cglm/cglm.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "server/import/model.h"
#include "server/import/shaping.h"

typedef struct {
    const char *name;
    uint32_t index;
} named_t;

static const struct aiNode *node_at(const model_t *model, size_t index)
{
    return BUFFER_ITEMS(&model->nodes, const struct aiNode *)[index];
}

static void read_matrix(const struct aiMatrix4x4 *rows, float columns[4][3])
{
    float entries[4][4];
    memcpy(entries, rows, sizeof entries);
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++)
            columns[column][row] = entries[row][column];
    }
}

uint32_t add_name(model_t *model, const char *name)
{
    enum { LONGEST = SCENE_MAX_NAME - 16 }; /* with room for a number, to tell twins apart */
    buffer_t *names = &model->outline[BUNDLE_NAMES];
    if (names->size == 0)
        buffer_extend(names, 1);
    size_t offset = names->size;
    size_t length = strnlen(name, LONGEST);
    while (length > 0 && (name[length] & 0xc0) == 0x80)
        length--;
    if (length == 0)
        return 0;

    char *copy = memcpy(buffer_extend(names, length + 1), name, length);
    utf8_make_printable(copy);
    for (char *at = copy; (at = strpbrk(at, "[]"));) /* brackets mean a repeat's index */
        *at = *at == '[' ? '(' : ')';
    return (uint32_t)offset;
}

static int metadata_number(const struct aiMetadata *metadata, const char *key, int usual)
{
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        if (strcmp(metadata->mKeys[i].data, key) == 0 && metadata->mValues[i].mType == AI_INT32)
            return *(const int32_t *)metadata->mValues[i].mData;
    }
    return usual;
}

/* Assimp turns a DAE upright, and also scales it to metres; of an FBX it only reports the axis. */
static void stand_upright(model_t *model, float root[4][3])
{
    if (model->format == FORMAT_DAE) {
        for (int column = 0; column < 3; column++)
            glm_vec3_normalize(root[column]);
        if (!model->dae.declares_up)
            return;
    } else if (model->format == FORMAT_FBX) {
        int up = metadata_number(model->scene->mMetaData, "UpAxis", 1);
        float sign = metadata_number(model->scene->mMetaData, "UpAxisSign", 1) < 0 ? -1 : 1;
        for (int column = 0; column < 4; column++) {
            float *v = root[column];
            if (up == 2)
                glm_vec3_copy((vec3){v[0], sign * v[2], -sign * v[1]}, v);
            else if (up == 0)
                glm_vec3_copy((vec3){-sign * v[1], sign * v[0], v[2]}, v);
            else
                glm_vec3_copy((vec3){v[0], sign * v[1], sign * v[2]}, v);
        }
    } else {
        return;
    }
    bundle_add(&model->job->bundle, BUNDLE_DECLARES_UP, NULL, 0);
}

static const char *name_of(const model_t *model, const struct aiNode *node)
{
    if (model->gltf)
        return gltf_node_name(model->gltf, node->mName.data);
    /* The root and these are Assimp's own inventions. */
    const char *name = node->mName.data;
    if (!node->mParent || strstr(name, FBX_HELPER) || strstr(name, "$ColladaAutoName$") ||
        strcmp(name, "defaultobject") == 0)
        return "";
    return dae_node_name(&model->dae, name);
}

static void add_node(model_t *model, const struct aiNode *node, uint32_t parent, buffer_t *scales)
{
    outline_node_t *added = BUFFER_PUSH(&model->outline[BUNDLE_NODES], outline_node_t);
    *added = (outline_node_t){.name = add_name(model, name_of(model, node)), .parent = parent};
    read_matrix(&node->mTransformation, added->limb.rest);
    if (parent == UINT32_MAX)
        stand_upright(model, added->limb.rest);

    /* A node may rest at a scale of 0 and grow in a clip. */
    float own = glm_vec3_norm(added->limb.rest[0]) + glm_vec3_norm(added->limb.rest[1]) +
                glm_vec3_norm(added->limb.rest[2]);
    float scale = (own > 0 && isfinite(own) ? own / 3 : 1) *
                  (parent == UINT32_MAX ? 1 : BUFFER_ITEMS(scales, float)[parent]);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] < model->scene->mNumMeshes)
            model->converted[node->mMeshes[i]].scale =
                fmaxf(model->converted[node->mMeshes[i]].scale, fmaxf(scale, 1e-30F));
    }
    *BUFFER_PUSH(&model->nodes_by_name, named_t) =
        (named_t){node->mName.data, (uint32_t)BUFFER_COUNT(scales, float)};
    *BUFFER_PUSH(&model->nodes, const struct aiNode *) = node;
    *BUFFER_PUSH(scales, float) = scale;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const named_t *)a)->name, ((const named_t *)b)->name);
}

bool list_nodes(model_t *model)
{
    if (!model->scene->mRootNode)
        return fail(model->job->err, "it has no triangles, lines or points to show");
    buffer_t scales = {0};
    add_node(model, model->scene->mRootNode, UINT32_MAX, &scales);
    for (uint32_t i = 0; i < BUFFER_COUNT(&scales, float) && i < SCENE_MAX_NODES; i++) {
        const struct aiNode *node = node_at(model, i);
        for (unsigned child = 0; child < node->mNumChildren; child++)
            add_node(model, node->mChildren[child], i, &scales);
    }
    size_t count = BUFFER_COUNT(&scales, float);
    buffer_free(&scales);
    qsort(model->nodes_by_name.data, count, sizeof(named_t), compare_names);
    return count < SCENE_MAX_NODES ||
           fail(model->job->err, "it passes the limit of %d nodes", SCENE_MAX_NODES);
}

uint32_t find_node(const model_t *model, const struct aiString *name)
{
    const named_t *found =
        bsearch(&(named_t){name->data, 0}, model->nodes_by_name.data,
                BUFFER_COUNT(&model->nodes_by_name, named_t), sizeof(named_t), compare_names);
    return found ? found->index : UINT32_MAX;
}

static bool add_bones(model_t *model, outline_part_t *part)
{
    const converted_t *piece = &model->converted[part->mesh];
    buffer_t *bones = &model->outline[BUNDLE_BONES];
    part->first_bone = (uint32_t)BUFFER_COUNT(bones, bone_t);
    part->bone_count = (uint32_t)BUFFER_COUNT(&piece->bones, unsigned);
    for (uint32_t i = 0; i < part->bone_count; i++) {
        const struct aiBone *source =
            model->scene->mMeshes[part->mesh]->mBones[BUFFER_ITEMS(&piece->bones, unsigned)[i]];
        bone_t *bone = BUFFER_PUSH(bones, bone_t);
        bone->node = find_node(model, &source->mName);
        read_matrix(&source->mOffsetMatrix, bone->from_mesh);
        if (bone->node == UINT32_MAX)
            return fail(model->job->err,
                        "the file is damaged: a skin has a bone that is not in its tree");
    }
    return true;
}

/* Far from the origin, floats are too coarse for a small model, and Assimp has only floats. */
static void check_precision(const model_t *model)
{
    vec3 whole[2];
    glm_aabb_invalidate(whole);
    for (unsigned i = 0; i < model->scene->mNumMeshes; i++) {
        converted_t *piece = &model->converted[i];
        vec3 own[2];
        for (int end = 0; end < 2; end++)
            glm_vec3_add(piece->origin, piece->baked.mesh.bounds[end], own[end]);
        if (piece->baked.header.vertex_count > 0)
            glm_aabb_merge(whole, own, whole);
    }
    vec3 centre;
    glm_aabb_center(whole, centre);
    float offset = glm_vec3_norm_inf(centre);
    if (offset * FLT_EPSILON > glm_aabb_size(whole) / 500 && glm_aabb_size(whole) > 0)
        job_warn(model->job,
                 "it lies so far from the origin that its points are rounded to %.2g; move it "
                 "nearer to keep its detail",
                 (double)(offset * FLT_EPSILON));
}

static bool add_part(model_t *model, uint32_t node, uint32_t mesh)
{
    const converted_t *piece = &model->converted[mesh];
    const mesh_header_t *header = &piece->baked.header;
    const surface_t *surface = read_surface(model, model->scene->mMeshes[mesh]->mMaterialIndex);
    outline_part_t part = {
        .node = node,
        .mesh = mesh,
        .deforms = header->attributes & HAS_BONES || header->target_count > 0,
        .material = surface->material,
    };
    memcpy(part.origin, piece->origin, sizeof part.origin);
    memcpy(part.color, surface->color, sizeof part.color);
    /* Outside glTF, a material's colour is only what viewers show in place of the vertices'. */
    if (header->attributes & HAS_COLORS && (surface->plain || !model->gltf))
        glm_vec3_one(part.color);
    if (!(header->attributes & HAS_UVS)) {
        for (map_t map = 0; map < MAP_COUNT; map++) {
            if (part.material.maps[map].asset)
                job_warn(model->job,
                         "a textured mesh has no texture coordinates, and is shown plain");
        }
        memset(part.material.maps, 0, sizeof part.material.maps);
    }
    if (!add_bones(model, &part))
        return false;
    buffer_append(&model->outline[BUNDLE_PARTS], &part, sizeof part);
    return true;
}

bool add_parts(model_t *model)
{
    if (!model->gltf)
        check_precision(model);
    for (uint32_t index = 0; index < BUFFER_COUNT(&model->nodes, const struct aiNode *); index++) {
        const struct aiNode *node = node_at(model, index);
        for (unsigned i = 0; i < node->mNumMeshes; i++) {
            unsigned mesh = node->mMeshes[i];
            if (mesh < model->scene->mNumMeshes &&
                mesh_element_count(&model->converted[mesh].baked) > 0 &&
                !add_part(model, index, mesh))
                return false;
        }
    }
    return true;
}
