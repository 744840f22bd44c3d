/* Rewrites a glTF into the plain subset that Assimp reads rightly: one buffer, float attributes,
 * linear animation, and a node for each instance.
 *
 * Assimp keeps neither the numbers of nodes, materials and images nor all that they say, so each
 * is renamed to its number, and the calls below look it up by that name. */
#ifndef SERVER_IMPORT_GLTF_GLTF_H
#define SERVER_IMPORT_GLTF_GLTF_H

#include "server/import/job.h"

typedef struct gltf gltf_t;

/* Replaces `file`, a .gltf or a .glb, with the plain GLB. Returns NULL on failure. */
gltf_t *gltf_normalise(job_t *job, buffer_t *file);

/* The name that the file gave, or "". */
const char *gltf_node_name(const gltf_t *gltf, const char *renamed);

/* What a material's map asks of the texture coordinates. */
typedef struct {
    int set;
    float matrix[2][3]; /* rows */
} uv_use_t;

typedef struct {
    const char *name;
    float color[4]; /* linear */
    material_t material;
    int images[MAP_COUNT]; /* -1 for none */
    uv_use_t uvs[MAP_COUNT];
} gltf_material_t;

/* Returns false for the default material, which a primitive with none is given. */
bool gltf_material(const gltf_t *gltf, const char *renamed, gltf_material_t *out);

/* Reads an image's file. A failure's message names it. */
bool gltf_read_image(const gltf_t *gltf, int image, buffer_t *out, failure_t *err);
const char *gltf_image_name(const gltf_t *gltf, int image);

#endif
