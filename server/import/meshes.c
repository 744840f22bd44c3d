/* From Assimp's meshes to ours. */
#include <cglm/cglm.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/srgb.h"
#include "server/import/model.h"
#include "server/import/parallel.h"
#include "server/import/shaping.h"

#define FARTHEST 1e15F

static void copy_vector(const struct aiVector3D *from, vec3 to)
{
    to[0] = from->x + 0.0F; /* -0 would not weld with 0 */
    to[1] = from->y + 0.0F;
    to[2] = from->z + 0.0F;
}

static bool is_usable(const struct aiVector3D *point)
{
    return fabsf(point->x) + fabsf(point->y) + fabsf(point->z) < FARTHEST;
}

static bool has_maps(const material_t *material)
{
    bool any = false;
    for (map_t map = 0; map < MAP_COUNT; map++)
        any = any || material->maps[map].asset;
    return any;
}

/* An STL's normals are its facets', and often zero; smooth ones are made instead. */
static bool has_normals(const model_t *model, const struct aiMesh *source)
{
    if (!source->mNormals || model->format == FORMAT_STL)
        return false;
    unsigned unusable = 0;
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        const struct aiVector3D *normal = &source->mNormals[i];
        unusable += !is_usable(normal) || (normal->x == 0 && normal->y == 0 && normal->z == 0);
    }
    return unusable <= source->mNumVertices / 100;
}

static void read_colors(const model_t *model, const struct aiMesh *source, model_mesh_t *mesh)
{
    vertex_t *vertices = BUFFER_ITEMS(&mesh->mesh.vertices, vertex_t);
    bool any_opacity = false;
    float white = 1; /* An OBJ's colours may run to 255 instead. */
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        const struct aiColor4D *color = &source->mColors[0][i];
        any_opacity = any_opacity || color->a > 0;
        if (model->format == FORMAT_OBJ && fmaxf(color->r, fmaxf(color->g, color->b)) >= 2)
            white = 255;
    }
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        const struct aiColor4D *color = &source->mColors[0][i];
        const float levels[4] = {color->r / white, color->g / white, color->b / white,
                                 any_opacity ? color->a : 1};
        for (int part = 0; part < 4; part++) {
            float level = model->gltf && part < 3 ? linear_to_srgb(levels[part]) : levels[part];
            vertices[i].color[part] = (uint8_t)rintf(255 * fminf(fmaxf(level, 0), 1));
        }
    }
    mesh->header.attributes |= HAS_COLORS;
}

static void read_vertices(const model_t *model, const struct aiMesh *source, model_mesh_t *mesh)
{
    const surface_t *surface = &model->surfaces[source->mMaterialIndex];
    const uv_use_t *use = &surface->uv;
    const struct aiVector3D *uvs =
        has_maps(&surface->material) && use->set < AI_MAX_NUMBER_OF_TEXTURECOORDS
            ? source->mTextureCoords[use->set]
            : NULL;
    bool normals = has_normals(model, source);
    mesh->header.vertex_count = source->mNumVertices;
    mesh->header.attributes = (normals ? HAS_NORMALS : 0U) | (uvs ? HAS_UVS : 0U);

    vertex_t *vertices =
        buffer_extend(&mesh->mesh.vertices, source->mNumVertices * sizeof *vertices);
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        copy_vector(&source->mVertices[i], vertices[i].position);
        if (normals && is_usable(&source->mNormals[i])) {
            copy_vector(&source->mNormals[i], vertices[i].normal);
            glm_vec3_normalize(vertices[i].normal);
        }
        /* Assimp's v counts from the bottom, whatever the format. */
        for (int axis = 0; uvs && axis < 2; axis++)
            vertices[i].uv[axis] = use->matrix[axis][0] * uvs[i].x +
                                   use->matrix[axis][1] * (1 - uvs[i].y) + use->matrix[axis][2];
    }
    if (source->mColors[0])
        read_colors(model, source, mesh);
}

