#include "common/scene/geometry.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

#define UV_STEP (1.0F / 16384)
#define WEIGHT_STEP (1.0F / 1024)
#define LARGEST_STEP 1e25F /* times any 32-bit number is still a finite float */

void model_mesh_free(model_mesh_t *mesh)
{
    mesh_free(&mesh->mesh);
    buffer_free(&mesh->influences);
    buffer_free(&mesh->morphs);
    buffer_free(&mesh->weights);
}

void geometry_free(geometry_t *geometry)
{
    for (uint32_t i = 0; i < geometry->mesh_count; i++)
        model_mesh_free(&geometry->meshes[i]);
    free(geometry->meshes);
    *geometry = (geometry_t){0};
}

buffer_t *model_mesh_indices(model_mesh_t *mesh)
{
    return mesh->header.corners == 2 ? &mesh->mesh.lines : &mesh->mesh.triangles;
}

bool model_mesh_plane(const model_mesh_t *mesh, uint32_t number, plane_t *out)
{
    const mesh_header_t *header = &mesh->header;
    const buffer_t *vertices = &mesh->mesh.vertices;
    size_t count = header->vertex_count;
#define IF_HAS(attribute) (header->attributes & (attribute) ? count : 0)
    const struct {
        const buffer_t *records;
        size_t offset, stride, count;
        uint32_t components;
        float step;
    } groups[] = {
        {vertices, offsetof(vertex_t, position), sizeof(vertex_t), count, 3, header->position_step},
        {vertices, offsetof(vertex_t, normal), sizeof(vertex_t), IF_HAS(HAS_NORMALS), 3,
         header->normal_step},
        {vertices, offsetof(vertex_t, uv), sizeof(vertex_t), IF_HAS(HAS_UVS), 2, UV_STEP},
        {vertices, offsetof(vertex_t, color), sizeof(vertex_t), IF_HAS(HAS_COLORS), 4, 0},
        {&mesh->influences, offsetof(influence_t, bones), sizeof(influence_t), IF_HAS(HAS_BONES), 4,
         1},
        {&mesh->influences, offsetof(influence_t, weights), sizeof(influence_t), IF_HAS(HAS_BONES),
         4, WEIGHT_STEP},
        {&mesh->weights, 0, sizeof(float), header->target_count, 1, WEIGHT_STEP},
    };
    for (size_t i = 0; i < COUNT_OF(groups); number -= groups[i++].components) {
        if (number >= groups[i].components)
            continue;
        *out = (plane_t){NULL, groups[i].stride, groups[i].count, groups[i].step};
        if (out->count > 0)
            out->first = groups[i].records->data + groups[i].offset +
                         number * (out->step > 0 ? sizeof(float) : 1);
        return true;
    }

    uint32_t per_target = sizeof(morph_t) / sizeof(float);
    if (number >= header->target_count * per_target || count == 0)
        return false;
    *out = (plane_t){mesh->morphs.data + number * sizeof(float),
                     header->target_count * sizeof(morph_t), count,
                     number % per_target < 3 ? header->position_step : header->normal_step};
    return true;
}

static bool read_headers(geometry_t *geometry, const buffer_t *bytes)
{
    uint32_t start[2] = {0};
    if (bytes->size >= sizeof start)
        memcpy(start, bytes->data, sizeof start);
    if (start[0] != GEOMETRY_MAGIC ||
        start[1] > (bytes->size - sizeof start) / sizeof(mesh_header_t))
        return false;
    geometry->mesh_count = start[1];
    geometry->meshes = memory_alloc(geometry->mesh_count, sizeof(model_mesh_t));
    geometry->offset = sizeof start;

    /* Every number takes at least a byte, so a small file cannot ask for much memory. */
    uint64_t least_size = 0;
    uint64_t memory = 0;
    for (uint32_t i = 0; i < geometry->mesh_count; i++) {
        mesh_header_t *header = &geometry->meshes[i].header;
        memcpy(header, bytes->data + geometry->offset, sizeof *header);
        geometry->offset += sizeof *header;
        uint64_t targets = header->target_count;
        if (header->corners < 1 || header->corners > 3 || header->index_count % header->corners ||
            targets > GEOMETRY_MAX_TARGETS ||
            !(header->point_size >= 0 && header->point_size < LARGEST_STEP) ||
            !(header->position_step > 0 && header->position_step < LARGEST_STEP) ||
            !(header->normal_step > 0 && header->normal_step <= 1))
            return false;
        least_size += header->vertex_count * (3 + 6 * targets) + header->index_count;
        memory +=
            header->index_count * (uint64_t)sizeof(uint32_t) +
            header->vertex_count * (sizeof(vertex_t) + targets * sizeof(morph_t) +
                                    (header->attributes & HAS_BONES ? sizeof(influence_t) : 0));
        if (least_size > bytes->size || memory > GEOMETRY_MAX_BYTES)
            return false;
    }
    return true;
}

