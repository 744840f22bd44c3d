#include "server/import/shaping.h"

#include <cglm/cglm.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

#define CREASE_COSINE                                                           \
    0.8F /* 37 degrees: a ten-sided prism is a cylinder, an eight-sided one not \
          */

enum {
    MANY_TRIANGLES = 200000, /* past this, quicker methods are worth their small loss */
    MAX_SMOOTHED_FACES = 64, /* at one point; more are a fan's hub, and would take quadratic time */
};

static const uint32_t *indices_of(const model_mesh_t *mesh)
{
    return BUFFER_ITEMS(mesh->header.corners == 2 ? &mesh->mesh.lines : &mesh->mesh.triangles,
                        uint32_t);
}

static vertex_t *vertices_of(const model_mesh_t *mesh)
{
    return BUFFER_ITEMS(&mesh->mesh.vertices, vertex_t);
}

size_t mesh_element_count(const model_mesh_t *mesh)
{
    return mesh->header.corners == 1 ? mesh->header.vertex_count
                                     : mesh->header.index_count / mesh->header.corners;
}

static void gather(const buffer_t *from, size_t from_count, const uint32_t *sources, size_t count,
                   buffer_t *to)
{
    size_t size = from_count ? from->size / from_count : 0;
    char *out = buffer_extend(to, count * size);
    for (size_t i = 0; size > 0 && i < count; i++)
        memcpy(out + i * size, from->data + sources[i] * size, size);
}

/* A mesh whose vertex i is the old one's sources[i]. It has no indices yet. */
static model_mesh_t copy_vertices(const model_mesh_t *mesh, const uint32_t *sources, size_t count)
{
    model_mesh_t copy = {.header = mesh->header};
    gather(&mesh->mesh.vertices, mesh->header.vertex_count, sources, count, &copy.mesh.vertices);
    gather(&mesh->influences, mesh->header.vertex_count, sources, count, &copy.influences);
    gather(&mesh->morphs, mesh->header.vertex_count, sources, count, &copy.morphs);
    buffer_append(&copy.weights, mesh->weights.data, mesh->weights.size);
    memcpy(copy.mesh.bounds, mesh->mesh.bounds, sizeof copy.mesh.bounds);
    copy.header.vertex_count = (uint32_t)count;
    copy.header.index_count = 0;
    return copy;
}

static void set_indices(model_mesh_t *mesh, const uint32_t *indices, size_t count)
{
    mesh->header.index_count = mesh->header.corners > 1 ? (uint32_t)count : 0;
    buffer_append(model_mesh_indices(mesh), indices, mesh->header.index_count * sizeof *indices);
}

static void replace(model_mesh_t *mesh, model_mesh_t with)
{
    model_mesh_free(mesh);
    *mesh = with;
}

model_mesh_t mesh_select(const model_mesh_t *mesh, const uint32_t *indices, size_t count)
{
    uint32_t *places = memory_alloc(mesh->header.vertex_count, sizeof *places); /* from 1 */
    uint32_t *sources = memory_alloc(mesh->header.vertex_count, sizeof *sources);
    uint32_t *renumbered = memory_alloc(count, sizeof *renumbered);
    uint32_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (!places[indices[i]]) {
            sources[used] = indices[i];
            places[indices[i]] = ++used;
        }
        renumbered[i] = places[indices[i]] - 1;
    }
    model_mesh_t chosen = copy_vertices(mesh, sources, used);
    set_indices(&chosen, renumbered, count);
    free(renumbered);
    free(sources);
    free(places);
    return chosen;
}

static bool same_record(const buffer_t *records, size_t count, uint32_t a, uint32_t b)
{
    size_t size = count ? records->size / count : 0;
    return size == 0 || memcmp(records->data + a * size, records->data + b * size, size) == 0;
}

void mesh_weld(model_mesh_t *mesh)
{
    size_t count = mesh->header.vertex_count;
    size_t index_count = mesh->header.index_count;
    if (index_count == 0)
        return;
    uint32_t *groups = memory_alloc(count, sizeof *groups);
    size_t group_count = meshopt_generateVertexRemap(groups, NULL, count, vertices_of(mesh), count,
                                                     sizeof(vertex_t));

    /* Each vertex gives way to the first of its group, unless they are bound or morphed apart. */
    uint32_t *firsts = memory_alloc(group_count, sizeof *firsts);
    for (uint32_t i = (uint32_t)count; i-- > 0;)
        firsts[groups[i]] = i;
    uint32_t *indices = BUFFER_ITEMS(model_mesh_indices(mesh), uint32_t);
    for (size_t i = 0; i < index_count; i++) {
        uint32_t first = firsts[groups[indices[i]]];
        if (same_record(&mesh->influences, count, first, indices[i]) &&
            same_record(&mesh->morphs, count, first, indices[i]))
            indices[i] = first;
    }
    free(firsts);
    free(groups);
    replace(mesh, mesh_select(mesh, indices, index_count));
}