/* Keeps each vertex's four strongest bones. */
static void read_bones(const struct aiMesh *source, converted_t *piece)
{
    model_mesh_t *mesh = &piece->baked;
    influence_t *influences =
        buffer_extend(&mesh->influences, source->mNumVertices * sizeof *influences);
    mesh->header.attributes |= HAS_BONES;
    for (unsigned bone = 0; bone < source->mNumBones; bone++) {
        size_t number = BUFFER_COUNT(&piece->bones, unsigned);
        bool used = false;
        for (unsigned i = 0;
             source->mBones[bone]->mWeights && i < source->mBones[bone]->mNumWeights; i++) {
            struct aiVertexWeight given = source->mBones[bone]->mWeights[i];
            if (given.mVertexId >= source->mNumVertices ||
                !(given.mWeight > 0 && given.mWeight < FARTHEST))
                continue;
            influence_t *influence = &influences[given.mVertexId];
            int weakest = 0;
            for (int slot = 1; slot < 4; slot++)
                weakest = influence->weights[slot] < influence->weights[weakest] ? slot : weakest;
            piece->has_more_bones |= fminf(given.mWeight, influence->weights[weakest]) > 0.02F;
            if (given.mWeight > influence->weights[weakest]) {
                influence->weights[weakest] = given.mWeight;
                influence->bones[weakest] = (float)number;
            }
            used = true;
        }
        if (used)
            *BUFFER_PUSH(&piece->bones, unsigned) = bone;
    }
}

static void read_morphs(const struct aiMesh *source, model_mesh_t *mesh)
{
    size_t targets = mesh->header.target_count = source->mNumAnimMeshes;
    vertex_t *vertices = BUFFER_ITEMS(&mesh->mesh.vertices, vertex_t);
    morph_t *morphs = buffer_extend(&mesh->morphs, source->mNumVertices * targets * sizeof *morphs);
    for (size_t target = 0; target < targets; target++) {
        const struct aiAnimMesh *shape = source->mAnimMeshes[target];
        *BUFFER_PUSH(&mesh->weights, float) = shape->mWeight;
        for (size_t i = 0; i < source->mNumVertices && i < shape->mNumVertices; i++) {
            morph_t *morph = &morphs[i * targets + target];
            if (shape->mVertices && is_usable(&shape->mVertices[i])) {
                copy_vector(&shape->mVertices[i], morph->position);
                glm_vec3_sub(morph->position, vertices[i].position, morph->position);
            }
            if (shape->mNormals && mesh->header.attributes & HAS_NORMALS &&
                is_usable(&shape->mNormals[i])) {
                vec3 base;
                copy_vector(&source->mNormals[i], base);
                copy_vector(&shape->mNormals[i], morph->normal);
                glm_vec3_sub(morph->normal, base, morph->normal);
                glm_vec3_divs(morph->normal, fmaxf(glm_vec3_norm(base), 1e-6F), morph->normal);
            }
        }
    }
}

/* A mesh with no faces is a cloud of points. */
static void read_elements(const struct aiMesh *source, converted_t *piece)
{
    model_mesh_t *mesh = &piece->baked;
    unsigned corners = source->mNumFaces ? source->mFaces[0].mNumIndices : 1;
    unsigned count = source->mNumFaces ? source->mNumFaces : source->mNumVertices;
    mesh->header.corners = corners = corners < 1 || corners > 3 ? 3 : corners;

    buffer_t indices = {0};
    for (unsigned i = 0; i < count; i++) {
        const unsigned *element = source->mNumFaces ? source->mFaces[i].mIndices : &i;
        bool sound = !source->mNumFaces || source->mFaces[i].mNumIndices == corners;
        for (unsigned corner = 0; sound && corner < corners; corner++)
            sound = element[corner] < source->mNumVertices &&
                    is_usable(&source->mVertices[element[corner]]);
        if (sound)
            buffer_append(&indices, element, corners * sizeof *element);
        piece->dropped += !sound;
    }
    if (corners > 1) {
        mesh->header.index_count = (uint32_t)BUFFER_COUNT(&indices, uint32_t);
        *model_mesh_indices(mesh) = indices;
    }
    if (corners == 1 || indices.size == 0) {
        model_mesh_t points =
            mesh_select(mesh, BUFFER_ITEMS(&indices, uint32_t), BUFFER_COUNT(&indices, uint32_t));
        model_mesh_free(mesh);
        *mesh = points;
        if (corners == 1)
            buffer_free(&indices);
    }
}

