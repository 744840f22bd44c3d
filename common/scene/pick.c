#include "common/scene/pick.h"

#include <cglm/cglm.h>

#define FAINTEST 0.2F /* anything more transparent is pointed through */

typedef struct {
    ray_t ray;
    vec3 across[2]; /* unit vectors, square to the ray and to each other */
    buffer_t
        sides; /* for each vertex of a mesh, a bit for each side of the ray that it is clear of */
    float distance; /* to the nearest hit so far */
    uint32_t vertex;
} search_t;

static void to_world(const placement_t *placement, const float *point, vec3 out)
{
    for (int i = 0; i < 3; i++) {
        const float *row = placement->rows[i];
        out[i] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
}

/* How far along the ray a point lies, if the ray passes within `radius` of it; else -1. */
static float passes(search_t *search, vec3 point, float radius)
{
    vec3 offset;
    vec3 aside;
    glm_vec3_sub(point, search->ray.origin, offset);
    glm_vec3_cross(offset, search->ray.direction, aside);
    return glm_vec3_norm2(aside) <= radius * radius
               ? glm_vec3_dot(offset, search->ray.direction) + radius
               : -1;
}

static bool may_meet(search_t *search, const mesh_t *mesh, const placement_t *placement)
{
    vec3 middle;
    vec3 centre;
    float radius = search->ray.reach;
    for (int i = 0; i < 3; i++) {
        vec3 axis = {placement->rows[0][i], placement->rows[1][i], placement->rows[2][i]};
        middle[i] = mesh->bounds[0][i] / 2 + mesh->bounds[1][i] / 2;
        radius += glm_vec3_norm(axis) * (mesh->bounds[1][i] / 2 - mesh->bounds[0][i] / 2);
    }
    to_world(placement, middle, centre);
    return mesh->vertices.size > 0 && passes(search, centre, radius) >= 0;
}

/* Möller and Trumbore's test. Ours, because cglm's misses triangles smaller than its epsilon. */
static float meets_triangle(ray_t *ray, vec3 corners[3])
{
    vec3 sides[2];
    vec3 offset;
    vec3 p;
    vec3 q;
    glm_vec3_sub(corners[1], corners[0], sides[0]);
    glm_vec3_sub(corners[2], corners[0], sides[1]);
    glm_vec3_sub(ray->origin, corners[0], offset);
    glm_vec3_cross(ray->direction, sides[1], p);
    glm_vec3_cross(offset, sides[0], q);
    float determinant = glm_vec3_dot(sides[0], p);
    float u = glm_vec3_dot(offset, p) / determinant;
    float v = glm_vec3_dot(ray->direction, q) / determinant;
    return u >= -1e-4F && v >= -1e-4F && u + v <= 1.0001F ? glm_vec3_dot(sides[1], q) / determinant
                                                          : -1;
}

static float meets_line(search_t *search, vec3 ends[2])
{
    vec3 along;
    vec3 offset;
    vec3 nearest;
    glm_vec3_sub(ends[1], ends[0], along);
    glm_vec3_sub(search->ray.origin, ends[0], offset);
    glm_vec3_muladds(search->ray.direction, -glm_vec3_dot(along, search->ray.direction), along);
    float share = glm_vec3_dot(offset, along) / (glm_vec3_norm2(along) + FLT_MIN);
    glm_vec3_lerpc(ends[0], ends[1], share, nearest);
    return passes(search, nearest, search->ray.reach) - search->ray.reach;
}

/* Each vertex costs two dot products here, and then nearly every element is dismissed because all
 * its corners lie off to one side. Unlike a tree of boxes, this also serves meshes that deform. */
static const uint8_t *find_sides(search_t *search, const mesh_t *mesh, const placement_t *placement)
{
    vec4 planes[2] = {{0}}; /* through the ray, in the mesh's coordinates */
    for (int i = 0; i < 3; i++) {
        const float *row = placement->rows[i];
        vec4 from_ray = {row[0], row[1], row[2], row[3] - search->ray.origin[i]};
        glm_vec4_muladds(from_ray, search->across[0][i], planes[0]);
        glm_vec4_muladds(from_ray, search->across[1][i], planes[1]);
    }
    vertex_t *vertices = BUFFER_ITEMS(&mesh->vertices, vertex_t);
    size_t count = BUFFER_COUNT(&mesh->vertices, vertex_t);
    float reach = search->ray.reach;
    buffer_truncate(&search->sides, 0);
    uint8_t *sides = buffer_extend(&search->sides, count);
    for (size_t i = 0; i < count; i++) {
        float x = glm_vec3_dot(planes[0], vertices[i].position) + planes[0][3];
        float y = glm_vec3_dot(planes[1], vertices[i].position) + planes[1][3];
        sides[i] =
            (uint8_t)((x > reach) | (x < -reach) << 1 | (y > reach) << 2 | (y < -reach) << 3);
    }
    return sides;
}

/* Returns whether the mesh has the nearest hit so far. */
static bool search_mesh(search_t *search, const mesh_t *mesh, const placement_t *placement)
{
    const vertex_t *vertices = BUFFER_ITEMS(&mesh->vertices, vertex_t);
    size_t corners = mesh->points ? 1 : mesh->lines.size ? 2 : 3;
    const buffer_t *elements = corners == 2 ? &mesh->lines : &mesh->triangles;
    size_t count =
        corners == 1 ? BUFFER_COUNT(&mesh->vertices, vertex_t) : BUFFER_COUNT(elements, uint32_t);
    const uint32_t *indices = BUFFER_ITEMS(elements, uint32_t);
    const uint8_t *sides = find_sides(search, mesh, placement);
    bool found = false;
    for (size_t first = 0; first < count; first += corners) {
        /* A line's last corner comes twice, and a point is all three. */
        uint32_t vertex = corners > 1 ? indices[first + corners - 1] : (uint32_t)first;
        uint32_t start = corners > 1 ? indices[first] : vertex;
        uint32_t middle = corners > 1 ? indices[first + 1] : vertex;
        if (sides[start] & sides[middle] & sides[vertex])
            continue;
        vec3 placed[3];
        to_world(placement, vertices[start].position, placed[0]);
        to_world(placement, vertices[middle].position, placed[1]);
        to_world(placement, vertices[vertex].position, placed[2]);
        float distance =
            corners == 3 ? meets_triangle(&search->ray, placed) : meets_line(search, placed);
        if (distance > 0 && distance < search->distance) {
            search->distance = distance;
            search->vertex = vertex;
            found = true;
        }
    }
    return found;
}

static const node_t *anchor_of(const scene_t *scene, const part_t *part, const geometry_t *geometry,
                               uint32_t vertex)
{
    const piece_t *piece = &scene->looks[part->look].piece;
    const buffer_t *influences = geometry ? &geometry->meshes[piece->mesh].influences : NULL;
    uint32_t node = part->node;
    float strongest = 0;
    for (int i = 0; influences && influences->size > 0 && i < 4; i++) {
        const influence_t *influence = &BUFFER_ITEMS(influences, influence_t)[vertex];
        if (influence->weights[i] > strongest && influence->bones[i] >= 0 &&
            influence->bones[i] < (float)piece->bone_count) {
            strongest = influence->weights[i];
            node = scene->bones[piece->first_bone + (uint32_t)influence->bones[i]].node;
        }
    }
    return &scene->nodes[node];
}

bool pick(const pose_t *pose, ray_t ray, geometry_fn *geometry_of, const void *context, hit_t *hit)
{
    const scene_t *scene = pose->scene;
    search_t search = {.ray = ray, .distance = INFINITY};
    glm_vec3_crossn(ray.direction, fabsf(ray.direction[2]) < 0.9F ? GLM_ZUP : GLM_XUP,
                    search.across[0]);
    glm_vec3_cross(ray.direction, search.across[0], search.across[1]);
    mesh_scratch_t scratch = {0};
    buffer_t placed = {0};
    const mesh_t *mesh = NULL;
    for (const part_t *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        const look_t *look = &scene->looks[part->look];
        const geometry_t *geometry =
            look->shape == SHAPE_MODEL ? geometry_of(context, look->piece.asset) : NULL;
        const node_t *node = &scene->nodes[part->node];
        buffer_truncate(&placed, 0);
        placement_t *placements = buffer_extend(&placed, node->copies * sizeof *placements);
        pose_place(pose, part, placements);
        for (uint32_t copy = 0; copy < node->copies; copy++) {
            if (!mesh || look->plot.per_copy || (copy == 0 && part->look != part[-1].look))
                mesh = look_mesh(look, copy, pose, geometry, &scratch);
            if (placements[copy].color[3] < FAINTEST ||
                !may_meet(&search, mesh, &placements[copy]) ||
                !search_mesh(&search, mesh, &placements[copy]))
                continue;
            const node_t *anchor = anchor_of(scene, part, geometry, search.vertex);
            hit->id = node->first_id + copy;
            hit->anchor = anchor->first_id + copy % anchor->copies;
        }
    }
    mesh_scratch_free(&scratch);
    buffer_free(&placed);
    buffer_free(&search.sides);
    if (isinf(search.distance))
        return false;

    /* From the anchor's origin, which keeps the digits of a model that lies far out. */
    mat3 to_anchor;
    glm_mat4_pick3(pose->world[hit->anchor], to_anchor);
    glm_mat3_inv(to_anchor, to_anchor);
    glm_vec3_sub(ray.origin, pose->world[hit->anchor][3], hit->point);
    glm_vec3_muladds(ray.direction, search.distance, hit->point);
    glm_mat3_mulv(to_anchor, hit->point, hit->point);
    if (!isfinite(hit->point[0] + hit->point[1] + hit->point[2]))
        glm_vec3_zero(hit->point); /* the node is flattened */
    return true;
}
