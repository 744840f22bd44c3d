#include "server/import/model.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/host/gzip.h"
#include "server/import/encode.h"
#include "server/import/parallel.h"
#include "server/import/pictures.h"
#include "server/import/shaping.h"

/* As shares of the whole model's diagonal, which on a phone is about a thousand pixels. */
#define LIGHT_TOLERANCE 0.01F
#define LIGHT_PRECISION 0.0005F

enum {
    /* What a phone fetches before it shows the model: under a megabyte with page and headers. */
    LIGHT_BYTES = 860000,
    LEAST_LIGHT_BYTES = 100000, /* left for looks, however large the tree and the clips are */
    BYTES_PER_REQUEST = 900,
    LIGHT_ELEMENTS = 160000, /* which a phone also draws with ease */
    LIGHT_BYTES_PER_ELEMENT = 5,
};

typedef struct {
    const model_t *model;
    model_mesh_t *meshes, *light;
    size_t count, elements;
    size_t budget;
    float diagonal;
    double detail; /* how many elements a light mesh gets for its importance */
    baked_t baked;
} baking_t;

/* Of the box around the model at rest. */
static float measure_diagonal(const model_t *model)
{
    const outline_node_t *nodes = BUFFER_ITEMS(&model->outline[BUNDLE_NODES], outline_node_t);
    size_t node_count = BUFFER_COUNT(&model->outline[BUNDLE_NODES], outline_node_t);
    mat4 *worlds = memory_alloc(node_count, sizeof *worlds);
    for (size_t i = 0; i < node_count; i++) {
        worlds[i][3][3] = 1;
        for (int column = 0; column < 4; column++)
            memcpy(worlds[i][column], nodes[i].limb.rest[column], sizeof(vec3));
        if (nodes[i].parent != UINT32_MAX)
            glm_mat4_mul(worlds[nodes[i].parent], worlds[i], worlds[i]);
    }

    const outline_part_t *parts = BUFFER_ITEMS(&model->outline[BUNDLE_PARTS], outline_part_t);
    vec3 whole[2];
    glm_aabb_invalidate(whole);
    for (size_t i = 0; i < BUFFER_COUNT(&model->outline[BUNDLE_PARTS], outline_part_t); i++) {
        converted_t *piece = &model->converted[parts[i].mesh];
        mat4 placed;
        vec3 box[2];
        glm_translate_to(worlds[parts[i].node], piece->origin, placed);
        glm_aabb_transform(piece->baked.mesh.bounds, placed, box);
        glm_aabb_merge(whole, box, whole);
    }
    free(worlds);
    return glm_aabb_size(whole);
}

/* Large meshes matter more than small ones, and intricate ones more than plain ones. */
static size_t share_of(const baking_t *baking, size_t index)
{
    model_mesh_t *mesh = &baking->meshes[index];
    double elements = (double)mesh_element_count(mesh);
    double size =
        elements ? glm_aabb_size(mesh->mesh.bounds) * baking->model->converted[index].scale : 0;
    return (size_t)fmin(elements, 4 + baking->detail * size * sqrt(elements));
}

static void choose_detail(baking_t *baking, size_t elements)
{
    double low = 1e-30;
    double high = 1e30;
    for (int step = 0; step < 20; step++) {
        size_t total = 0;
        baking->detail = sqrt(low * high);
        for (size_t i = 0; i < baking->count; i++)
            total += share_of(baking, i);
        *(total > elements ? &high : &low) = baking->detail;
    }
    baking->detail = low;
}

static void simplify_one(void *context, size_t index)
{
    baking_t *baking = context;
    model_mesh_t *light = &baking->light[index];
    float diagonal = baking->diagonal / baking->model->converted[index].scale;
    model_mesh_free(light);
    *light =
        mesh_simplify(&baking->meshes[index], share_of(baking, index), LIGHT_TOLERANCE * diagonal);
    light->header.position_step = fmaxf(LIGHT_PRECISION * diagonal, light->header.point_size / 4);
}