/* Moves a rigid mesh's vertices to lie round 0, where floats and their steps are finest. */
static void centre(converted_t *piece)
{
    model_mesh_t *mesh = &piece->baked;
    vertex_t *vertices = BUFFER_ITEMS(&mesh->mesh.vertices, vertex_t);
    vec3 *bounds = mesh->mesh.bounds;
    mesh_measure(&mesh->mesh);
    if (mesh->header.vertex_count == 0 || mesh->header.attributes & HAS_BONES)
        return;
    glm_aabb_center(bounds, piece->origin);
    for (size_t i = 0; i < mesh->header.vertex_count; i++)
        glm_vec3_sub(vertices[i].position, piece->origin, vertices[i].position);
    for (int i = 0; i < 2; i++)
        glm_vec3_sub(bounds[i], piece->origin, bounds[i]);
}

static void convert(void *context, size_t index)
{
    const model_t *model = context;
    const struct aiMesh *source = model->scene->mMeshes[index];
    converted_t *piece = &model->converted[index];
    model_mesh_t *mesh = &piece->baked;
    mesh->header.corners = 3;
    if (piece->scale == 0 || !source->mVertices)
        return;

    read_vertices(model, source, mesh);
    if (source->mNumBones > 0)
        read_bones(source, piece);
    read_morphs(source, mesh);
    read_elements(source, piece);
    mesh_weld(mesh);
    centre(piece);
    if (mesh->header.index_count > 0 && mesh->header.corners == 3 &&
        !(mesh->header.attributes & HAS_NORMALS))
        mesh_make_normals(mesh);
    mesh_order(mesh);

    /* Points that sample a surface are drawn just large enough to cover it. */
    size_t count = mesh->header.vertex_count;
    if (mesh->header.corners == 1 && count >= 1000)
        mesh->header.point_size = 2.0F * glm_aabb_size(mesh->mesh.bounds) / sqrtf((float)count);
}

bool convert_meshes(model_t *model)
{
    const struct aiScene *scene = model->scene;
    job_t *job = model->job;
    uint64_t elements = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *source = scene->mMeshes[i];
        if (model->converted[i].scale == 0)
            continue;
        elements += source->mNumFaces ? source->mNumFaces : source->mNumVertices;
        if (source->mMaterialIndex >= scene->mNumMaterials)
            return fail(job->err, "the file is damaged: a mesh has a material that does not exist");
        if (source->mNumAnimMeshes > GEOMETRY_MAX_TARGETS)
            return fail(job->err, "a mesh has %u morph targets, and the limit is %d",
                        source->mNumAnimMeshes, GEOMETRY_MAX_TARGETS);
        read_surface(model, source->mMaterialIndex);
    }
    if (elements > GEOMETRY_MAX_ELEMENTS)
        return fail(job->err, "it has %llu triangles, lines and points, and the limit is %d",
                    (unsigned long long)elements, GEOMETRY_MAX_ELEMENTS);

    parallel_for(scene->mNumMeshes, convert, model);
    size_t dropped = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        dropped += model->converted[i].dropped;
        if (model->converted[i].has_more_bones)
            job_warn(job, "some vertices have more than four bones, and follow the strongest four");
    }
    if (dropped > 0)
        job_warn(
            job,
            "%zu faces or points have corners that are missing or not numbers, and are left out",
            dropped);
    return elements > dropped || fail(job->err, "it has no triangles, lines or points to show");
}