/* The corners that meet at each point in space, whichever vertices they belong to. */
typedef struct {
    uint32_t *starts, *corners;
} meetings_t;

static meetings_t find_meetings(const model_mesh_t *mesh)
{
    size_t count = mesh->header.index_count;
    size_t vertex_count = mesh->header.vertex_count;
    uint32_t *points = memory_alloc(count, sizeof *points);
    meshopt_generateShadowIndexBuffer(points, indices_of(mesh), count, vertices_of(mesh),
                                      vertex_count, sizeof(vec3), sizeof(vertex_t));
    meetings_t meetings = {memory_alloc(vertex_count + 2, sizeof(uint32_t)),
                           memory_alloc(count, sizeof(uint32_t))};
    for (size_t i = 0; i < count; i++)
        meetings.starts[points[i] + 2]++;
    for (size_t i = 2; i < vertex_count + 2; i++)
        meetings.starts[i] += meetings.starts[i - 1];
    for (uint32_t i = 0; i < count; i++)
        meetings.corners[meetings.starts[points[i] + 1]++] = i;
    free(points);
    return meetings;
}

typedef struct {
    vec3 normal;
    float angles[3]; /* its weight at each corner, so that long thin faces do not tilt the result */
} face_t;

static face_t measure_face(vertex_t *vertices, const uint32_t corners[3])
{
    face_t face = {0};
    vec3 sides[3];
    for (int i = 0; i < 3; i++) {
        glm_vec3_sub(vertices[corners[(i + 1) % 3]].position, vertices[corners[i]].position,
                     sides[i]);
        glm_vec3_normalize(sides[i]);
    }
    glm_vec3_crossn(sides[0], sides[1], face.normal);
    for (int i = 0; i < 3; i++) /* near enough to the angle, and much quicker */
        face.angles[i] = sqrtf(fmaxf(1 + glm_vec3_dot(sides[i], sides[(i + 2) % 3]), 1e-9F));
    return face;
}

static void smooth_normal(face_t *faces, const uint32_t *corners, size_t count, uint32_t own,
                          vec3 out)
{
    float *normal = faces[own / 3].normal;
    bool degenerate = glm_vec3_norm2(normal) == 0;
    glm_vec3_zero(out);
    for (size_t i = 0; count <= MAX_SMOOTHED_FACES && i < count; i++) {
        face_t *other = &faces[corners[i] / 3];
        if (degenerate || glm_vec3_dot(normal, other->normal) >= CREASE_COSINE)
            glm_vec3_muladds(other->normal, other->angles[corners[i] % 3], out);
    }
    glm_vec3_normalize_to(glm_vec3_norm2(out) > 0 ? out : normal, out);
}

void mesh_make_normals(model_mesh_t *mesh)
{
    size_t count = mesh->header.index_count;
    const uint32_t *indices = indices_of(mesh);
    face_t *faces = memory_alloc(count / 3, sizeof *faces);
    for (size_t i = 0; i < count / 3; i++)
        faces[i] = measure_face(vertices_of(mesh), indices + 3 * i);

    /* A vertex becomes one new vertex for each different normal that its corners get. */
    meetings_t meetings = find_meetings(mesh);
    uint32_t *sources = memory_alloc(count, sizeof *sources);
    vec3 *normals = memory_alloc(count, sizeof *normals);
    uint32_t *renumbered = memory_alloc(count, sizeof *renumbered);
    uint32_t made = 0;
    for (size_t point = 0; point < mesh->header.vertex_count; point++) {
        const uint32_t *corners = meetings.corners + meetings.starts[point];
        size_t corner_count = meetings.starts[point + 1] - meetings.starts[point];
        uint32_t first = made;
        for (size_t i = 0; i < corner_count; i++) {
            sources[made] = indices[corners[i]];
            smooth_normal(faces, corners, corner_count, corners[i], normals[made]);
            uint32_t twin = made - first > MAX_SMOOTHED_FACES ? made - MAX_SMOOTHED_FACES : first;
            while (twin < made &&
                   (sources[twin] != sources[made] || !glm_vec3_eqv(normals[twin], normals[made])))
                twin++;
            renumbered[corners[i]] = twin;
            made += twin == made;
        }
    }

    model_mesh_t smoothed = copy_vertices(mesh, sources, made);
    for (uint32_t i = 0; i < made; i++)
        glm_vec3_copy(normals[i], vertices_of(&smoothed)[i].normal);
    set_indices(&smoothed, renumbered, count);
    smoothed.header.attributes |= HAS_NORMALS;
    replace(mesh, smoothed);
    void *scratch[] = {faces, meetings.starts, meetings.corners, sources, normals, renumbered};
    for (size_t i = 0; i < COUNT_OF(scratch); i++)
        free(scratch[i]);
}