static void make_room(model_mesh_t *mesh)
{
    const mesh_header_t *header = &mesh->header;
    size_t count = header->vertex_count;
    mesh->mesh.vertices = buffer_of_zeroes(count * sizeof(vertex_t));
    *model_mesh_indices(mesh) = buffer_of_zeroes(header->index_count * sizeof(uint32_t));
    buffer_extend(&mesh->influences,
                  header->attributes & HAS_BONES ? count * sizeof(influence_t) : 0);
    buffer_extend(&mesh->morphs, count * header->target_count * sizeof(morph_t));
    buffer_extend(&mesh->weights, header->target_count * sizeof(float));
}

static void finish(model_mesh_t *mesh)
{
    vertex_t *vertices = BUFFER_ITEMS(&mesh->mesh.vertices, vertex_t);
    for (uint32_t i = 0; !(mesh->header.attributes & HAS_COLORS) && i < mesh->header.vertex_count;
         i++)
        memset(vertices[i].color, 255, sizeof vertices[i].color);
    mesh->mesh.points = mesh->header.corners == 1;
    mesh->mesh.point_size = mesh->header.point_size;
    mesh_measure(&mesh->mesh);
}

/* Past the end it reads the buffer's NUL, and leaves the offset beyond the size. */
static inline uint32_t read_number(const buffer_t *bytes, size_t *offset)
{
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
        unsigned char byte =
            (unsigned char)bytes->data[*offset < bytes->size ? *offset : bytes->size];
        ++*offset;
        number |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80 || shift == 28)
            return number;
    }
}

static void decode_plane(geometry_t *geometry, const buffer_t *bytes, plane_t plane, size_t end)
{
    size_t offset = geometry->offset;
    uint32_t value = geometry->previous;
    for (size_t i = geometry->item; i < end; i++) {
        uint32_t folded = read_number(bytes, &offset);
        value += folded >> 1 ^ -(folded & 1);
        float scaled = (float)(int32_t)value * plane.step;
        if (plane.step > 0)
            memcpy(plane.first + i * plane.stride, &scaled, sizeof scaled);
        else
            plane.first[i * plane.stride] = (char)value;
    }
    geometry->offset = offset;
    geometry->previous = value;
}

static bool decode_indices(geometry_t *geometry, const buffer_t *bytes, model_mesh_t *mesh,
                           size_t end)
{
    uint32_t *indices = BUFFER_ITEMS(model_mesh_indices(mesh), uint32_t);
    size_t offset = geometry->offset;
    uint32_t unused = geometry->previous;
    for (size_t i = geometry->item; i < end; i++) {
        uint32_t below = read_number(bytes, &offset);
        if (below > unused)
            return false;
        indices[i] = unused - below;
        unused += below == 0;
    }
    geometry->offset = offset;
    geometry->previous = unused;
    return unused <= mesh->header.vertex_count;
}

geometry_status_t geometry_decode(geometry_t *geometry, const buffer_t *bytes, size_t budget)
{
    if (!geometry->meshes && !read_headers(geometry, bytes))
        return GEOMETRY_DAMAGED;
    while (geometry->mesh < geometry->mesh_count) {
        model_mesh_t *mesh = &geometry->meshes[geometry->mesh];
        if (budget == 0)
            return GEOMETRY_PARTIAL;
        if (!mesh->mesh.vertices.data)
            make_room(mesh);

        plane_t plane;
        bool of_vertices = model_mesh_plane(mesh, geometry->plane, &plane);
        size_t count = of_vertices ? plane.count : mesh->header.index_count;
        size_t end = count - geometry->item < budget ? count : geometry->item + budget;
        if (of_vertices && plane.first)
            decode_plane(geometry, bytes, plane, end);
        if ((!of_vertices && !decode_indices(geometry, bytes, mesh, end)) ||
            geometry->offset > bytes->size)
            return GEOMETRY_DAMAGED;
        budget -= end - geometry->item;
        geometry->item = end;
        if (end < count)
            continue;

        geometry->item = geometry->previous = 0;
        geometry->plane = of_vertices ? geometry->plane + 1 : 0;
        if (!of_vertices) {
            finish(mesh);
            geometry->mesh++;
        }
    }
    return GEOMETRY_COMPLETE;
}
