/* Operations on a mesh as a whole. Each keeps its header's counts true. */
#ifndef SERVER_IMPORT_SHAPING_H
#define SERVER_IMPORT_SHAPING_H

#include "common/scene/geometry.h"

/* A copy with these indices, and only the vertices that they use, in order of first use. For
 * points, the indices choose them. */
model_mesh_t mesh_select(const model_mesh_t *mesh, const uint32_t *indices, size_t count);

/* Joins vertices that are the same in everything. */
void mesh_weld(model_mesh_t *mesh);

/* Gives triangles smooth normals, except across sharp edges. */
void mesh_make_normals(model_mesh_t *mesh);

/* Orders elements and vertices so that they draw quickly and compress well. */
void mesh_order(model_mesh_t *mesh);

/* A copy with at most about this many elements. Where triangles cannot be made so few without
 * moving the surface by more than `tolerance`, a cruder method takes over. */
model_mesh_t mesh_simplify(const model_mesh_t *mesh, size_t elements, float tolerance);

size_t mesh_element_count(const model_mesh_t *mesh);

#endif
