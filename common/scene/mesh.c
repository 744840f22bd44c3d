/* Every shape is a few patches: grids of vertices over (u, v), with v changing fastest. */
#include "common/scene/mesh.h"

#include <cglm/cglm.h>
#include <string.h>

#include "common/base/maths.h"

typedef struct {
    mesh_t *mesh;
    const look_t *look;
    int face; /* the patch being built */
} builder_t;

/* Fills the position and normal for u and v in [0, 1]. Seen from outside, u runs to the right
 * and v downward, as in a texture. */
typedef void patch_fn(const builder_t *builder, float u, float v, vertex_t *out);

static float sine(float turns)
{
    return (float)maths_sine(turns);
}

static float cosine(float turns)
{
    return (float)maths_cosine(turns);
}

/* A point on a figure turned about the y axis, given its radius and height, and its normal's. */
static void revolve(float u, const vec2 point, const vec2 normal, vertex_t *out)
{
    float x = -sine(u);
    float z = -cosine(u);
    glm_vec3_copy((vec3){x * point[0], point[1], z * point[0]}, out->position);
    glm_vec3_copy((vec3){x * normal[0], normal[1], z * normal[0]}, out->normal);
}

static void box_patch(const builder_t *builder, float u, float v, vertex_t *out)
{
    /* The normal, then the directions of u and v, for +x, -x, +y, -y, +z and -z. */
    static const int8_t frames[6][3][3] = {
        {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
        {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
        {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
    };
    const int8_t(*frame)[3] = frames[builder->face];
    for (int i = 0; i < 3; i++) {
        out->normal[i] = frame[0][i];
        out->position[i] =
            out->normal[i] / 2 + (u - 0.5F) * (float)frame[1][i] + (v - 0.5F) * (float)frame[2][i];
    }
}

static void plane_patch(const builder_t *builder, float u, float v, vertex_t *out)
{
    (void)builder;
    glm_vec3_copy((vec3){u - 0.5F, 0, v - 0.5F}, out->position);
    glm_vec3_copy(GLM_YUP, out->normal);
}

static void sphere_patch(const builder_t *builder, float u, float v, vertex_t *out)
{
    (void)builder;
    vec2 normal = {sine(v / 2), cosine(v / 2)};
    revolve(u, (vec2){normal[0] / 2, normal[1] / 2}, normal, out);
}

static void torus_patch(const builder_t *builder, float u, float v, vertex_t *out)
{
    float tube = builder->look->thickness / 2;
    vec2 normal = {-cosine(v), sine(v)};
    revolve(u, (vec2){0.5F - tube + tube * normal[0], tube * normal[1]}, normal, out);
}

/* The side, the base and the top of a cylinder; the first two of a cone. */
static void barrel_patch(const builder_t *builder, float u, float v, vertex_t *out)
{
    if (builder->face == 1)
        revolve(u, (vec2){(1 - v) / 2, -0.5F}, (vec2){0, -1}, out);
    else if (builder->face == 2)
        revolve(u, (vec2){v / 2, 0.5F}, (vec2){0, 1}, out);
    else if (builder->look->shape == SHAPE_CYLINDER)
        revolve(u, (vec2){0.5F, 0.5F - v}, (vec2){1, 0}, out);
    else /* A zero normal at the tip lets each side take its own from the rim. */
        revolve(u, (vec2){v / 2, 0.5F - v}, (vec2){0.8944F * v, 0.4472F * v}, out);
    if (builder->face > 0)
        glm_vec2_adds((vec2){out->position[0], out->position[2]}, 0.5F, out->uv);
}

/* Hues blend between random ones at the corners of the unit cube, so that seams match and the
 * result does not depend on how finely a shape is divided. Blending red, green and blue instead
 * would tend to grey; so would the faces of a box, if its corners' hues lay far apart. */
static void paint_randomly(uint32_t seed, vertex_t *vertex)
{
    const double spread = 0.45; /* of the colour wheel, in one shape */
    double hue = maths_random((uint64_t)seed << 4 | 8);
    for (uint64_t corner = 0; corner < 8; corner++) {
        double weight = spread;
        for (int axis = 0; axis < 3; axis++) {
            double side = maths_clamp(0.5 + 1.5 * vertex->position[axis], 0, 1);
            weight *= corner >> axis & 1 ? side : 1 - side;
        }
        hue += weight * maths_random((uint64_t)seed << 4 | corner);
    }
    for (int i = 0; i < 3; i++) {
        double level = maths_clamp(0.62 + 0.6 * maths_cosine(hue - i / 3.0), 0.18, 1);
        vertex->color[i] = (uint8_t)(vertex->color[i] * level);
    }
}

static bool is_finite(const vertex_t *vertex)
{
    return isfinite(vertex->position[0] + vertex->position[1] + vertex->position[2]);
}

/* Adds a triangle or a line, unless a formula left one of its corners without a place. */
static void add_element(mesh_t *mesh, buffer_t *elements, const uint32_t *corners, size_t count)
{
    vertex_t *vertices = BUFFER_ITEMS(&mesh->vertices, vertex_t);
    for (size_t i = 0; i < count; i++) {
        if (!is_finite(&vertices[corners[i]]))
            return;
    }
    buffer_append(elements, corners, count * sizeof *corners);
}

/* Joins the last (columns + 1) x (rows + 1) vertices. */
static void connect_patch(const builder_t *builder, uint32_t columns, uint32_t rows)
{
    mesh_t *mesh = builder->mesh;
    uint32_t down = rows + 1;
    uint32_t first = (uint32_t)BUFFER_COUNT(&mesh->vertices, vertex_t) - (columns + 1) * down;
    bool outlined = builder->look->wireframe || builder->look->shape == SHAPE_CURVE;
    for (uint32_t column = 0; column <= columns; column++) {
        for (uint32_t row = 0; row <= rows; row++) {
            uint32_t at = first + column * down + row;
            if (outlined && column < columns)
                add_element(mesh, &mesh->lines, (uint32_t[]){at, at + down}, 2);
            if (outlined && row < rows)
                add_element(mesh, &mesh->lines, (uint32_t[]){at, at + 1}, 2);
            if (!outlined && column < columns && row < rows) {
                add_element(mesh, &mesh->triangles, (uint32_t[]){at, at + 1, at + down}, 3);
                add_element(mesh, &mesh->triangles, (uint32_t[]){at + down, at + 1, at + down + 1},
                            3);
            }
        }
    }
}

static vertex_t *add_vertex(const builder_t *builder, float u, float v)
{
    vertex_t *vertex = BUFFER_PUSH(&builder->mesh->vertices, vertex_t);
    glm_vec2_copy((vec2){u, v}, vertex->uv);
    if (builder->look->paint == PAINT_FACES)
        memcpy(vertex->color, builder->look->faces[builder->face], sizeof vertex->color);
    else
        memset(vertex->color, 255, sizeof vertex->color);
    return vertex;
}

static void add_patches(builder_t *builder, patch_fn *patch, int count)
{
    uint32_t columns = builder->look->steps[0];
    uint32_t rows = builder->look->steps[1];
    for (builder->face = 0; builder->face < count; builder->face++) {
        for (uint32_t column = 0; column <= columns; column++) {
            for (uint32_t row = 0; row <= rows; row++) {
                float u = (float)column / (float)columns;
                float v = (float)row / (float)rows;
                patch(builder, u, v, add_vertex(builder, u, v));
            }
        }
        connect_patch(builder, columns, rows);
    }
}

/* Whole lines from edge to edge, where a patch would have one for each side of each cell. */
static void add_grid(const builder_t *builder)
{
    for (int axis = 0; axis < 2; axis++) {
        uint32_t cells = builder->look->steps[axis];
        for (uint32_t line = 0; line <= cells; line++) {
            uint32_t first = (uint32_t)BUFFER_COUNT(&builder->mesh->vertices, vertex_t);
            for (int end = 0; end < 2; end++) {
                vec2 uv = {(float)end, (float)end};
                uv[axis] = (float)line / (float)cells;
                plane_patch(builder, uv[0], uv[1], add_vertex(builder, uv[0], uv[1]));
            }
            add_element(builder->mesh, &builder->mesh->lines, (uint32_t[]){first, first + 1}, 2);
        }
    }
}

static void average_normals(mesh_t *mesh)
{
    vertex_t *vertices = BUFFER_ITEMS(&mesh->vertices, vertex_t);
    const uint32_t *corners = BUFFER_ITEMS(&mesh->triangles, uint32_t);
    for (size_t i = 0; i < BUFFER_COUNT(&mesh->triangles, uint32_t); i += 3) {
        vec3 sides[2];
        vec3 normal;
        glm_vec3_sub(vertices[corners[i + 1]].position, vertices[corners[i]].position, sides[0]);
        glm_vec3_sub(vertices[corners[i + 2]].position, vertices[corners[i]].position, sides[1]);
        glm_vec3_cross(sides[0], sides[1], normal);
        for (size_t corner = i; corner < i + 3; corner++)
            glm_vec3_add(vertices[corners[corner]].normal, normal,
                         vertices[corners[corner]].normal);
    }
    for (size_t i = 0; i < BUFFER_COUNT(&mesh->vertices, vertex_t); i++)
        glm_vec3_normalize(vertices[i].normal);
}

static void add_plot(const builder_t *builder, const registers_t *registers, uint32_t copy)
{
    const look_t *look = builder->look;
    uint32_t down = look->steps[1] + 1;
    sweep_t sweep;
    for (sweep_begin_plot(&sweep, registers, look, copy); sweep_next(&sweep);) {
        for (uint32_t lane = 0; lane < sweep.lanes; lane++) {
            uint32_t column = (sweep.done + lane) / down;
            uint32_t row = (sweep.done + lane) % down;
            vertex_t *vertex = add_vertex(builder, (float)column / (float)look->steps[0],
                                          row ? (float)row / (float)look->steps[1] : 0);
            sweep_vector(&sweep, look->plot.point, lane, vertex->position);
            for (int i = 0; i < 3; i++) {
                double level = sweep_value(&sweep, look->plot.color[i], lane);
                vertex->color[i] = (uint8_t)rint(level > 0 ? 255 * maths_min(level, 1) : 0);
            }
        }
    }
    connect_patch(builder, look->steps[0], look->steps[1]);
    average_normals(builder->mesh);
}

static void add_shape(builder_t *builder, const registers_t *registers, uint32_t copy)
{
    static const struct {
        patch_fn *patch;
        int count;
    } solids[] = {
        [SHAPE_BOX] = {box_patch, 6},     [SHAPE_SPHERE] = {sphere_patch, 1},
        [SHAPE_CONE] = {barrel_patch, 2}, [SHAPE_CYLINDER] = {barrel_patch, 3},
        [SHAPE_TORUS] = {torus_patch, 1}, [SHAPE_PLANE] = {plane_patch, 1},
    };
    uint32_t shape = builder->look->shape;
    if (shape <= SHAPE_PLANE)
        add_patches(builder, solids[shape].patch, solids[shape].count);
    else if (shape == SHAPE_GRID)
        add_grid(builder);
    else
        add_plot(builder, registers, copy);
}

void mesh_build(mesh_t *mesh, const look_t *look, const registers_t *registers, uint32_t copy)
{
    buffer_truncate(&mesh->vertices, 0);
    buffer_truncate(&mesh->triangles, 0);
    buffer_truncate(&mesh->lines, 0);
    mesh->closed = look->shape < SHAPE_PLANE;
    add_shape(&(builder_t){.mesh = mesh, .look = look}, registers, copy);
    mesh_measure(mesh);

    vertex_t *vertices = BUFFER_ITEMS(&mesh->vertices, vertex_t);
    for (size_t i = 0; look->paint == PAINT_RANDOM && i < BUFFER_COUNT(&mesh->vertices, vertex_t);
         i++) {
        if (is_finite(&vertices[i]))
            paint_randomly(look->seed, &vertices[i]);
    }
}

void mesh_measure(mesh_t *mesh)
{
    glm_aabb_invalidate(mesh->bounds);
    vertex_t *vertices = BUFFER_ITEMS(&mesh->vertices, vertex_t);
    for (size_t i = 0; i < BUFFER_COUNT(&mesh->vertices, vertex_t); i++) {
        if (!is_finite(&vertices[i]))
            continue;
        glm_vec3_minv(mesh->bounds[0], vertices[i].position, mesh->bounds[0]);
        glm_vec3_maxv(mesh->bounds[1], vertices[i].position, mesh->bounds[1]);
    }
}

uint32_t mesh_count(const scene_t *scene, const look_t *look)
{
    return look_is_plot(look) && look->plot.per_copy ? scene->nodes[look->plot.node].copies : 1;
}

void mesh_free(mesh_t *mesh)
{
    buffer_free(&mesh->vertices);
    buffer_free(&mesh->triangles);
    buffer_free(&mesh->lines);
}