static void bake_light(baking_t *baking)
{
    enum { MOST_ATTEMPTS = 8 };
    buffer_t *out = &baking->baked.light;
    baking->diagonal = measure_diagonal(baking->model);
    size_t elements = baking->budget / LIGHT_BYTES_PER_ELEMENT;
    elements = elements < LIGHT_ELEMENTS ? elements : LIGHT_ELEMENTS;
    elements = elements < baking->elements ? elements : baking->elements;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        size_t last_size = out->size;
        choose_detail(baking, elements);
        parallel_for(baking->count, simplify_one, baking);
        geometry_encode(baking->light, baking->count, true, out);
        if (out->size <= baking->budget || out->size == last_size)
            return;
        elements = elements * baking->budget / out->size * 9 / 10;
    }
}

static void bake_version(void *context, size_t version)
{
    baking_t *baking = context;
    if (version == 0)
        geometry_encode(baking->meshes, baking->count, false, &baking->baked.full);
    else
        bake_light(baking);
}

static baked_t bake_geometry(const model_t *model, size_t budget)
{
    baking_t baking = {.model = model, .count = model->scene->mNumMeshes, .budget = budget};
    baking.meshes = memory_alloc(baking.count, sizeof(model_mesh_t));
    baking.light = memory_alloc(baking.count, sizeof(model_mesh_t));
    for (size_t i = 0; i < baking.count; i++) {
        baking.meshes[i] = model->converted[i].baked;
        baking.elements += mesh_element_count(&baking.meshes[i]);
    }
    bool large = baking.elements > LIGHT_ELEMENTS;
    parallel_for(large ? 2 : 1, bake_version, &baking);
    if (!large && baking.baked.full.size > budget)
        bake_light(&baking);
    free(baking.meshes);
    free(baking.light);
    return baking.baked;
}

/* The outline travels within the scene, where it takes about half as much again. */
static size_t outline_cost(const model_t *model)
{
    buffer_t packed = {0};
    size_t cost = 0;
    for (int tag = 0; tag < BUNDLE_OUTLINE_COUNT; tag++) {
        buffer_truncate(&packed, 0);
        gzip_compress(model->outline[tag].data, model->outline[tag].size, 1, &packed);
        cost += tag == BUNDLE_NUMBERS ? packed.size : packed.size * 3 / 2;
    }
    buffer_free(&packed);
    return cost + 12 * BUFFER_COUNT(&model->outline[BUNDLE_NODES], outline_node_t);
}

static void bake(model_t *model)
{
    job_t *job = model->job;
    size_t picture_count = BUFFER_COUNT(&model->pictures, picture_t);
    size_t fixed = outline_cost(model) + picture_count * BYTES_PER_REQUEST;
    size_t budget =
        fixed < LIGHT_BYTES - LEAST_LIGHT_BYTES ? LIGHT_BYTES - fixed : LEAST_LIGHT_BYTES;

    baked_t *pictures = memory_alloc(picture_count, sizeof *pictures);
    size_t spent = pictures_bake(BUFFER_ITEMS(&model->pictures, picture_t), picture_count,
                                 budget / 2, pictures);
    baked_t geometry = bake_geometry(model, budget - (spent < budget / 2 ? spent : budget / 2));
    spent += fixed + (geometry.light.size ? geometry.light.size : geometry.full.size);
    if (spent > LIGHT_BYTES + LIGHT_BYTES / 20)
        job_warn(
            job,
            "with so many nodes, textures or keyframes, even its light version has about %.1f MB",
            (double)spent / 1e6);

    for (bundle_tag_t tag = 0; tag < BUNDLE_OUTLINE_COUNT; tag++)
        bundle_add(&job->bundle, tag, model->outline[tag].data, model->outline[tag].size);
    baked_add_to_bundle(&geometry, &job->bundle);
    for (size_t i = 0; i < picture_count; i++)
        baked_add_to_bundle(&pictures[i], &job->bundle);
    free(pictures);
}

bool import_model(job_t *job)
{
    model_t model = {.job = job};
    if (!read_scene(&model))
        return false;
    model.surfaces = memory_alloc(model.scene->mNumMaterials, sizeof *model.surfaces);
    model.converted = memory_alloc(model.scene->mNumMeshes, sizeof *model.converted);
    if (!list_nodes(&model) || !convert_meshes(&model) || !add_parts(&model))
        return false;
    add_clips(&model);
    bake(&model);
    return true;
}
