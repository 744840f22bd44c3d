#include "client/render/gpu_mesh.h"

#include <cglm/cglm.h>
#include <stddef.h>
#include <string.h>

#include "common/base/maths.h"
#include "common/scene/pose.h"

/* The locations in shaders/placed.glsl. A placement is four vectors. */
enum { POSITION, NORMAL, UV, COLOR, PLACEMENT, ATTRIBUTE_COUNT = PLACEMENT + 4 };

static void create(gpu_mesh_t *gpu)
{
    glGenVertexArrays(1, &gpu->array);
    glGenBuffers(1, &gpu->vertices);
    glGenBuffers(1, &gpu->indices);
    glBindVertexArray(gpu->array);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gpu->indices);

    GLsizei stride = sizeof(vertex_t);
    glVertexAttribPointer(POSITION, 3, GL_FLOAT, false, stride,
                          gl_offset(offsetof(vertex_t, position)));
    glVertexAttribPointer(NORMAL, 3, GL_FLOAT, false, stride,
                          gl_offset(offsetof(vertex_t, normal)));
    glVertexAttribPointer(UV, 2, GL_FLOAT, false, stride, gl_offset(offsetof(vertex_t, uv)));
    glVertexAttribPointer(COLOR, 4, GL_UNSIGNED_BYTE, true, stride,
                          gl_offset(offsetof(vertex_t, color)));
    for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, i >= PLACEMENT);
    }
}

void gpu_mesh_free(gpu_mesh_t *gpu)
{
    glDeleteVertexArrays(1, &gpu->array);
    glDeleteBuffers(1, &gpu->vertices);
    glDeleteBuffers(1, &gpu->indices);
    *gpu = (gpu_mesh_t){0};
}

static void add_quad(buffer_t *triangles, uint32_t at)
{
    const uint32_t quad[] = {at, at + 1, at + 2, at, at + 2, at + 3};
    buffer_append(triangles, quad, sizeof quad);
}

/* WebGL's own lines are one pixel wide. Ours are ribbons that shaders/line.vert widens: each
 * corner carries the line's other end in place of a normal, and its side in place of u. */
static void make_ribbons(const mesh_t *mesh, buffer_t *corners, buffer_t *triangles)
{
    vertex_t *vertices = BUFFER_ITEMS(&mesh->vertices, vertex_t);
    const uint32_t *ends = BUFFER_ITEMS(&mesh->lines, uint32_t);
    for (uint32_t line = 0; line < BUFFER_COUNT(&mesh->lines, uint32_t) / 2; line++, ends += 2) {
        for (int i = 0; i < 4; i++) {
            vertex_t corner = vertices[ends[i / 2]];
            glm_vec3_copy(vertices[ends[1 - i / 2]].position, corner.normal);
            corner.uv[0] = i % 2 ? 1 : -1;
            buffer_append(corners, &corner, sizeof corner);
        }
        add_quad(triangles, 4 * line);
    }
}

static void fill(gpu_mesh_t *gpu, const buffer_t *vertices, const buffer_t *triangles)
{
    glBindVertexArray(gpu->array);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertices->size, vertices->data, GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)triangles->size, triangles->data,
                 GL_STATIC_DRAW);
    gpu->count = (GLsizei)(gpu->corners == 1 ? BUFFER_COUNT(vertices, vertex_t)
                                             : BUFFER_COUNT(triangles, uint32_t));
}

void gpu_mesh_upload(gpu_mesh_t *gpu, const mesh_t *mesh)
{
    if (!gpu->array)
        create(gpu);
    gpu->corners = mesh->points ? 1 : mesh->lines.size > 0 ? 2 : 3;
    gpu->one_sided = mesh->closed && gpu->corners == 3;
    gpu->point_size = mesh->point_size;
    for (int i = 0; i < 3; i++) {
        gpu->centre[i] = mesh->bounds[0][i] / 2 + mesh->bounds[1][i] / 2;
        gpu->size[i] = mesh->bounds[1][i] - mesh->bounds[0][i];
    }
    if (gpu->corners != 2) {
        fill(gpu, &mesh->vertices, &mesh->triangles);
        return;
    }
    buffer_t corners = {0};
    buffer_t triangles = {0};
    make_ribbons(mesh, &corners, &triangles);
    fill(gpu, &corners, &triangles);
    buffer_free(&corners);
    buffer_free(&triangles);
}

void gpu_mesh_upload_loose(gpu_mesh_t *gpu, const mesh_t *mesh)
{
    const vertex_t *vertices = BUFFER_ITEMS(&mesh->vertices, vertex_t);
    size_t count = mesh->lines.size ? 0 : BUFFER_COUNT(&mesh->triangles, uint32_t);
    buffer_t positions = buffer_of_zeroes(count * sizeof(vec3));
    for (size_t i = 0; i < count; i++)
        memcpy(BUFFER_ITEMS(&positions, vec3)[i],
               vertices[BUFFER_ITEMS(&mesh->triangles, uint32_t)[i]].position, sizeof(vec3));
    if (!gpu->array)
        create(gpu);
    fill(gpu, &positions, &(buffer_t){0});
    buffer_free(&positions);
    glVertexAttribPointer(POSITION, 3, GL_FLOAT, false, 0, NULL);
    for (GLuint i = NORMAL; i < PLACEMENT; i++)
        glDisableVertexAttribArray(i);
    gpu->loose = true;
    gpu->count = (GLsizei)count;
}

void gpu_mesh_upload_normals(gpu_mesh_t *gpu, const mesh_t *mesh, size_t most)
{
    const double golden = 0.6180339887498949; /* steps of it fall in with no grid's rows */
    size_t total = mesh->lines.size ? 0 : BUFFER_COUNT(&mesh->vertices, vertex_t);
    buffer_t corners = {0};
    buffer_t triangles = {0};
    for (size_t i = 0; i < 2 * total && i < most; i++) {
        size_t index = (size_t)(maths_mod((double)i * golden, 1) * (double)total);
        vertex_t corner = BUFFER_ITEMS(&mesh->vertices, vertex_t)[index];
        for (int j = 0; j < 4; j++) {
            corner.uv[0] = j % 2 ? 1 : -1;
            corner.uv[1] = j < 2 ? 0 : 1;
            buffer_append(&corners, &corner, sizeof corner);
        }
        add_quad(&triangles, 4 * (uint32_t)i);
    }
    if (!gpu->array)
        create(gpu);
    fill(gpu, &corners, &triangles);
    buffer_free(&corners);
    buffer_free(&triangles);
}

void gpu_mesh_draw(const gpu_mesh_t *gpu, uint32_t first, uint32_t count)
{
    /* Neither API has a base instance, so the attributes are pointed at the run. */
    glBindVertexArray(gpu->array);
    for (GLuint i = 0; i < 4; i++) {
        glVertexAttribPointer(PLACEMENT + i, 4, GL_FLOAT, false, sizeof(placement_t),
                              gl_offset(first * sizeof(placement_t) + i * sizeof(vec4)));
    }
    if (gpu->corners == 1 || gpu->loose)
        glDrawArraysInstanced(gpu->loose ? GL_TRIANGLES : GL_POINTS, 0, gpu->count, (GLsizei)count);
    else
        glDrawElementsInstanced(GL_TRIANGLES, gpu->count, GL_UNSIGNED_INT, NULL, (GLsizei)count);
}
