/* A mesh on the GPU, drawn many times in one call. */
#ifndef CLIENT_RENDER_GPU_MESH_H
#define CLIENT_RENDER_GPU_MESH_H

#include "client/render/gl.h"
#include "common/scene/mesh.h"

/* All zeroes is empty. A mesh is triangles, lines or points. */
typedef struct {
    GLuint array, vertices, indices;
    GLsizei count; /* of indices, or of points */
    int corners;   /* of one element: 3, 2 or 1 */
    bool one_sided;
    bool loose; /* its triangles share no vertices, and have only positions */
    float point_size;
    vec3 centre, size;
} gpu_mesh_t;

void gpu_mesh_free(gpu_mesh_t *gpu);

/* Replaces its contents. */
void gpu_mesh_upload(gpu_mesh_t *gpu, const mesh_t *mesh);

/* Likewise, with the mesh's triangles made loose. */
void gpu_mesh_upload_loose(gpu_mesh_t *gpu, const mesh_t *mesh);

/* Likewise, with ribbons for shaders/normal.vert along at most so many normals. However
 * few of them are drawn, from the first, those are evenly spread. */
void gpu_mesh_upload_normals(gpu_mesh_t *gpu, const mesh_t *mesh, size_t most);

/* Draws a run of the placements in the bound array buffer. */
void gpu_mesh_draw(const gpu_mesh_t *gpu, uint32_t first, uint32_t count);

#endif
