#include "server/import/shaping.h"

#include <cglm/cglm.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

/* 37 degrees: a ten-sided prism is a cylinder, an eight-sided one not. */
#define CREASE_COSINE 0.8F

enum {
    MAX_SMOOTHED_FACES = 64, /* at one point; more are a fan's hub, and would take quadratic time */
    BOX_TRIANGLES = 12,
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

static model_mesh_t copy_whole(const model_mesh_t *mesh)
{
    model_mesh_t copy = copy_vertices(mesh, NULL, 0);
    copy.header = mesh->header;
    buffer_append(&copy.mesh.vertices, mesh->mesh.vertices.data, mesh->mesh.vertices.size);
    buffer_append(&copy.influences, mesh->influences.data, mesh->influences.size);
    buffer_append(&copy.morphs, mesh->morphs.data, mesh->morphs.size);
    set_indices(&copy, indices_of(mesh), mesh->header.index_count);
    return copy;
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
    } else {
        meshopt_optimizeVertexCacheStrip(order, indices_of(mesh), count, vertex_count);
    }
    replace(mesh, mesh_select(mesh, order, count));
    free(order);
}

/* Takes lines at even steps. */
static model_mesh_t thin_lines(const model_mesh_t *mesh, size_t lines)
{
    size_t total = mesh_element_count(mesh);
    uint32_t *chosen = memory_alloc(2 * lines, sizeof *chosen);
    for (size_t i = 0; i < 2 * lines; i++)
        chosen[i] = indices_of(mesh)[i / 2 * total / lines * 2 + i % 2];
    model_mesh_t thinned = mesh_select(mesh, chosen, 2 * lines);
    free(chosen);
    return thinned;
}

/* Keeps one point in each cell of a grid, and enlarges it to hide what lies behind the cell. */
static model_mesh_t thin_points(const model_mesh_t *mesh, size_t points)
{
    size_t total = mesh->header.vertex_count;
    uint32_t *chosen = memory_alloc(points, sizeof *chosen);
    size_t count = meshopt_simplifyPoints(chosen, vertices_of(mesh)->position, total,
                                          sizeof(vertex_t), points);
    model_mesh_t thinned = mesh_select(mesh, chosen, count);
    if (mesh->header.point_size > 0 && count > 0)
        thinned.header.point_size =
            fmaxf(mesh->header.point_size,
                  1.75F * glm_aabb_size(thinned.mesh.bounds) / sqrtf((float)count));
    free(chosen);
    return thinned;
}

/* Keeps seams and outlines, and so may stop short. No surface moves by more than `tolerance`. */
static void collapse_edges(model_mesh_t *mesh, size_t triangles, float tolerance)
{
    size_t count = mesh->header.index_count;
    size_t vertex_count = mesh->header.vertex_count;
    const float *positions = vertices_of(mesh)->position;
    float scale = meshopt_simplifyScale(positions, vertex_count, sizeof(vertex_t));
    uint32_t *kept = memory_alloc(count, sizeof *kept);
    count = meshopt_simplify(kept, indices_of(mesh), count, positions, vertex_count,
                             sizeof(vertex_t), 3 * triangles, fminf(tolerance / scale, 1), 0, NULL);
    replace(mesh, mesh_select(mesh, kept, count));
    free(kept);
}

static uint32_t island_of(uint32_t *links, uint32_t vertex)
{
    while (links[vertex] != vertex)
        vertex = links[vertex] = links[links[vertex]];
    return vertex;
}

/* Allocates links, along which island_of() finds the same vertex for all that triangles connect. */
static uint32_t *link_islands(const model_mesh_t *mesh)
{
    const uint32_t *indices = indices_of(mesh);
    uint32_t *links = memory_alloc(mesh->header.vertex_count, sizeof *links);
    for (uint32_t i = 0; i < mesh->header.vertex_count; i++)
        links[i] = i;
    for (size_t i = 0; i < mesh->header.index_count; i++) {
        uint32_t island = island_of(links, indices[i - i % 3]);
        links[island_of(links, indices[i])] = island;
    }
    return links;
}

