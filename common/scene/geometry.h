/* The meshes of an imported model, as they travel.
 *
 * The file is GEOMETRY_MAGIC, a count, and a mesh_header_t for each mesh. Then each mesh's planes
 * follow: one component of all its vertices after another, each value a multiple of the plane's
 * step, stored as its difference from the one before. Its indices come last, each stored as its
 * distance below the next unused vertex. All are variable-length integers, seven bits to a byte,
 * which gzip then shrinks well. */
#ifndef COMMON_SCENE_GEOMETRY_H
#define COMMON_SCENE_GEOMETRY_H

#include "common/scene/mesh.h"

#define GEOMETRY_MAGIC 0x314f4547U /* "GEO1" */

enum {
    GEOMETRY_MAX_ELEMENTS = 10000000, /* triangles, lines and points in one model */
    GEOMETRY_MAX_BYTES = 1 << 30,     /* once decoded */
    GEOMETRY_MAX_TARGETS = 256,
};

enum { HAS_NORMALS = 1, HAS_UVS = 2, HAS_COLORS = 4, HAS_BONES = 8 };

typedef struct {
    uint32_t corners; /* of an element: 3 for triangles, 2 for lines, 1 for points */
    uint32_t vertex_count, index_count;
    uint32_t attributes;
    uint32_t target_count;
    float position_step, normal_step;
    float point_size; /* in the mesh's units */
} mesh_header_t;

typedef struct {
    float bones[4], weights[4];
} influence_t;

/* How far a morph target moves one vertex. */
typedef struct {
    vec3 position, normal;
} morph_t;

typedef struct {
    mesh_header_t header;
    mesh_t mesh;
    buffer_t influences; /* influence_t for each vertex, with HAS_BONES */
    buffer_t morphs;     /* morph_t for each target of each vertex */
    buffer_t weights;    /* float for each target, where no clip moves it */
} model_mesh_t;

/* One component of an array of records. */
typedef struct {
    char *first;
    size_t stride, count;
    float step; /* 0 for bytes; otherwise they are floats */
} plane_t;

/* All zeroes has no meshes. */
typedef struct {
    model_mesh_t *meshes;
    uint32_t mesh_count;

    /* How far decoding has come. */
    size_t offset, item;
    uint32_t mesh, plane, previous;
} geometry_t;

typedef enum { GEOMETRY_PARTIAL, GEOMETRY_COMPLETE, GEOMETRY_DAMAGED } geometry_status_t;

void geometry_free(geometry_t *geometry);
void model_mesh_free(model_mesh_t *mesh);

/* The mesh's triangles or its lines. Points have no indices. */
buffer_t *model_mesh_indices(model_mesh_t *mesh);

/* Returns false past the mesh's last plane. A plane that the mesh lacks has a count of 0. */
bool model_mesh_plane(const model_mesh_t *mesh, uint32_t number, plane_t *out);

/* Decodes about `budget` more numbers, so that a large model holds up no frame. Give it the same
 * bytes each time. Once it is complete, every index is sound and every number finite. */
geometry_status_t geometry_decode(geometry_t *geometry, const buffer_t *bytes, size_t budget);

#endif
