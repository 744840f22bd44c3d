#include "server/import/model.h"

#include <cglm/cglm.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/host/gzip.h"
#include "server/import/encode.h"
#include "server/import/parallel.h"
#include "server/import/pictures.h"
#include "server/import/shaping.h"

enum {
    /* What a phone fetches before it shows the model: under a megabyte with the page and headers.
     */
    LIGHT_BYTES = 860000,
    LEAST_LIGHT_BYTES = 100000, /* left for looks, however large the tree and the clips are */
    BYTES_PER_REQUEST = 900,
    LIGHT_ELEMENTS = 100000, /* which a phone also draws with ease */
    LIGHT_BYTES_PER_ELEMENT = 5,
};

typedef struct {
    const model_t *model;
    model_mesh_t *meshes, *light;
    size_t count, elements;
    size_t budget;
    double detail; /* how many elements a light mesh gets for its importance */
    baked_t baked;
} baking_t;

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
    /* A later attempt starts from the earlier one. */
    model_mesh_t *light = &baking->light[index];
    model_mesh_t simpler = mesh_simplify(light->header.corners ? light : &baking->meshes[index],
                                         share_of(baking, index));
    model_mesh_free(light);
    *light = simpler;
}

static void bake_light(baking_t *baking)
{
    enum { MOST_ATTEMPTS = 8 };
    buffer_t *out = &baking->baked.light;
    size_t elements = baking->budget / LIGHT_BYTES_PER_ELEMENT;
    elements = elements < LIGHT_ELEMENTS ? elements : LIGHT_ELEMENTS;
    elements = elements < baking->elements ? elements : baking->elements;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && (attempt == 0 || out->size > baking->budget);
         attempt++) {
        if (attempt > 0)
            elements = elements * baking->budget / out->size * 9 / 10;
        choose_detail(baking, elements);
        parallel_for(baking->count, simplify_one, baking);
        geometry_encode(baking->light, baking->count, true, out);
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