/* Like mesh_select(), for triangles that may span a texture's islands and would show all that lies
 * between them in the picture. A corner that strays takes its coordinates from one that does not.
 */
static model_mesh_t select_within_islands(const model_mesh_t *mesh, uint32_t *indices, size_t count)
{
    uint32_t *links = link_islands(mesh);
    model_mesh_t chosen = copy_vertices(mesh, indices, count);
    vertex_t *corners = vertices_of(&chosen);
    for (uint32_t first = 0; first < count; first += 3) {
        bool last_two =
            island_of(links, indices[first + 1]) == island_of(links, indices[first + 2]);
        uint32_t leader = first + last_two;
        uint32_t island = island_of(links, indices[leader]);
        for (uint32_t i = first; i < first + 3; i++) {
            if (island_of(links, indices[i]) != island)
                glm_vec2_copy(corners[leader].uv, corners[i].uv);
            indices[i] = i;
        }
    }
    set_indices(&chosen, indices, count);
    mesh_weld(&chosen);
    free(links);
    return chosen;
}

/* Always reaches the goal, at the cost of whatever is thinner than a cell. */
static void merge_cells(model_mesh_t *mesh, size_t triangles)
{
    size_t count = mesh->header.index_count;
    uint32_t *kept = memory_alloc(count, sizeof *kept);
    count =
        meshopt_simplifySloppy(kept, indices_of(mesh), count, vertices_of(mesh)->position,
                               mesh->header.vertex_count, sizeof(vertex_t), 3 * triangles, 1, NULL);
    replace(mesh, mesh->header.attributes & HAS_UVS ? select_within_islands(mesh, kept, count)
                                                    : mesh_select(mesh, kept, count));
    free(kept);
}

static model_mesh_t thin_triangles(const model_mesh_t *mesh, size_t triangles, float tolerance)
{
    /* Edges where the normals part could not be collapsed. Fewer triangles need new ones anyway. */
    model_mesh_t light = copy_whole(mesh);
    for (size_t i = 0; i < light.header.vertex_count; i++)
        glm_vec3_zero(vertices_of(&light)[i].normal);
    mesh_weld(&light);

    collapse_edges(&light, triangles, tolerance);
    if (mesh_element_count(&light) > triangles + triangles / 4)
        merge_cells(&light, triangles);
    if (light.header.index_count > 0)
        mesh_make_normals(&light);
    mesh_order(&light);
    return light;
}

/* Its vertices are the mesh's first in all but position. */
static model_mesh_t bounding_box(const model_mesh_t *mesh)
{
    static const uint32_t faces[3 * BOX_TRIANGLES] = {
        0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
        2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6,
    };
    model_mesh_t box = copy_vertices(mesh, (const uint32_t[8]){0}, 8);
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 0; axis < 3; axis++)
            vertices_of(&box)[corner].position[axis] = mesh->mesh.bounds[corner >> axis & 1][axis];
    }
    set_indices(&box, faces, COUNT_OF(faces));
    mesh_make_normals(&box);
    mesh_order(&box);
    return box;
}

model_mesh_t mesh_simplify(const model_mesh_t *mesh, size_t elements, float tolerance)
{
    if (elements >= mesh_element_count(mesh))
        return copy_whole(mesh);
    if (mesh->header.corners == 1)
        return thin_points(mesh, elements);
    if (mesh->header.corners == 2)
        return thin_lines(mesh, elements);

    /* So few triangles would be shards. A box is solid, and boxes compress to almost nothing. */
    vec3 bounds[2];
    memcpy(bounds, mesh->mesh.bounds, sizeof bounds);
    if (elements < BOX_TRIANGLES && glm_aabb_radius(bounds) < 2.5F * tolerance &&
        !(mesh->header.attributes & HAS_UVS))
        return bounding_box(mesh);
    return thin_triangles(mesh, elements, tolerance);
}