void mesh_order(model_mesh_t *mesh)
{
    enum { VERTEX_CACHE = 16 };
    size_t vertex_count = mesh->header.vertex_count;
    size_t count = mesh->header.corners == 1 ? vertex_count : mesh->header.index_count;
    if (count == 0)
        return;
    uint32_t *order = memory_alloc(count, sizeof *order);
    if (mesh->header.corners == 1) {
        uint32_t *places = memory_alloc(count, sizeof *places);
        meshopt_spatialSortRemap(places, vertices_of(mesh)->position, count, sizeof(vertex_t));
        for (uint32_t i = 0; i < count; i++)
            order[places[i]] = i;
        free(places);
    } else if (mesh->header.corners == 2) {
        memcpy(order, indices_of(mesh), count * sizeof *order);
    } else if (count / 3 > MANY_TRIANGLES) {
        meshopt_optimizeVertexCacheFifo(order, indices_of(mesh), count, vertex_count, VERTEX_CACHE);
    } else {
        meshopt_optimizeVertexCacheStrip(order, indices_of(mesh), count, vertex_count);
    }
    replace(mesh, mesh_select(mesh, order, count));
    free(order);
}

/* Takes elements at even steps. Points are in spatial order, so they thin out evenly. */
static model_mesh_t thin_out(const model_mesh_t *mesh, size_t elements)
{
    size_t corners = mesh->header.corners;
    size_t total = mesh_element_count(mesh);
    uint32_t *chosen = memory_alloc(elements * corners, sizeof *chosen);
    for (size_t i = 0; i < elements * corners; i++) {
        size_t element = i / corners * total / elements;
        chosen[i] =
            corners == 1 ? (uint32_t)element : indices_of(mesh)[element * corners + i % corners];
    }
    model_mesh_t thinned = mesh_select(mesh, chosen, elements * corners);
    thinned.header.point_size *= sqrtf((float)total / (float)elements);
    free(chosen);
    return thinned;
}

/* Collapses edges, which keeps seams and outlines; or else merges by grid cell, which is much
 * quicker and always reaches the goal. */
static void reduce(model_mesh_t *mesh, const model_mesh_t *from, size_t elements, bool by_cell)
{
    size_t count = from->header.index_count;
    uint32_t *kept = memory_alloc(count, sizeof *kept);
    const float *positions = vertices_of(from)->position;
    size_t vertex_count = from->header.vertex_count;
    count = by_cell ? meshopt_simplifySloppy(kept, indices_of(from), count, positions, vertex_count,
                                             sizeof(vertex_t), 3 * elements, 1, NULL)
                    : meshopt_simplify(kept, indices_of(from), count, positions, vertex_count,
                                       sizeof(vertex_t), 3 * elements, 0.02F, 0, NULL);
    replace(mesh, mesh_select(from, kept, count));
    free(kept);
}

static void forget_normals(model_mesh_t *mesh)
{
    for (size_t i = 0; i < mesh->header.vertex_count; i++)
        glm_vec3_zero(vertices_of(mesh)[i].normal);
    mesh_weld(mesh);
}

model_mesh_t mesh_simplify(const model_mesh_t *mesh, size_t elements)
{
    size_t total = mesh_element_count(mesh);
    if (total == 0)
        return copy_vertices(mesh, NULL, 0);
    if (mesh->header.corners < 3 || elements >= total)
        return thin_out(mesh, elements < total ? elements : total);

    /* Merging by cell would tear a texture's seams, so only plain meshes take that short cut. */
    model_mesh_t light = {0};
    if (total > MANY_TRIANGLES && total > 4 * elements && !(mesh->header.attributes & HAS_UVS))
        reduce(&light, mesh, 3 * elements, true);
    else
        light = mesh_select(mesh, indices_of(mesh), mesh->header.index_count);

    /* Edges where the normals part could not be collapsed. Fewer triangles need new ones anyway. */
    forget_normals(&light);
    for (int by_cell = 0; by_cell < 2 && mesh_element_count(&light) > elements + elements / 8;
         by_cell++)
        reduce(&light, &light, elements, by_cell);
    if (light.header.index_count > 0)
        mesh_make_normals(&light);
    mesh_order(&light);
    return light;
}
