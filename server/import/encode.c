#include "server/import/encode.h"

#include <cglm/cglm.h>
#include <string.h>

#include "common/host/gzip.h"

enum { LONGEST_NUMBER = 5, LARGE_BYTES = 2 << 20 };

static char *put_number(char *out, uint32_t number)
{
    for (; number >= 0x80; number >>= 7)
        *out++ = (char)(number | 0x80);
    *out++ = (char)number;
    return out;
}

/* A geometric mean, so that a few long edges do not hide many short ones. */
static float typical_edge(const model_mesh_t *mesh)
{
    enum { SAMPLES = 1000 };
    vertex_t *vertices = BUFFER_ITEMS(&mesh->mesh.vertices, vertex_t);
    const uint32_t *indices = BUFFER_ITEMS(&mesh->mesh.triangles, uint32_t);
    size_t triangles = BUFFER_COUNT(&mesh->mesh.triangles, uint32_t) / 3;
    float sum = 0;
    float count = 0;
    for (size_t i = 0; i < triangles; i += triangles / SAMPLES + 1) {
        float length = glm_vec3_distance(vertices[indices[3 * i]].position,
                                         vertices[indices[3 * i + 1]].position);
        sum += length > 0 ? logf(length) : 0;
        count += length > 0 ? 1 : 0;
    }
    return count > 0 ? expf(sum / count) : INFINITY;
}

/* The step divides the mesh's reach evenly, so that its outermost vertices stay where they are. */
static mesh_header_t choose_steps(const model_mesh_t *mesh, bool light)
{
    mesh_header_t header = mesh->header;
    float reach = 1e-20F;
    for (int i = 0; header.vertex_count > 0 && i < 6; i++)
        reach = fmaxf(reach, fabsf(mesh->mesh.bounds[i / 3][i % 3]));
    float step = reach / (light ? 32.0F : header.vertex_count < 1000 ? 524288.0F : 16384.0F);
    for (int i = 0; light && i < 6 && step > header.position_step; i++)
        step /= 2;
    float fine_enough = typical_edge(mesh) / (light ? 8.0F : 32.0F);
    for (int i = 0; i < 6 && step > fine_enough; i++)
        step /= 2;
    header.position_step = step;
    /* Bands of shade do not show on what covers only a few pixels. */
    header.normal_step = !light ? 1.0F / 128 : reach > 64 * step ? 1.0F / 32 : 1.0F / 8;
    return header;
}

static void put_plane(plane_t plane, buffer_t *out)
{
    char *at = buffer_extend(out, plane.count * LONGEST_NUMBER);
    uint32_t previous = 0;
    for (size_t i = 0; i < plane.count; i++) {
        const char *item = plane.first + i * plane.stride;
        uint32_t value = (unsigned char)*item;
        if (plane.step > 0) {
            float number;
            memcpy(&number, item, sizeof number);
            number = rintf(number / plane.step);
            value = fabsf(number) < 1e9F ? (uint32_t)(int32_t)number : 0;
        }
        uint32_t change = value - previous;
        at = put_number(at, change << 1 ^ -(change >> 31));
        previous = value;
    }
    buffer_truncate(out, (size_t)(at - out->data));
}

static void put_indices(model_mesh_t *mesh, buffer_t *out)
{
    const uint32_t *indices = BUFFER_ITEMS(model_mesh_indices(mesh), uint32_t);
    char *at = buffer_extend(out, (size_t)mesh->header.index_count * LONGEST_NUMBER);
    uint32_t unused = 0;
    for (size_t i = 0; i < mesh->header.index_count; i++) {
        at = put_number(at, unused - indices[i]);
        unused += indices[i] == unused;
    }
    buffer_truncate(out, (size_t)(at - out->data));
}

void geometry_encode(const model_mesh_t *meshes, size_t count, bool light, buffer_t *out)
{
    buffer_t bytes = {0};
    const uint32_t start[] = {GEOMETRY_MAGIC, (uint32_t)count};
    buffer_append(&bytes, start, sizeof start);
    buffer_extend(&bytes, count * sizeof(mesh_header_t));
    for (size_t i = 0; i < count; i++) {
        model_mesh_t mesh = meshes[i];
        mesh.header = choose_steps(&mesh, light);
        memcpy(bytes.data + sizeof start + i * sizeof mesh.header, &mesh.header,
               sizeof mesh.header);
        plane_t plane;
        for (uint32_t number = 0; model_mesh_plane(&mesh, number, &plane); number++)
            put_plane(plane, &bytes);
        put_indices(&mesh, &bytes);
    }
    buffer_truncate(out, 0);
    gzip_compress(bytes.data, bytes.size, bytes.size > LARGE_BYTES ? 4 : 6, out);
    buffer_free(&bytes);
}
