#include "client/render/annotations.h"

#include <stddef.h>

#include "client/render/draw_list.h"
#include "common/base/maths.h"

#define HIDDEN_OPACITY 0.3F /* of a line behind something */
#define NORMAL_LENGTH 0.045 /* of the picture's shorter side */

enum { NORMAL_DENSITY = 700, MOST_NORMALS = 800, CORNER_NORMALS = 48 };

void annotations_free(annotations_t *annotations)
{
    glDeleteVertexArrays(1, &annotations->array);
    glDeleteBuffers(1, &annotations->sketch_buffer);
    glDeleteBuffers(1, &annotations->placement_buffer);
    buffer_free(&annotations->placements);
}

static void create(annotations_t *annotations)
{
    enum { POSITION = 0, COLOR = 3 }; /* as in shaders/placed.glsl */
    glGenVertexArrays(1, &annotations->array);
    glGenBuffers(1, &annotations->sketch_buffer);
    glGenBuffers(1, &annotations->placement_buffer);
    glBindVertexArray(annotations->array);
    glBindBuffer(GL_ARRAY_BUFFER, annotations->sketch_buffer);
    glVertexAttribPointer(POSITION, 3, GL_FLOAT, false, sizeof(sketch_vertex_t), NULL);
    glVertexAttribPointer(COLOR, 4, GL_UNSIGNED_BYTE, true, sizeof(sketch_vertex_t),
                          gl_offset(offsetof(sketch_vertex_t, color)));
    glEnableVertexAttribArray(POSITION);
    glEnableVertexAttribArray(COLOR);
}

/* The copies of a part that show and are not dimmed, from `first` up to `end`. Returns how many. */
static uint32_t keep_lit(const pose_t *pose, const part_t *part, placement_t *placements,
                         uint32_t first, uint32_t end)
{
    vec3 anchor;
    uint32_t count = 0;
    draw_list_anchor(pose->scene, anchor);
    for (uint32_t copy = first; copy < end; copy++) {
        if (placements[copy].color[3] == 0 ||
            pose->dimmed[pose->scene->nodes[part->node].first_id + copy])
            continue;
        placements[first + count] = placements[copy];
        for (int i = 0; i < 3; i++)
            placements[first + count].rows[i][3] -= anchor[i];
        count++;
    }
    return count;
}

static const gpu_mesh_t *inspected(props_t *props, prop_t *prop, uint32_t copy, const pose_t *pose,
                                   pass_t pass)
{
    gpu_mesh_t *gpu = pass == PASS_EDGES ? &prop->edges : &prop->normals;
    if (gpu->array)
        return gpu;
    const mesh_t *mesh = look_mesh(prop->look, copy, pose, prop->geometry, &props->scratch);
    if (pass == PASS_EDGES)
        gpu_mesh_upload_loose(gpu, mesh);
    else
        gpu_mesh_upload_normals(gpu, mesh, MOST_NORMALS);
    return gpu;
}

/* As many as suit its size in the picture. A shape with few corners shows them all. */
static void thin_out_normals(gpu_mesh_t *normals, const float size[3], const placement_t *placement,
                             double picture_size)
{
    enum { QUAD = 6 };
    double square = 0;
    for (int i = 0; i < 9; i++) {
        double reach = placement->rows[i / 3][i % 3] * size[i % 3] / picture_size;
        square += reach * reach;
    }
    double wanted = maths_max(NORMAL_DENSITY * square, 1);
    if (QUAD * wanted < normals->count && (normals->count > QUAD * CORNER_NORMALS || wanted < 2))
        normals->count = QUAD * (GLsizei)wanted;
}

static void inspect(annotations_t *annotations, props_t *props, const pose_t *pose, pass_t pass,
                    double picture_size)
{
    const scene_t *scene = pose->scene;
    for (const part_t *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        prop_t *first = &props->items[props->first_of_look[part->look]];
        uint32_t copies = scene->nodes[part->node].copies;
        uint32_t run = mesh_count(scene, first->look) > 1 ? 1 : copies;
        buffer_truncate(&annotations->placements, 0);
        placement_t *placements =
            buffer_extend(&annotations->placements, copies * sizeof *placements);
        pose_place(pose, part, placements);
        for (uint32_t copy = 0; copy < copies; copy += run) {
            uint32_t count = keep_lit(pose, part, placements, copy, copy + run);
            if (count == 0)
                continue;
            gpu_mesh_t mesh = *inspected(props, first + copy, copy, pose, pass);
            if (pass == PASS_NORMALS)
                thin_out_normals(&mesh, first[copy].mesh.size, &placements[copy], picture_size);
            glBindBuffer(GL_ARRAY_BUFFER, annotations->placement_buffer);
            glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *placements),
                         placements + copy, GL_STREAM_DRAW);
            gpu_mesh_draw(&mesh, 0, count);
        }
    }
}

static void draw_sketch(passes_t *passes, const frame_t *frame, size_t first, size_t end,
                        float opacity)
{
    area_t window = frame->screen.window;
    const float settings[8] = {2 / window.width, -2 / window.height,
                               -1 - 2 * window.x / window.width, 1 + 2 * window.y / window.height,
                               opacity};
    if (passes_use_plain(passes, PASS_SKETCH, settings))
        glDrawArrays(GL_TRIANGLES, (GLint)first, (GLsizei)(end - first));
}

void annotations_draw(annotations_t *annotations, passes_t *passes, props_t *props,
                      const frame_t *frame, size_t pane)
{
    const buffer_t *vertices = &frame->sketch->vertices;
    double size = frame->panes[pane].camera.size;
    const float length[8] = {(float)(NORMAL_LENGTH * size)};
    if (!annotations->array)
        create(annotations);
    glEnable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDepthMask(false);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-0.5F, -2);
    if (frame->wireframe && passes_use_plain(passes, PASS_EDGES, length))
        inspect(annotations, props, frame->pose, PASS_EDGES, size);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthMask(true);
    if (frame->normals && passes_use_plain(passes, PASS_NORMALS, length))
        inspect(annotations, props, frame->pose, PASS_NORMALS, size);

    size_t first = pane ? frame->panes[pane - 1].sketch_end : 0;
    size_t end = frame->panes[pane].sketch_end;
    glBindVertexArray(annotations->array);
    glBindBuffer(GL_ARRAY_BUFFER, annotations->sketch_buffer);
    if (pane == 0)
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertices->size, vertices->data, GL_STREAM_DRAW);
    glDepthMask(false);
    glDepthFunc(GL_GREATER);
    draw_sketch(passes, frame, first, end, HIDDEN_OPACITY);
    glDepthFunc(GL_LEQUAL);
    draw_sketch(passes, frame, first, end, 1);
    glDisable(GL_SCISSOR_TEST);
    if (pane + 1 == frame->pane_count)
        draw_sketch(passes, frame, end, BUFFER_COUNT(vertices, sketch_vertex_t), 1);
}
