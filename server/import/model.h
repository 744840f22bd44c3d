/* A model on its way from Assimp's scene to a bundle: what the stages share. In order, they are
 * reader.c, materials.c, meshes.c, clips.c and tree.c; model.c runs them and bakes the result. */
#ifndef SERVER_IMPORT_MODEL_H
#define SERVER_IMPORT_MODEL_H

#include <assimp/scene.h>

#include "common/model/format.h"
#include "common/scene/geometry.h"
#include "server/import/formats/formats.h"
#include "server/import/gltf/gltf.h"

typedef struct {
    bool read, plain; /* a plain one stands in where the file gives no colour */
    float color[4];   /* sRGB and opacity */
    material_t material;
    uv_use_t uv; /* that all its maps share */
} surface_t;

/* One of Assimp's meshes. */
typedef struct {
    model_mesh_t baked;
    float origin[3];
    buffer_t bones;      /* unsigned: Assimp's numbers for those that its influences count */
    float scale;         /* the greatest at which a node shows it; 0 if none does */
    size_t dropped;      /* elements that were not finite */
    bool has_more_bones; /* that matter, at some vertex, than are kept */
} converted_t;

typedef struct {
    job_t *job;
    model_format_t format;
    gltf_t *gltf; /* or NULL */
    dae_t dae;
    buffer_t archive; /* a 3MF, which holds its own textures */
    const struct aiScene *scene;

    surface_t *surfaces;    /* by Assimp's material */
    buffer_t pictures;      /* picture_t; the first is asset 2 */
    buffer_t picture_keys;  /* materials.c's */
    converted_t *converted; /* by Assimp's mesh */
    buffer_t nodes;         /* Assimp's, as pointers, parents first */
    buffer_t nodes_by_name; /* tree.c's */
    buffer_t outline[BUNDLE_OUTLINE_COUNT];
} model_t;

/* Adds a model's entries to the job's bundle. */
bool import_model(job_t *job);

bool read_scene(model_t *model);

/* Lists the nodes, and notes which meshes they show. */
bool list_nodes(model_t *model);

/* The index of a node by the name that Assimp knows, or UINT32_MAX. */
uint32_t find_node(const model_t *model, const struct aiString *name);

/* Adds a name to the outline, and returns its offset. */
uint32_t add_name(model_t *model, const char *name);

const surface_t *read_surface(model_t *model, unsigned material);
bool convert_meshes(model_t *model);
void add_clips(model_t *model);
bool add_parts(model_t *model);

#endif
