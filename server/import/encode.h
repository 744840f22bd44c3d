/* Writes the geometry that common/scene/geometry.h describes. */
#ifndef SERVER_IMPORT_ENCODE_H
#define SERVER_IMPORT_ENCODE_H

#include "common/scene/geometry.h"

/* Replaces `out` with the meshes, gzipped. Their vertices must be in order of first use. A `light`
 * version is only as precise as a phone's screen can show, which each header's position_step must
 * say. */
void geometry_encode(const model_mesh_t *meshes, size_t count, bool light, buffer_t *out);

#endif
